package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// addSelfHosted adds the operator of a local model, who switches from plain snippets to rich, dated ones in July.
func (s *study) addSelfHosted() {
	a := &account{name: "self-hosted", cohort: "self-hosted", displayName: "Synthetic self-hosted setup"}
	r := newRandom(studySeed, a.name)
	var shared []prompt
	for _, p := range s.catalog.Prompts {
		if p.UseCase == instantSearch && !slices.ContainsFunc(shared, func(q prompt) bool { return q.Subject == p.Subject }) {
			shared = append(shared, p)
		}
	}

	locales, health := s.localeSearches(r), s.healthSearches(r, shared)
	brave := []engineSearch{s.searchFor(r, shared[0], 16, 20), s.searchFor(r, shared[0], 44, 20)}
	for _, search := range slices.Concat(locales, health, brave) {
		s.listPrompt(search.phrase, "search probe", false)
		s.count(a, search.phrase, func(y *tally) { y.addSearch(search) })
	}

	var plain []exchange
	var rich strings.Builder
	for i, p := range shared {
		before, after := s.localTurn(r, p, 14+i, false), s.localTurn(r, p, 42+i, true)
		plain = append(plain, chatExchanges(before)...)
		rich.WriteString(chatLines(after))
		s.count(a, p.Text, func(y *tally) { y.addTurn(before); y.addTurn(after) })
	}
	s.addAccount(a, []file{
		{name: "searxng-locales.har", content: harFile(r, searxngExchanges(locales))},
		{name: "searxng-weekly.har.gz", content: harFile(r, searxngExchanges(health))},
		{name: "brave-api.har", content: harFile(r, []exchange{braveExchange(brave[0], nil), braveExchange(brave[1], s.catalog.Fillers)})},
		{name: "chat-plain-snippets.har.gz", content: harFile(r, plain)},
		{name: "chat-rich-snippets.jsonl.zst", content: rich.String()},
	})
}

// localeSearches repeat the locale experiment. Results past the twentieth are Polish, to catch a count that runs on.
func (s *study) localeSearches(r random) []engineSearch {
	const counted, beyond = 20, 2
	phrases := s.catalog.Phrases
	var searches []engineSearch
	for i, locale := range []string{"all", "pl", "pl-PL"} {
		inPolish := []int{0, 10, 17}[i]
		polish, english := pagesIn(r, phrases.PL), pagesIn(r, phrases.EN)
		search := engineSearch{
			phrase: phrases.Locale, locale: locale, at: studyStart().AddDate(0, 0, 15).Add(time.Duration(i) * time.Minute),
			results:   append(shuffled(r, slices.Concat(polish[:inPolish], english[:counted-inPolish])), polish[inPolish:inPolish+beyond]...),
			languages: counts{"pl": inPolish, "en": counted - inPolish},
		}
		searches = append(searches, search)
	}
	searches[0].unresponsive = [][]string{{"duckduckgo", "CAPTCHA"}}
	return searches
}

func pagesIn(r random, l language) []*page {
	var pages []*page
	for _, publisher := range l.Publishers {
		for i, title := range l.Titles {
			p := &page{host: domainOf(publisher), title: title, snippet: strings.Join(shuffled(r, l.Sentences)[:2], " ")}
			p.url = fmt.Sprintf("https://%s/smog/%d", p.host, i+1)
			if r.chance(40) {
				p.publishedAt = studyStart().AddDate(0, 0, -r.between(5, 700)).Truncate(24 * time.Hour)
			}
			pages = append(pages, p)
		}
	}
	return shuffled(r, pages)
}

// healthSearches come a week apart, while the scraping engines get blocked one after another.
func (s *study) healthSearches(r random, prompts []prompt) []engineSearch {
	blocked := [][]string{{"duckduckgo", "CAPTCHA"}, {"brave", "Suspended: too many requests"}, {"startpage", "timeout"}}
	var searches []engineSearch
	for week, p := range prompts {
		search := s.searchFor(r, p, 8+7*week, 10)
		search.locale, search.unresponsive = "en", blocked[:min(len(blocked), (week+1)/2)]
		searches = append(searches, search)
	}
	return searches
}

func (s *study) searchFor(r random, p prompt, day, results int) engineSearch {
	pages := s.webs[p.Subject].search(r, p.Text, quota{others: results})
	for _, result := range pages {
		result.snippet = pick(r, s.catalog.subjectOf(p).Facts) + " " + pick(r, s.catalog.Fillers)
	}
	return engineSearch{phrase: p.Query, at: studyStart().AddDate(0, 0, day), results: pages}
}

// localTurn is a local model's turn. With rich snippets it seldom needs to fetch a whole page.
func (s *study) localTurn(r random, p prompt, day int, hasRichSnippets bool) *turn {
	subject, search := s.catalog.subjectOf(p), s.searchFor(r, p, day, 10)
	t := &turn{prompt: p.Text, askedAt: search.at.Add(time.Hour), answerID: r.token(24), model: "synthetic-27b-plain-snippets"}
	fetches := r.between(1, 2)
	if hasRichSnippets {
		// The operator gives each setup its own model alias, so that reports can tell them apart.
		t.model, fetches = "synthetic-27b-rich-snippets", r.IntN(4)/3
	}
	for _, result := range search.results {
		if hasRichSnippets {
			result.snippet += " " + strings.Join(shuffled(r, s.catalog.Fillers)[:7], " ")
		} else {
			result.publishedAt = time.Time{}
		}
	}
	t.addRound(round{commands: []command{{kind: searchCommand, text: p.Query}}, results: search.results})
	for _, result := range search.results[:fetches] {
		t.addRound(round{commands: []command{{kind: openCommand, viewed: result}}})
	}
	for i, source := range favourites(r, search.results, 3) {
		t.answer = append(t.answer, passage{text: "- " + subject.Facts[i], cited: []*page{source}})
	}
	return t
}

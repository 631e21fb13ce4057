package queries_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
)

// askEngine is Study.Ask for another engine, on a day of June 2026.
func askEngine(s *querytest.Study, engine, account, prompt string, day int, pages ...string) *schema.Builder {
	b := s.Ask(account, prompt, pages...)
	b.Engine, b.AskedAt = engine, time.Date(2026, time.June, day, 12, 0, 0, 0, time.UTC)
	if engine == "searxng" || engine == "brave" {
		b.Answer, b.Searched, b.CitationsUnknown = "", schema.Yes, true
	}
	return b
}

// addResults gives a turn n results, which fill completes.
func addResults(b *schema.Builder, n int, fill func(i int, s *schema.Sighting)) {
	list := make([]schema.Sighting, n)
	for i := range list {
		list[i].URL = fmt.Sprintf("https://site%d.example", i)
		fill(i, &list[i])
	}
	b.Results(list)
}

func TestSearchLocales(t *testing.T) {
	var s querytest.Study
	for locale, polish := range map[string]int{"all": 0, "pl": 10, "pl-PL": 17} {
		b := askEngine(&s, "searxng", "home", "herbata", 1)
		addResults(b, 25, func(i int, r *schema.Sighting) {
			if r.Locale = locale; i < polish || i >= 20 {
				r.Language = "pl"
			} else if locale != "pl-PL" || i < 19 {
				r.Language = "en"
			}
		})
		b.Fetched(schema.Sighting{URL: "https://later-page.example", Locale: locale, Language: "pl"})
	}
	s.Ask("anna", "herbata", "a.example")
	querytest.Want(t, s.Report(t, "search-locales", queries.Scope{}), "locale language results all_results share",
		"all en 20 20 1", "all pl 0 20 0", "pl en 10 20 0.5", "pl pl 10 20 0.5",
		"pl-PL pl 17 20 0.85", "pl-PL en 2 20 0.1", "pl-PL - 1 20 0.05")
}

func TestSnippetDepth(t *testing.T) {
	var s querytest.Study
	ask := func(account string, characters, opens int) *schema.Builder {
		b := askEngine(&s, "self-hosted", account, "tea", 1)
		addResults(b, 2, func(i int, r *schema.Sighting) { r.Snippet = strings.Repeat("ż", characters*i) })
		b.Round(schema.Command{Kind: schema.Search})
		for range opens {
			b.Round(schema.Command{Kind: schema.Open})
			b.Opened(schema.Sighting{URL: "https://unlisted.example", Snippet: "no result"})
		}
		return b
	}
	ask("plain", 90, 3)
	ask("plain", 110, 0)
	ask("rich", 470, 0)
	ask("rich", 470, 1).Ending = schema.Cut
	askEngine(&s, "brave", "rich", "tea", 1, "a.example").Round(schema.Command{Kind: schema.Search})
	querytest.Want(t, s.Report(t, "snippet-depth", queries.Scope{}),
		"engine setup results with_text mean_characters answers fetch_rate fetches_per_answer",
		"brave rich 1 0 - 0 - -", "self-hosted plain 4 2 100 2 0.5 1.5", "self-hosted rich 4 2 470 1 0 0")
}

func TestResultDates(t *testing.T) {
	var s querytest.Study
	ages := []int{10, 30, 200, -90}
	timed, untimed := askEngine(&s, "searxng", "home", "tea", 1), askEngine(&s, "searxng", "home", "tea", 1)
	for _, b := range []*schema.Builder{timed, untimed} {
		addResults(b, 5, func(i int, r *schema.Sighting) {
			if i < len(ages) {
				r.PublishedAt = b.AskedAt.AddDate(0, 0, -ages[i])
			}
		})
	}
	untimed.AskedAt = time.Time{}
	s.Ask("anna", "tea", "a.example")
	querytest.Want(t, s.Report(t, "result-dates", queries.Scope{}), "engine setup results dated share with_age median_age_days p90_age_days",
		"chatgpt - 1 0 0 0 - -", "searxng home 10 8 0.8 3 30 200")
}

func TestContextCost(t *testing.T) {
	var s querytest.Study
	cost := func(kind string, tokens int, isMeasured bool) schema.Command {
		return schema.Command{Kind: kind, ResultTokens: schema.Count(tokens), IsTokensMeasured: isMeasured}
	}
	askEngine(&s, "self-hosted", "home", "tea", 1).Round(cost(schema.Search, 3000, true), cost(schema.Search, 5000, true),
		cost(schema.Search, 100, false), cost(schema.Open, 10000, true), schema.Command{Kind: schema.Open})
	querytest.Want(t, s.Report(t, "context-cost", queries.Scope{}), "kind basis calls mean_tokens fits",
		"search measured 2 4000 65", "search estimated 1 100 2620", "fetch measured 1 10000 26")
	querytest.Want(t, s.Report(t, "context-cost", queries.Scope{Context: 8000}), "context fits", "8000 2", "8000 80", "8000 0")
}

func TestEngineHealth(t *testing.T) {
	var s querytest.Study
	askEngine(&s, "searxng", "home", "tea", 1, "a.example scraper")
	askEngine(&s, "searxng", "home", "tea", 2, "a.example api", "a.example scraper")
	askEngine(&s, "searxng", "home", "coffee", 2, "a.example api").Failure("scraper", "CAPTCHA")
	askEngine(&s, "searxng", "home", "cocoa", 2, "a.example api")
	refused := askEngine(&s, "searxng", "home", "milk", 2)
	refused.Ending = schema.Refused
	refused.Failure("searxng", "HTTP 429")
	s.Ask("anna", "tea", "a.example bright")
	querytest.Want(t, s.Report(t, "engine-health", queries.Scope{}), "upstream day searches answered silent failed reasons",
		"api 2026-06-02 3 3 0 0 -", "scraper 2026-06-01 1 1 0 0 -", "scraper 2026-06-02 3 1 1 1 CAPTCHA",
		"searxng 2026-06-01 1 1 0 0 -", "searxng 2026-06-02 4 3 0 1 HTTP 429")
	querytest.Want(t, s.Report(t, "engine-health", queries.Scope{By: "month"}), "month upstream searches failure_rate",
		"2026-06 api 3 0", "2026-06 scraper 4 0.25", "2026-06 searxng 5 0.2")
}

func TestEngines(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "Tea", "a.example/1*", "b.example*", "c.example", "d.example")
	s.Ask("anna", "coffee")
	s.Ask("anna", "asked of no other engine", "a.example*")
	askEngine(&s, "self-hosted", "home", "tea ", 1, "a.example/2*", "b.example*", "e.example*")
	askEngine(&s, "self-hosted", "home", "coffee", 1, "f.example")
	askEngine(&s, "self-hosted", "home", "coffee", 1, "g.example*").Ending = schema.Cut
	redirect := schema.Sighting{URL: "https://redirect.example/x", IsRedirect: true, Site: "b.example"}
	askEngine(&s, "gemini", "api", "tea", 1).Cited(redirect, schema.Lead, schema.Span{})
	askEngine(&s, "searxng", "home", "tea", 1, "a.example")
	querytest.Want(t, s.Report(t, "engines", queries.Scope{}),
		"engine compared_with prompts answers search_rate mean_cited fetched citation_rate domain_overlap page_overlap",
		"chatgpt gemini 1 1 1 2 4 0.5 0.5 -", "gemini chatgpt 1 1 1 1 - - 0.5 -",
		"chatgpt self-hosted 2 2 0.5 1 4 0.5 0.667 0.25", "self-hosted chatgpt 2 2 1 1.5 4 0.75 0.667 0.25")
	querytest.Want(t, s.Report(t, "engines", queries.Scope{Engines: []string{"gemini", "self-hosted"}, By: "account"}),
		"account engine compared_with prompts", "api gemini self-hosted 1", "home self-hosted gemini 1")
	querytest.WantNote(t, s.Report(t, "engines", queries.Scope{Engines: []string{"chatgpt"}}), "two engines")
}

func TestRedirectsGiveNoPageOverlap(t *testing.T) {
	var s querytest.Study
	for _, prompt := range []string{"tea", "coffee"} {
		s.Ask("anna", prompt, "a.example*")
	}
	askEngine(&s, "gemini", "api", "coffee", 1)
	for _, address := range []string{"https://redirect.example/x", "https://redirect.example/y"} {
		askEngine(&s, "gemini", "api", "tea", 1).Cited(schema.Sighting{URL: address, IsRedirect: true, Site: "a.example"}, schema.Lead, schema.Span{})
	}
	querytest.Want(t, s.Report(t, "engines", queries.Scope{}), "domain_overlap page_overlap", "0.5 -", "0.5 -")
	querytest.Want(t, s.Report(t, "stability", queries.Scope{Engines: []string{"gemini"}}), "domain_overlap page_overlap", "1 -")
}

func TestThePromptListHidesNoProbe(t *testing.T) {
	var s querytest.Study
	s.Labels.Prompts = []schema.PromptLabel{{Key: schema.PromptKey("tea"), Prompt: "tea"}}
	askEngine(&s, "searxng", "home", "not listed", 1, "a.example brave")
	askEngine(&s, "self-hosted", "home", "not listed", 1, "a.example")
	for _, name := range []string{"search-locales", "engine-health", "snippet-depth", "result-dates"} {
		table := s.Report(t, name, queries.Scope{})
		querytest.Want(t, table, "engine", "searxng")
		querytest.WantNote(t, table, "leaves out 1 of 2 turns; --all-prompts")
	}
	querytest.WantNote(t, s.Report(t, "context-cost", queries.Scope{}), "--all-prompts")
}

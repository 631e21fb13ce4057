package workbook

import (
	"cmp"
	"fmt"
)

const pagesSheet = "Pages"

// How far the rankings go; the detail sheets have the rest.
const (
	longRanking  = 30
	shortRanking = 15
)

func (s *study) domains() theme {
	t := theme{name: "Domains", question: "Which sites are cited, and which are fetched and then passed over?"}
	domains, passed := s.report("domains", cut{top: longRanking}), s.report("fetched-not-cited", cut{top: shortRanking})
	if len(domains.rows) == 0 {
		return t.explained(domains.Empty)
	}
	t.find(s.leadingDomain(domains.rows), passedOverDomain(passed.first()), concentration(domains.first()))
	byDomain := []string{"domain"}
	t.draw(plot{title: "Most cited domains", axis: "Pages, once per answer", labels: byDomain, value: "cited"}.
		paired(domains.above("cited", 0), "Cited", column{"fetched", "Fetched"}),
		plot{title: "Most often fetched but not cited", axis: "Pages not cited, once per answer", labels: byDomain, value: "not_cited"}.bars(passed.rows))
	t.show(domains.table("Domains by pages cited", []column{
		{"domain", "Domain"}, {"fetched", "Pages fetched"}, {"cited", "Pages cited"}, {"cited_share", "Share of cited"},
		{"rated", "Fetched, with a list"}, {"rated_cited", "Cited, with a list"}, {"citation_rate", "Citation rate"},
		{"cumulative_share", "Cumulative share"}, {"linked", "Pages linked"},
	}), passed.table("Fetched but not cited", append(withCitationRate(column{"domain", "Domain"}),
		column{"not_cited", "Not cited"}, column{"top_three_not_cited", "Not cited, ranked 1 to 3"})))
	return t
}

func (s *study) leadingDomain(domains rows) string {
	first, second := domains.at(0), domains.at(1)
	if first.count("cited") == 0 || first.value("domain") == withheld {
		return ""
	}
	return fmt.Sprintf("Of the %s cited, %s came %s, with %s cited pages (%v).%s",
		counted(first.count("cited_domains"), "site"), first.label("domain"), firstPlace(first, second, "cited"),
		first.outOf("cited", "all_cited"), first.estimate("cited_share"), cmp.Or(s.thinStudy(), doubtAbout(first, second, "cited_share")))
}

func concentration(first row) string {
	if first.count("cited_domains") < 2 {
		return ""
	}
	return fmt.Sprintf("The citations are as concentrated as if %.0f sites shared them equally (the effective domains).", first.number("effective_domains"))
}

func passedOverDomain(first row) string {
	if !first.exists() || first.value("domain") == withheld {
		return ""
	}
	return fmt.Sprintf("No site was passed over more than %s: %s of its fetched pages went uncited.%s",
		first.label("domain"), first.outOf("not_cited", "fetched"), thin(first.count("prompts")))
}

func (s *study) pages() theme {
	t := theme{name: pagesSheet, question: "Which pages are cited, and do their rank and age matter?"}
	pages, ranks, ages := s.report("pages", cut{top: longRanking}), s.report("citation-by-rank", cut{}), s.report("citation-by-age", cut{})
	if len(pages.rows) == 0 {
		return t.explained(pages.Empty)
	}
	if all := s.overview(); all.has("citation_rate") {
		t.find(fmt.Sprintf("%s cited %s pages that it fetched (%v), counting the answers whose result lists were captured.%s",
			s.subject(), all.outOf("rated_cited", "rated"), all.estimate("citation_rate"), thin(all.count("rated_prompts"))))
	}
	t.find(rankFinding(ranks.rows))
	t.draw(citationRates("Citation rate by rank in the result list", "rank").bars(ranks.rows),
		citationRates("Citation rate by age of the page", "age").bars(ages.rows))
	leading := pages.table("Most cited pages", []column{
		{"page", "Page"}, {"fetched", "Times fetched"}, {"cited", "Times cited"}, {"citation_rate", "Citation rate"}, {"prompts", "Prompts"}, {"title", "Title"},
	}).only(pages.above("cited", 0))
	leading.links = s.addresses(pages.distinct("page"))
	t.show(leading, ranks.table("By rank", withCitationRate(column{"rank", "Rank"})), ages.table("By age", withCitationRate(column{"age", "Age of the page"})))
	return t
}

// addresses finds an address for each page, among those that the reader may see.
func (s *study) addresses(pages []string) map[string]string {
	found := map[string]string{}
	for _, r := range s.query("select page, min(url) as url from sources"+ofShownTurns+" where page in (select unnest(?)) group by page", pages) {
		found[r.text("page")] = r.text("url")
	}
	return found
}

func rankFinding(ranks rows) string {
	ranks = ranks.above("prompts", fewPrompts-1)
	top, bottom := ranks.first(), ranks.at(len(ranks)-1)
	if len(ranks) < 2 {
		return ""
	}
	return fmt.Sprintf("At rank %s, %s pages were cited (%s); at rank %s, %s (%s). %s",
		top.label("rank"), top.outOf("cited", "fetched"), percent(top.number("citation_rate")),
		bottom.label("rank"), bottom.outOf("cited", "fetched"), percent(bottom.number("citation_rate")),
		verdict(top.estimate("citation_rate"), bottom.estimate("citation_rate")))
}

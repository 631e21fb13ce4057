package queries_test

import (
	"testing"
	"time"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
)

func threeAnswers() *querytest.Study {
	var s querytest.Study
	s.Ask("anna", "p1", "a.com/1*", "a.com/2+", "b.com/1", "c.com/1").Linked(schema.Sighting{URL: "https://d.com"})
	s.Ask("anna", "p2", "b.com/1*", "blog.a.com/3", "c.com/2").Opened(schema.Sighting{URL: "https://c.com/2"})
	// An export: citations, but no result list.
	s.Ask("ben", "p1").Cited(schema.Sighting{URL: "https://a.com/1", Title: "One"}, schema.Lead, schema.Span{})
	return &s
}

func TestDomains(t *testing.T) {
	s := threeAnswers()
	columns := "domain fetched cited linked cited_share cumulative_share rated rated_cited citation_rate turns pages_per_answer effective_domains"
	querytest.Want(t, s.Report(t, "domains", queries.Scope{}), columns,
		"a.com 4 3 0 0.75 0.75 3 2 0.667 3 1.33 1.6",
		"b.com 2 1 0 0.25 1 2 1 0.5 2 1 1.6",
		"c.com 2 0 0 0 1 2 0 0 2 1 1.6",
		"d.com 0 0 1 0 1 0 0 - 0 - 1.6")

	top := s.Report(t, "domains", queries.Scope{Top: 1, By: "account"})
	querytest.Want(t, top, "account domain cited all_cited", "anna a.com 2 3", "ben a.com 1 1")
	querytest.WantNote(t, top, "stops at its leading 1")
}

func TestPages(t *testing.T) {
	querytest.Want(t, threeAnswers().Report(t, "pages", queries.Scope{Top: 3}), "page fetched cited prompts rated citation_rate title",
		"a.com/1 2 2 1 1 1 One", "b.com/1 2 1 2 2 0.5 -", "a.com/2 1 1 1 1 1 -")
}

func TestFetchedNotCited(t *testing.T) {
	querytest.Want(t, threeAnswers().Report(t, "fetched-not-cited", queries.Scope{}),
		"domain not_cited fetched cited opened_not_cited top_three_not_cited",
		"c.com 2 2 0 1 1", "b.com 1 2 1 0 1", "a.com 1 3 2 0 1")
}

func TestCitationByRank(t *testing.T) {
	s := threeAnswers()
	s.Ask("ben", "p3", "e.com/1", "e.com/2", "e.com/3", "e.com/4", "e.com/5", "e.com/6", "e.com/7*").
		Cited(schema.Sighting{URL: "https://unlisted.com"}, schema.Lead, schema.Span{})
	querytest.Want(t, s.Report(t, "citation-by-rank", queries.Scope{}), "rank fetched cited",
		"1 3 2", "2 3 1", "3 3 0", "4 2 0", "5 1 0", "6–10 2 1")
}

func TestCitationByAge(t *testing.T) {
	var s querytest.Study
	turn := s.Ask("anna", "p1", "a.com*", "b.com", "c.com*", "d.com", "e.com", "f.com")
	for url, days := range map[string]time.Duration{"a.com": 1, "b.com": 6, "c.com": 7, "d.com": 2000, "e.com": -30} {
		turn.Fetched(schema.Sighting{URL: "https://" + url, PublishedAt: turn.AskedAt.Add(-days * 24 * time.Hour)})
	}
	querytest.Want(t, s.Report(t, "citation-by-age", queries.Scope{}), "age fetched cited",
		"under a week 2 1", "a week to a month 1 1", "over 3 years 1 0", "undated 2 0")
}

func TestChannelsAreNotDomains(t *testing.T) {
	var s querytest.Study
	turn := s.Ask("anna", "p1", "reddit.com/1*", "reddit.com/2", "reddit.com/3", "a.com", "b.com*", "c.com*")
	for url, channel := range map[string]string{"reddit.com/1": "search", "reddit.com/2": "reddit", "reddit.com/3": "reddit", "a.com": "search", "b.com": "search"} {
		turn.Fetched(schema.Sighting{URL: "https://" + url, RefType: channel})
	}
	querytest.Want(t, s.Report(t, "channels", queries.Scope{}), "channel fetched cited citation_rate",
		"search 3 2 0.667", "reddit 2 0 0", "- 1 1 -")
}

func TestPipelineDomains(t *testing.T) {
	var s querytest.Study
	turn := s.Ask("anna", "p1", "a.com/1* bright", "a.com/2 bright", "b.com bright", "a.com/3 labrador", "c.com")
	turn.Fetched(schema.Sighting{URL: "https://a.com/1", Snippet: "żó"})
	turn.Fetched(schema.Sighting{URL: "https://b.com", Snippet: "123456"})
	querytest.Want(t, s.Report(t, "pipeline-domains", queries.Scope{}),
		"result_source domain sources share cited snippet_chars pipeline_snippet_chars pipeline_longest_snippet",
		"bright a.com 2 0.667 1 2 4 6", "bright b.com 1 0.333 0 6 4 6", "labrador a.com 1 1 0 - - -")
}

func TestStability(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "p1", "a.com/1*", "b.com/1*", "z.com")
	s.Ask("anna", " P1", "a.com/1*", "b.com/2*", "z.com")
	s.Ask("ben", "p1", "c.com*", "a.com/1*")
	s.Ask("ben", "p1", "c.com*").AskedAt = time.Date(2026, time.June, 8, 0, 0, 0, 0, time.UTC)
	s.Ask("anna", "p2", "a.com*")
	s.Ask("anna", "p2", "a.com*")
	s.Ask("anna", "p2", "a.com").CitationsUnknown = true
	s.Ask("anna", "cites nothing")
	s.Ask("anna", "cites nothing")
	querytest.Want(t, s.Report(t, "stability", queries.Scope{}), "comparison prompts pairs page_overlap domain_overlap is_sampled",
		"repeats 2 2 0.667 1 false",
		"accounts 1 2 0.333 0.333 false",
		"weeks 1 1 0.5 0.5 false",
		"accounts and weeks 1 2 0 0 false")
}

func TestStabilitySamplesThePairsOfManyRepeats(t *testing.T) {
	var s querytest.Study
	const repeats = 1500
	for i := range repeats {
		s.Ask("anna", "p1", []string{"a.com*", "b.com*"}[i%2])
	}
	table := s.Report(t, "stability", queries.Scope{})
	pairs, overlap := table.Rows[0][table.Index("pairs")].(int64), table.Rows[0][table.Index("page_overlap")].(float64)
	if pairs > repeats*repeats/10 || overlap < 0.49 || overlap > 0.51 {
		t.Errorf("%d pairs overlap by %g; want a sample that overlaps by half", pairs, overlap)
	}
	querytest.WantNote(t, table, "sample of their pairs")
}

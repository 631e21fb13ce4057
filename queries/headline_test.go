package queries_test

import (
	"testing"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
)

func TestPipelineShares(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "p1", "a.com* bright", "b.com bright", "c.com serp", "d.com*")
	s.Ask("anna", "p2", "a.com bright").Linked(schema.Sighting{URL: "https://linked.com", ResultSource: "serp"})
	s.Ask("ben", "p1", "e.com* serp")
	table := s.Report(t, "pipeline-shares", queries.Scope{})
	querytest.Want(t, table, "result_source sources labelled share cited cited_share equal_weight_share",
		"bright 3 5 0.6 1 0.5 0.375",
		"serp 2 5 0.4 1 0.5 0.625",
		"- 1 - - 1 - -")
	querytest.WantNote(t, table, "5 of the 6 fetched pages (83.3%)")
	querytest.Want(t, s.Report(t, "pipeline-shares", queries.Scope{By: "account"}), "account result_source share",
		"anna bright 0.75", "anna serp 0.25", "anna - -", "ben serp 1")
}

func TestPipelineSharesWithoutLabelsShowNoZero(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "p1", "a.com*", "b.com")
	table := s.Report(t, "pipeline-shares", queries.Scope{})
	querytest.Want(t, table, "result_source sources share low high cited_share", "- 2 - - - -")
	querytest.WantNote(t, table, "None of the 2 fetched pages has a pipeline label")
}

func TestRedditAgainstYouTube(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "p1", "reddit.com/1*", "old.reddit.com/2+", "reddit.com/3", "youtu.be/a", "notreddit.com*")
	s.Ask("ben", "p2", "reddit.com/1", "youtube.com/watch?v=b").IsActiveBranch = schema.No
	// None of these has a part in a rate.
	s.Ask("anna", "stopped", "reddit.com/4*").Ending = schema.Stopped
	s.Ask("anna", "unreadable markers", "reddit.com/5").CitationsUnknown = true
	s.Ask("anna", "no result list").Cited(schema.Sighting{URL: "https://reddit.com/6"}, schema.Lead, schema.Span{})

	table := s.Report(t, "reddit-vs-youtube", queries.Scope{})
	querytest.Want(t, table, "platform fetched cited citation_rate lead_cited lead_rate equal_weight_rate difference prompts",
		"Reddit 4 2 0.5 1 0.25 0.333 0.5 2",
		"YouTube 2 0 0 0 0 0 -0.5 2")
	querytest.WantNote(t, table, "One account gives 75% of the Reddit pages")
	querytest.WantNote(t, table, "Reddit has fewer than 10 citations")
}

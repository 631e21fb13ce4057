package queries_test

import (
	"fmt"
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

func TestOnePipelineHasAllOfAWeightedShare(t *testing.T) {
	var s querytest.Study
	for i := range 60 {
		pages := []string{"a.com bright", "b.com bright", "c.com bright"}
		s.Ask(fmt.Sprint("account", i*i%13), fmt.Sprint("prompt", i%17), pages[:1+i%3]...).Model = fmt.Sprint(i % 4)
	}
	table := s.Report(t, "pipeline-shares", queries.Scope{By: "model"})
	for _, row := range table.Rows {
		if share, high := row[table.Index("equal_weight_share")], row[table.Index("equal_weight_high")]; share != 1.0 || high != 1.0 {
			t.Errorf("the share is %v, up to %v; want exactly 1", share, high)
		}
	}
}

func TestTheDifferenceAllowsForSharedPrompts(t *testing.T) {
	var s querytest.Study
	for i := range 20 {
		mark := []string{"", "*"}[i%2]
		s.Ask("anna", fmt.Sprint("prompt", i), "reddit.com/1"+mark, "youtu.be/a"+mark)
	}
	// The two rates are uncertain, but they move as one.
	table := s.Report(t, "reddit-vs-youtube", queries.Scope{})
	querytest.Want(t, table, "low high difference", "0.284 0.716 0", "0.284 0.716 0")
	if reach := table.Rows[0][table.Index("difference_high")].(float64); reach > 1e-6 {
		t.Errorf("the difference reaches up to %g, want 0", reach)
	}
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

package queries_test

import (
	"strings"
	"testing"
	"time"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
)

func moment(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return t
}

// labelledStudy has the turns a to d, known by their prompts.
func labelledStudy() *querytest.Study {
	var s querytest.Study
	s.Labels.Accounts = []schema.AccountLabel{{Account: "ANNA", Cohort: "paid"}}
	s.Labels.Prompts = []schema.PromptLabel{listed("A", "tea", schema.No), listed("b", "", schema.No), listed("c", "tea", schema.No)}
	s.Ask("anna", "a").AskedAt = moment("2026-05-31T23:59:59Z")
	s.Ask("o'b, jr", "b").Model = "m1"
	s.Ask("cleo", "c").AskedAt = time.Time{}
	s.Ask("anna", "d")
	return &s
}

const promptsInScope = "select coalesce(string_agg(prompt, '' order by prompt), '') as prompts from records_in_scope"

func TestFilters(t *testing.T) {
	s := labelledStudy()
	for _, c := range []struct {
		scope queries.Scope
		want  string
	}{
		{queries.Scope{}, "abc"},
		{queries.Scope{AllPrompts: true}, "abcd"},
		{queries.Scope{Accounts: []string{"Anna", "o'b, jr"}}, "ab"},
		{queries.Scope{Accounts: []string{"anna, cleo"}}, "ac"},
		{queries.Scope{Accounts: []string{"' or true --"}}, ""},
		{queries.Scope{Cohorts: []string{"PAID"}, AllPrompts: true}, "ad"},
		{queries.Scope{Topics: []string{"tea"}, Accounts: []string{"cleo"}}, "c"},
		{queries.Scope{Models: []string{"m1"}, Engines: []string{"ChatGPT"}}, "b"},
		{queries.Scope{Since: moment("2026-06-01T00:00:00Z")}, "b"},
		{queries.Scope{Until: moment("2026-06-01T01:59:59+02:00")}, "a"},
		{queries.Scope{}, "abc"}, // no variable outlives its session
	} {
		if got := query(t, s, c.scope, promptsInScope).Rows[0][0]; got != c.want {
			t.Errorf("%+v admits %q, want %q", c.scope, got, c.want)
		}
	}
}

func TestVariablesAsAnAnalystSetsThem(t *testing.T) {
	s := labelledStudy()
	for variables, want := range map[string]string{
		"account = 'anna'":                             "a",
		"account = ['anna', 'cleo']":                   "ac",
		"all_prompts = true":                           "abcd",
		"until = '2026-05-31'":                         "a",
		"until = date '2026-06-01'":                    "ab",
		"since = timestamp '2026-06-01 00:00'":         "b",
		"until = timestamptz '2026-06-01 11:00:00+00'": "a",
		"since = '2026-06-01T01:00:00+02:00'":          "ab",
	} {
		table := query(t, s, queries.Scope{}, "set timezone = 'Asia/Tokyo'; set variable "+variables+";"+promptsInScope)
		query(t, s, queries.Scope{}, "reset variable "+strings.Fields(variables)[0])
		if got := table.Rows[0][0]; got != want {
			t.Errorf("%s admits %q, want %q", variables, got, want)
		}
	}
}

func TestSplits(t *testing.T) {
	s := labelledStudy()
	for by, want := range map[string][]string{
		"cohort": {"paid", "-", "-"}, "topic": {"tea", "-", "tea"},
		"week": {"2026-05-25", "2026-06-01", "-"}, "month": {"2026-05", "2026-06", "-"}, "use-case": {"-", "-", "-"},
	} {
		querytest.Want(t, query(t, s, queries.Scope{By: by}, "select split from turns order by prompt"), by, want...)
	}
}

func TestReportsSayWhatTheyLeaveOut(t *testing.T) {
	s := labelledStudy()
	querytest.WantNote(t, s.Report(t, "overview", queries.Scope{}), "leaves out 1 of 4 turns")
	querytest.WantNote(t, s.Report(t, "use-cases", queries.Scope{}), "only 3 prompts")
	querytest.WantNote(t, s.Report(t, "use-cases", queries.Scope{Accounts: []string{"anna"}}), "comes from one account")
	querytest.WantNote(t, s.Report(t, "domains", queries.Scope{Models: []string{"m2"}}), "match none of the 4 turns")
	querytest.WantNote(t, s.Report(t, "domains", queries.Scope{Cohorts: []string{"paid"}, Since: moment("2026-06-01T00:00:00Z")}), "on the prompt list")
	querytest.WantNote(t, s.Report(t, "domains", queries.Scope{}), "fetched or linked a page")
}

func TestABranchCopyCountsOnce(t *testing.T) {
	var s querytest.Study
	for _, pages := range [][]string{{"reddit.com/1*"}, {"reddit.com/1*", "reddit.com/2"}, {"reddit.com/1*", "reddit.com/2"}, nil} {
		s.Ask("anna", "p1", pages...).MessageID = "shared"
	}
	other := s.Ask("anna", "p1")
	other.Engine, other.MessageID = "claude", "shared"
	table := s.Report(t, "reddit-vs-youtube", queries.Scope{})
	querytest.Want(t, table, "fetched cited", "2 1")
	querytest.WantNote(t, table, "Counted once: 3 turns")
	querytest.Want(t, query(t, &s, queries.Scope{},
		"select record_id = (select min(record_id) from records where conversation_id in ('c1', 'c2')) as is_smaller from turns"), "is_smaller", "true")
}

func TestEnginesArePooledOnlyWhenAsked(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "p1", "reddit.com/1 serp")
	s.Ask("ben", "p1", "reddit.com/1* serp").Engine = "claude"
	s.Ask("ben", "p2", "reddit.com/1*").Engine = "claude"
	bare := s.Ask("lab", "p1", "reddit.com/1 serp")
	bare.Engine, bare.CitationsUnknown = "searxng", true
	rates := func(scope queries.Scope) *queries.Table { return s.Report(t, "reddit-vs-youtube", scope) }

	querytest.Want(t, rates(queries.Scope{}), "fetched cited engines", "1 0 chatgpt")
	querytest.WantNote(t, rates(queries.Scope{}), "counts chatgpt only, not the 2 turns of claude")
	querytest.Want(t, rates(queries.Scope{Accounts: []string{"ben"}}), "fetched cited", "2 2")
	querytest.WantNote(t, rates(queries.Scope{Accounts: []string{"ben"}}), "claude")
	querytest.Want(t, rates(queries.Scope{By: "engine"}), "engine fetched", "chatgpt 1", "claude 2")
	querytest.WantNote(t, rates(queries.Scope{Engines: []string{"searxng"}}), "Only bare search results")

	both := queries.Scope{Engines: []string{"chatgpt", "claude"}}
	querytest.Want(t, rates(both), "fetched cited engines", "3 2 chatgpt, claude")
	querytest.WantNote(t, rates(both), "pools the engines")
	querytest.Want(t, s.Report(t, "pipeline-shares", both), "engine result_source share", "chatgpt serp 1", "claude serp 1", "claude - -")
}

func TestParsePeriod(t *testing.T) {
	const day = "2026-06-30T00:00:00Z 2026-06-30T23:59:59Z"
	for text, want := range map[string]string{
		"2026-06-30": day, " 2026/6/30": day, "30.06.2026": day, "6/30/2026": day, "30 June 2026": day, "Jun 30, 2026": day, "20260630": day,
		"2026-02":                   "2026-02-01T00:00:00Z 2026-02-28T23:59:59Z",
		"2026":                      "2026-01-01T00:00:00Z 2026-12-31T23:59:59Z",
		"2026-06-30 00:00":          "2026-06-30T00:00:00Z 2026-06-30T00:00:00Z",
		"2026-06-30T14:00+02:00":    "2026-06-30T12:00:00Z 2026-06-30T12:00:00Z",
		"2026-06-30T14:00:00-07:00": "2026-06-30T21:00:00Z 2026-06-30T21:00:00Z",
		"2026-06-30T14:00:00Z":      "2026-06-30T14:00:00Z 2026-06-30T14:00:00Z",
		"03/03/2026":                "2026-03-03T00:00:00Z 2026-03-03T23:59:59Z",
		"01/02/2026":                "write 2026-01-02 or 2026-02-01",
		"30/06/26":                  "not a date", "2026-02-30": "not a date", "2026-13": "not a date", "yesterday": "not a date", "": "not a date",
		"2026-06-30 14:00:00 PST": "not a date", "June 30": "not a date",
	} {
		first, last, err := queries.ParsePeriod(text)
		got := first.Format(time.RFC3339) + " " + last.Format(time.RFC3339)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
}

func TestAQueryThatCannotSpillOutgrowsTheMemoryLimit(t *testing.T) {
	s := new(querytest.Study)
	query(t, s, queries.Scope{}, "set memory_limit = '16MB'")
	querytest.Want(t, query(t, s, queries.Scope{}, "select len(list(i)) as n from range(4000000) as numbers(i)"), "n", "4000000")
}

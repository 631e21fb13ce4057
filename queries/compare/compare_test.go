package compare

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
)

func newStudy() *querytest.Study {
	return &querytest.Study{Labels: schema.Labels{Accounts: []schema.AccountLabel{
		{Account: "anna", Cohort: "free"}, {Account: "ben", Cohort: "paid"}, {Account: "cleo", Cohort: "paid"},
	}}}
}

func within[T any](t *testing.T, s *querytest.Study, scope queries.Scope, work func(*queries.Session) (T, error)) (T, error) {
	t.Helper()
	session, err := queries.Open(t.Context(), s.DB(t).DB, scope)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	return work(session)
}

func resolve(t *testing.T, s *querytest.Study, by string, names []string) (Sides, error) {
	t.Helper()
	return within(t, s, queries.Scope{}, func(session *queries.Session) (Sides, error) { return Resolve(t.Context(), session, by, names) })
}

func run(t *testing.T, s *querytest.Study, scope queries.Scope, names ...string) *queries.Table {
	t.Helper()
	sides, err := resolve(t, s, "", names)
	if err != nil {
		t.Fatal(err)
	}
	table, err := within(t, s, sides.Narrow(scope), func(session *queries.Session) (*queries.Table, error) { return Run(t.Context(), session, sides) })
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// only keeps the row of one measure.
func only(table *queries.Table, measure string) *queries.Table {
	rows := slices.DeleteFunc(slices.Clone(table.Rows), func(cells []any) bool { return cells[0] != measure })
	return &queries.Table{Name: measure, Columns: table.Columns, Rows: rows}
}

func TestFiguresCountedByEye(t *testing.T) {
	s := newStudy()
	s.Ask("anna", "tea", "a.com* bright", "b.com bright", "c.com serp", "reddit.com")
	s.Ask("anna", "Tea ", "a.com* bright", "b.com/1+ bright", "c.com serp", "reddit.com").Round(schema.Command{Kind: schema.Search})
	s.Ask("anna", "coffee", "e.com* serp", "f.com serp")
	s.Ask("anna", "only hers", "z.com*")
	s.Ask("ben", "tea", "b.com/2* bright", "reddit.com bright").Round(schema.Command{Kind: schema.Search}, schema.Command{Kind: schema.Search})
	s.Ask("ben", "coffee", "e.com*", "f.com*", "g.com*", "h.com")
	s.Ask("ben", "coffee", "x.com*").Ending = schema.Stopped
	s.Ask("cleo", "tea", "q.com*")
	table := run(t, s, queries.Scope{}, "ANNA", "ben")
	querytest.Want(t, table, "measure a b change prompts a_count a_total b_count b_total",
		"search rate 1 1 0 2 3 3 2 2",
		"searches per answer 1 2 1 1 1 1 2 1",
		"fetched per answer 3 3 0 2 10 3 6 2",
		"cited per answer 1.25 2 0.75 2 4 3 4 2",
		"citation rate 0.417 0.667 0.25 2 4 10 4 6", // 1.5 + 1 of 4 + 2
		"Reddit share 0.167 0.167 0 2 2 10 1 6",
		"Reddit citation rate 0 0 0 1 0 2 0 1",
		"YouTube share 0 0 0 2 0 10 0 6",
		"pipeline bright 0.667 1 0.333 1 4 6 2 2", // Ben's coffee answer has no labels
		"pipeline serp 0.333 0 -0.333 1 2 6 0 2",
		"cited pages overlap 0.5 - -0.5 2 - - - -",
		"cited domains overlap 0.5 - -0.25 2 - - - -")
	// Tea gives 0 and 1/2, coffee 1/3.
	querytest.Want(t, only(table, "cited domains overlap"), "across noise repeated_prompts low", "0.292 0.5 1 -")
	// The prompts change by -2 and +2, the made-up ones by -1 and +1: 12.7 * sqrt(10 / 2).
	querytest.Want(t, only(table, "fetched per answer"), "low high noise verdict", "-28.4 28.4 0 unclear")
	// The repeats have a variance of 1/2, and the cells 2, 1, 1 and 1 answers: 12.7 * sqrt(1/2 * 3.5) / 2.
	querytest.Want(t, only(table, "cited per answer"), "noise repeated_prompts side_a side_b", "8.4 1 anna ben")
	querytest.Want(t, only(table, "search rate"), "low high", "-1 1")
	querytest.Want(t, only(table, "Reddit citation rate"), "low high verdict", "- - -")
	querytest.WantNote(t, table, "Shared: 2 prompts, with 3 answers from anna and 2 from ben. Left out: 1 prompt that only anna has")
	querytest.WantNote(t, table, "too few")
}

func TestUnequalRepeatsAreNoChange(t *testing.T) {
	s := newStudy()
	for range 40 {
		s.Ask("anna", "news", "a.com*")
		s.Ask("ben", "poem")
	}
	s.Ask("anna", "poem")
	s.Ask("cleo", "news", "a.com*")
	s.Ask("cleo", "poem").Searched = schema.Unknown
	table := run(t, s, queries.Scope{}, "free", "paid")
	querytest.Want(t, only(table, "search rate"), "a b change a_count a_total b_count b_total", "0.5 0.5 0 40 41 1 41")
}

func TestRatesOfZeroCountPromptsNotPages(t *testing.T) {
	s := newStudy()
	for i := range 20 {
		s.Ask([]string{"anna", "ben"}[i%2], fmt.Sprint(i/2), "youtube.com/watch?v=1", "youtube.com/watch?v=2", "a.com*")
	}
	table := run(t, s, queries.Scope{}, "anna", "ben")
	// 2.26 * sqrt(2 / (10 * 9)), and a third of that where the three pages count.
	querytest.Want(t, only(table, "YouTube citation rate"), "change high", "0 0.337")
	querytest.Want(t, only(table, "citation rate"), "change high", "0 0.112")
}

func TestPeriodsIncludeTheirLastDay(t *testing.T) {
	s := newStudy()
	july := time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	for i := range 12 {
		s.Ask("anna", fmt.Sprint(i)).AskedAt = july.Add(-time.Second)
		s.Ask("anna", fmt.Sprint(i), "a.com*").AskedAt = july
		s.Ask("anna", fmt.Sprint(i), "a.com*").AskedAt = time.Time{}
		s.Ask("ben", fmt.Sprint(i)).AskedAt = july
	}
	for _, names := range [][]string{{"2026-06", "2026-07"}, {"..2026-06-30", "2026-07-01.."}, {"2026-05..2026-06", "2026-07-01"}} {
		table := run(t, s, queries.Scope{Accounts: []string{"anna"}}, names...)
		querytest.Want(t, table, "a b across high verdict noise a_total b_total", "0 1 - 1 higher - 12 12", "- - 0 - - - - -", "- - 0 - - - - -")
		querytest.WantNote(t, table, "the noise is unknown")
	}
}

func TestEmptyComparisonsSayWhy(t *testing.T) {
	s := newStudy()
	s.Ask("anna", "tea", "a.com*")
	s.Ask("ben", "coffee", "a.com*")
	s.Ask("cleo", "tea", "a.com*").Engine = "claude"
	querytest.WantNote(t, run(t, s, queries.Scope{}, "anna", "ben"), "No prompts are shared: anna has 1 prompt and ben has 1")
	querytest.WantNote(t, run(t, s, queries.Scope{}, "anna", "cleo"), "account cleo has no complete answer to a prompt in scope")
	querytest.WantNote(t, run(t, s, queries.Scope{}, "anna", "cleo"), "counts chatgpt only, not claude")
	pooled := run(t, s, queries.Scope{Engines: []string{"chatgpt", "claude"}}, "anna", "cleo")
	querytest.Want(t, only(pooled, "citation rate"), "a b", "1 1")
	querytest.WantNote(t, pooled, "The engines (chatgpt, claude) show different things")
}

func TestSidesThatCannotBeCompared(t *testing.T) {
	s := newStudy()
	s.Ask("anna", "tea")
	s.Ask("ben", "tea")
	for _, c := range []struct {
		by, names, want string
		isUsage         bool
	}{
		{"", "anna bob", `no turn has the account "bob"; the accounts are anna, ben`, false},
		{"", "gold free", `no turn has the cohort "gold"; the cohorts are free, paid`, false},
		{"", "anna Anna", "both sides are account anna", true},
		{"", "2026 2026-06", "overlap", true},
		{Period, "2026-07..2026-06 2026-08", "ends before it starts", true},
		{Period, "spring 2026-08", "is not a date", true},
		{"engine", "", "name two engines to compare; the engines are chatgpt", true},
	} {
		_, err := resolve(t, s, c.by, strings.Fields(c.names))
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.As(err, &SidesError{}) != c.isUsage {
			t.Errorf("%s %s: got %v, want %q", c.by, c.names, err, c.want)
		}
	}
}

// Each simulated study has a topic of its own, so that one database holds all.
func TestIntervalAndNoiseCoverTheTruth(t *testing.T) {
	const studies, prompts = 20, 30
	random := rand.New(rand.NewPCG(1, 2))
	s := newStudy()
	for i := range studies * prompts {
		prompt, rate := fmt.Sprint(i), 0.1+0.5*random.Float64()
		s.Labels.Prompts = append(s.Labels.Prompts, schema.PromptLabel{Key: schema.PromptKey(prompt), Prompt: prompt, Topic: fmt.Sprint(i / prompts)})
		for _, account := range []string{"anna", "anna", "ben", "ben"} {
			pages := make([]string, 1+random.IntN(10))
			for j := range pages {
				if pages[j] = fmt.Sprint("a.com/", j); random.Float64() < rate {
					pages[j] += "*"
				}
			}
			s.Ask(account, prompt, pages...)
		}
	}
	var covered, withinNoise, withinThird int
	for i := range studies {
		table := only(run(t, s, queries.Scope{Topics: []string{fmt.Sprint(i)}}, "anna", "ben"), "citation rate")
		r := row{table, table.Rows[0]}
		if r.get("verdict") == "unclear" {
			covered++
		}
		if size := math.Abs(r.get("change").(float64)) / r.get("noise").(float64); size < 1.0/3 {
			withinThird++
		} else if size < 1 {
			withinNoise++
		}
	}
	// Half of a normal variable lies within a third of its 95% range.
	if withinNoise += withinThird; covered < 0.85*studies || withinNoise < 0.85*studies || withinThird > 0.75*studies {
		t.Errorf("of %d studies with no true change, %d cover it, %d are within the noise and %d within a third of it",
			studies, covered, withinNoise, withinThird)
	}
}

func TestRedirectsCompareByDomainOnly(t *testing.T) {
	s := newStudy()
	s.Ask("anna", "tea", "a.com*")
	s.Ask("ben", "tea").Cited(schema.Sighting{URL: "https://redirect.example/x", IsRedirect: true, Site: "a.com"}, schema.Lead, schema.Span{})
	s.Ask("ben", "tea")
	table := run(t, s, queries.Scope{}, "anna", "ben")
	querytest.Want(t, only(table, "cited pages overlap"), "across")
	querytest.Want(t, only(table, "cited domains overlap"), "across", "0.5")
}

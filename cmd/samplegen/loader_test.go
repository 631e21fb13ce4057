package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// A database is queried through the built binary, so that this package still imports nothing of the loader.
type database struct{ binary, file string }

func (d database) run(t *testing.T, args ...string) []byte {
	t.Helper()
	var messages bytes.Buffer
	cmd := exec.Command(d.binary, append(args, "--db", d.file)...)
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &messages)
	}
	return out
}

func rows[Row any](t *testing.T, d database, args ...string) []Row {
	t.Helper()
	return decode[[]Row](t, d.run(t, append(args, "--format", "json")...))
}

// tallyOf counts the tables as truth.json does, for the records that meet the condition.
func (d database) tallyOf(t *testing.T, condition string) *tally {
	t.Helper()
	counted, err := os.ReadFile(filepath.Join("testdata", "tally.sql"))
	if err != nil {
		t.Fatal(err)
	}
	y := newTally()
	totals := map[string]*int{
		"records": &y.Records, "sources": &y.Sources, "fetched": &y.FetchedSources, "cited": &y.CitedSources, "citations": &y.Citations,
	}
	groups := map[string]counts{
		"queries": y.Queries, "personal": y.PersonalSources, "mentions": y.Mentions, "use cases": y.UseCases, "pipelines": y.Pipelines,
	}
	for _, row := range rows[struct {
		Topic, Key string
		N, Cited   int
	}](t, d, "sql", strings.Replace(string(counted), "$condition", condition, 1)) {
		switch row.Topic {
		case "totals":
			*totals[row.Key] = row.N
		case "platforms":
			y.Platforms[row.Key] = outcomes{row.N, row.Cited}
		default:
			groups[row.Topic][row.Key] = row.N
		}
	}
	return y
}

func expect(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(tally{}, "LocaleResults")); diff != "" {
		t.Errorf("%s (-planted +loaded):\n%s", what, diff)
	}
}

func buildCitetrace(t *testing.T) string {
	t.Helper()
	// go test sees no further than this process; reading the sources makes a change in them void a cached pass.
	for _, folder := range []string{"../citetrace", "../../ingest", "../../queries", "../../schema"} {
		readFolder(t, folder)
	}
	binary := filepath.Join(t.TempDir(), "citetrace.exe")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "../citetrace").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary
}

func TestCitetraceFindsWhatWasPlanted(t *testing.T) {
	study := database{buildCitetrace(t), filepath.Join(t.TempDir(), "study.duckdb")}
	study.run(t, "ingest", sampleData)
	truth := committedTruth(t)

	t.Run("tables", func(t *testing.T) {
		expect(t, "all accounts", truth.AllPrompts.Total, study.tallyOf(t, "true"))
		for name, want := range truth.AllPrompts.Accounts {
			expect(t, name, want, study.tallyOf(t, "account = '"+name+"'"))
		}
	})
	t.Run("headline reports", func(t *testing.T) {
		study.checkHeadlines(t, truth.ListedPrompts)
		study.checkHeadlines(t, truth.AllPrompts, "--all-prompts")
	})
	t.Run("locales", func(t *testing.T) { study.checkLocales(t, truth.ListedPrompts.Total.LocaleResults) })
	t.Run("secrets", study.checkSecrets)
	for _, args := range []string{"export -mix real -prompts 200", "export -mix sources -prompts 60 -grow 5", "har -prompts 3"} {
		t.Run(args, func(t *testing.T) {
			input := filepath.Join(t.TempDir(), "input")
			_, planted := generate(t, append(strings.Fields(args), "-o", input)...)
			large := database{study.binary, input + ".duckdb"}
			large.run(t, "ingest", input)
			expect(t, args, decode[*tally](t, planted), large.tallyOf(t, "true"))
		})
	}
}

func (d database) checkHeadlines(t *testing.T, truth scopeTruth, flags ...string) {
	check := func(want *tally, filter ...string) {
		filter = append(filter, flags...)
		platforms := map[string]outcomes{}
		for _, row := range rows[struct {
			Platform string
			outcomes
		}](t, d, append([]string{"report", "reddit-vs-youtube"}, filter...)...) {
			platforms[row.Platform] = row.outcomes
		}
		expect(t, fmt.Sprint("reddit-vs-youtube ", filter), want.Platforms, platforms)

		pipelines := counts{}
		for _, row := range rows[struct {
			Pipeline *string `json:"result_source"`
			Sources  int
		}](t, d, append([]string{"report", "pipeline-shares"}, filter...)...) {
			if row.Pipeline == nil {
				row.Pipeline = new(unknown)
			}
			pipelines[*row.Pipeline] += row.Sources
		}
		expect(t, fmt.Sprint("pipeline-shares ", filter), want.Pipelines, pipelines)
	}
	check(truth.Total, "--engine", "chatgpt")
	for name, want := range truth.Accounts {
		if len(want.Pipelines) > 0 {
			check(want, "--account", name)
		}
	}
}

func (d database) checkLocales(t *testing.T, want map[string]counts) {
	got := map[string]counts{}
	for locale := range want {
		got[locale] = counts{"pl": 0}
	}
	for _, row := range rows[struct {
		Locale, Language string
		Results          int
	}](t, d, "report", "search-locales") {
		if languages, isPlanted := got[row.Locale]; isPlanted {
			languages[row.Language] += row.Results
		}
	}
	expect(t, "search-locales", want, got)
}

func (d database) checkSecrets(t *testing.T) {
	tables := rows[struct{ Name string }](t, d, "sql", "select table_name as name from duckdb_tables()")
	if len(tables) < 5 {
		t.Fatalf("found only the tables %v", tables)
	}
	for _, table := range tables {
		everything := d.run(t, "sql", "--format", "json", "from "+table.Name)
		if bytes.Contains(bytes.ToLower(everything), bytes.ToLower([]byte(canary))) {
			t.Errorf("table %s holds %s", table.Name, canary)
		}
	}
}

package workbook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/queries/workbook/sheet"
	"citetrace/schema"
)

func list(s *querytest.Study, prompts ...string) {
	for _, prompt := range prompts {
		s.Labels.Prompts = append(s.Labels.Prompts, schema.PromptLabel{Key: schema.PromptKey(prompt), Prompt: prompt})
	}
}

// evenStudy asks n listed prompts, over two accounts and two weeks. Each answer
// fetches a Reddit page, a YouTube page and two others, three of them through
// bright, and cites the Reddit page.
func evenStudy(n int) *querytest.Study {
	s := &querytest.Study{}
	for i := range n {
		prompt := fmt.Sprint("prompt ", i)
		list(s, prompt)
		turn := s.Ask([]string{"anna", "ben"}[i%2], prompt, "reddit.com/r/a* bright", "youtube.com/watch?v=1 bright", "a.com/1 bright", "b.com/1 serp")
		turn.Model, turn.AskedAt = "gpt-5", turn.AskedAt.AddDate(0, 0, 14*(2*i/n))
		turn.Round(schema.Command{Kind: schema.Search, Text: "search " + prompt})
	}
	return s
}

func wantCells(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("cells (-want +got):\n%s", diff)
	}
}

func parse(t *testing.T, cell string) float64 {
	t.Helper()
	number, err := strconv.ParseFloat(cell, 64)
	must(t, err)
	return number
}

func TestFindingsTablesAndChartsAgreeWithTheReports(t *testing.T) {
	t.Parallel()
	study := evenStudy(20)
	w := write(t, study, Options{})

	w.wantText("Summary", "How ChatGPT finds", "1 June to 15 June 2026  ·  gpt-5",
		"ChatGPT cited 20 of 80 pages that it fetched (25.0%",
		"“bright” pipeline, with 60 of 80 labelled pages (75.0%", "Next came “serp”, with 25.0%.",
		"20 of 20 fetched Reddit pages were cited (100.0%", "0 of 20 fetched YouTube pages", "Reddit is clearly ahead.",
		"searched the web for 20 of 20 answers", "gpt-5 averaged 1.0 searches per answer (20 in 20 answers)")
	if w.receipt.Findings < fewestFindings || w.receipt.Findings > mostFindings || w.receipt.Turns != 20 {
		t.Errorf("the receipt is %+v", w.receipt)
	}
	wantCells(t, w.GetSheetList(), "Summary", "Pipelines", "Reddit vs YouTube", "Domains", "Pages", "Use cases", "Fan-out", "Brands",
		"Personalisation", "Accounts", "Over time", "Data quality", "Methods", "Glossary", "Turns", "Sources", "Searches", "Citations", sheet.ChartData)
	wantCells(t, w.column("Pipelines", "Share"), "0.75", "0.25")
	wantCells(t, w.column("Over time", "Week of"), "46174", "46188") // real dates

	shares := study.Report(t, "pipeline-shares", queries.Scope{})
	high := shares.Rows[0][shares.Index("high")].(float64)
	bars := w.charts()["Share of fetched pages by pipeline"].Series[0]
	wantCells(t, w.referenced(bars.Categories), "bright (60 of 80)", "serp (20 of 80)")
	wantCells(t, w.referenced(bars.Values), "0.75", "0.25")
	wantCells(t, []string{bars.Colors[0].Value, bars.Colors[1].Value}, string(sheet.Orange), string(sheet.Sky))
	for place, got := range map[string]float64{
		"table": parse(t, w.column("Pipelines", "Share: high")[0]), "whisker": 0.75 + parse(t, w.referenced(bars.Above)[0]),
	} {
		if math.Abs(got-high) > 1e-9 {
			t.Errorf("the %s ends at %v, and the report's interval at %v", place, got, high)
		}
	}
	weeks := w.charts()["Citation rate by week"].Series[0]
	wantCells(t, w.referenced(weeks.Categories), "1 Jun", "8 Jun", "15 Jun")
	wantCells(t, w.referenced(weeks.Values), "0.25", "", "0.25")
}

func TestThinDataIsCalledUncertain(t *testing.T) {
	t.Parallel()
	w := write(t, evenStudy(2), Options{})
	w.wantText("Reddit vs YouTube", "Treat this as uncertain: it rests on 2 prompts.")
	if all := fmt.Sprint(w.rows("Summary")); strings.Contains(all, "clearly") || strings.Contains(all, "Next came") {
		t.Errorf("two prompts carry a firm claim:\n%s", all)
	}
}

func TestEnginesAreNeverPooled(t *testing.T) {
	t.Parallel()
	study := evenStudy(2)
	study.Ask("anna", "prompt 0", "reddit.com/r/b", "reddit.com/r/c").Engine = "claude"
	w := write(t, study, Options{Scope: queries.Scope{Engines: []string{"claude,chatgpt"}}})
	wantCells(t, w.column("Reddit vs YouTube", "Pages fetched"), "2", "2")
	wantCells(t, w.column("Engines", "Citation rate"), "0.25", "0")
	w.wantText("Summary", "The figures are ChatGPT's alone", "also holds Claude")

	w = write(t, study, Options{Scope: queries.Scope{Engines: []string{"claude"}}})
	w.wantText("Summary", "How Claude finds", "0 of 2 fetched Reddit pages", "Only engine Claude.")
}

func TestBareSearchesGetTheSelfHostedSheet(t *testing.T) {
	t.Parallel()
	study := &querytest.Study{}
	for locale, language := range map[string]string{"all": "en", "pl": "pl"} {
		search := study.Ask("anna", "smog")
		search.Engine, search.Answer = "searxng", ""
		search.Results([]schema.Sighting{{URL: "https://a.com/" + locale, Locale: locale, Language: language}})
	}
	w := write(t, study, Options{})
	w.wantText("Summary", "What a self-hosted search returns", "Searches on SearXNG", "in Polish were 0 of 1 with “all” and 1 of 1 with “pl”")
	wantCells(t, w.column("Self-hosted", "Setup"), "Account 1")
	if slices.Contains(w.GetSheetList(), "Pipelines") {
		t.Errorf("the sheets are %q", w.GetSheetList())
	}
}

func TestAThemeWithNoDataGetsOneLine(t *testing.T) {
	t.Parallel()
	study := &querytest.Study{}
	study.Ask("anna", "hello", "a.com/1*")
	w := write(t, study, Options{})
	w.wantText("Pipelines", "has a pipeline label, so there are no shares")
	w.wantText("Accounts", "All turns come from one account")
	for _, name := range []string{"Pipelines", "Reddit vs YouTube", "Brands", "Personalisation", "Accounts", "Over time"} {
		if rows := w.rows(name); len(rows) != 4 { // the title, the question, the way back, the line
			t.Errorf("%s has %q", name, rows)
		}
	}
}

func TestNothingInScope(t *testing.T) {
	t.Parallel()
	w := write(t, &querytest.Study{}, Options{})
	wantCells(t, w.GetSheetList(), "Summary", "Methods", "Glossary")
	w.wantText("Summary", "There is nothing to report. The database holds no turns.")

	w = write(t, evenStudy(2), Options{Scope: queries.Scope{Topics: []string{"none"}}})
	w.wantText("Summary", "The filters match none of the 2 turns")
}

func TestSyntheticDataSaysSo(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"Synthetic Pro account": true, "Pro account": false} {
		study := evenStudy(1)
		study.Labels.Accounts = []schema.AccountLabel{{Account: "anna", DisplayName: name}}
		if got := strings.Contains(fmt.Sprint(write(t, study, Options{}).rows("Summary")), "Synthetic data."); got != want {
			t.Errorf("with the display name %q, the warning is there: %v", name, got)
		}
	}
}

func TestCapturedTextStaysAsItIs(t *testing.T) {
	t.Parallel()
	study := &querytest.Study{}
	titles := []string{"=1+1", "<b>&amp;", "007"}
	turn := study.Ask("anna", "@SUM(A1)")
	turn.Reasoning = "_x0041_x0042_"
	for i, title := range append(titles, "a\vb") {
		page := schema.Sighting{URL: fmt.Sprint("https://a.com/", i, "?q=a|b"), Title: title}
		turn.Results([]schema.Sighting{page})
		turn.Cited(page, schema.Lead, schema.Span{})
	}
	turn.Answer = strings.Repeat("😀", 16384) // one UTF-16 unit too many
	w := write(t, study, Options{WithText: true})

	for _, name := range []string{"Pages", "Sources"} {
		wantCells(t, w.column(name, "Title"), append(titles, "a\uFFFDb")...)
	}
	wantCells(t, w.column("Turns", "Prompt"), "@SUM(A1)")
	if answer := w.column("Turns", "Answer")[0]; !strings.HasSuffix(answer, "😀"+sheet.ShortenedMark) || w.receipt.Shortened != 1 {
		t.Errorf("the long answer ends in %q, and the receipt counts %d", answer[len(answer)-30:], w.receipt.Shortened)
	}
	// Escapes are decoded run by run. excelize's reader joins the runs first, so this reads the XML.
	if runs := "<r><t>_</t></r><r><t>x0041_</t></r><r><t>x0042_</t></r>"; !strings.Contains(fmt.Sprint(w.parts), runs) {
		t.Errorf("no cell holds %s", runs)
	}
	if links := w.parts["xl/worksheets/_rels/sheet5.xml.rels"]; !strings.Contains(links, `"https://a.com/0?q=a%7Cb"`) {
		t.Errorf("the links of Pages are %s", links)
	}
}

func TestAPivotOfSourcesGivesTheCitationRate(t *testing.T) {
	t.Parallel()
	study := evenStudy(3)
	study.Ask("anna", "prompt 0", "c.com/1*").Ending = schema.Stopped
	study.Ask("anna", "prompt 0").Cited(schema.Sighting{URL: "https://no-list.com"}, schema.Lead, schema.Span{})
	w := write(t, study, Options{})
	var fetched, cited int
	isCited := w.column("Sources", "Cited")
	for i, isRated := range w.column("Sources", "In citation rate") {
		if isRated == "1" {
			fetched, cited = fetched+1, cited+int(parse(t, isCited[i]))
		}
	}
	w.wantText("Summary", "cited 3 of 12 pages", fmt.Sprintf("cited %d of %d pages", cited, fetched), "leave out 1 turn that did not run")
}

func TestLongTablesContinueOnFurtherSheets(t *testing.T) {
	t.Parallel()
	w := write(t, evenStudy(3), Options{rowsPerSheet: 5})
	wantCells(t, slices.Concat(w.column("Sources", "Turn"), w.column("Sources 2", "Turn"), w.column("Sources 3", "Turn")),
		strings.Split("111122223333", "")...)
	w.wantText("Summary", "Continued, since a sheet was full: 2 rows.")
}

func TestTheCapSamplesWholeTurnsAndSaysSo(t *testing.T) {
	t.Parallel()
	w := write(t, evenStudy(10), Options{DetailRows: 11})
	wantCells(t, w.column("Sources (sample)", "Turn"), strings.Split("11112222", "")...)
	wantCells(t, w.column("Citations (sample)", "Prompt"), w.column("Turns (sample)", "Prompt")...)
	w.wantText("Summary", "a random sample: 2 of the 10 turns", "cited 10 of 40 pages")
	if w.receipt.Sampled == "" {
		t.Error("the receipt does not tell of the sample")
	}
	if w := write(t, evenStudy(10), Options{DetailRows: 40}); w.receipt.Sampled != "" {
		t.Errorf("40 rows do not fit a cap of 40: %s", w.receipt.Sampled)
	}
}

func TestInterruption(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Write(ctx, evenStudy(1).DB(t).DB, io.Discard, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestNotesLoseTheirAdviceForTheCommandLine(t *testing.T) {
	t.Parallel()
	for note, want := range map[string]string{
		"The list leaves out 1.5% of turns; --all-prompts counts them.": "The list leaves out 1.5% of turns.",
		"Over those that show it (with_commands). Load a brands.csv.":   "Over those that show it.",
		"The prompt-grid report shows the holes.":                       "",
	} {
		if got := forReader(note); got != want {
			t.Errorf("forReader(%q) = %q, want %q", note, got, want)
		}
	}
}

package render

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/queries"
)

func rendered(t *testing.T, format string, table *queries.Table) (out, notes string) {
	t.Helper()
	var data, words bytes.Buffer
	if err := Table(&data, &words, format, table); err != nil {
		t.Fatal(err)
	}
	return data.String(), words.String()
}

func rates() *queries.Table {
	return &queries.Table{
		Title: "How often?", Notes: []string{"A note."}, Caveats: []string{"A caveat."},
		Columns: []queries.Column{
			{Name: "site"}, {Name: "fetched", Kind: queries.Integer}, {Name: "citation_rate", Kind: queries.Rate},
			{Name: "low", Kind: queries.Low}, {Name: "high", Kind: queries.High},
			{Name: "difference", Kind: queries.Difference}, {Name: "engine"},
		},
		Rows: [][]any{
			{"知乎", int64(12345), 0.5, 0.25, 0.75, -0.125, "chatgpt"},
			{"a|b", int64(2026), 0.0001, nil, nil, nil, "chatgpt"},
		},
	}
}

func TestFormats(t *testing.T) {
	t.Setenv("COLUMNS", "46")
	for format, want := range map[string]string{
		"table": `How often?

               citation_         95%
site  fetched       rate    interval
──────────────────────────────────────────────
知乎   12,345      50.0%  25.0–75.0% ████▌
a|b      2026      <0.1%           – ▏

site  difference
────────────────
知乎    -12.5 pp
a|b            –

In every row: engine chatgpt

• A note.
• A caveat.
`,
		"markdown": `### How often?

| site | fetched | citation_rate | 95% interval | difference | engine |
| --- | ---: | ---: | ---: | ---: | --- |
| 知乎 | 12,345 | 50.0% | 25.0–75.0% | -12.5 pp | chatgpt |
| a\|b | 2026 | \<0.1% | – | – | chatgpt |

- A note.
- A caveat.
`,
		"csv": `site,fetched,citation_rate,low,high,difference,engine
知乎,12345,0.5,0.25,0.75,-0.125,chatgpt
a|b,2026,0.0001,,,,chatgpt
`,
		"json": `[
{"site":"知乎","fetched":12345,"citation_rate":0.5,"low":0.25,"high":0.75,"difference":-0.125,"engine":"chatgpt"},
{"site":"a|b","fetched":2026,"citation_rate":0.0001,"low":null,"high":null,"difference":null,"engine":"chatgpt"}
]
`,
	} {
		got, notes := rendered(t, format, rates())
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
		if isData := format == "csv" || format == "json"; isData != (notes == "Note: A note.\n") {
			t.Errorf("%s writes %q beside the data", format, notes)
		}
	}
}

func TestANumberThatIsOnlyNamedARateStaysANumber(t *testing.T) {
	table := rates()
	table.Rows[0][2] = 4.5
	if got, _ := rendered(t, "table", table); strings.Contains(got, "%") || !strings.Contains(got, "4.50") {
		t.Errorf("got:\n%s", got)
	}
}

func textTable(texts ...string) *queries.Table {
	table := &queries.Table{Columns: []queries.Column{{Name: "text"}}}
	for _, text := range texts {
		table.Rows = append(table.Rows, []any{text})
	}
	return table
}

func TestCapturedTextCannotDriveTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;x\a\u009b2J\r\b\u202e\u2066\u2028\x7f\"\\z"
	table := textTable(hostile)
	table.Columns[0].Name, table.Notes = hostile, []string{hostile}
	var onTerminal bytes.Buffer
	sink := newCSVSink(&onTerminal, true)
	if err := sink.Begin(table.Columns); err != nil {
		t.Fatal(err)
	}
	sink.out.Flush()
	outputs := map[string]string{"csv": onTerminal.String()}
	for _, format := range []string{"table", "markdown", "json"} {
		out, notes := rendered(t, format, table)
		outputs[format] = out + notes
	}
	for format, out := range outputs {
		if strings.ContainsAny(out, "\x1b\a\u009b\r\b\u202e\u2066\u2028\x7f") || !strings.Contains(out, "z") {
			t.Errorf("%s writes %q", format, out)
		}
	}

	var rows []map[string]string
	out, _ := rendered(t, "json", table)
	if err := json.Unmarshal([]byte(out), &rows); err != nil || rows[0][hostile] != hostile {
		t.Errorf("JSON reads back as %q, error %v", rows, err)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	table := textTable("=1+1", "+1", "-1", "@x", "\tx", " =1", "a=b", "two\nlines")
	table.Rows = append(table.Rows, []any{int64(-1)}, []any{-0.5}, []any{nil})
	out, _ := rendered(t, "csv", table)
	got, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	want := [][]string{{"text"}, {"'=1+1"}, {"'+1"}, {"'-1"}, {"'@x"}, {"'\tx"}, {"' =1"}, {"a=b"}, {"two\nlines"}, {"-1"}, {"-0.5"}, {""}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestMarkdownHoldsNoMarkup(t *testing.T) {
	if got, want := EscapeMarkdown("![x](y) <b> _a_ snake_case"), `!\[x\](y) \<b\> \_a\_ snake_case`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestJSONIsValidWhateverTheRows(t *testing.T) {
	table := &queries.Table{Columns: []queries.Column{{Name: "a"}, {Name: "a"}}}
	if got, _ := rendered(t, "json", table); got != "[]\n" {
		t.Errorf("no rows give %q", got)
	}
	table.Rows = [][]any{{math.NaN(), 1e300}}
	if got, _ := rendered(t, "json", table); got != "[\n{\"a\":null,\"a_1\":1e+300}\n]\n" {
		t.Errorf("got %q", got)
	}
}

func TestTablesFitTheWindow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	words := []string{"a", "word", "日本語のテキスト", "🦆", "é", "https://example.com/a/very/long/address/with/no/spaces/in/it", " "}
	for range 200 {
		width := 40 + random.IntN(100)
		t.Setenv("COLUMNS", fmt.Sprint(width))
		table := rates()
		for i := range random.IntN(12) {
			at, kind := random.IntN(2)*len(table.Columns), queries.Kind(random.IntN(2))*queries.Integer
			table.Columns = slices.Insert(table.Columns, at, queries.Column{Name: fmt.Sprint("a_long_title_", i), Kind: kind})
			for j, row := range table.Rows {
				var value any = random.Int64N(1e9)
				if kind == queries.Text {
					text := ""
					for range random.IntN(20) {
						text += words[random.IntN(len(words))]
					}
					value = text
				}
				table.Rows[j] = slices.Insert(row, at, value)
			}
		}
		out, _ := rendered(t, "table", table)
		for line := range strings.SplitSeq(out, "\n") {
			if WidthOf(line) > width {
				t.Fatalf("a line is wider than %d:\n%s", width, out)
			}
		}
		if !strings.Contains(out, "12,345") || !strings.Contains(out, "25.0–75.0%") {
			t.Fatalf("a number is missing at width %d:\n%s", width, out)
		}
	}
}

package webtool_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"citetrace/ingest/capture"
	"citetrace/ingest/webtool"
	"citetrace/schema"
)

func run(answer string, calls ...webtool.Call) (*schema.Turn, []capture.Problem) {
	b := &schema.Builder{Record: schema.Record{Engine: "test", MessageID: "m", Ending: schema.Finished, Searched: schema.No}}
	var found capture.Findings
	trace := webtool.NewTrace(b, capture.Position{}, &found)
	for _, call := range calls {
		trace.Round([]webtool.Call{call}, 0)
	}
	trace.Answer(answer)
	return b.Turn(), found.Problems
}

func search(output string) webtool.Call {
	return webtool.NewCall("web_search", `{"query":"tea"}`).WithOutput(output)
}

const (
	blocks = "Title: A\nDescription: One\n2. two\nURL: https://a.example/\nRelevance Score: 1.500\nThumbnail: https://img.example/\n\n" +
		"Title: B\nDescription: Three\nURL: https://b.example/"
	objectA  = `{"url":"https://a.example/","title":"A","description":"One","extra_snippets":["2. two"]}`
	objectB  = `{"link":"https://b.example/","title":"B","snippet":"Three"}`
	numbered = "Found 2 search results:\n\n1. A\n   URL: https://a.example/\n   Summary: One\n2. two\n\n2. B\n   URL: https://b.example/\n   Summary: Three\n"
)

func layouts() map[string]string {
	parts := `[{"type":"text","text":` + strconv.Quote(blocks) + `}]`
	return map[string]string{
		"blocks":         blocks,
		"CRLF":           strings.ReplaceAll(blocks, "\n", "\r\n"),
		"preamble":       "Infobox: Tea\nURL: https://box.example/\n\n---\n\n" + blocks + "\n\n_Cached result_",
		"address first":  "URL: https://a.example/\nTitle: A\nContent: One\n2. two\n\nURL: https://b.example/\nTitle: B\nContent: Three",
		"numbered":       numbered,
		"Markdown":       "- [A](https://a.example/): One\n2. two\n- **[B](https://b.example/)** - Three",
		"text parts":     parts,
		"wrapped twice":  strconv.Quote(`{"content":` + parts + `}`),
		"array":          "[" + objectA + "," + objectB + "]",
		"objects in row": objectA + "\n" + objectB,
		"nested":         `{"error":null,"images":[{"url":"https://img.example/"}],"data":{"results":[` + objectA + "," + objectB + "]}}",
		"SearXNG": `{"query":"tea","results":[{"url":"https://a.example/","title":"A","content":"One\n2. two"},` +
			`{"url":"https://b.example/","title":"B","content":"Three"}],"unresponsive_engines":[]}`,
		"Brave": `{"type":"search","query":{"original":"tea"},"web":{"results":[` + objectA +
			`,{"url":"https://b.example/","title":"B","description":"Three"}]}}`,
	}
}

func TestEveryLayoutGivesTheSameResults(t *testing.T) {
	want := []string{"1 a.example A One\n2. two", "2 b.example B Three"}
	for name, output := range layouts() {
		turn, problems := run("Hot [2].", webtool.NewCall("anything", `{"q":"tea"}`).WithOutput(output))
		var got []string
		for _, s := range turn.Sources {
			got = append(got, fmt.Sprintf("%d %s %s %s", s.Rank, s.Page, s.Title, s.Snippet))
		}
		if !slices.Equal(got, want) || len(problems) > 0 || len(turn.Citations) != 1 || turn.Citations[0].Page != "b.example" {
			t.Errorf("%s: results %q, citations %v, problems %v", name, got, turn.Citations, problems)
		}
	}
}

// summary tells what a call came to.
func summary(turn *schema.Turn, problems []capture.Problem) string {
	words := []string{[...]string{schema.Unknown: "unknown", schema.No: "no", schema.Yes: "yes"}[turn.Searched]}
	for _, q := range turn.Queries {
		count, _ := q.ResultCount.MarshalJSON()
		words = append(words, q.Kind, q.Text, q.Locale, string(count))
	}
	for _, s := range turn.Sources {
		words = append(words, fmt.Sprintf("%s#%d", s.Page, s.Rank))
	}
	for _, p := range turn.Personal {
		words = append(words, fmt.Sprint(p.Kind, p.Items.Value))
	}
	for _, p := range problems {
		words = append(words, string(p.Kind))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestRoles(t *testing.T) {
	const page = `{"url":"https://a.example/"}`
	for _, c := range [][4]string{ // name, arguments, output, summary
		{"szukaj", `{"fraza":"tea"}`, objectA, "yes search tea 1 a.example#1"},
		{"find", `{"query":":de tea","language":"pl"}`, objectA, "yes search tea de 1 a.example#1"},
		{"find", `{"q":"tea","search_lang":"pl","country":"PL","offset":1}`, objectA, "yes search tea pl-PL 1 a.example#0"},
		{"find", `{"queries":["a","b"]}`, objectA, "yes search a null search b null a.example#1"},
		{"web_search", `{"query":"tea"}`, `No results found for "tea"`, "yes search tea 0"},
		{"search", `{"query":"tea"}`, `[]`, "yes search tea 0"},
		{"web_search", `{"query":"tea"}`, `{"error":"HTTP 429","results":[]}`, "yes search tea null note"},
		{"web_search", `{"query":"tea"}`, `<hit href="https://a.example/">`, "yes search tea null drift"},
		{"szukaj", `{"query":"tea"}`, `{"results":[],"unresponsive_engines":[["brave","CAPTCHA"]]}`, "yes search tea 0"},
		{"search_tickets", `{"query":"pay"}`, `[]`, "unknown note"},
		{"google_search", `{"query":"tea"}`, `[]`, "yes search tea 0"},
		{"google_drive_search", `{"query":"pay"}`, `[]`, "no files0"},
		{"run_sql", `{"query":"select 1"}`, `1`, "unknown drift"},
		{"get", page, "Error handling in Go", "yes open https://a.example/ null a.example#0"},
		{"get", page, "Error: HTTP 403", "yes open https://a.example/ null"},
		{"get", page, "Failed to fetch https://a.example/ - status code 404", "yes open https://a.example/ null"},
		{"get", page, "Contents of https://a.example/:\nTea\n<error>Content truncated.</error>", "yes open https://a.example/ null a.example#0"},
		{"mcp__kb__searchFiles", `{"query":"pay"}`, "[" + objectA + "]", "no files1"},
		{"search_memories", `{"query":"me"}`, blocks, "no memory0"},
		{"add_memory", page, "ok", "no"},
		{"weather", `{"city":"Oslo"}`, "4 °C", "no"},
	} {
		if got := summary(run("", webtool.NewCall(c[0], c[1]).WithOutput(c[2]))); got != c[3] {
			t.Errorf("%s(%s) = %q gives %q, want %q", c[0], c[1], c[2], got, c[3])
		}
	}
}

func TestNumbersAcrossSearches(t *testing.T) {
	turn, problems := run("Hot [3].", search(blocks), search(`[`+objectB+`,{"url":"https://c.example/"}]`))
	if len(turn.Citations) != 1 || turn.Citations[0].Page != "c.example" || len(problems) != 1 || problems[0].Kind != capture.Note {
		t.Errorf("unnumbered lists: citations %v, problems %v; want the third distinct page and a note", turn.Citations, problems)
	}
	turn, problems = run("Hot [1].", search(numbered), search(strings.ReplaceAll(numbered, "a.example", "c.example")))
	if turn.Sources[0].IsCited != schema.Unknown || len(problems) != 1 || problems[0].Kind != capture.Drift {
		t.Errorf("two lists numbered from 1: citations %v, problems %v; want no guess, and drift", turn.Citations, problems)
	}
}

func FuzzOutput(f *testing.F) {
	for _, output := range layouts() {
		f.Add(`{"query":"tea"}`, output)
	}
	f.Fuzz(func(t *testing.T, arguments, output string) {
		turn, _ := run("Hot [1].", webtool.NewCall("web_search", arguments).WithOutput(output))
		if err := turn.Validate(); err != nil {
			t.Error(err)
		}
	})
}

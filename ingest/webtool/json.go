package webtool

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"citetrace/ingest/brave"
	"citetrace/ingest/capture"
	"citetrace/ingest/searxng"
	"citetrace/ingest/websearch"
	"citetrace/schema"
)

// A listing is the output of a search tool.
type listing struct {
	websearch.Response
	// numbers holds the number that the tool printed before each result, if it did.
	numbers []int
	// isRead is false for an unknown layout, which is not an empty list.
	isRead bool
	// isEngines marks a search engine's own response, which shows the tool's role even when empty.
	isEngines bool
}

// readListing reads search results in any of the known layouts.
func readListing(output string, at capture.Position, found *capture.Findings) (l listing) {
	text := unwrap(output)
	doc := &capture.Document{At: at, Body: []byte(text)}
	var err error
	switch {
	case searxng.Owns(doc):
		_, l.Response, err = searxng.Decode(doc, found)
		l.isRead, l.isEngines = err == nil, true
	case brave.Owns(doc):
		_, l.Response, err = brave.Decode(doc, found)
		l.isRead, l.isEngines = err == nil, true
	case !l.readJSON(text):
		l = readText(text)
	}
	return l
}

// unwrap undoes the ways in which clients store an MCP tool's text: as a JSON
// string, as a list of text parts, or as a result object that holds the list.
func unwrap(output string) string {
	output = strings.TrimSpace(output)
	var text string
	if json.Unmarshal([]byte(output), &text) == nil && text != "" {
		return unwrap(text)
	}
	list := []byte(output)
	if content := (&capture.Document{Body: list}).Field("content"); content != nil {
		list = content
	}
	var parts []struct{ Type, Text string }
	if json.Unmarshal(list, &parts) != nil || len(parts) == 0 || !strings.HasSuffix(parts[0].Type, "text") || parts[0].Text == "" {
		return output
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
	}
	return unwrap(strings.Join(texts, "\n\n"))
}

// readJSON reads one value or, as Brave's MCP server sends them, several in a
// row. It reports whether the text was JSON to its end.
func (l *listing) readJSON(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value any
		if err := decoder.Decode(&value); err != nil {
			return errors.Is(err, io.EOF)
		}
		l.collect(value)
	}
}

// collect descends only into keys that hold results, since others hold
// pictures and related links.
func (l *listing) collect(value any) {
	switch v := value.(type) {
	case []any:
		l.isRead = l.isRead || len(v) == 0
		for _, element := range v {
			l.collect(element)
		}
	case map[string]any:
		if result, ok := resultOf(v); ok {
			l.Results, l.isRead = append(l.Results, result), true
			return
		}
		for _, key := range []string{"results", "search_results", "organic", "organic_results", "items", "hits", "web", "webPages", "value", "data", "result"} {
			l.collect(v[key])
		}
	}
}

func resultOf(o websearch.Object) (websearch.Result, bool) {
	s := schema.Sighting{
		URL:          o.Text("url", "link", "href"),
		Title:        o.Text("title", "name"),
		Snippet:      websearch.JoinSnippets(o.Text("content", "snippet", "description", "summary", "body", "text"), o.Texts("extra_snippets")),
		PublishedAt:  capture.Time(o.Text("publishedDate", "published_date", "published_at", "published", "page_age", "date", "age")),
		ResultSource: o.Text("engine", "engines"),
		RefType:      o.Text("category"),
		Language:     o.Text("language"),
	}
	return websearch.Result{Sighting: s, AlsoFrom: o.Texts("engines")}, isWebAddress(s.URL)
}

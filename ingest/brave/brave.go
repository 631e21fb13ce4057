// Package brave reads the responses of Brave's Web Search API.
package brave

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/language"
	"citetrace/ingest/websearch"
	"citetrace/schema"
)

// Format reads each response as a record with one search and no answer.
func Format() capture.Format {
	return websearch.Engine{
		Name: "brave", Owns: Owns, Request: request, Decode: Decode,
		Remedy: "check the API key, the parameters and the rate limit of your Brave plan",
	}.Format(serves)
}

// The host is not checked, since a recording proxy puts its own there.
func serves(e capture.Endpoint) bool {
	return strings.HasSuffix(e.Path, "/res/v1/web/search") && e.Method != http.MethodOptions
}

// Owns reports whether a document is a response of the API.
func Owns(doc *capture.Document) bool {
	return doc.Has("query") && doc.Text("type") == "search" && doc.Child("query").Has("original")
}

func request(exchange *capture.Exchange) websearch.Request {
	// What cannot be parsed is left out, as the server leaves it out.
	query, _ := url.ParseQuery(exchange.Query)
	posted := websearch.ParseArguments(exchange.Request)
	get := func(name string) string { return cmp.Or(query.Get(name), posted.Text(name)) }
	return websearch.Request{
		Phrase:      strings.TrimSpace(get("q")),
		Locale:      language.Locale(get("search_lang"), get("country")),
		RecencyDays: websearch.Recency(get("freshness")),
		IsLaterPage: websearch.IsLaterPage("", get("offset")),
	}
}

type response struct {
	Query struct {
		Original string `json:"original"`
	} `json:"query"`
	Web         section `json:"web"`
	News        section `json:"news"`
	Discussions section `json:"discussions"`
	Videos      section `json:"videos"`
}

type section struct {
	Results []struct {
		URL           string   `json:"url"`
		Title         string   `json:"title"`
		Description   string   `json:"description"`
		ExtraSnippets []string `json:"extra_snippets"`
		Language      string   `json:"language"`
		Age           string   `json:"age"`
		PageAge       string   `json:"page_age"`
	} `json:"results"`
}

// Decode reads a response and the phrase that it echoes. Web results come
// first, so that their ranks match what a client that reads only them passes on.
func Decode(doc *capture.Document, found *capture.Findings) (phrase string, read websearch.Response, err error) {
	var wire response
	if err := capture.Decode(doc.Body, &wire, doc.At, found); err != nil {
		return "", read, err
	}
	wire.Web.addTo(&read, "web")
	wire.News.addTo(&read, "news")
	wire.Discussions.addTo(&read, "discussions")
	wire.Videos.addTo(&read, "videos")
	return wire.Query.Original, read, nil
}

func (s section) addTo(read *websearch.Response, name string) {
	for _, r := range s.Results {
		read.Results = append(read.Results, websearch.Result{Sighting: schema.Sighting{
			URL: r.URL, Title: r.Title, Snippet: websearch.JoinSnippets(r.Description, r.ExtraSnippets),
			RefType: name, Language: r.Language, PublishedAt: cmp.Or(capture.Time(r.PageAge), capture.Time(r.Age)),
		}})
	}
}

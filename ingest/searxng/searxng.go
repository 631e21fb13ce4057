// Package searxng reads the JSON responses of a SearXNG instance.
package searxng

import (
	"bytes"
	"cmp"
	"maps"
	"mime/multipart"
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
		Name: "searxng", Owns: Owns, Request: request, Decode: Decode,
		Remedy: "for 403 add json to search.formats in settings.yml; for 429 let the client pass the limiter",
	}.Format(serves)
}

// An instance can have any host and path prefix, and a POST shows its
// parameters only in its body.
func serves(e capture.Endpoint) bool {
	isSearch := strings.HasSuffix(e.Path, "/search")
	if e.Method == http.MethodPost {
		return isSearch || e.Path == "/" || strings.Contains(e.Path, "searx")
	}
	return e.Method == http.MethodGet && strings.Contains(e.Query, "format=json") && (isSearch || e.Path == "" || strings.HasSuffix(e.Path, "/"))
}

// Owns reports whether a document is a SearXNG response.
func Owns(doc *capture.Document) bool {
	return doc.Has("results") && doc.Has("unresponsive_engines")
}

func request(exchange *capture.Exchange) websearch.Request {
	// What cannot be parsed is left out, as the server leaves it out.
	form, _ := url.ParseQuery(exchange.Query)
	maps.Copy(form, postedForm(exchange.Request))
	if form.Get("format") != "json" {
		return websearch.Request{}
	}
	return websearch.Request{
		Phrase:      strings.TrimSpace(form.Get("q")),
		Locale:      language.Locale(form.Get("language"), ""),
		RecencyDays: websearch.Recency(form.Get("time_range")),
		IsLaterPage: websearch.IsLaterPage(form.Get("pageno"), ""),
	}.WithLocaleToken()
}

func postedForm(body []byte) url.Values {
	first, _, _ := bytes.Cut(body, []byte("\r\n"))
	boundary, isMultipart := bytes.CutPrefix(first, []byte("--"))
	if !isMultipart {
		form, _ := url.ParseQuery(string(body))
		return form
	}
	// A limit of the body's own size keeps the form off the disk.
	form, err := multipart.NewReader(bytes.NewReader(body), string(boundary)).ReadForm(int64(len(body)))
	if err != nil {
		return nil
	}
	return form.Value
}

type response struct {
	Query   string `json:"query"`
	Results []struct {
		URL           string   `json:"url"`
		Title         string   `json:"title"`
		Content       string   `json:"content"`
		Engine        string   `json:"engine"`
		Engines       []string `json:"engines"`
		Category      string   `json:"category"`
		PublishedDate string   `json:"publishedDate"`
		Pubdate       string   `json:"pubdate"`
	} `json:"results"`
	Unresponsive [][2]string `json:"unresponsive_engines"`
}

// Decode reads a response and the phrase that it echoes.
func Decode(doc *capture.Document, found *capture.Findings) (phrase string, read websearch.Response, err error) {
	var wire response
	if err := capture.Decode(doc.Body, &wire, doc.At, found); err != nil {
		return "", read, err
	}
	for _, r := range wire.Results {
		read.Results = append(read.Results, websearch.Result{
			Sighting: schema.Sighting{
				URL: r.URL, Title: r.Title, Snippet: r.Content, ResultSource: r.Engine, RefType: r.Category,
				PublishedAt: cmp.Or(capture.Time(r.PublishedDate), capture.Time(r.Pubdate)),
			},
			AlsoFrom: r.Engines,
		})
	}
	for _, pair := range wire.Unresponsive {
		read.Failures = append(read.Failures, schema.EngineFailure{Upstream: pair[0], Reason: pair[1]})
	}
	return wire.Query, read, nil
}

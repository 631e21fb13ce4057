package websearch

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

// An Engine is a search service whose responses are records by themselves.
type Engine struct {
	Name string
	// Owns tells the engine's responses from other JSON.
	Owns func(*capture.Document) bool
	// Request reads a HAR entry's request; the phrase is empty if it is no search.
	Request func(*capture.Exchange) Request
	// Decode reads a response and the phrase that it echoes.
	Decode func(*capture.Document, *capture.Findings) (phrase string, response Response, err error)
	// Remedy says what to do about refused searches.
	Remedy string
}

// Format reads each response as a record with one search and no answer.
func (e Engine) Format(serves func(capture.Endpoint) bool) capture.Format {
	return capture.Format{
		Name: e.Name, Serves: serves, Read: e.read,
		Match: func(doc *capture.Document) capture.Match {
			if e.Owns(doc) {
				return capture.Whole
			}
			return capture.NotMine
		},
	}
}

func (e Engine) read(doc *capture.Document, found *capture.Findings) {
	var asked Request
	if doc.Exchange != nil {
		asked = e.Request(doc.Exchange)
		if !e.Owns(doc) {
			e.readFailure(doc, asked, found)
			return
		}
	}
	echo, response, err := e.Decode(doc, found)
	if err != nil {
		found.Broken(doc)
		return
	}
	if asked.Phrase == "" {
		asked.Phrase = echo
		asked = asked.WithLocaleToken()
	}
	b := e.begin(doc, asked, schema.Finished)
	// A bare response has no time, so it is keyed by its content alone and gives
	// way to any timed copy, as a turn with no answer id does.
	b.PromptID = response.fingerprint(echo)
	if doc.Exchange != nil {
		b.MessageID = asked.id(b.AskedAt, b.PromptID)
	}
	command := asked.Command()
	count := response.AddTo(b, asked)
	if count > 0 || len(response.Results) == 0 {
		command.ResultCount = schema.Count(count)
	} else {
		found.Drift(doc.At, "result layout of", e.Name)
	}
	b.Round(command)
	found.Add(doc.At, "search", b.Turn())
}

// readFailure accounts for a search whose response holds no result list.
func (e Engine) readFailure(doc *capture.Document, asked Request, found *capture.Findings) {
	status := doc.Exchange.Status
	switch {
	case asked.Phrase == "" || status/100 == 3 && status != http.StatusNotModified:
		return // other traffic, or a redirect whose target follows
	case status > 0 && status < http.StatusBadRequest:
		if doc.Exchange.Fault != nil {
			found.Report(doc.Damage())
		} else {
			found.Loss(doc.At, "the response to a search holds no results of "+e.Name,
				"check that the search reaches the engine itself and that the HAR keeps response bodies")
		}
		return
	}
	reason := fmt.Sprintf("HTTP %d", status)
	if status == 0 {
		reason = "no response"
	}
	b := e.begin(doc, asked, reply.FailureOf(status))
	b.PromptID = asked.id(b.AskedAt, reason)
	b.Round(asked.Command())
	b.Failure(e.Name, reason)
	found.Add(doc.At, "search", b.Turn())
	found.Report(capture.Problem{At: doc.At, Kind: capture.Note, Message: "a search failed: " + reason, Remedy: e.Remedy})
}

func (e Engine) begin(doc *capture.Document, asked Request, ending schema.Ending) *schema.Builder {
	b := &schema.Builder{Record: schema.Record{Engine: e.Name, Prompt: asked.Phrase, Ending: ending}, CitationsUnknown: true}
	b.AskedAt = cmp.Or(doc.Exchange, &capture.Exchange{}).StartedAt
	return b
}

func (r Request) id(at time.Time, outcome string) string {
	return schema.HashID(r.Phrase, r.Locale, fmt.Sprint(r.RecencyDays.Value, r.IsLaterPage, at.UnixMilli()), outcome)
}

// fingerprint ignores how the response was indented and its keys ordered.
func (r *Response) fingerprint(phrase string) string {
	parts := []string{phrase}
	for _, result := range r.Results {
		parts = append(parts, result.URL, result.Title, result.Snippet, result.ResultSource)
	}
	for _, failure := range r.Failures {
		parts = append(parts, failure.Upstream, failure.Reason)
	}
	return schema.HashID(parts...)
}

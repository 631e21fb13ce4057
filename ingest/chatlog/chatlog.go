// Package chatlog reads OpenAI-compatible chat completions: the logs of a local
// model with its own tools, and the hosted searches that share the envelope.
//
// Tool results appear only in the next request, and every request repeats the
// history. So Read reduces each document to an exchange, and Join finds the
// turns in all of them.
package chatlog

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/ingest/sse"
	"citetrace/ingest/wire"
	"citetrace/schema"
)

// Format reads requests, responses, streams and pairs of them.
func Format() capture.Format {
	return capture.Format{Name: "chat completions", Serves: serves, Match: match, Read: read, Join: join, JoinsFiles: true}
}

func serves(e capture.Endpoint) bool {
	return e.Method == http.MethodPost && strings.HasSuffix(strings.TrimSuffix(e.Path, "/"), "/chat/completions")
}

func match(doc *capture.Document) capture.Match {
	switch {
	case isChunk(doc):
		return capture.Event
	case isCompletion(doc), isRequest(doc), isPair(doc):
		return capture.Whole
	}
	return capture.NotMine
}

func isChunk(doc *capture.Document) bool {
	if object := doc.Text("object"); object != "" {
		return object == "chat.completion.chunk" || object == "chat.completion.done"
	}
	choice := first(doc, "choices")
	return choice.Has("delta") && !choice.Has("message") || doc.Has("prompt_filter_results") && choice.Body == nil
}

func isCompletion(doc *capture.Document) bool {
	return doc.Text("object") == "chat.completion" || first(doc, "choices").Has("message")
}

// Open WebUI's chats and Anthropic's requests also have messages with roles.
func isRequest(doc *capture.Document) bool {
	return first(doc, "messages").Has("role") && !doc.Has("history") && !doc.Has("system")
}

func isPair(doc *capture.Document) bool {
	if doc.Has("custom_id") || !doc.Has("response") && !doc.Has("error") {
		return false
	}
	response := logged(doc, "response")
	return isCompletion(response) || isRequest(logged(doc, "request")) && response.Text("type") != "message"
}

// first returns the first element of the list under a key.
func first(doc *capture.Document, key string) *capture.Document {
	element := &capture.Document{}
	r := wire.Skim(doc.Field(key))
	defer r.Close()
	for range r.Array() {
		element.Body = r.Raw()
		break
	}
	return element
}

// logged returns one half of a pair. Loggers store it as JSON, as a string, as
// a list of chunks or under "body".
func logged(pair *capture.Document, key string) *capture.Document {
	half := pair.Child(key)
	var chunks []json.RawMessage
	switch text := []byte(pair.Text(key)); {
	case half.Has("body"):
		return logged(half, "body")
	case sse.IsStream(text):
		return &capture.Document{At: pair.At, Events: sse.Payloads(text)}
	case len(text) > 0:
		half.Body = text
	case json.Unmarshal(half.Body, &chunks) == nil:
		half.Body = nil
		for _, chunk := range chunks {
			half.Events = append(half.Events, chunk)
		}
	}
	return half
}

// An exchange is a request, a reply to one, or both.
type exchange struct {
	at        capture.Position
	request   *request
	reply     *completion
	startedAt time.Time
	host      string
	// isWhole marks a HAR entry or a pair, whose other half is not to be
	// looked for on the next line.
	isWhole bool
	// failure is the ending of a request that got an error for its reply.
	failure schema.Ending
	damage  capture.Problem
}

func read(doc *capture.Document, found *capture.Findings) {
	e := exchange{at: doc.At, damage: doc.Damage()}
	response := doc
	var requestBody []byte
	switch {
	case doc.Exchange != nil:
		e.isWhole, e.startedAt, e.host = true, doc.Exchange.StartedAt, doc.Exchange.Host
		requestBody = doc.Exchange.Request
		if doc.Exchange.Status >= http.StatusBadRequest {
			e.failure = reply.FailureOf(doc.Exchange.Status)
		}
	case doc.Events != nil:
		readLog(e, doc.Events, found)
		return
	case !json.Valid(doc.Body):
		found.Broken(doc)
		return
	case isPair(doc):
		e.isWhole, e.startedAt = true, loggedAt(doc)
		response, requestBody = logged(doc, "response"), logged(doc, "request").Body
		if isRequest(doc) { // the response is logged beside the messages
			requestBody = doc.Body
		}
	case isRequest(doc):
		response, requestBody = &capture.Document{}, doc.Body
	}
	if requestBody != nil {
		e.request = readRequest(requestBody, doc.At, found)
	}
	if hasError(doc) || hasError(response) {
		e.failure = cmp.Or(e.failure, schema.Errored)
	}
	e.setAside(readReplies(response, found), found)
}

// readLog reads a file of streams, which may have requests between them.
func readLog(e exchange, events [][]byte, found *capture.Findings) {
	start := 0
	flush := func(end int) {
		if start < end {
			e.setAside(readReplies(&capture.Document{At: e.at, Events: events[start:end]}, found), found)
		}
		start = end + 1
	}
	for i, event := range events {
		if doc := (&capture.Document{At: e.at, Body: event}); isRequest(doc) || isPair(doc) {
			flush(i)
			read(doc, found)
		}
	}
	flush(len(events))
}

const errorNote = "a request got an error for its response"

// setAside defers the exchange once for each reply.
func (e exchange) setAside(replies []*completion, found *capture.Findings) {
	found.Recognised = true
	switch {
	case e.request != nil && e.request.isChore:
		found.Note(e.at, "left out a request that Open WebUI made for itself, such as for a title")
		if !e.isWhole {
			found.Defer(e.at, &e) // its reply follows, and is no turn either
		}
		return
	case len(replies) == 0 && e.request != nil:
		found.Defer(e.at, &e)
	case len(replies) == 0 && e.failure == "":
		found.Report(e.damage)
	case len(replies) == 0:
		found.Note(e.at, errorNote)
	}
	for _, r := range replies {
		each := e
		each.reply, r.askedAt = r, e.startedAt
		found.Defer(e.at, &each)
	}
}

func hasError(doc *capture.Document) bool {
	value := string(doc.Field("error"))
	return value != "" && value != "null" && value != "false" && value != `""`
}

func loggedAt(pair *capture.Document) time.Time {
	for _, key := range []string{"timestamp", "time", "ts"} {
		seconds, _ := strconv.ParseFloat(string(pair.Field(key)), 64)
		if at := cmp.Or(capture.Time(pair.Text(key)), schema.Epoch(seconds)); !at.IsZero() {
			return at
		}
	}
	return time.Time{}
}

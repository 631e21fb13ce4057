package reply

import (
	"bytes"
	"iter"
	"net/http"
	"strings"
	"time"

	"citetrace/ingest/capture"
	"citetrace/schema"
)

// The shapes that a reply comes in.
const (
	Response     = "response"
	Stream       = "stream"
	Batch        = "batch"
	Conversation = "conversation"
)

// IsRealID tells an id that an engine made from one that is missing or was
// redacted, and so may stand on many responses.
func IsRealID(id string) bool {
	const shortest, longestRun = 16, 7
	run := 0
	for i := range len(id) {
		if run++; i > 0 && id[i] != id[i-1] {
			run = 1
		}
		if run > longestRun {
			return false
		}
	}
	lower := strings.ToLower(id)
	for _, word := range []string{"redact", "scrub", "placeholder", "filtered", "removed", "masked", "dummy"} {
		if strings.Contains(lower, word) {
			return false
		}
	}
	return len(id) >= shortest && !strings.ContainsAny(id, "<>[]{}*. ")
}

// ID returns id if it is real, else a hash of the request, its time and the
// content, regardless of how the JSON is indented.
func ID(id string, doc *capture.Document, content ...[]byte) string {
	if IsRealID(id) {
		return id
	}
	parts := []string{id, string(Request(doc)), SentAt(doc).UTC().Format(time.RFC3339Nano)}
	for _, piece := range content {
		parts = append(parts, string(bytes.Join(bytes.Fields(piece), nil)))
	}
	return schema.HashID(parts...)
}

// Request returns the request body, which only a HAR entry has.
func Request(doc *capture.Document) []byte {
	if doc.Exchange == nil {
		return nil
	}
	return doc.Exchange.Request
}

// DecodeRequest decodes the request body. One that is missing or broken only
// costs the prompt, so it gives the zero value.
func DecodeRequest[T any](doc *capture.Document, found *capture.Findings) (request T) {
	_ = capture.Decode(Request(doc), &request, doc.At, found)
	return request
}

// SentAt returns the time of the request, which only a HAR entry has.
func SentAt(doc *capture.Document) time.Time {
	if doc.Exchange == nil {
		return time.Time{}
	}
	return doc.Exchange.StartedAt
}

// Unanswered adds the turn of a HAR entry that holds a request but no readable
// reply. Outside a HAR there is no turn, only damage.
func (d *Draft) Unanswered(doc *capture.Document) {
	switch {
	case doc.Exchange == nil:
		d.found.Report(doc.Damage())
		return
	case doc.Exchange.Status >= http.StatusBadRequest:
		d.Ending = FailureOf(doc.Exchange.Status)
	default:
		d.CutOff(doc.Damage())
	}
	d.AskedAt, d.PromptID = SentAt(doc), ID(d.PromptID, doc)
	d.Add(Response)
}

// FailureOf is the ending of a request that failed with an HTTP status.
func FailureOf(status int) schema.Ending {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests:
		return schema.Refused
	}
	return schema.Errored
}

// Events decodes the events of a stream and yields each with its bytes. One
// that does not parse is nil.
func Events[T any](events [][]byte, at capture.Position, found *capture.Findings) iter.Seq2[*T, []byte] {
	return func(yield func(*T, []byte) bool) {
		for _, raw := range events {
			if string(raw) == "[DONE]" || string(raw) == "{}" {
				continue
			}
			event := new(T)
			if capture.Decode(raw, event, at, found) != nil {
				event = nil
			}
			if !yield(event, raw) {
				return
			}
		}
	}
}

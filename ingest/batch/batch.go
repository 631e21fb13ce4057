// Package batch pairs the results of a batch job with its requests, which come
// in another file and hold the prompts.
package batch

import (
	"bytes"

	"citetrace/ingest/capture"
)

// A Request is a line of a batch's input, to be set aside with Findings.Defer.
type Request struct {
	CustomID string
	Body     []byte
}

// Requests finds request bodies by their custom id.
type Requests struct {
	bodies map[string][]byte // nil for an id that differing requests share
	found  *capture.Findings
}

// Gather indexes the Requests among parts.
func Gather(parts []capture.Part, found *capture.Findings) Requests {
	bodies := map[string][]byte{}
	for _, part := range parts {
		if request, ok := part.Value.(Request); ok {
			if earlier, seen := bodies[request.CustomID]; seen && !bytes.Equal(earlier, request.Body) {
				request.Body = nil
			}
			bodies[request.CustomID] = request.Body
		}
	}
	return Requests{bodies, found}
}

// Document stands in for the HAR entry that a result would have been: it holds
// the request, if exactly one is known. Custom ids are unique only within a
// batch, and a wrong prompt is worse than none.
func (r Requests) Document(customID string, at capture.Position) *capture.Document {
	body, known := r.bodies[customID]
	switch {
	case !known:
		r.found.Report(capture.Problem{
			At: at, Kind: capture.Note, Message: "a batch result has no prompt",
			Remedy: "put the batch's input file in the same folder, then load the folder",
		})
	case body == nil:
		r.found.Loss(at, "several batch requests share a result's custom_id, so its prompt is unknown",
			"give each batch, input and output together, a folder of its own")
	}
	return &capture.Document{At: at, Exchange: &capture.Exchange{Request: body}}
}

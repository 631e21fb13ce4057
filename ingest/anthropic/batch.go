package anthropic

import (
	"bytes"
	"encoding/json"

	"citetrace/ingest/anthropic/messages"
	"citetrace/ingest/batch"
	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

type batchRequest struct {
	CustomID string          `json:"custom_id"`
	Params   json.RawMessage `json:"params"`
}

// A batchLine is a result, a request, or the list of requests that made a batch.
type batchLine struct {
	batchRequest
	Requests []batchRequest `json:"requests"`
	Result   struct {
		Type    string           `json:"type"`
		Message messages.Message `json:"message"`
	} `json:"result"`
}

func isBatchResult(doc *capture.Document) bool {
	return doc.Has("custom_id") && doc.Child("result").Has("type")
}

func isBatchInput(doc *capture.Document) bool {
	if doc.Has("custom_id") {
		return doc.Child("params").Has("messages")
	}
	requests := doc.Field("requests")
	return bytes.Contains(requests, []byte(`"custom_id"`)) && bytes.Contains(requests, []byte(`"params"`))
}

func deferBatchLine(doc *capture.Document, found *capture.Findings) {
	line := new(batchLine)
	if capture.Decode(doc.Body, line, doc.At, found) != nil {
		found.Broken(doc)
		return
	}
	if isBatchResult(doc) {
		line.Result.Message.ID = reply.ID(line.Result.Message.ID, doc, doc.Body)
		found.Defer(doc.At, line)
		return
	}
	for _, request := range append(line.Requests, line.batchRequest) {
		if request.Params != nil {
			found.Defer(doc.At, batch.Request{CustomID: request.CustomID, Body: request.Params})
		}
	}
}

// batchExchanges gives each result its request, and adds the turns of those
// that hold no message.
func batchExchanges(parts []capture.Part, found *capture.Findings) (exchanges []*exchange) {
	requests := batch.Gather(parts, found)
	for _, part := range parts {
		line, ok := part.Value.(*batchLine)
		if !ok {
			continue
		}
		x := newExchange(line.Result.Message, reply.Batch, requests.Document(line.CustomID, part.At), found)
		switch line.Result.Type {
		case "succeeded":
			exchanges = append(exchanges, x)
		case "errored", "expired", "canceled":
			turn := x.start(found)
			turn.PromptID, turn.Ending = x.ID, schema.Errored
			turn.Add(reply.Batch)
		default:
			found.Drift(part.At, "batch result", line.Result.Type)
		}
	}
	return exchanges
}

package openai

import (
	"bytes"
	"net/http"
	"strings"

	"citetrace/ingest/batch"
	"citetrace/ingest/capture"
	"citetrace/ingest/chatlog"
	"citetrace/ingest/reply"
)

// A batchResult is a line of a batch's output. It holds a response, a chat
// completion, or neither if its request failed.
type batchResult struct {
	id, customID string
	status       int
	response     *response
	completion   []byte
}

func isBatchRequest(doc *capture.Document) bool {
	return doc.Has("custom_id") && doc.Has("url") && doc.Has("body")
}

func isBatchResult(doc *capture.Document) bool {
	return doc.Has("custom_id") && doc.Has("response") && (doc.Has("error") || doc.Child("response").Has("status_code"))
}

func deferBatchLine(doc *capture.Document, found *capture.Findings) {
	var line struct {
		ID       string `json:"id"`
		CustomID string `json:"custom_id"`
		URL      string `json:"url"`
		Response struct {
			Status int `json:"status_code"`
		} `json:"response"`
	}
	if capture.Decode(doc.Body, &line, doc.At, found) != nil {
		found.Broken(doc)
		return
	}
	if isBatchRequest(doc) {
		if strings.HasSuffix(line.URL, "/responses") || strings.HasSuffix(line.URL, "/chat/completions") {
			found.Defer(doc.At, batch.Request{CustomID: line.CustomID, Body: bytes.Clone(doc.Field("body"))})
		}
		return
	}
	result := batchResult{customID: line.CustomID, status: line.Response.Status}
	body := doc.Child("response").Child("body")
	switch object := body.Text("object"); {
	case object == "response":
		result.response = new(response)
		_ = capture.Decode(body.Body, result.response, doc.At, found) // the line's syntax was checked above
		result.response.ID = reply.ID(result.response.ID, doc, doc.Body)
	case object == "chat.completion":
		result.completion = bytes.Clone(body.Body)
	case result.status == http.StatusOK:
		found.Drift(doc.At, "batch result", object)
		return
	default:
		result.id = reply.ID(line.ID, doc, doc.Body)
	}
	found.Defer(doc.At, result)
}

func joinBatches(parts []capture.Part, found *capture.Findings) {
	requests := batch.Gather(parts, found)
	for _, part := range parts {
		result, ok := part.Value.(batchResult)
		if !ok {
			continue
		}
		doc := requests.Document(result.customID, part.At)
		switch {
		case result.response != nil:
			addTurn(result.response, reply.Batch, doc, found)
		case result.completion != nil:
			doc.Body, doc.Exchange.Status, doc.Exchange.Host = result.completion, result.status, apiHost
			readCompletion(doc, found)
		default:
			turn := startTurn("", doc, found)
			turn.PromptID, turn.Ending = result.id, reply.FailureOf(result.status)
			turn.Add(reply.Batch)
		}
	}
}

// readCompletion reads a chat completion by itself: the requests of a batch are
// no steps of one conversation.
func readCompletion(doc *capture.Document, found *capture.Findings) {
	var own capture.Findings
	chat := chatlog.Format()
	chat.Read(doc, &own)
	if len(own.Parts) > 0 {
		chat.Join(own.Parts, &own)
	}
	for _, turn := range own.Turns {
		found.Add(turn.At, reply.Batch, turn.Turn)
	}
	found.Problems = append(found.Problems, own.Problems...)
}

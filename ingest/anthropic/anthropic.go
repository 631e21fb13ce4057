// Package anthropic reads the Messages API with web search and fetch: whole
// responses, streams and batch results.
package anthropic

import (
	"net/http"
	"strings"

	"citetrace/ingest/anthropic/messages"
	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
)

const engine = "anthropic"

// Format returns the format of Anthropic's Messages API.
func Format() capture.Format {
	return capture.Format{Name: engine, Serves: serves, Match: match, Read: read, Join: join, JoinsFiles: true}
}

func serves(e capture.Endpoint) bool {
	return e.Method == http.MethodPost && e.Host == "api.anthropic.com" && strings.HasSuffix(e.Path, "/v1/messages")
}

func match(doc *capture.Document) capture.Match {
	switch {
	case isMessage(doc), isBatchResult(doc), isBatchInput(doc):
		return capture.Whole
	case doc.Text("type") == "message_start" && !doc.Child("message").Has("uuid"): // with one, it is claude.ai's
		return capture.Event
	}
	return capture.NotMine
}

// isMessage needs the stop reason, since an item of OpenAI's has the same type.
func isMessage(doc *capture.Document) bool {
	return doc.Text("type") == "message" && doc.Has("content") && (doc.Has("stop_reason") || doc.Has("model"))
}

func read(doc *capture.Document, found *capture.Findings) {
	if isBatchResult(doc) || isBatchInput(doc) {
		deferBatchLine(doc, found)
		return
	}
	if isMessage(doc) {
		var message messages.Message
		if capture.Decode(doc.Body, &message, doc.At, found) != nil {
			found.Broken(doc)
			return
		}
		message.ID = reply.ID(message.ID, doc, doc.Body)
		newExchange(message, reply.Response, doc, found).addOrDefer(found)
		return
	}
	streams := messages.ReadStreams(doc, found)
	for _, stream := range streams {
		stream.ID = reply.ID(stream.ID, doc, stream.Events...)
		newExchange(stream.Message, reply.Stream, doc, found).addOrDefer(found)
	}
	if len(streams) == 0 {
		newExchange(messages.Message{}, reply.Response, doc, found).start(found).Unanswered(doc)
	}
}

func join(parts []capture.Part, found *capture.Findings) {
	exchanges := batchExchanges(parts, found)
	for _, part := range parts {
		if x, ok := part.Value.(*exchange); ok {
			exchanges = append(exchanges, x)
		}
	}
	for _, x := range chain(exchanges) {
		x.add(found)
	}
}

// Package chatgpt reads ChatGPT's web traffic and exports, and owns every one
// of its field names.
//
// Each transport (a stored conversation, a page of one, an event stream, socket
// frames) is reduced to the same messages. A thread cuts those into turns, and
// one function, readTurn, extracts the evidence.
package chatgpt

import (
	"net/http"

	"citetrace/ingest/capture"
)

// Engine is the name in records.engine.
const Engine = "chatgpt"

// The values of record_files.shape.
const (
	shapeStream       = "stream"
	shapeSocket       = "websocket"
	shapeRefusal      = "refused request"
	shapeConversation = "conversation"
	shapeSlim         = "slim export"
	shapePaged        = "paged conversation"
	shapeShared       = "shared conversation"
)

// Format returns the format.
func Format() capture.Format {
	return capture.Format{
		Name:   Engine,
		Serves: func(e capture.Endpoint) bool { kind, _ := routeOf(e); return kind != noRoute },
		Match:  match, Read: read, Join: join,
	}
}

func match(doc *capture.Document) capture.Match {
	switch {
	case isEncodingEvent(doc.Body):
		return capture.Event
	case doc.Has("mapping"), doc.Has("linear_conversation"), doc.Has("conversation") && doc.Child("conversation").Has("mapping"),
		doc.Has("messages") && (doc.Has("page_info") || doc.Has("current_node")):
		return capture.Whole
	case doc.Has("v") && (doc.Has("p") || doc.Has("o") || doc.Has("c")),
		doc.Has("conversation_id") && (doc.Child("message").Has("content") || isKnownEventType(doc.Text("type"))),
		doc.Has("input_message"):
		return capture.Event
	}
	return capture.NotMine
}

func read(doc *capture.Document, found *capture.Findings) {
	if doc.Exchange == nil {
		if doc.Events == nil {
			readStored(doc, "", found)
		} else {
			readStreams(doc, found, func(s *stream) { s.finishOrDefer(found) })
		}
		return
	}
	switch kind, conversationID := routeOf(doc.Exchange.Endpoint); kind {
	case askRoute:
		readAsk(doc, found)
	case resumeRoute:
		readResume(doc, found)
	case socketRoute:
		readSocket(doc, found)
	case storedRoute, versionsRoute:
		switch {
		case doc.Exchange.Status >= http.StatusBadRequest, doc.Body == nil && doc.Exchange.Status != http.StatusOK:
		case doc.Body == nil:
			found.Recognised = true
			found.Report(doc.Damage())
		case kind == versionsRoute:
			readVersions(doc, conversationID, found)
		default:
			readStored(doc, conversationID, found)
		}
	}
}

// ReadStream reads an event stream that came inside another format, and so has
// nothing to be joined with.
func ReadStream(doc *capture.Document, found *capture.Findings) {
	readStreams(doc, found, func(s *stream) { s.finish(found) })
}

// Package chatgpt reads ChatGPT's web traffic and exports, and owns every one
// of its field names.
//
// Each transport (a stored conversation, a page of one, an event stream, socket
// frames) is reduced to the same messages. A thread cuts those into turns, and
// one function, readTurn, extracts the evidence.
package chatgpt

import (
	"net/http"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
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

type route int

const (
	noRoute route = iota
	askRoute
	resumeRoute
	socketRoute
	storedRoute
	versionsRoute
)

// routeOf goes by the path, since captures through a proxy have another host.
// It also returns the conversation id where only the address has it.
func routeOf(e capture.Endpoint) (kind route, conversationID string) {
	rest, isBackend := strings.CutPrefix(e.Path, "/backend-")
	if !isBackend {
		isOpenAI := strings.HasSuffix(e.Host, "chatgpt.com") || strings.HasSuffix(e.Host, "openai.com")
		if strings.Contains(e.Path, "/ws/user/") || isOpenAI && strings.HasPrefix(e.Host, "ws.") ||
			strings.HasPrefix(e.Host, "chatgpt-") && strings.HasSuffix(e.Host, ".webpubsub.azure.com") {
			return socketRoute, ""
		}
		return noRoute, ""
	}
	_, rest, _ = strings.Cut(strings.TrimSuffix(rest, "/"), "/")
	resource, rest, _ := strings.Cut(strings.TrimPrefix(rest, "f/"), "/")
	id, detail, _ := strings.Cut(rest, "/")
	switch isOne, isMany := resource == "conversation", resource == "conversations"; {
	case e.Method == http.MethodPost && isOne && rest == "":
		return askRoute, ""
	case e.Method == http.MethodPost && isOne && rest == "resume":
		return resumeRoute, ""
	case e.Method == http.MethodPost && (isOne && rest == "new_branch" || isMany && rest == "batch"):
		return storedRoute, ""
	case e.Method != http.MethodGet || id == "" || id == "init" || id == "search":
	case resource == "share" && detail == "":
		return storedRoute, ""
	case (isOne || isMany) && detail == "", isMany && detail == "messages":
		return storedRoute, id
	case isMany && detail == "versions":
		return versionsRoute, id
	}
	return noRoute, ""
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
		if doc.Exchange.Status != http.StatusOK {
			return
		}
		if doc.Body == nil {
			found.Recognised = true
			found.Report(doc.Damage())
		} else if kind == versionsRoute {
			readVersions(doc, conversationID, found)
		} else {
			readStored(doc, conversationID, found)
		}
	}
}

// ReadStream reads an event stream that came inside another format, and so has
// nothing to be joined with.
func ReadStream(doc *capture.Document, found *capture.Findings) {
	readStreams(doc, found, func(s *stream) { s.finish(found) })
}

// A site is where findings about a document go.
type site struct {
	at    capture.Position
	found *capture.Findings
}

func (s site) drift(sort, label string) { s.found.Drift(s.at, sort, label) }

// A decoder reads ChatGPT's JSON.
type decoder struct {
	*wire.Reader
	site
}

// decode runs read on data and reports whether the JSON was sound.
func (s site) decode(data []byte, read func(decoder)) bool { return s.read(wire.NewReader(data), read) }

// decodePart is decode for JSON that was checked as part of its event.
func (s site) decodePart(data []byte, read func(decoder)) bool { return s.read(wire.Skim(data), read) }

func (s site) read(r *wire.Reader, read func(decoder)) bool {
	defer r.Close()
	read(decoder{r, s})
	if r.Err() != nil {
		return false
	}
	if key := r.Mismatch(); key != "" {
		s.drift("value type in", key)
	}
	return true
}

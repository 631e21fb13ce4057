package chatgpt

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
	"citetrace/schema"
)

// A request is the body of a POST that asks or resumes.
type request struct {
	action, model            string
	conversationID, parentID string
	messages                 []*message
	offset                   float64
}

func readRequest(doc *capture.Document, found *capture.Findings) (r request) {
	site{doc.At, found}.decode(doc.Exchange.Request, func(d decoder) {
		for key := range d.Object() {
			switch string(key) {
			case "action":
				r.action = d.Label()
			case "model":
				r.model = d.Label()
			case "conversation_id":
				r.conversationID = d.String()
			case "parent_message_id":
				r.parentID = d.String()
			case "messages":
				r.messages = d.messageList()
			case "offset":
				r.offset = d.Number().Value
			default:
				d.Skip()
			}
		}
	})
	return r
}

func readAsk(doc *capture.Document, found *capture.Findings) {
	found.Recognised = true
	r := readRequest(doc, found)
	if r.action == "continue" { // its text belongs to an answer whose id it does not give
		found.Loss(doc.At, "the continuation of an answer was left out", "reload the conversation, then export again")
		return
	}
	s := newStream(doc, found)
	s.known.ConversationID, s.known.RequestedModel, s.known.AskedAt = r.conversationID, r.model, doc.Exchange.StartedAt
	if r.parentID == "client-created-root" || r.action == "next" && r.conversationID == "" {
		s.known.TurnNumber = 1
	}
	if r.action == "variant" && len(r.messages) == 0 {
		s.known.PromptID = r.parentID
	}
	for _, m := range r.messages {
		s.keep(m)
	}
	if status := doc.Exchange.Status; status >= http.StatusBadRequest {
		s.refuse(status)
		return
	}
	if doc.Has("wss_url") { // the first half of 2024
		s.isHandedOff, s.topics = true, []string{doc.Text("response_id")}
		s.known.ConversationID = cmp.Or(s.known.ConversationID, doc.Text("conversation_id"))
	}
	events := doc.Events
	if bytes.HasPrefix(doc.Body, []byte("[")) { // a proxy's list of the events
		events = wire.Elements(doc.Body)
	}
	for _, payload := range events {
		s.feed(payload)
	}
	s.finishOrDefer(found)
}

// refuse records a request that got no stream. The body of the error is not read.
func (s *stream) refuse(status int) {
	known := s.known
	if known.Ending = schema.Refused; status >= http.StatusInternalServerError {
		known.Ending = schema.Errored
	}
	prompt, _ := turnsOf(s.messages())
	if turn := readTurn(s.site, known, prompt, nil); turn.PromptID != "" {
		s.found.Add(s.at, shapeRefusal, turn.Turn())
	}
	s.found.Note(s.at, fmt.Sprintf("ChatGPT answered a prompt with HTTP %d, so it counts as failed", status))
}

// A resumption is the response to /resume, which goes on with an earlier stream.
type resumption struct {
	request
	startedAt time.Time
	events    [][]byte
	damage    capture.Problem
}

func readResume(doc *capture.Document, found *capture.Findings) {
	if doc.Exchange.Status != http.StatusOK {
		return // the page asks after every reload, whether or not a turn is running
	}
	r := &resumption{request: readRequest(doc, found), startedAt: doc.Exchange.StartedAt, damage: doc.Damage()}
	for _, payload := range doc.Events {
		r.events = append(r.events, bytes.Clone(payload))
	}
	found.Defer(doc.At, r)
}

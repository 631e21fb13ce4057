// Package openwebui reads the chats that Open WebUI exports and serves.
package openwebui

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/webtool"
	"citetrace/schema"
)

// Format reads each answer of a chat as a turn, regenerated ones included.
func Format() capture.Format {
	return capture.Format{Name: "openwebui", Serves: serves, Match: match, Read: read}
}

var chatPath = regexp.MustCompile(`/api/v1/chats/[0-9a-f-]{36}$`)

// Saving a chat returns it too, but in the middle of an answer.
func serves(e capture.Endpoint) bool {
	return e.Method == http.MethodGet && chatPath.MatchString(e.Path)
}

func match(doc *capture.Document) capture.Match {
	if doc.Child("history").Has("messages") || doc.Child("chat").Child("history").Has("messages") {
		return capture.Whole
	}
	return capture.NotMine
}

// A chat is an element of an export, or the bare object under its "chat".
type chat struct {
	ID        string  `json:"id"`
	UpdatedAt float64 `json:"updated_at"`
	Chat      *chat   `json:"chat"`
	History   struct {
		Messages  map[string]*message `json:"messages"`
		CurrentID string              `json:"currentId"`
	} `json:"history"`
}

type message struct {
	ParentID    string          `json:"parentId"`
	Role        string          `json:"role"`
	Content     string          `json:"content"`
	Timestamp   float64         `json:"timestamp"`
	Model       string          `json:"model"`
	Selected    string          `json:"selectedModelId"` // the model behind an arena
	Column      int             `json:"modelIdx"`        // among models that answer side by side
	Done        *bool           `json:"done"`
	Error       any             `json:"error"`
	UserContext any             `json:"userContext"`
	Statuses    []status        `json:"statusHistory"`
	Sources     []source        `json:"sources"`
	Citations   json.RawMessage `json:"citations"` // the name of sources before version 0.4
	Output      []outputItem    `json:"output"`

	id           string
	parent       *message
	activeChild  *message
	number       int // of its turn; 0 when the branch does not reach the start
	isNumbered   bool
	isActive     bool
	hasAssistant bool
}

func read(doc *capture.Document, found *capture.Findings) {
	if doc.Exchange != nil && match(doc) == capture.NotMine {
		if doc.Exchange.Fault != nil {
			found.Report(doc.Damage())
		}
		return
	}
	var export chat
	if capture.Decode(doc.Body, &export, doc.At, found) != nil {
		found.Broken(doc)
		return
	}
	found.Recognised = true
	c := cmp.Or(export.Chat, &export)
	c.ID, c.UpdatedAt = cmp.Or(export.ID, c.ID), export.UpdatedAt
	for _, m := range c.link() {
		switch {
		case m.Role == "assistant":
			found.Add(doc.At, "conversation", c.turn(m, doc, found))
		case m.Role == "user" && !m.hasAssistant:
			b := schema.Builder{Record: c.record(m, m)}
			b.Ending = schema.Cut
			found.Add(doc.At, "conversation", b.Turn())
		case m.Role != "user" && m.Role != "system":
			found.Drift(doc.At, "message role", m.Role)
		}
	}
}

// link builds the tree of messages and returns them in order of time.
func (c *chat) link() []*message {
	byID := c.History.Messages
	maps.DeleteFunc(byID, func(id string, m *message) bool { return id == "" || m == nil })
	for id, m := range byID {
		if m.id, m.parent = id, byID[m.ParentID]; m.parent != nil && m.Role == "assistant" {
			m.parent.hasAssistant = true
		}
	}
	for m := byID[c.History.CurrentID]; m != nil && !m.isActive; m = m.parent {
		if m.isActive = true; m.parent != nil {
			m.parent.activeChild = m
		}
	}
	messages := slices.SortedFunc(maps.Values(byID), func(a, b *message) int {
		return cmp.Or(cmp.Compare(a.Timestamp, b.Timestamp), cmp.Compare(a.id, b.id))
	})
	for _, m := range messages {
		m.findNumber()
	}
	return messages
}

// findNumber numbers a message and its ancestors, each once.
func (m *message) findNumber() {
	var chain []*message
	for ; m != nil && !m.isNumbered; m = m.parent {
		m.isNumbered, chain = true, append(chain, m)
	}
	for _, m := range slices.Backward(chain) {
		switch {
		case m.ParentID == "":
			m.number = 1
		case m.parent == nil || m.parent.number == 0:
		case m.Role == "user" && m.parent.Role != "system":
			m.number = m.parent.number + 1
		default:
			m.number = m.parent.number
		}
	}
}

// record fills in what the tree tells of the turn that ends in last.
func (c *chat) record(prompt, last *message) schema.Record {
	record := schema.Record{
		Engine: "openwebui", ConversationID: c.ID, TurnNumber: schema.Ordinal(last.number),
		AskedAt: schema.Epoch(last.Timestamp), UpdatedAt: schema.Epoch(c.UpdatedAt),
	}
	isBesideActive := false
	if prompt != nil && prompt.Role == "user" {
		record.PromptID, record.Prompt = prompt.id, strings.TrimSpace(prompt.Content)
		record.AskedAt = cmp.Or(schema.Epoch(prompt.Timestamp), record.AskedAt)
		isBesideActive = prompt.activeChild != nil && prompt.activeChild.Column != last.Column
	}
	// Another model's answer to the same prompt did not replace this one.
	if c.History.Messages[c.History.CurrentID] != nil && !isBesideActive {
		record.IsActiveBranch = schema.FlagOf(last.isActive)
	}
	return record
}

func (c *chat) turn(m *message, doc *capture.Document, found *capture.Findings) *schema.Turn {
	b := &schema.Builder{Record: c.record(m.parent, m)}
	b.MessageID, b.Model, b.RequestedModel = m.id, webtool.ModelName(cmp.Or(m.Selected, m.Model)), webtool.ModelName(m.Model)
	said := m.read(doc.At, found)
	b.Reasoning = webtool.Paragraphs(said.thoughts)
	text := webtool.Paragraphs(said.texts)
	switch {
	case m.Error != nil && m.Error != false:
		b.Ending = schema.Errored
	case m.Done != nil && *m.Done, m.Done == nil && text != "":
		b.Ending, b.Searched = schema.Finished, schema.No
	default:
		b.Ending = schema.Cut
		found.Note(doc.At, "an answer was not finished when its chat was saved")
	}
	if m.UserContext != nil && m.UserContext != "" {
		b.Personal(webtool.Memory, 0)
	}
	if len(m.Sources) == 0 && m.Citations != nil {
		_ = capture.Decode(m.Citations, &m.Sources, doc.At, found) // its syntax was checked with the chat's
	}
	trace := webtool.NewTrace(b, doc.At, found)
	m.addPipelineSearch(b, trace, doc.At, found)
	for _, round := range said.rounds {
		trace.Round(round, 0)
	}
	trace.AnswerNumbered(text, m.addSources(b, trace, slices.Concat(said.rounds...)))
	b.CitationsUnknown = b.CitationsUnknown || b.Ending != schema.Finished || text == ""
	return b.Turn()
}

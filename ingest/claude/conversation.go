package claude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"citetrace/ingest/anthropic/messages"
	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

// noParent is the parent of a conversation's first message.
const noParent = "00000000-0000-4000-8000-000000000000"

type conversation struct {
	UUID       string    `json:"uuid"`
	SnapshotOf string    `json:"conversation_uuid"` // in a shared copy, whose uuid is its own
	UpdatedAt  string    `json:"updated_at"`
	Model      string    `json:"model"`
	Leaf       string    `json:"current_leaf_message_uuid"`
	Messages   []message `json:"chat_messages"`
}

type message struct {
	UUID        string           `json:"uuid"`
	Parent      string           `json:"parent_message_uuid"`
	Sender      string           `json:"sender"`
	CreatedAt   string           `json:"created_at"`
	StopReason  string           `json:"stop_reason"`
	Text        string           `json:"text"`
	Content     []messages.Block `json:"content"`
	Attachments []struct{}       `json:"attachments"`
	Files       []struct{}       `json:"files"`
}

func readConversation(doc *capture.Document, found *capture.Findings) {
	var c conversation
	if capture.Decode(doc.Body, &c, doc.At, found) != nil {
		found.Broken(doc)
		return
	}
	found.Recognised = true
	t := newTree(&c)
	// Unless it is asked to, the server puts a notice in place of every tool block.
	hidesTools := doc.Exchange != nil && !strings.Contains(strings.ToLower(doc.Exchange.Query), "render_all_tools=true")
	for i := range c.Messages {
		m, place := &c.Messages[i], &t[i]
		if m.Sender == "human" && place.hasReply {
			continue
		}
		turn := reply.New(engine, doc.At, found)
		turn.ConversationID, turn.UpdatedAt = cmp.Or(c.SnapshotOf, c.UUID), capture.Time(c.UpdatedAt)
		turn.TurnNumber, turn.IsActiveBranch, turn.MayHideSearch = place.turnNumber, place.isActive, hidesTools
		switch m.Sender {
		case "human":
			c.readPrompt(turn, i)
			turn.Ending = schema.Cut
		case "assistant":
			if place.prompt >= 0 {
				c.readPrompt(turn, place.prompt)
			}
			c.readAnswer(turn, i)
		default:
			found.Drift(doc.At, "sender", m.Sender)
			continue
		}
		turn.Add(reply.Conversation)
	}
}

// id returns the uuid of a message, or a hash if that was redacted.
func (c *conversation) id(i int) string {
	m := &c.Messages[i]
	if reply.IsRealID(m.UUID) {
		return m.UUID
	}
	return schema.HashID(c.UUID, c.UpdatedAt, strconv.Itoa(i), m.UUID, m.CreatedAt, m.visibleText())
}

// visibleText leaves out the blocks that claude.ai adds to a prompt, which hold
// memory and settings.
func (m *message) visibleText() string {
	content := reply.List[reply.TextPart]{}
	if len(m.Content) == 0 {
		content.Text = m.Text
	}
	for i := range m.Content {
		if m.Content[i].Type == "text" {
			content.Items = append(content.Items, reply.TextPart{Text: m.Content[i].Text})
		}
	}
	return reply.Prompt(content)
}

func (c *conversation) readPrompt(turn *reply.Draft, i int) {
	m := &c.Messages[i]
	turn.PromptID, turn.Prompt, turn.AskedAt = c.id(i), m.visibleText(), capture.Time(m.CreatedAt)
	addFiles(turn, len(m.Attachments)+len(m.Files))
	if slices.ContainsFunc(m.Content, func(b messages.Block) bool { return strings.HasPrefix(b.InjectionSource, "memory") }) {
		turn.Personal("memory", 0)
	}
}

func (c *conversation) readAnswer(turn *reply.Draft, i int) {
	m := &c.Messages[i]
	turn.MessageID = c.id(i)
	// The model is the conversation's present choice, so it is certain only of the latest answer.
	if m.UUID == c.Leaf || len(c.Messages) <= 2 {
		turn.Model = c.Model
	}
	if len(m.Content) == 0 { // text alone is a flattening that shows no tool
		turn.MayHideSearch = true
		turn.Write(m.Text)
	}
	readBlocks(turn, m.Content)
	switch {
	case m.StopReason != "":
		messages.End(turn, m.StopReason)
	case m.endsInText(): // an export gives no stop reason
		turn.Ending = schema.Finished
	default:
		turn.Ending = schema.Cut
	}
}

// endsInText tells an answer from one that broke off while it was thinking or searching.
func (m *message) endsInText() bool {
	for _, block := range slices.Backward(m.Content) {
		switch {
		case block.Type == "thinking", block.Type == "tool_use", block.Type == "tool_result" && isWebTool(block.Name):
			return false
		case block.Type == "tool_result", strings.TrimSpace(block.Text) != "":
			return true
		}
	}
	return strings.TrimSpace(m.Text) != ""
}

package chatgpt

import (
	"cmp"
	"strings"
	"time"

	"citetrace/ingest/wire"
	"citetrace/schema"
)

// A message holds what we use of ChatGPT's message object.
type message struct {
	id, role, author, recipient, channel string
	createdAt                            time.Time
	isInProgress, endsTurn               bool

	contentType string
	text        string // of a prompt, an answer, a thought or a tool call
	hasPicture  bool
	page        result // what a quote or a result message is of

	isHidden, isError, isAsyncTask bool
	parentID, finishType           string
	model, selectedModel           string

	*evidence // never nil; shared and empty for most messages
}

// evidence is the part of a message's metadata that tells of sources.
type evidence struct {
	queries, mapQueries []string
	lists               [][]result
	references          []reference
	oldReferences       []reference // from metadata.citations
	tags                *tagData
	personalKinds       []string
	personalItems       []string // a kind for each item
	report              *message // of deep research

	// The browser tools of 2023 and of agent mode.
	command, argument string
	hasFailed         bool
	browsed           []result
	browsedPage       result
}

var noEvidence = &evidence{}

// own returns evidence that may be written to.
func (m *message) own() *evidence {
	if m.evidence == noEvidence {
		m.evidence = &evidence{}
	}
	return m.evidence
}

func (m *message) isPrompt() bool {
	return m.role == "user" && !m.isHidden && m.contentType != "user_editable_context"
}

// isSpeech reports whether the message is addressed to the user, text or not.
func (m *message) isSpeech() bool {
	return m.role == "assistant" && !m.isHidden && (m.recipient == "" || m.recipient == "all") &&
		(m.channel == "" || m.channel == "final") && (m.contentType == "text" || m.contentType == "multimodal_text")
}

func (m *message) isAnswer() bool { return m.isSpeech() && strings.TrimSpace(m.text) != "" }

func (m *message) isCall() bool {
	return m.role == "assistant" && m.recipient != "" && m.recipient != "all"
}

// reasoningTool is the name under which o1 models thought aloud.
const reasoningTool = "a8km123"

func (m *message) isReasoning() bool {
	return m.contentType == "thoughts" || m.author == reasoningTool ||
		m.role == "assistant" && m.channel == "commentary" && !m.isCall() && !m.isHidden
}

// hasNoUsefulText spares us copying tool output and system prompts.
func (m *message) hasNoUsefulText() bool {
	return m.role == "system" || m.role == "tool" && m.author != reasoningTool
}

// message returns nil for null.
func (d decoder) message() *message {
	if d.Next() != wire.Object {
		d.Skip()
		return nil
	}
	m := &message{evidence: noEvidence}
	for key := range d.Object() {
		switch string(key) {
		case "id":
			m.id = d.String()
		case "author":
			d.author(m)
		case "role": // the earliest streams
			m.role = d.Label()
		case "recipient":
			m.recipient = d.Label()
		case "channel":
			m.channel = d.Label()
		case "create_time":
			m.createdAt = d.time()
		case "status":
			m.isInProgress = d.Label() == "in_progress"
		case "end_turn":
			m.endsTurn = d.Flag() == schema.Yes
		case "content":
			d.content(m)
		case "metadata":
			d.metadata(m)
		default:
			d.Skip()
		}
	}
	return m
}

func (d decoder) author(m *message) {
	var role, name string
	for key := range d.Object() {
		switch string(key) {
		case "role":
			role = d.Label()
		case "name":
			name = d.Label()
		default:
			d.Skip()
		}
	}
	m.role, m.author = role, name
}

func (d decoder) content(m *message) {
	for key := range d.Object() {
		switch string(key) {
		case "content_type":
			m.contentType = d.Label()
		case "parts":
			for range d.Array() {
				d.part(m)
			}
		case "text":
			d.text(m)
		case "thoughts":
			for range d.Array() {
				m.text = joinText(m.text, "\n\n", d.thought())
			}
		default:
			d.resultField(key, &m.page)
		}
	}
	switch m.contentType {
	case "":
		m.contentType = "text"
	case "system_error":
		m.isError = true
	case "text", "multimodal_text", "code", "thoughts", "reasoning_recap", "tether_browsing_display", "tether_quote",
		"tether_browsing_code", "sonic_webpage", "execution_output", "computer_output", "citable_code_output",
		"user_editable_context", "model_editable_context", "developer_content", "app_pairing_content":
	default:
		d.drift("content type", m.contentType)
	}
}

func (d decoder) text(m *message) {
	if m.hasNoUsefulText() {
		d.Skip()
	} else {
		m.text = joinText(m.text, "\n", d.String())
	}
}

func (d decoder) part(m *message) {
	if d.Next() != wire.Object {
		d.text(m)
		return
	}
	var kind, text string
	for key := range d.Object() {
		switch string(key) {
		case "content_type":
			kind = d.Label()
		case "text":
			text = d.String()
		default:
			d.Skip()
		}
	}
	switch {
	case kind == "audio_transcription", kind == "text":
		m.text = joinText(m.text, "\n", text)
	case kind == "image_asset_pointer":
		m.hasPicture = true
	case !strings.HasSuffix(kind, "asset_pointer"):
		d.drift("part type", kind)
	}
}

// thought drops a heading with nothing under it: instant turns send
// "Searching 10 websites" without having reasoned.
func (d decoder) thought() string {
	var summary, content string
	for key := range d.Object() {
		switch string(key) {
		case "summary":
			summary = d.String()
		case "content":
			content = d.String()
		default:
			d.Skip()
		}
	}
	if content == "" {
		return ""
	}
	return joinText(summary, "\n", content)
}

func joinText(a, separator, b string) string {
	if a == "" || b == "" {
		return cmp.Or(a, b)
	}
	return a + separator + b
}

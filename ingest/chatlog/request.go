package chatlog

import (
	"cmp"
	"slices"
	"strings"
	"unique"

	"citetrace/ingest/capture"
	"citetrace/ingest/webtool"
	"citetrace/schema"
)

// A request is what Join needs of one: no system prompt, and no tool output
// but result lists.
type request struct {
	model string
	// turns holds the last entry of each turn, the one under way at the end.
	turns []unique.Handle[entry]
	// keepsTools tells that the client repeats the tool calls of earlier turns.
	keepsTools   bool
	asksToSearch bool
	isChore      bool
}

// An entry is a prompt, a message of the model or a tool call, linked to the
// entry before it in its turn. Entries are interned, so a history that a
// thousand requests repeat is held once, and equal turns have equal handles.
type entry struct {
	previous unique.Handle[entry] // zero for the prompt
	prompt   prompt
	isCall   bool
	utterance
	call
}

type prompt struct {
	text  string
	files int
	// hasContext marks a prompt that the client wrapped in retrieved text.
	hasContext bool
}

// An utterance is the text of one message of the model.
type utterance struct {
	text, reasoning string
	hasUnparsedCall bool
}

type call struct {
	id string
	webtool.Call
}

// A step is one message of the model with its calls.
type step struct {
	utterance
	calls []call
}

// key identifies a step in a response and in the histories that repeat it.
// Clients drop the text that comes with calls.
func (s *step) key() string {
	if len(s.calls) == 0 {
		return schema.HashID(s.text)
	}
	parts := make([]string, 0, 2*len(s.calls))
	for _, c := range s.calls {
		parts = append(parts, c.id, c.Key())
	}
	return schema.HashID(parts...)
}

func (s *step) isAnswered() bool {
	return slices.ContainsFunc(s.calls, func(c call) bool { return c.IsAnswered() })
}

func newUtterance(text, reasoning string) (u utterance) {
	u.text, u.reasoning, u.hasUnparsedCall = webtool.Visible(text)
	u.reasoning = cmp.Or(strings.TrimSpace(reasoning), u.reasoning)
	return u
}

// readRequest returns nil for a body that holds no conversation.
func readRequest(body []byte, at capture.Position, found *capture.Findings) *request {
	var wire wireRequest
	if err := capture.Decode(body, &wire, at, found); err != nil && len(body) > 0 {
		found.Loss(at, "the request is cut or broken", "capture it again with a tool that keeps whole request bodies")
	}
	r := &request{model: webtool.ModelName(wire.Model), asksToSearch: wire.WebSearchOptions != nil || wire.Plugins != nil}
	var asked prompt
	var steps []step
	hasPrompt := false
	for i := range wire.Messages {
		switch m := &wire.Messages[i]; m.Role {
		case "user":
			text, files := m.text(at, found)
			if strings.HasPrefix(text, "<tool_response>") {
				found.Drift(at, "tool output in the role", m.Role)
				continue
			}
			// Of several user messages in a row the last is the prompt: clients
			// send files and memory in those before it.
			if len(steps) > 0 {
				r.keepsTools = r.keepsTools || len(steps[0].calls) > 0
				r.turns, steps = append(r.turns, intern(asked, steps)), nil
			}
			asked, hasPrompt, r.isChore = newPrompt(text, files), true, isChore(text)
		case "assistant":
			steps = append(steps, newStep(m, at, found))
		case "tool", "function":
			if !answerCall(steps, m) {
				found.Loss(at, "a tool's output has no call before it", "log whole requests, with the assistant's tool calls")
			}
		case "system", "developer":
		default:
			found.Drift(at, "message role", m.Role)
		}
	}
	if !hasPrompt && len(steps) == 0 {
		return nil
	}
	r.turns = append(r.turns, intern(asked, steps))
	return r
}

// Open WebUI words its own requests, and prompts with retrieved text, as tasks.
const taskHeading = "### Task:"

func isChore(text string) bool {
	return strings.HasPrefix(text, taskHeading) && strings.Contains(text, "<chat_history>")
}

// newPrompt leaves out the text that Open WebUI retrieved from files or pages.
func newPrompt(text string, files int) prompt {
	const closing = "</context>"
	p := prompt{files: files}
	if end := strings.LastIndex(text, closing); end >= 0 && strings.Contains(text[:end], "<source") {
		text, p.hasContext = text[end+len(closing):], true
		if _, query, ok := strings.Cut(text, "<user_query>"); ok {
			text, _, _ = strings.Cut(query, "</user_query>")
		}
	}
	p.text = strings.TrimSpace(text)
	return p
}

func newStep(m *wireMessage, at capture.Position, found *capture.Findings) step {
	text, _ := m.text(at, found)
	s := step{utterance: newUtterance(text, cmp.Or(m.ReasoningContent, m.Reasoning))}
	for _, c := range m.calls() {
		s.calls = append(s.calls, call{c.ID, webtool.NewCall(c.Function.Name, stringOrRaw(c.Function.Arguments))})
	}
	return s
}

// answerCall gives an output to the latest waiting call with its id. Where ids
// are missing, outputs are in the order of the calls.
func answerCall(steps []step, m *wireMessage) bool {
	for _, s := range slices.Backward(steps) {
		for i, c := range s.calls {
			if !c.IsAnswered() && (c.id == m.ToolCallID || c.id == "" || m.ToolCallID == "") {
				s.calls[i].Call = c.WithOutput(m.output())
				return true
			}
		}
	}
	return false
}

func intern(asked prompt, steps []step) unique.Handle[entry] {
	last := unique.Make(entry{prompt: asked})
	for _, s := range steps {
		last = unique.Make(entry{previous: last, utterance: s.utterance})
		for _, c := range s.calls {
			last = unique.Make(entry{previous: last, isCall: true, call: c})
		}
	}
	return last
}

// expand undoes intern.
func expand(last unique.Handle[entry]) (prompt, []step) {
	var steps []step
	var calls []call
	e := last.Value()
	for ; e.previous != (unique.Handle[entry]{}); e = e.previous.Value() {
		if e.isCall {
			calls = append(calls, e.call)
			continue
		}
		slices.Reverse(calls)
		steps, calls = append(steps, step{e.utterance, calls}), nil
	}
	slices.Reverse(steps)
	return e.prompt, steps
}

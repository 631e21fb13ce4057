package chatgpt

import (
	"cmp"
	"slices"
	"strings"

	"citetrace/schema"
)

// A turnReader extracts the evidence from the messages of one turn.
type turnReader struct {
	schema.Builder
	site
	messages  []*message // after the prompt, in order
	refs      refIndex
	sent      map[sent]bool // the commands so far
	singles   []result      // results that came as a message each
	pastChats int
}

// readTurn starts from what the transport knows. A prompt is nil when the
// assistant spoke first. The caller may add to the Builder before finishing it.
func readTurn(where site, known schema.Record, prompt *message, messages []*message) *schema.Builder {
	t := &turnReader{Builder: schema.Builder{Record: known}, site: where, messages: withReports(messages)}
	t.Engine, t.refs.messages = Engine, t.messages
	if prompt != nil {
		t.PromptID, t.Prompt = prompt.id, prompt.text
		if !prompt.createdAt.IsZero() {
			t.AskedAt = prompt.createdAt
		}
	}
	t.readWeb()
	if len(t.singles) > 0 {
		t.addList(t.singles, false, nil)
	}
	speech := t.readMessages(prompt)
	t.readAnswer(speech)
	t.readPersonal(speech)
	t.Ending = t.ending(speech)
	return &t.Builder
}

// withReports puts each deep-research report after the tool message that holds it.
func withReports(messages []*message) []*message {
	if !slices.ContainsFunc(messages, func(m *message) bool { return m.report != nil }) {
		return messages
	}
	var all []*message
	isAdded := map[string]bool{}
	for _, m := range messages {
		if all = append(all, m); m.report != nil && !isAdded[m.report.text] {
			report := *m.report
			report.role, report.id = "assistant", cmp.Or(report.id, m.id)
			all, isAdded[report.text] = append(all, &report), true
		}
	}
	return all
}

// readMessages fills in the record, and returns the messages that make the answer.
func (t *turnReader) readMessages(prompt *message) (speech []*message) {
	var reasoning []string
	var answerModel, otherModel, selected string
	hasOwnTime := prompt != nil && !prompt.createdAt.IsZero()
	for _, m := range t.messages {
		if m.role == "system" || m.role == "user" {
			continue
		}
		if !hasOwnTime && !m.createdAt.IsZero() {
			t.AskedAt, hasOwnTime = m.createdAt, true
		}
		otherModel, selected = cmp.Or(m.model, otherModel), cmp.Or(m.selectedModel, selected)
		switch {
		case m.isAnswer():
			speech, t.MessageID, answerModel = append(speech, m), cmp.Or(t.MessageID, m.id), cmp.Or(m.model, answerModel)
		case m.isReasoning() && m.text != "":
			reasoning = append(reasoning, m.text)
		case m.isCall() && strings.HasPrefix(m.recipient, "research_kickoff_tool.start"):
			t.Searched = schema.Yes
		}
	}
	t.Reasoning = withoutMarkers(strings.Join(reasoning, "\n\n"))
	t.Model = cmp.Or(answerModel, otherModel, t.Model)
	t.RequestedModel = cmp.Or(t.RequestedModel, selected)
	return speech
}

func withoutMarkers(text string) string {
	if !strings.Contains(text, markerPrefix) {
		return text
	}
	var plain strings.Builder
	at := 0
	for _, m := range findMarkers(text, false) {
		if !strings.HasPrefix(m.text, bracketOpen) {
			_, arguments := m.fields()
			_, name := shownName(arguments)
			plain.WriteString(text[at:m.start] + name)
			at = m.start + len(m.text)
		}
	}
	return plain.String() + text[at:]
}

func (t *turnReader) readPersonal(speech []*message) {
	for _, m := range t.messages {
		for _, kind := range m.personalKinds {
			t.Personal(kind, 0)
		}
		if tool, _, _ := strings.Cut(m.recipient, "."); m.isCall() && isConnector(tool) {
			t.Personal(tool, 0)
		}
	}
	pastChats := 0
	for _, m := range speech {
		for _, kind := range m.personalItems {
			if kind == pastChatKind {
				pastChats++
			} else {
				t.Personal(kind, 1)
			}
		}
	}
	if items := max(pastChats, t.pastChats); items > 0 { // one citation can stand in both places
		t.Personal(pastChatKind, items)
	}
}

// ending refines what the transport says, which is nothing for a stored
// conversation: there, a turn ran to its end if it has something to show
// other than the words before a search.
func (t *turnReader) ending(speech []*message) schema.Ending {
	var last *message
	hasOutcome, isSearching := len(speech) > 0, false
	for _, m := range t.messages {
		if m.role == "assistant" && m.contentType != "model_editable_context" || m.role == "tool" {
			hasOutcome = hasOutcome || m.hasPicture || m.role == "assistant" && m.endsTurn
			isSearching = isWebTool(m.recipient) || isSearching && !m.isAnswer() && !m.hasPicture && !m.endsTurn
			if last == nil || m.isAnswer() || m.finishType != "" || m.isError || !m.isSpeech() && !m.isHidden && !last.isAnswer() {
				last = m
			}
		}
	}
	switch {
	case last == nil:
	case last.finishType == "interrupted":
		return schema.Stopped
	case last.finishType == "content_filter":
		return schema.Refused
	case last.isError && (last.role == "assistant" || !hasOutcome):
		return schema.Errored
	}
	if t.Ending == "" && hasOutcome && (!isSearching || slices.ContainsFunc(speech, func(m *message) bool { return m.endsTurn })) {
		return schema.Finished
	}
	return cmp.Or(t.Ending, schema.Cut)
}

package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	rootNodeID = "client-created-root"
	finished   = "finished_successfully"
	webTool    = "web.run"
	memoryKind = "memory"
)

// A message is the unit that ChatGPT's streams, conversations and exports share.
type message struct {
	id, parentID      string
	role, tool        string
	recipient         string
	channel           string
	status            string
	endsTurn          any // true, false or null
	createdAt         time.Time
	content, metadata object
}

func (m message) json() object {
	return object{
		"id", m.id, "author", object{"role", m.role, "name", nullIfEmpty(m.tool), "metadata", object{}},
		"create_time", epoch(m.createdAt), "update_time", nil, "content", m.content, "status", m.status,
		"end_turn", m.endsTurn, "weight", 1, "metadata", m.metadata,
		"recipient", m.recipient, "channel", nullIfEmpty(m.channel),
	}
}

func epoch(at time.Time) any {
	if at.IsZero() {
		return nil
	}
	return float64(at.UnixMilli()) / 1000
}

func textContent(text string) object { return object{"content_type", "text", "parts", array{text}} }

func codeContent(text string) object {
	return object{"content_type", "code", "language", "unknown", "response_format_name", nil, "text", text}
}

// A transcript is a turn spelled as messages. Ids derive from the turn's, so all copies of a turn agree.
type transcript struct {
	turn                  *turn
	ids                   random
	exchangeID, requestID string
	messages              []message // the answer is last, as it stands before its first word
	answer                answerText
}

func transcribe(t *turn) *transcript {
	ids := newRandom(0, t.answerID)
	s := &transcript{turn: t, ids: ids, exchangeID: ids.uuid(), requestID: ids.uuid(), answer: spellAnswer(t)}
	if !t.isRegeneration {
		s.addPrompt()
	}
	for i := range t.rounds {
		s.addRound(i)
	}
	if t.useCase == thinking {
		s.addThought("Weighing the sources", t.conclusion)
		recap := fmt.Sprintf("Thought for %ds", 9*len(t.rounds))
		s.add(message{content: object{"content_type", "reasoning_recap", "content", recap}},
			"reasoning_status", "reasoning_ended", "finished_duration_sec", 9*len(t.rounds))
	}
	if t.useCase == imageGeneration {
		s.addPicture()
	}
	s.add(message{id: t.answerID, channel: "final", status: "in_progress", content: textContent("")}, "citations", array{})
	return s
}

// add appends a message, by default a finished one from the assistant to the user, with further metadata.
func (s *transcript) add(m message, metadata ...any) {
	t := s.turn
	m.id = cmp.Or(m.id, s.ids.uuid())
	m.role, m.recipient, m.status = cmp.Or(m.role, "assistant"), cmp.Or(m.recipient, "all"), cmp.Or(m.status, finished)
	m.createdAt = t.askedAt.Add(time.Duration(len(s.messages)) * 1137 * time.Millisecond)
	messageType := "next"
	m.parentID = cmp.Or(t.parentID, rootNodeID)
	if t.isRegeneration {
		m.parentID, messageType = t.promptID, "variant"
	}
	if len(s.messages) > 0 {
		m.parentID = s.messages[len(s.messages)-1].id
	}
	m.metadata = append(make(object, 0, len(metadata)+16), metadata...)
	m.metadata = append(m.metadata, "request_id", s.requestID, "turn_exchange_id", s.exchangeID, "model_switcher_deny", array{})
	if m.role == "assistant" || m.role == "tool" {
		m.metadata = append(m.metadata, "message_type", messageType, "model_slug", t.model,
			"resolved_model_slug", t.model, "default_model_slug", t.requestedModel(), "parent_id", m.parentID)
	}
	s.messages = append(s.messages, m)
}

func (t *turn) requestedModel() string {
	if t.useCase == thinking {
		return t.model
	}
	return "auto"
}

func (s *transcript) addPrompt() {
	const hidden = "is_visually_hidden_from_conversation"
	t := s.turn
	if t.parentID == "" {
		// Hidden system messages carry made-up references, which are no mentions.
		decoy := entityReference(&mention{name: "Product A", detail: "<entity_category>"})
		s.add(message{role: "system", content: textContent("")}, hidden, true, "content_references", array{decoy.json()})
		s.add(message{role: "user", content: object{
			"content_type", "user_editable_context", "user_profile", canary, "user_instructions", canary,
		}}, hidden, true, "user_context_message_data", object{"about_user_message", canary})
	}
	s.add(message{id: t.promptID, role: "user", content: textContent(t.prompt)},
		"serialization_metadata", object{"custom_symbol_offsets", array{}}, "message_source", nil)
	if len(t.personal) > 0 {
		s.add(message{content: object{"content_type", "model_editable_context", "model_set_context", canary}})
	}
}

func (s *transcript) addThought(summary, text string) {
	thought := object{"summary", summary, "content", text, "chunks", array{text}, "finished", true}
	s.add(message{endsTurn: false, content: object{
		"content_type", "thoughts", "thoughts", array{thought}, "source_analysis_msg_id", s.ids.uuid(),
	}}, "reasoning_status", "is_reasoning")
}

func (s *transcript) addRound(index int) {
	t, round := s.turn, s.turn.rounds[index]
	if round.thought != "" {
		s.addThought("Searching the web", round.thought)
	}
	var searches []string
	for _, c := range round.commands {
		if c.kind == searchCommand {
			searches = append(searches, c.text)
		}
	}
	switch t.style {
	case echoCalls:
		s.add(message{recipient: "web", content: codeContent("search(" + pythonJSON().text(t.prompt) + ")")})
	case pipeCalls:
		s.add(message{recipient: webTool, endsTurn: false, content: codeContent(pipeCall(round.commands))})
	case jsonCalls:
		s.add(message{recipient: webTool, endsTurn: false, content: codeContent(jsonCall(round.commands))},
			"search_queries", arrayOf(searches, func(q string) any { return object{"type", "search", "q", q} }))
	}
	reply := message{role: "tool", tool: webTool, content: textContent("")}
	if len(searches) > 0 {
		s.add(reply, "search_model_queries", object{"type", "search_model_queries", "queries", stringArray(searches)})
	}
	if t.style != echoCalls {
		s.add(reply, "search_result_groups", resultGroups(slices.Concat(round.results, views(round, index))))
	}
}

func (s *transcript) addPicture() {
	const imageTool = "t2uay3k.sj1i4kz"
	s.add(message{recipient: imageTool, endsTurn: false, content: codeContent(`{"size":"1024x1024","n":1}`)})
	s.add(message{role: "tool", tool: imageTool, content: object{"content_type", "multimodal_text", "parts", array{object{
		"content_type", "image_asset_pointer", "asset_pointer", "sediment://file_" + s.ids.hex(32), "width", 1024, "height", 1024,
	}}}}, "image_gen_title", "Synthetic picture")
}

// closingMetadata is what the answer gains with its last word.
func (s *transcript) closingMetadata() object {
	t := s.turn
	finish := object{"type", "stop", "stop_tokens", array{200002}}
	if t.isStopped {
		finish = object{"type", "interrupted", "reason", "client_stopped"}
	}
	metadata := object{"finish_details", finish, "is_complete", true}
	if t.style == echoCalls && len(t.rounds) > 0 {
		// The answer's list, the only one in such a turn, leaves out the pages on its citation chips.
		listed := slices.DeleteFunc(t.results(), func(p *page) bool { return slices.Contains(s.answer.leads, p) })
		metadata = append(metadata, "search_result_groups", resultGroups(listed))
	}
	if t.useCase == local {
		metadata = append(metadata, "map_search_model_queries", array{t.rounds[0].commands[0].text},
			"precise_location_info", object{"location_used", canary})
	}
	return append(metadata, personalMetadata(t.personal)...)
}

func personalMetadata(kinds []string) object {
	var metadata object
	if slices.Contains(kinds, memoryKind) {
		metadata = object{"conversation_context_citation_metadata", array{object{"citation", object{
			"type", "conversation_context_citation", "conversation_context_type", "user_memory", "attribution", "Memory",
			"title", canary, "snippet", canary, "reason", canary, "url", "#settings/" + canary,
			"matched_text", "", "start_idx", -1, "end_idx", -1,
		}, "deleted", false}}}
	}
	others := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return kind == memoryKind })
	if len(others) > 0 {
		metadata = append(metadata, "personal_sources", stringArray(others))
	}
	return metadata
}

// saved returns the messages as a reloaded conversation or an export holds them, with the answer whole.
func (s *transcript) saved() []message {
	messages := slices.Clone(s.messages)
	answer := &messages[len(messages)-1]
	var text strings.Builder
	references := array{}
	for _, part := range s.answer.parts {
		text.WriteString(part.text)
		if part.reference != nil {
			text.WriteString(part.reference.marker)
			references = append(references, part.reference.json())
		}
	}
	answer.content, answer.status, answer.endsTurn = textContent(text.String()), finished, true
	answer.metadata = slices.Concat(answer.metadata, s.closingMetadata(),
		object{"content_references", append(references, s.answer.footnote()...)})
	return messages
}

// conversationJSON is the body of GET /conversation/{id}, and an element of conversations.json.
func conversationJSON(c *conversation) object {
	var messages []message
	for _, t := range c.turns {
		messages = append(messages, transcribe(t).saved()...)
	}
	children := make(map[string]array, len(messages))
	for _, m := range messages {
		children[m.parentID] = append(children[m.parentID], m.id)
	}
	mapping := object{rootNodeID, object{"id", rootNodeID, "message", nil, "parent", nil, "children", children[rootNodeID]}}
	for _, m := range messages {
		mapping = append(mapping, m.id, object{"id", m.id, "message", m.json(), "parent", m.parentID, "children", children[m.id]})
	}
	last := messages[len(messages)-1]
	return object{
		"title", c.title, "create_time", epoch(c.turns[0].askedAt), "update_time", epoch(last.createdAt),
		"mapping", mapping, "moderation_results", array{}, "current_node", last.id, "conversation_id", c.id,
		"conversation_template_id", nil, "gizmo_id", nil, "gizmo_type", nil, "is_archived", false, "is_starred", nil,
		"safe_urls", array{}, "blocked_urls", array{}, "default_model_slug", "auto", "voice", nil, "async_status", nil,
		"is_do_not_remember", false, "memory_scope", "global_enabled", "id", c.id,
	}
}

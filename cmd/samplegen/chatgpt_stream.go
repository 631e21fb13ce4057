package main

import (
	"slices"
	"strconv"
	"strings"
)

const (
	textPath       = "/message/content/parts/0"
	metadataPath   = "/message/metadata"
	referencesPath = metadataPath + "/content_references"
	streamEnd      = "data: [DONE]\n\n"
)

// An event is one server-sent event. Typed events have no name.
type event struct {
	name string
	data any
}

// A stream spells a turn in delta encoding v1, leaving out each path and op that the previous delta had.
type stream struct {
	*transcript
	events   []event
	path, op string
}

func streamEvents(t *turn) []event {
	s := stream{transcript: transcribe(t), events: []event{{"delta_encoding", "v1"}}}
	s.typed("resume_conversation_token", "kind", "topic", "token", canary)
	for channel, m := range s.messages {
		if m.id == t.answerID {
			m.metadata = slices.Concat(m.metadata, object{"content_references", array{}})
		}
		s.delta("", "add", object{"message", m.json(), "conversation_id", t.conversationID, "error", nil}, "c", channel)
		if m.id == t.promptID {
			m.metadata = slices.Concat(m.metadata, object{"useragent", object{"client_type", "web", "user_agent", canary}})
			s.typed("input_message", "input_message", m.json())
		}
	}
	s.typed("message_marker", "message_id", t.answerID, "marker", "user_visible_token", "event", "first")
	s.streamAnswer()
	s.typed("message_marker", "message_id", t.answerID, "marker", "last_token", "event", "last")
	s.typed("server_ste_metadata", "metadata", object{
		"user_agent", canary, "tool_invoked", len(t.rounds) > 0, "is_first_turn", t.parentID == "", "model_slug", t.model,
		"cluster_region", "synthetic", "is_search", nil, "search_tool_call_count", nil, "message_id", t.promptID,
		"request_id", s.requestID, "turn_exchange_id", s.exchangeID, "turn_use_case", t.useCase, "turn_mode", "default",
	})
	s.typed("message_stream_complete")
	s.typed("conversation_detail_metadata", "limits_progress", array{}, "default_model_slug", t.requestedModel())
	if t.ad != nil {
		s.events = append(s.events, event{data: adJSON(t.ad)})
	}
	return s.events
}

func (s *stream) typed(kind string, fields ...any) {
	data := slices.Concat(object{"type", kind}, fields, object{"conversation_id", s.turn.conversationID})
	s.events = append(s.events, event{data: data})
}

func (s *stream) delta(path, op string, value any, further ...any) {
	var data object
	if path != s.path || s.op == "" {
		data = append(data, "p", path)
	}
	if op != s.op {
		data = append(data, "o", op)
	}
	s.path, s.op = path, op
	s.events = append(s.events, event{"delta", append(append(data, "v", value), further...)})
}

func (s *stream) patch(steps ...any) { s.delta("", "patch", array(steps)) }

func step(path, op string, value any) object { return object{"p", path, "o", op, "v", value} }

func (s *stream) streamAnswer() {
	const wordsPerDelta = 5
	references := 0
	for _, part := range s.answer.parts {
		for words := range slices.Chunk(strings.SplitAfter(part.text, " "), wordsPerDelta) {
			if text := strings.Join(words, ""); text != "" {
				s.delta(textPath, "append", text)
			}
		}
		if part.reference != nil {
			s.streamReference(part.reference, referencesPath+"/"+strconv.Itoa(references))
			references++
		}
	}
	s.patch(
		step("/message/status", "replace", finished),
		step("/message/end_turn", "replace", true),
		step(referencesPath, "append", s.answer.footnote()),
		step(metadataPath, "append", s.closingMetadata()),
	)
}

// streamReference sends half a marker with a hidden reference, then patches both into shape, as ChatGPT does.
func (s *stream) streamReference(r *reference, path string) {
	characters := []rune(r.marker)
	head, tail := string(characters[:len(characters)/2]), string(characters[len(characters)/2:])
	s.patch(
		step(textPath, "append", head),
		step(referencesPath, "append", array{append(referenceJSON(head, r.start, nil, "hidden"), "invalid", true)}),
	)
	s.patch(
		step(textPath, "append", tail),
		step(path+"/matched_text", "append", tail),
		step(path+"/end_idx", "replace", r.end()),
		step(path+"/alt", "replace", r.alt+"…"),
		step(path+"/type", "replace", r.kind),
		object{"p", path + "/invalid", "o", "remove"},
		step(path, "append", r.payload),
	)
	s.patch(step(path+"/alt", "truncate", len([]rune(r.alt))))
}

func adJSON(ad *mention) object {
	home := "https://" + ad.detail + "/"
	return object{"type", "ads", "content", object{
		"type", "single_advertiser_ad_unit", "ads_spam_integrity_payload", canary,
		"advertiser_brand", object{"name", ad.name, "url", home, "id", "adacct_" + mentionID(ad)},
		"carousel_cards", array{object{
			"title", "Try " + ad.name, "body", "Free for thirty days.", "ad_data_token", canary,
			"target", object{"type", "url", "value", home + "?utm_medium=cpc&oppref=" + canary},
		}},
		"ad_cards", nil,
	}, "visibility", object{"status", "allowed"}}
}

// frame spells events as text/event-stream, without the closing streamEnd.
func frame(d dialect, events []event) string {
	var out []byte
	for _, e := range events {
		if e.name != "" {
			out = append(out, "event: "+e.name+"\n"...)
		}
		out = append(d.append(append(out, "data: "...), e.data, 0), "\n\n"...)
	}
	return string(out)
}

// framedStream is the body of POST /f/conversation, which ChatGPT sends in Python's dialect or the compact one.
func framedStream(d dialect, t *turn) string { return frame(d, streamEvents(t)) + streamEnd }

// eventArray is a stream as capture scripts save it: the events' data in one JSON array.
func eventArray(t *turn) string {
	return compactJSON().text(arrayOf(streamEvents(t), func(e event) any { return e.data }))
}

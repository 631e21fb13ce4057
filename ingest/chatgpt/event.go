package chatgpt

import (
	"bytes"
	"cmp"
	"slices"

	"citetrace/ingest/wire"
	"citetrace/schema"
)

// An event is one payload of a stream: a delta, a whole message so far, or one
// with a type. Its raw members point into the document.
type event struct {
	delta
	isConversation bool // a log can mix them with events
	isDelta        bool
	channel        string
	kind           string
	conversationID string
	message        []byte
	hasError       bool
	raw            []byte
}

func isEncodingEvent(payload []byte) bool {
	return string(payload) == `"v1"` || string(payload) == "v1"
}

func isDoneEvent(payload []byte) bool {
	return len(payload) <= len(`"[DONE]"`) && string(bytes.Trim(payload, `"`)) == "[DONE]"
}

// readEvent starts from the previous delta, whose path, op and channel are each
// inherited when missing.
func readEvent(payload []byte, previous delta, channel string) (e event, isSound bool) {
	e = event{delta: delta{path: previous.path, op: previous.op}, channel: channel, raw: payload}
	r := wire.NewReader(payload)
	defer r.Close()
	for key := range r.Object() {
		if e.readField(key, r) {
			e.isDelta = true
			continue
		}
		switch string(key) {
		case "c":
			e.channel = string(r.Raw())
		case "type":
			e.kind = r.Label()
		case "conversation_id":
			e.conversationID = r.String()
		case "message":
			e.message = r.Raw()
		case "mapping":
			e.isConversation = true
			r.Skip()
		case "error":
			e.hasError = isSet(r)
		default:
			r.Skip()
		}
	}
	return e, r.Err() == nil
}

func isSet(r *wire.Reader) bool {
	raw := string(r.Raw())
	return raw != "null" && raw != `""` && raw != "false"
}

func isKnownEventType(kind string) bool {
	switch kind {
	case "resume_conversation_token", "input_message", "title_generation", "message_marker", "url_moderation",
		"server_ste_metadata", "message_stream_complete", "main_stream_complete", "conversation_detail_metadata",
		"ads", "beacon_ui_response", "stream_handoff", "content_references_patch", "streaming_parent_patch",
		"conversation_async_status", "moderation", "safety_review_update", "survey_campaign_effect", "error":
		return true
	}
	return false
}

// typedEvent reads the few that matter. The token in resume_conversation_token
// is never decoded.
func (s *stream) typedEvent(e *event) {
	var read func(decoder, string)
	switch e.kind {
	case "message_stream_complete":
		s.isComplete = true
	case "error":
		s.hasError = true
	case "input_message":
		s.decodePart(wire.Get(e.raw, "input_message"), func(d decoder) { s.keep(d.message()) })
	case "server_ste_metadata":
		s.decodePart(wire.Get(e.raw, "metadata"), s.readTurnMetadata)
	case "ads":
		s.decodePart(e.raw, func(d decoder) { s.advertisers = append(s.advertisers, d.advertisers()...) })
	case "stream_handoff":
		s.isHandedOff, read = true, s.readHandOff
	case "content_references_patch":
		s.referencePatches = append(s.referencePatches, referencePatch{})
		read = s.referencePatches[len(s.referencePatches)-1].read
	case "streaming_parent_patch":
		s.fragmentSets = append(s.fragmentSets, fragmentSet{})
		read = s.fragmentSets[len(s.fragmentSets)-1].read
	default:
		if !isKnownEventType(e.kind) {
			s.drift("event type", e.kind)
		}
	}
	if read != nil {
		s.decodePart(e.raw, func(d decoder) {
			for key := range d.Object() {
				read(d, string(key))
			}
		})
	}
}

func (s *stream) readTurnMetadata(d decoder) {
	for key := range d.Object() {
		switch string(key) {
		case "turn_use_case":
			s.known.UseCase = cmp.Or(d.Label(), s.known.UseCase)
		case "model_slug":
			s.known.Model = cmp.Or(ranModel(d.Label()), s.known.Model)
		case "is_first_turn":
			if d.Flag() == schema.Yes {
				s.known.TurnNumber = 1
			}
		default:
			d.Skip()
		}
	}
}

func (s *stream) readHandOff(d decoder, key string) {
	switch key {
	case "turn_exchange_id":
		s.topics = append(s.topics, "conversation-turn-"+d.String())
	case "options":
		for range d.Array() {
			for range d.Member("topic_id") {
				s.topics = append(s.topics, d.String())
			}
		}
	default:
		d.Skip()
	}
}

// A referencePatch brings references for a message that was already sent.
type referencePatch struct {
	messageID  string
	references []reference
}

func (p *referencePatch) read(d decoder, key string) {
	switch key {
	case "message_id":
		p.messageID = d.String()
	case "content_references":
		for range d.Array() {
			p.references = append(p.references, d.reference())
		}
	default:
		d.Skip()
	}
}

// applyTo replaces the references that start at the same place.
func (p *referencePatch) applyTo(m *message) {
	isPatched := map[int]bool{}
	for _, ref := range p.references {
		isPatched[ref.start] = true
	}
	e := m.own()
	e.references = slices.DeleteFunc(e.references, func(ref reference) bool { return isPatched[ref.start] })
	e.references = append(e.references, p.references...)
}

// A fragmentSet names an answer that was streamed twice: in pieces, and joined.
type fragmentSet struct {
	joinedID  string
	fragments []string
}

func (f *fragmentSet) read(d decoder, key string) {
	switch {
	case key == "logical_answer_id":
		f.joinedID = d.String()
	case key == "updates" && d.Next() == wire.Array:
		for range d.Array() {
			for range d.Member("message_id") {
				f.fragments = append(f.fragments, d.String())
			}
		}
	default:
		d.Skip()
	}
}

package chatgpt

import (
	"bytes"
	"cmp"
	"errors"
	"sync"

	"github.com/zeebo/xxh3"

	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
	"citetrace/schema"
)

// A stream is one turn as its events build it. Citations are first sent as
// placeholders and edited in place, so nothing is extracted until the end.
type stream struct {
	site
	known  schema.Record
	shape  string
	damage capture.Problem // to report if the turn turns out cut

	channels map[string]*channel
	previous delta
	channel  string
	applied  []uint64 // a hash of each event, to tell those that a resumption repeats

	slots            []*channel // one for each message, in order of arrival
	advertisers      []string
	referencePatches []referencePatch
	fragmentSets     []fragmentSet
	topics           []string

	isComplete, isDone, isHandedOff bool
	hasError, isDamaged             bool
	isFromUpdate                    bool // its answer came whole, without the steps that led to it
	endsInFragment                  bool // the last event is broken, which is damage if more follow
}

// A channel holds a message while deltas edit it, and after it is decoded.
type channel struct {
	document value
	message  *message
}

func newStream(doc *capture.Document, found *capture.Findings) *stream {
	s := &stream{site: site{doc.At, found}, shape: shapeStream, damage: doc.Damage(), channels: map[string]*channel{}}
	s.known.IsActiveBranch = schema.Yes
	s.restart()
	return s
}

func (s *stream) restart() { s.previous, s.channel = delta{op: "add"}, "0" }

// readStreams splits a file of events, which may hold several turns in a row.
func readStreams(doc *capture.Document, found *capture.Findings, use func(*stream)) {
	found.Recognised = true
	s := newStream(doc, found)
	for _, payload := range doc.Events {
		if s.isOverBefore(payload) {
			use(s)
			s = newStream(doc, found)
		}
		s.feed(payload)
	}
	use(s)
}

func (s *stream) isOverBefore(payload []byte) bool {
	if isEncodingEvent(payload) {
		return len(s.slots) > 0 || s.isHandedOff
	}
	if !s.isDone && !s.isComplete || isDoneEvent(payload) {
		return false
	}
	e, _ := readEvent(payload, delta{}, "")
	return e.kind == "resume_conversation_token" || e.kind == "input_message" ||
		e.kind == "" && (e.path == "" && e.op == "add" || s.isDone && e.message != nil)
}

func (s *stream) feed(payload []byte) {
	s.isDamaged, s.endsInFragment = s.isDamaged || s.endsInFragment, false
	switch {
	case isEncodingEvent(payload):
		s.restart()
		return
	case isDoneEvent(payload):
		s.isDone = true
		return
	}
	e, isSound := readEvent(payload, s.previous, s.channel)
	if !isSound {
		// Old streams send a bare time as a keep-alive, and ads follow the answer.
		s.endsInFragment = !s.isComplete && bytes.HasPrefix(payload, []byte("{"))
		return
	}
	if e.isConversation {
		readStored(&capture.Document{At: s.at, Body: payload}, "", s.found)
		return
	}
	s.applied = append(s.applied, xxh3.Hash(payload))
	s.known.ConversationID = cmp.Or(s.known.ConversationID, e.conversationID)
	switch {
	case e.kind != "":
		s.typedEvent(&e)
	case e.isDelta:
		s.previous, s.channel = delta{path: e.path, op: e.op}, e.channel
		s.applyDelta(&e)
	default:
		s.hasError = s.hasError || e.hasError
		if id := wire.Get(e.message, "id"); id != nil { // each event repeats the whole message
			s.open(string(id), false).document = value{raw: payload}
		} else if e.conversationID == "" && !e.hasError && len(payload) > len("{}") && payload[0] == '{' {
			s.drift("event type", "")
		}
	}
}

func (s *stream) applyDelta(e *event) {
	startsMessage := e.path == "" && (e.op == "add" || e.op == "replace")
	if s.channels[e.channel] == nil && !startsMessage {
		s.isDamaged = true // its start was not captured
	}
	err := s.open(e.channel, startsMessage).document.apply(e.delta, 0)
	if errors.Is(err, errUnknownOp) {
		s.drift("delta operation", e.op)
	}
	if err != nil && !s.isDamaged {
		s.isDamaged = true
		s.damage.Message, s.damage.Remedy = err.Error(), "load the reloaded conversation or the export as well"
	}
}

// open returns a channel; a fresh one leaves its earlier message as it is.
func (s *stream) open(name string, isFresh bool) *channel {
	if s.channels[name] == nil || isFresh {
		s.channels[name] = &channel{}
		s.slots = append(s.slots, s.channels[name])
	}
	return s.channels[name]
}

// keep adds a message that came whole.
func (s *stream) keep(m *message) {
	if m != nil {
		s.slots = append(s.slots, &channel{message: m})
	}
}

// messages decodes the channels. A message that came twice keeps its first
// place and its fuller version.
func (s *stream) messages() []*message {
	var messages []*message
	place := map[string]int{}
	for _, slot := range s.slots {
		m := s.decodeChannel(slot)
		if m == nil || m.id == "" {
			continue
		}
		if at, seen := place[m.id]; !seen {
			place[m.id], messages = len(messages), append(messages, m)
		} else if earlier := messages[at]; len(m.text) >= len(earlier.text) || !m.isInProgress {
			m.createdAt = cmp.Or(m.createdAt, earlier.createdAt)
			messages[at] = m
		}
	}
	for _, patch := range s.referencePatches {
		if at, ok := place[patch.messageID]; ok {
			patch.applyTo(messages[at])
		}
	}
	for _, set := range s.fragmentSets {
		if at, ok := place[set.joinedID]; ok && messages[at].isAnswer() {
			for _, id := range set.fragments {
				if at, ok := place[id]; ok && id != set.joinedID {
					messages[at].isHidden = true // its result lists still count
				}
			}
		}
	}
	return messages
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *stream) decodeChannel(slot *channel) (m *message) {
	if slot.message != nil {
		return slot.message
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = slot.document.appendTo((*buffer)[:0])
	isSound := s.decodePart(*buffer, func(d decoder) {
		for key := range d.Object() {
			switch string(key) {
			case "message":
				m = d.message()
			case "conversation_id":
				s.known.ConversationID = cmp.Or(s.known.ConversationID, d.String())
			case "error":
				s.hasError = isSet(d.Reader) || s.hasError
			default:
				d.Skip()
			}
		}
	})
	s.isDamaged = s.isDamaged || !isSound
	return m
}

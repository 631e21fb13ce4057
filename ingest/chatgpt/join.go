package chatgpt

import (
	"cmp"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"citetrace/ingest/capture"
	"citetrace/ingest/sse"
)

// A joiner completes a file's unfinished streams from its other entries.
type joiner struct {
	found      *capture.Findings
	streams    []*stream
	latest     map[string]*stream // by conversation
	isAnswered map[string]bool
	byTopic    map[string]*stream
	holders    map[string]*stream // by message; built when first needed
}

func join(parts []capture.Part, found *capture.Findings) {
	j := joiner{found: found, latest: map[string]*stream{}, isAnswered: map[string]bool{}, byTopic: map[string]*stream{}}
	var sockets, pages []capture.Part
	slices.SortStableFunc(parts, func(a, b capture.Part) int { return startOf(a).Compare(startOf(b)) }) // not every HAR is sorted
	for _, part := range parts {
		switch value := part.Value.(type) {
		case *stream:
			j.add(value)
		case finishedAsk:
			delete(j.latest, value.conversationID)
			j.isAnswered[value.conversationID] = true
		case *resumption:
			j.resume(value, part.At)
		case []envelope:
			sockets = append(sockets, part)
		case *conversation:
			pages = append(pages, part)
		}
	}
	j.readSockets(sockets)
	for _, s := range j.streams {
		s.finish(found)
	}
	readPages(pages, found)
}

func startOf(part capture.Part) time.Time {
	switch value := part.Value.(type) {
	case *stream:
		return value.known.AskedAt
	case finishedAsk:
		return value.startedAt
	case *resumption:
		return value.startedAt
	}
	return time.Time{}
}

func (j *joiner) add(s *stream) *stream {
	s.found = j.found
	j.streams, j.latest[s.known.ConversationID] = append(j.streams, s), s
	for _, name := range s.topics {
		j.byTopic[name] = s
	}
	return s
}

func (j *joiner) start(conversationID string, at capture.Position) *stream {
	s := newStream(&capture.Document{At: at}, j.found)
	s.known.ConversationID = conversationID
	return j.add(s)
}

func (s *stream) isFinished() bool {
	return s.isComplete && !s.isDamaged && !s.isHandedOff
}

// reopen prepares for more events. A resumption repeats the event that was cut,
// and a replay from the start mends all damage.
func (s *stream) reopen(isReplay bool) {
	s.isHandedOff, s.isDone, s.isComplete, s.endsInFragment = false, false, false, false
	if isReplay {
		s.isDamaged, s.applied = false, nil
		s.restart()
	}
}

func (j *joiner) resume(r *resumption, at capture.Position) {
	if len(r.events) == 0 {
		return
	}
	s := j.latest[r.conversationID]
	if r.offset > 0 && (s == nil && j.isAnswered[r.conversationID] || s != nil && s.isFinished()) {
		return // it repeats the end of a turn that is whole
	}
	if s == nil || s.isFinished() {
		s = j.start(r.conversationID, at)
	}
	s.reopen(r.offset == 0)
	s.isDamaged = s.isDamaged || r.offset > 0 && len(s.channels) == 0 && len(s.topics) == 0
	s.damage.Message, s.damage.Remedy = r.damage.Message, r.damage.Remedy
	for _, payload := range s.withoutRepeats(r.events, int(r.offset)) {
		s.feed(payload)
	}
	for _, name := range s.topics {
		j.byTopic[name] = s
	}
}

// withoutRepeats drops the events that have been applied already, as when a
// resumption is retried. What an offset counts is not known exactly, so it only
// bounds the overlap, and the events themselves decide.
func (s *stream) withoutRepeats(events [][]byte, offset int) [][]byte {
	start := 0
	if isEncodingEvent(events[0]) {
		start = 1
	}
	isSame := func(hash uint64, payload []byte) bool { return hash == xxh3.Hash(payload) }
	// The offset may count the encoding event, which applied does not hold.
	for n := min(len(s.applied), len(s.applied)+1-offset); n > 0; n-- {
		overlap := min(n, len(events)-start)
		if slices.EqualFunc(s.applied[len(s.applied)-n:][:overlap], events[start:start+overlap], isSame) && overlap > 0 {
			return events[start+overlap:]
		}
	}
	return events
}

func (j *joiner) readSockets(sockets []capture.Part) {
	var topics []*topic
	var updates []capture.Part
	byName := map[string]*topic{}
	for _, part := range sockets {
		for _, e := range part.Value.([]envelope) {
			if e.messages != nil {
				updates = append(updates, capture.Part{At: part.At, Value: e})
				continue
			}
			if byName[e.topic] == nil {
				byName[e.topic] = &topic{at: part.At, name: e.topic, seen: map[string]bool{}}
				topics = append(topics, byName[e.topic])
			}
			byName[e.topic].add(e)
		}
	}
	for _, t := range topics {
		if len(t.items) > 0 {
			j.readTopic(t)
		}
	}
	for _, part := range updates {
		j.update(part.Value.(envelope), part.At)
	}
}

func (j *joiner) readTopic(t *topic) {
	s := j.byTopic[t.name]
	if s == nil {
		s = j.start(t.conversationID, t.at)
	} else if s.isFinished() {
		return
	}
	items, hasGap := t.ordered()
	s.reopen(len(s.channels) == 0)
	for _, item := range items {
		for _, payload := range sse.Payloads(item.events) {
			s.feed(payload)
		}
	}
	s.shape, s.isDone, s.isDamaged = shapeSocket, s.isDone || t.isDone, s.isDamaged || hasGap
	s.damage.Message = "some of the answer's WebSocket frames are not in the capture"
}

// update adds whole messages to the turn that they continue: that of their
// parent if it is known, else the conversation's last.
func (j *joiner) update(e envelope, at capture.Position) {
	s := cmp.Or(j.holderOf(e.messages[0]), j.latest[e.conversationID])
	if s == nil {
		if !slices.ContainsFunc(e.messages, isAnswerOrReport) {
			return
		}
		s = j.start(e.conversationID, at)
		s.shape = shapeSocket
	}
	for _, m := range e.messages {
		if s.keep(m); isAnswerOrReport(m) && m.endsTurn && !m.isInProgress {
			s.isHandedOff, s.isComplete, s.isFromUpdate = false, true, true
		}
	}
}

func (j *joiner) holderOf(m *message) *stream {
	if j.holders == nil {
		j.holders = map[string]*stream{}
		before := len(j.found.Problems)
		for _, s := range j.streams {
			for _, held := range s.messages() {
				j.holders[held.id] = s
			}
		}
		j.found.Problems = j.found.Problems[:before] // they come again when the streams finish
	}
	return cmp.Or(j.holders[m.id], j.holders[m.parentID])
}

func readPages(parts []capture.Part, found *capture.Findings) {
	var first []capture.Part
	pages := map[string][]*conversation{}
	for _, part := range parts {
		c := part.Value.(*conversation)
		if pages[c.id] == nil {
			first = append(first, part)
		}
		pages[c.id] = append(pages[c.id], c)
	}
	for _, part := range first {
		whole := joinPages(pages[part.Value.(*conversation).id])
		if whole.finish(site{part.At, found}); whole.lacksHistory() {
			found.Loss(part.At, "only the newest turns of a conversation are in the capture",
				"scroll to the top of the conversation before you export, or use `citetrace capture-script`")
		}
	}
}

package chatgpt

import (
	"cmp"
	"slices"

	"citetrace/ingest/capture"
	"citetrace/ingest/sse"
)

// A joiner completes a file's unfinished streams from its other entries.
type joiner struct {
	found   *capture.Findings
	streams []*stream
	latest  map[string]*stream // by conversation
	byTopic map[string]*stream
	holders map[string]*stream // by message; built when first needed
}

func join(parts []capture.Part, found *capture.Findings) {
	j := joiner{found: found, latest: map[string]*stream{}, byTopic: map[string]*stream{}}
	var sockets, pages []capture.Part
	for _, part := range parts {
		switch value := part.Value.(type) {
		case *stream:
			j.add(value)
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
		s.isDamaged = false
		s.restart()
	}
}

func (j *joiner) resume(r *resumption, at capture.Position) {
	if len(r.events) == 0 {
		return
	}
	s := j.latest[r.conversationID]
	if s == nil {
		s = j.start(r.conversationID, at)
	} else if s.isFinished() {
		if r.offset > 0 {
			return
		}
		s = j.start(r.conversationID, at)
	}
	s.reopen(r.offset == 0)
	s.isDamaged = s.isDamaged || r.offset > 0 && len(s.channels) == 0 && len(s.topics) == 0
	s.damage.Message, s.damage.Remedy = r.damage.Message, r.damage.Remedy
	for _, payload := range r.events {
		s.feed(payload)
	}
	for _, name := range s.topics {
		j.byTopic[name] = s
	}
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

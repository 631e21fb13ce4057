package chatgpt

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
)

// An envelope is what one socket message says, its nesting flattened. No real
// frames have been checked.
type envelope struct {
	topic, offset    string
	isDone           bool
	conversationID   string
	itemID, parentID string
	events           []byte     // in the framing of an event stream
	messages         []*message // sent whole, as the end of a background task is
}

func readSocket(doc *capture.Document, found *capture.Findings) {
	var envelopes []envelope
	for _, frame := range doc.Exchange.Frames {
		if len(frame) == 0 || frame[0] != '{' && frame[0] != '[' {
			continue // a keep-alive
		}
		if !(site{doc.At, found}).decode(frame, func(d decoder) { envelopes = d.envelopes(envelopes) }) {
			found.Broken(doc)
		}
	}
	if len(envelopes) > 0 {
		found.Defer(doc.At, envelopes)
	}
}

// envelopes appends those that concern a turn.
func (d decoder) envelopes(all []envelope) []envelope {
	if d.Next() == wire.Array {
		for range d.Array() {
			all = d.envelopes(all)
		}
		return all
	}
	var e envelope
	all = d.envelope(&e, all)
	if e.events != nil || e.messages != nil || e.isDone || e.topic != "" && e.offset != "" {
		all = append(all, e)
	}
	return all
}

func (d decoder) envelope(e *envelope, all []envelope) []envelope {
	for key := range d.Object() {
		switch string(key) {
		case "payload", "reply", "data", "update_content":
			all = d.envelope(e, all)
		case "catchups": // the start of a turn that began before the subscription
			all = d.envelopes(all)
		case "topic_id", "response_id":
			e.topic = cmp.Or(e.topic, d.looseString())
		case "offset", "sequenceId":
			if offset := strings.Trim(string(d.Raw()), `"`); offset != "null" {
				e.offset = offset
			}
		case "type":
			e.isDone = d.looseString() == "done" || e.isDone
		case "conversation_id":
			e.conversationID = d.looseString()
		case "stream_item_id":
			e.itemID = d.looseString()
		case "parent_stream_item_id":
			e.parentID = d.looseString()
		case "encoded_item":
			e.events = bytes.Clone(d.Bytes())
		case "body": // the first half of 2024
			if events, err := base64.StdEncoding.DecodeString(d.looseString()); err == nil && len(events) > 0 {
				e.events = capture.ValidText(events, d.at, d.found)
			}
		case "messages":
			e.messages = append(e.messages, d.messageList()...)
		case "message":
			if m := d.message(); m != nil && m.id != "" {
				e.messages = append(e.messages, m)
			}
		default:
			d.Skip()
		}
	}
	return all
}

// A topic gathers one turn's items from every socket in a file.
type topic struct {
	at             capture.Position
	name           string
	conversationID string
	items          []envelope
	offsets        []int // where they count the topic's own messages
	seen           map[string]bool
	isDone         bool
}

// add skips replays, since appending twice would double the text.
func (t *topic) add(e envelope) {
	t.conversationID = cmp.Or(t.conversationID, e.conversationID)
	if e.isDone {
		t.isDone = true
	}
	if offset, err := strconv.Atoi(e.offset); err == nil && strings.HasPrefix(e.topic, "conv") {
		t.offsets = append(t.offsets, offset)
	}
	if e.events == nil { // a heartbeat, which takes up an offset all the same
		return
	}
	key := "item " + e.itemID
	if e.itemID == "" {
		key = "offset " + e.offset
	}
	if !t.seen[key] || e.itemID == "" && e.offset == "" {
		t.seen[key], t.items = true, append(t.items, e)
	}
}

// ordered puts each item after its parent, which a late catch-up may not be,
// and reports whether a parent is missing.
func (t *topic) ordered() (items []envelope, hasGap bool) {
	if len(t.offsets) >= len(t.items) && !slices.ContainsFunc(t.items, func(e envelope) bool { return e.itemID != "" }) {
		return t.orderedByOffset()
	}
	isPlaced := map[string]bool{"": true}
	waiting := map[string][]envelope{}
	for _, e := range t.items {
		if !isPlaced[e.parentID] {
			waiting[e.parentID] = append(waiting[e.parentID], e)
			continue
		}
		items = append(items, e)
		for next := len(items) - 1; next < len(items); next++ {
			id := items[next].itemID
			isPlaced[id], items = true, append(items, waiting[id]...)
			delete(waiting, id)
		}
	}
	// What follows a gap would be applied to the wrong text, so it is dropped.
	return items, len(waiting) > 0
}

// orderedByOffset serves items that have no ids.
func (t *topic) orderedByOffset() (items []envelope, hasGap bool) {
	slices.Sort(t.offsets)
	offsets, last := slices.Compact(t.offsets), t.offsets[0]
	for _, offset := range offsets {
		if offset <= last+1 {
			last = offset
		}
	}
	offsetOf := func(e envelope) int { offset, _ := strconv.Atoi(e.offset); return offset }
	items = slices.DeleteFunc(t.items, func(e envelope) bool { return offsetOf(e) > last })
	slices.SortStableFunc(items, func(a, b envelope) int { return cmp.Compare(offsetOf(a), offsetOf(b)) })
	return items, len(items) < len(t.items)
}

package claude

import (
	"slices"

	"citetrace/schema"
)

// A place is where a message stands among the edits and retries of its conversation.
type place struct {
	parent     int // -1 for none
	prompt     int // the nearest human message above it; -1 for none
	turnNumber schema.Ordinal
	hasReply   bool
	isActive   schema.Flag
}

// newTree places each message. Parents come before their children, which also
// rules out a cycle.
func newTree(c *conversation) []place {
	hasParents := slices.ContainsFunc(c.Messages, func(m message) bool { return m.Parent != "" })
	places, byUUID := make([]place, len(c.Messages)), make(map[string]int, len(c.Messages))
	isLine := true
	for i := range c.Messages {
		m, p := &c.Messages[i], &places[i]
		p.parent, p.prompt = -1, -1
		if parent, known := byUUID[m.Parent]; hasParents && known {
			p.parent = parent
		} else if !hasParents && i > 0 {
			p.parent = guessParent(c.Messages, places, i)
		}
		isLine = isLine && p.parent == i-1
		byUUID[m.UUID] = i

		if p.parent < 0 {
			if m.Parent == "" || m.Parent == noParent {
				p.turnNumber = 1
			}
			continue
		}
		above := &places[p.parent]
		p.prompt, p.turnNumber = above.prompt, above.turnNumber
		if c.Messages[p.parent].Sender == "human" {
			p.prompt, above.hasReply = p.parent, above.hasReply || m.Sender == "assistant"
		}
		if m.Sender == "human" && p.turnNumber > 0 {
			p.turnNumber++
		}
	}
	if leaf, known := byUUID[c.Leaf]; known && c.Leaf != "" {
		markActive(places, leaf)
	} else if hasParents && isLine { // without parents, an edit looks like the next prompt
		markActive(places, len(places)-1)
	}
	return places
}

// guessParent serves the exports of 2025, which name none. A second answer in a
// row is a retry.
func guessParent(all []message, places []place, i int) int {
	if all[i].Sender == "assistant" && all[i-1].Sender == "assistant" {
		return places[i-1].parent
	}
	return i - 1
}

func markActive(places []place, leaf int) {
	for i := range places {
		places[i].isActive = schema.No
	}
	for i := leaf; i >= 0; i = places[i].parent {
		places[i].isActive = schema.Yes
	}
}

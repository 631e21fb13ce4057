package chatgpt

import (
	"cmp"
	"errors"
	"slices"

	"citetrace/schema"
)

// A thread is a conversation's tree of messages, known by parent links alone:
// slim exports have no others.
type thread struct {
	nodes   []node
	byID    map[string]int
	current string // the end of the active branch
}

type node struct {
	id, parentID string
	message      *message // nil for a root

	parent, firstChild, nextSibling int // none when there is none
	turns                           int // prompts from the root to here; none when the start is missing
	isActive                        bool
	followsGap                      bool // older messages were not captured
}

const (
	none       = -1
	usualNodes = 24
)

// add keeps the first parent and the last message given for an id.
func (th *thread) add(id, parentID string, m *message) *node {
	at, seen := th.byID[id]
	if !seen {
		if th.byID == nil {
			th.byID, th.nodes = make(map[string]int, usualNodes), make([]node, 0, usualNodes)
		}
		at = len(th.nodes)
		th.byID[id], th.nodes = at, append(th.nodes, node{id: id})
	}
	n := &th.nodes[at]
	n.parentID, n.message = cmp.Or(n.parentID, parentID), cmp.Or(m, n.message)
	if m != nil && m.id == "" {
		m.id = id
	}
	return n
}

// A branch is one way through one turn: each regeneration has its own.
type branch struct {
	prompt     *message
	messages   []*message
	number     schema.Ordinal
	isActive   bool
	isLast     bool // it ends at the thread's current node
	followsGap bool
	// forkedAt is how many messages it shares with another branch; none if it has no rival.
	forkedAt int
}

var (
	errCycle    = errors.New("its messages form a loop")
	errBranches = errors.New("it has more branches than a real conversation can")
)

// branches walks the tree without recursion, in time linear in what it returns.
func (th *thread) branches() ([]branch, error) {
	order, err := th.link()
	if err != nil {
		return nil, err
	}
	th.markActive()
	const mostCopies = 64 // of each message, on average, as branches share their start
	budget := mostCopies * len(th.nodes)
	var branches []branch
	for _, at := range order {
		if goesOn, nextTurn := th.continuations(at); goesOn == 0 || nextTurn > 0 {
			b := th.branchTo(at)
			if budget -= len(b.messages); budget < 0 {
				return nil, errBranches
			}
			// A stretch with no answer that also goes on is no turn of its own.
			if slices.ContainsFunc(b.messages, isAnswerOrReport) || goesOn == 0 && (b.prompt != nil || slices.ContainsFunc(b.messages, showsWork)) {
				branches = append(branches, b)
			}
		}
	}
	return branches, nil
}

func isAnswerOrReport(m *message) bool { return m.isAnswer() || m.report != nil }

func showsWork(m *message) bool {
	return m.role != "system" && m.role != "user" && (m.isCall() || m.hasPicture || len(m.lists)+len(m.queries) > 0)
}

// link fills in the indexes and returns the nodes, parents first.
func (th *thread) link() (order []int, err error) {
	order = make([]int, 0, len(th.nodes))
	for i := range th.nodes {
		th.nodes[i].firstChild = none
	}
	for i := len(th.nodes) - 1; i >= 0; i-- {
		n := &th.nodes[i]
		parent, hasParent := th.byID[n.parentID]
		if !hasParent || n.parentID == "" {
			n.parent, order = none, append(order, i)
			continue
		}
		n.parent, n.nextSibling, th.nodes[parent].firstChild = parent, th.nodes[parent].firstChild, i
	}
	for i := 0; i < len(order); i++ {
		n := &th.nodes[order[i]]
		if n.parent != none {
			n.turns = th.nodes[n.parent].turns
		} else if n.followsGap {
			n.turns = none
		}
		if m := n.message; m != nil && n.turns != none && (m.isPrompt() || n.turns == 0 && m.isAnswer()) {
			n.turns++
		}
		for child := n.firstChild; child != none; child = th.nodes[child].nextSibling {
			order = append(order, child)
		}
	}
	if len(order) < len(th.nodes) { // the rest hang from no root
		return nil, errCycle
	}
	return order, nil
}

func (th *thread) hasCurrent() bool {
	_, ok := th.byID[th.current]
	return ok
}

// markActive falls back on the newest leaf when no current node is named.
func (th *thread) markActive() {
	at, ok := th.byID[th.current]
	if !ok {
		at = none
		for i, n := range th.nodes {
			if n.firstChild == none && n.message != nil && (at == none || compareAges(n.message, th.nodes[at].message) > 0) {
				at = i
			}
		}
	}
	for ; at != none; at = th.nodes[at].parent {
		th.nodes[at].isActive = true
	}
}

func compareAges(a, b *message) int {
	return cmp.Or(a.createdAt.Compare(b.createdAt), cmp.Compare(a.id, b.id))
}

// continuations counts the children that carry a turn on, and those that start the next.
func (th *thread) continuations(at int) (goesOn, nextTurn int) {
	for child := th.nodes[at].firstChild; child != none; child = th.nodes[child].nextSibling {
		if m := th.nodes[child].message; m != nil && m.isPrompt() {
			nextTurn++
		} else {
			goesOn++
		}
	}
	return goesOn, nextTurn
}

// branchTo walks up from the end of a turn to its prompt.
func (th *thread) branchTo(end int) branch {
	last := &th.nodes[end]
	b := branch{number: schema.Ordinal(max(0, last.turns)), isActive: last.isActive, isLast: last.id == th.current}
	ownMessages := none
	for at := end; at != none && b.prompt == nil; at = th.nodes[at].parent {
		n := &th.nodes[at]
		if at != end && ownMessages == none && th.nodes[n.firstChild].nextSibling != none {
			ownMessages = len(b.messages)
		}
		switch m := n.message; {
		case m != nil && m.isPrompt():
			b.prompt = m
		case m != nil:
			if b.messages = append(b.messages, m); m.isAnswer() {
				b.isActive = n.isActive // the current node may be short of hidden messages at the end
			}
		}
		b.followsGap = n.followsGap && n.parent == none && b.prompt == nil
	}
	slices.Reverse(b.messages)
	if b.forkedAt = none; ownMessages != none {
		b.forkedAt = len(b.messages) - ownMessages
	}
	return b
}

package chatlog

import (
	"slices"
	"sort"
	"strings"
	"unique"

	"citetrace/ingest/capture"
	"citetrace/schema"
)

// A draft is a turn as far as one exchange shows it.
type draft struct {
	*exchange
	order  int // of the exchange in the input
	number int
	prompt prompt
	steps  []step
	// path holds a key for the prompt and one for the turn up to each step.
	path []string
	// final is the reply that gave the last step, if the capture holds it.
	final  *completion
	isPast bool // found in the history of a later turn
}

func (d *draft) extend(s step) {
	d.steps = append(d.steps, s)
	d.path = append(d.path, schema.HashID(d.path[len(d.path)-1], s.key()))
}

func (d *draft) key() string { return d.path[len(d.path)-1] }

func (d *draft) last() *step { return &d.steps[len(d.steps)-1] }

// hasAnswer reports whether the model got past its tool calls.
func (d *draft) hasAnswer() bool {
	return len(d.steps) > 0 && len(d.last().calls) == 0 && (d.isPast || d.final != nil || !d.isSent())
}

// isSent tells a request that awaited a reply from a saved conversation.
func (d *draft) isSent() bool { return d.isWhole && d.host != "" || d.failure != "" }

// promptID is shared by all copies of a turn from its first step on, and by no
// run that began otherwise. A copy with no response id gives way to one that
// has it, also when they are loaded at different times.
func (d *draft) promptID() string { return d.path[min(1, len(d.path)-1)] }

// A log indexes the drafts of one account's files.
type log struct {
	drafts []*draft
	// replied lists, by path key, the drafts that hold that step's own reply.
	replied map[string][]*draft
	// orphans lists replies with no request by the key of their step.
	orphans map[string][]*exchange
	claimed map[*exchange]bool
	// passed holds the path keys that some draft goes beyond, and answered
	// those whose calls some draft has the output of.
	passed, answered map[string]bool
	// retold lists, by path key, the text of next steps that only a history holds.
	retold map[string][]string
}

func join(parts []capture.Part, found *capture.Findings) {
	exchanges := pair(parts, found)
	l := newLog(exchanges)
	var runs []*draft
	for _, d := range l.drafts {
		if !l.isOvertaken(d) {
			runs = append(runs, d)
		}
	}
	runs = l.withoutRepeats(runs)
	answers := map[string]int{}
	for _, d := range runs {
		if d.hasAnswer() {
			answers[d.promptID()]++
		}
	}
	for _, d := range runs {
		d.write(l.repliesOf(d), answers[d.promptID()] > 1, found)
	}
	for _, e := range exchanges {
		if e.request == nil && !l.claimed[e] {
			d := &draft{exchange: e, path: []string{e.reply.identity("")}, final: e.reply}
			d.extend(e.reply.step)
			d.write([]*completion{e.reply}, false, found)
		}
	}
}

func newLog(exchanges []*exchange) *log {
	l := &log{
		replied: map[string][]*draft{}, orphans: map[string][]*exchange{}, claimed: map[*exchange]bool{},
		passed: map[string]bool{}, answered: map[string]bool{}, retold: map[string][]string{},
	}
	seen, paired := map[unique.Handle[entry]]bool{}, map[string]bool{}
	for order, e := range exchanges {
		if e.request == nil {
			continue
		}
		for i, turn := range e.request.turns {
			if isPast := i < len(e.request.turns)-1; !isPast || !seen[turn] {
				seen[turn] = seen[turn] || isPast
				l.add(&draft{exchange: e, order: order, number: i + 1, isPast: isPast}, turn)
			}
		}
		if e.reply != nil {
			paired[e.reply.identity("")] = true
		}
	}
	for _, e := range exchanges {
		if e.request != nil {
			continue
		}
		if l.claimed[e] = paired[e.reply.identity("")]; !l.claimed[e] {
			l.orphans[e.reply.key()] = append(l.orphans[e.reply.key()], e)
		}
	}
	for _, d := range l.drafts {
		l.trace(d)
	}
	return l
}

func (l *log) add(d *draft, turn unique.Handle[entry]) {
	var steps []step
	d.prompt, steps = expand(turn)
	d.path = []string{schema.HashID(d.prompt.text)}
	for _, s := range steps {
		d.extend(s)
	}
	if !d.isPast && d.reply != nil {
		d.final = d.reply
		d.extend(d.reply.step)
		l.replied[d.key()] = append(l.replied[d.key()], d)
	}
	l.drafts = append(l.drafts, d)
}

// trace notes the points of a turn that a draft has gone beyond.
func (l *log) trace(d *draft) {
	for i := range d.steps {
		before, after := d.path[i], d.path[i+1]
		l.passed[before] = true
		if d.steps[i].isAnswered() {
			l.answered[after] = true
		}
		if len(l.replied[after]) == 0 && !slices.Contains(l.retold[before], d.steps[i].text) {
			l.retold[before] = append(l.retold[before], d.steps[i].text)
		}
	}
}

// isOvertaken reports whether another draft shows more of the same run.
func (l *log) isOvertaken(d *draft) bool {
	switch {
	case d.final != nil && d.final.ending == schema.Cut:
		before := d.path[len(d.path)-2]
		return l.answered[d.key()] || slices.ContainsFunc(l.retold[before], func(text string) bool { return strings.HasPrefix(text, d.final.text) })
	case d.hasAnswer():
		return false
	case len(d.steps) > 0:
		return l.passed[d.key()] || !d.last().isAnswered() && l.answered[d.key()]
	case d.isWhole: // its response is lost, and other runs of the prompt do not make up for that
		return d.failure == "" && len(l.retold[d.key()]) > 0
	}
	return l.passed[d.key()]
}

// withoutRepeats drops the answers that histories repeat. Clients may drop or
// shorten the tool calls of earlier turns, so prompt and answer decide.
func (l *log) withoutRepeats(drafts []*draft) []*draft {
	// Drafts that hold their reply come first, then those that kept their calls.
	rank := func(d *draft) int {
		if d.final != nil {
			return 0
		}
		return 3 - min(2, len(d.steps))
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int { return rank(a) - rank(b) })
	replied, told := map[string]bool{}, map[string]bool{}
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool {
		if !d.hasAnswer() {
			return false
		}
		// These are the keys of the turn without its calls.
		short := schema.HashID(d.path[0], d.last().key())
		whole := schema.HashID(d.path[0], schema.HashID(d.text()))
		if d.final == nil && (replied[short] || told[d.key()]) {
			return true
		}
		replied[short] = replied[short] || d.final != nil
		told[d.key()], told[short], told[whole] = true, true, true
		return false
	})
	slices.SortStableFunc(drafts, func(a, b *draft) int { return a.order - b.order })
	return drafts
}

// repliesOf finds the reply behind each step of a draft, or nil. Of identical
// runs it takes the latest one that is not after the draft.
func (l *log) repliesOf(d *draft) []*completion {
	replies := make([]*completion, len(d.steps))
	for i := range d.steps {
		runs := l.replied[d.path[i+1]]
		switch orphans := l.orphans[d.steps[i].key()]; {
		case i == len(d.steps)-1 && d.final != nil:
			replies[i] = d.final
		case len(runs) > 0:
			later := sort.Search(len(runs), func(j int) bool { return runs[j].order > d.order })
			replies[i] = runs[max(0, later-1)].final
		case len(orphans) > 0:
			replies[i] = orphans[0].reply
			for _, e := range orphans {
				l.claimed[e] = l.claimed[e] || e.reply.identity("") == replies[i].identity("")
			}
		}
	}
	return replies
}

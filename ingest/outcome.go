package ingest

import (
	"cmp"
	"fmt"
	"slices"

	"citetrace/ingest/capture"
	"citetrace/schema"
)

// endings remembers how a file's turns ended, to tell which cut copies another
// entry mends: reloading a conversation is the remedy for a lost stream.
type endings struct {
	whole map[string]bool // by record id, and by prompt id
	cut   map[int][]string
}

func (f *file) count(found capture.Found) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.Records++
	if !f.isHAR {
		return
	}
	if f.endings.whole == nil {
		f.endings = endings{map[string]bool{}, map[int][]string{}}
	}
	if found.Ending != schema.Cut {
		f.endings.whole[found.ID], f.endings.whole[found.PromptID] = true, true
	} else if entry := found.At.Entry; found.MessageID != "" {
		f.endings.cut[entry] = append(f.endings.cut[entry], found.ID)
	} else {
		f.endings.cut[entry] = append(f.endings.cut[entry], found.PromptID)
	}
}

func (e endings) mends(entry int) bool {
	return len(e.cut[entry]) > 0 && !slices.ContainsFunc(e.cut[entry], func(id string) bool { return !e.whole[id] })
}

// conclude decides the outcome once everything has been reported.
func (f *file) conclude() {
	if f.Outcome != "" {
		return
	}
	if f.isRecognised && f.strays.count > 0 {
		f.report(capture.Problem{
			At: capture.Position{Entry: f.strays.first}, Kind: capture.Loss,
			Message: fmt.Sprintf("%d of the file's values are broken or in no known format", f.strays.count),
			Remedy:  "use the file as it was exported; if it is, update citetrace",
		})
	}
	f.listProblems()
	hasLoss := slices.ContainsFunc(f.Problems, func(p schema.Problem) bool { return p.Kind == string(capture.Loss) })
	switch {
	case !hasLoss && (f.isRecognised || f.isEmptyDump()):
		f.Outcome = schema.Loaded
	case hasLoss && f.Records > 0:
		f.Outcome = schema.PartlyLoaded
	case hasLoss && (f.isExpected() || f.isUnreadable):
		f.Outcome = schema.Rejected
	default:
		f.concludeUnrecognised()
	}
}

func (f *file) isEmptyDump() bool { return f.outline.IsList && f.outline.Entries == 0 }

func (f *file) concludeUnrecognised() {
	p := schema.Problem{
		Kind: string(capture.Loss), Occurrences: 1, Message: "it is not a capture in any known format",
		Remedy: "give a HAR file, an export (the zip or its conversations.json) or a saved stream",
	}
	if f.outline.IsHAR {
		p.Message = "the HAR holds no assistant traffic"
		p.Remedy = "open the Network panel before you ask, clear its filter, reload the conversation, then export again"
	}
	switch {
	case f.isNamed || f.isExpected() && !f.outline.IsHAR:
		f.Outcome, f.Problems = schema.Rejected, []schema.Problem{p}
	case f.outline.IsHAR:
		p.Kind = string(capture.Note)
		f.Outcome, f.Problems = schema.Skipped, []schema.Problem{p}
	default:
		f.Outcome, f.Problems = schema.Skipped, nil
	}
}

func (f *file) listProblems() {
	grouped := map[problemKey]*schema.Problem{}
	for key, p := range f.problems {
		if key.kind == capture.Loss && f.endings.mends(key.entry) {
			key.kind, p.Remedy = capture.Note, ""
			key.message += ", but another entry holds the whole turn"
		}
		addProblem(grouped, problemKey{kind: key.kind, message: key.message}, *p)
	}
	for _, p := range grouped {
		f.Problems = append(f.Problems, *p)
	}
	slices.SortFunc(f.Problems, func(a, b schema.Problem) int {
		return cmp.Or(cmp.Compare(a.Entry, b.Entry), cmp.Compare(a.Message, b.Message))
	})
}

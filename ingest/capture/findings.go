package capture

import (
	"strings"
	"unicode"

	"citetrace/schema"
)

// Findings collects what a Format makes of its documents.
type Findings struct {
	Turns    []Found
	Problems []Problem
	Parts    []Part
	// Recognised is set by a format that knew its document yet has no turn to
	// give, as with an empty conversation. Turns and parts imply it.
	Recognised bool
}

// Found is one copy of a turn.
type Found struct {
	*schema.Turn
	At    Position
	Shape string // the kind of input, such as "stream" or "conversation"
}

// A Kind says how much a Problem matters.
type Kind string

const (
	// Loss means that evidence is missing. It makes the file partial.
	Loss Kind = "loss"
	// Drift is a shape that this version does not know.
	Drift Kind = "drift"
	// Note is worth knowing, though nothing was lost.
	Note Kind = "note"
)

// A Problem is something to report while the load goes on. Equal problems in
// one file are counted together. They never quote captured text.
type Problem struct {
	At      Position
	Kind    Kind
	Message string
	Remedy  string
}

// Add records a turn.
func (f *Findings) Add(at Position, shape string, turn *schema.Turn) {
	f.Turns = append(f.Turns, Found{turn, at, shape})
}

// Defer sets a value aside for Format.Join. It must not point into the document.
func (f *Findings) Defer(at Position, value any) { f.Parts = append(f.Parts, Part{at, value}) }

// Report records a problem.
func (f *Findings) Report(problem Problem) { f.Problems = append(f.Problems, problem) }

// Loss records missing evidence.
func (f *Findings) Loss(at Position, message, remedy string) {
	f.Report(Problem{at, Loss, message, remedy})
}

// Note records something that lost nothing, such as a repair.
func (f *Findings) Note(at Position, message string) { f.Report(Problem{at, Note, message, ""}) }

// Broken records a document whose JSON does not parse. The parser's own error
// is left out, since it would quote the content.
func (f *Findings) Broken(doc *Document) {
	if doc.Exchange != nil && doc.Exchange.Fault != nil {
		f.Report(doc.Damage())
		return
	}
	f.Loss(doc.At, "the JSON is broken", "export or download the file again, and do not edit it")
}

// Drift records a label of the given sort that the parser does not know, as in
// Drift(at, "event type", "ads_v2").
func (f *Findings) Drift(at Position, sort, label string) {
	f.Report(Problem{at, Drift, "unknown " + sort + " " + Label(label), DriftRemedy})
}

// DriftRemedy is the advice for all drift.
const DriftRemedy = "the format may have changed; update citetrace, then load the file again"

// Label quotes a vendor's label. Anything that looks like prose or a token is
// withheld, because problems are stored and shown.
func Label(label string) string {
	const longestLabel = 48
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:", r)
	}
	if len(label) > longestLabel || strings.ContainsFunc(label, isOdd) {
		return "(not shown)"
	}
	return `"` + label + `"`
}

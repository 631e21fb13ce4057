// Package markers reads the citations of an answer that has no citation field:
// numbers such as [2], and links.
package markers

import (
	"slices"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/prose"
	"citetrace/schema"
)

// A Reader says what the markers of one answer can refer to.
type Reader struct {
	// Numbered holds what [1], [2] and so on stand for. An entry with no URL is
	// something other than a web page, such as a file. A list of references in
	// the answer itself takes precedence.
	Numbered []schema.Sighting
	// Reached reports whether a page reached the model. A link to such a page
	// cites it; any other link came from the model's memory and is only a link.
	// Nil means that no page did.
	Reached func(address string) bool
}

// Read sets the builder's answer to text without its markers, and adds the
// citations and links. Call it after the turn's searches were added: in a turn
// known to have none, a number in brackets is ordinary text. It reports whether
// it relied on Numbered.
func (r Reader) Read(b *schema.Builder, text string, at capture.Position, found *capture.Findings) (usedNumbers bool) {
	lines := classify(strings.TrimSpace(text))
	a := answer{Reader: r, builder: b, references: references(lines), cited: map[string]bool{}}
	a.readsNumbers = b.Searched != schema.No || len(r.Numbered) > 0
	for _, line := range lines {
		if line.kind == body {
			a.scan(line.text)
		} else {
			a.text.WriteString(line.text)
		}
	}
	b.Answer = a.text.String()
	a.citeMarks()
	a.citeFooter(lines)
	if a.hasUnresolved {
		b.CitationsUnknown = len(a.cited) == 0
		found.Report(capture.Problem{
			At: at, Kind: capture.Drift, Message: "a [n] marker in the answer refers to no known result",
			Remedy: "capture the requests too, since they hold the results, or have the model cite by link",
		})
	}
	return slices.ContainsFunc(a.marks, func(m mark) bool { return !m.isLink })
}

// An answer is the state of one Read.
type answer struct {
	Reader
	builder       *schema.Builder
	references    map[int]string
	readsNumbers  bool
	text          strings.Builder
	marks         []mark
	cited         map[string]bool // by page
	hasUnresolved bool
}

// A mark is a reference to a page at a place in the cleaned text. Its span is
// empty where the marker was removed.
type mark struct {
	schema.Sighting
	schema.Span
	isLink bool
}

func (a *answer) hasReached(address string) bool { return a.Reached != nil && a.Reached(address) }

// resolve looks up a number. isLink tells that the answer gave the address itself.
func (a *answer) resolve(number int) (target mark, ok bool) {
	if address, ok := a.references[number]; ok {
		return mark{Sighting: schema.Sighting{URL: address}, isLink: true}, true
	}
	if len(a.references) > 0 || number > len(a.Numbered) {
		return mark{}, false
	}
	return mark{Sighting: a.Numbered[number-1]}, true
}

func (a *answer) citeMarks() {
	for _, m := range a.marks {
		if m.Start == m.End {
			a.cite(m, prose.ClaimBefore(a.builder.Answer[:m.Start]))
		} else {
			a.cite(m, claimAround(a.builder.Answer, m.Span))
		}
	}
}

// citeFooter cites, with no claim, the pages that only the footer names.
func (a *answer) citeFooter(lines []line) {
	for _, line := range lines {
		if line.kind != footer {
			continue
		}
		for _, address := range addresses(line.text) {
			if !a.cited[pageOf(address)] {
				a.cite(mark{Sighting: schema.Sighting{URL: address}, isLink: true}, schema.Span{})
			}
		}
	}
}

func (a *answer) cite(m mark, claim schema.Span) {
	if m.isLink && !a.hasReached(m.URL) {
		a.builder.Linked(m.Sighting)
	} else if a.builder.Cited(m.Sighting, schema.Lead, claim) {
		a.cited[pageOf(m.URL)] = true
	}
}

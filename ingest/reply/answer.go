package reply

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"citetrace/ingest/prose"
	"citetrace/schema"
)

// A Mark ties pages to a range of bytes in a piece of text. The first page is
// the lead and the others support it.
type Mark struct {
	Start, End int
	Pages      []schema.Sighting
}

// An answer is the readable text so far, with its citations.
type answer struct {
	text      strings.Builder
	citations []Mark // ranges are claims in text
	isBroken  bool
	// citingLinks holds the end of each link that is a citation, not a mere link.
	citingLinks map[int]bool
}

// Break ends a paragraph, as where a tool call stood between two texts.
func (d *Draft) Break() { d.answer.isBroken = true }

// Placeholder stands for something shown that is not text, as in [image].
func (d *Draft) Placeholder(name string) {
	d.Break()
	d.Write("[" + name + "]")
	d.Break()
}

// Write adds text whose marks are the claims themselves. Marks with one range
// make one citation marker. A range outside the text gives a citation with no span.
func (d *Draft) Write(text string, claims ...Mark) {
	base := d.answer.start(text)
	d.answer.text.WriteString(text)
	slices.SortStableFunc(claims, compareMarks)
	for i, claim := range claims {
		switch all := &d.answer.citations; {
		case !claim.isWithin(text):
			d.CiteUnplaced(claim.Pages...)
		case i > 0 && compareMarks(claim, claims[i-1]) == 0:
			last := &(*all)[len(*all)-1]
			last.Pages = append(last.Pages, claim.Pages...)
		default:
			*all = append(*all, Mark{base + claim.Start, base + claim.End, slices.Clip(claim.Pages)})
		}
	}
}

// WriteMarked adds text whose marks are citation markers. Each is cut out and
// backs what precedes it; an empty one right after a link makes that link a citation.
func (d *Draft) WriteMarked(text string, markers []Mark) {
	a := &d.answer
	a.start(text)
	slices.SortStableFunc(markers, compareMarks)
	done := 0
	for _, marker := range markers {
		if marker.Start < done || marker.End < marker.Start || marker.End > len(text) {
			d.CiteUnplaced(marker.Pages...)
			continue
		}
		before := text[done:marker.Start]
		if next, _ := utf8.DecodeRuneInString(text[marker.End:]); !unicode.IsLetter(next) && !unicode.IsDigit(next) {
			before = strings.TrimRight(before, " ")
		}
		a.text.WriteString(before)
		if marker.Start == marker.End {
			if a.citingLinks == nil {
				a.citingLinks = map[int]bool{}
			}
			a.citingLinks[a.text.Len()] = true
		}
		claim := prose.ClaimBefore(a.text.String())
		a.citations = append(a.citations, Mark{claim.Start, claim.End, marker.Pages})
		done = marker.End
	}
	a.text.WriteString(text[done:])
}

// CiteUnplaced adds a citation whose place in the text is unknown.
func (d *Draft) CiteUnplaced(pages ...schema.Sighting) {
	d.answer.citations = append(d.answer.citations, Mark{Pages: pages})
}

func compareMarks(a, b Mark) int {
	return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

func (m Mark) isWithin(text string) bool {
	return 0 <= m.Start && m.Start < m.End && m.End <= len(text)
}

// start writes a pending paragraph break and returns where text will begin.
func (a *answer) start(text string) int {
	if a.isBroken && text != "" {
		sofar := a.text.String()
		newlines := len(sofar) - len(strings.TrimRight(sofar, "\n")) + len(text) - len(strings.TrimLeft(text, "\n"))
		a.text.WriteString("\n\n"[min(newlines, 2):])
		a.isBroken = false
	}
	return a.text.Len()
}

func (a *answer) finish(b *schema.Builder) {
	text := a.text.String()
	whole := trimmed(text, 0, len(text))
	b.Answer = text[whole.Start:whole.End]
	for _, citation := range a.citations {
		claim := trimmed(text, citation.Start, citation.End)
		claim.Start, claim.End = claim.Start-whole.Start, claim.End-whole.Start
		role, cited := schema.Lead, map[string]bool{}
		for _, sighting := range citation.Pages {
			if page := PageOf(sighting.URL); cited[page] {
				b.Fetched(sighting)
			} else if b.Cited(sighting, role, claim) {
				role, cited[page] = schema.Supporting, true
			}
		}
	}
	for _, link := range prose.Links(text) {
		if !a.citingLinks[link.End] {
			b.Linked(schema.Sighting{URL: link.URL})
		}
	}
}

func trimmed(text string, start, end int) schema.Span {
	rest := strings.TrimLeftFunc(text[start:end], unicode.IsSpace)
	start = end - len(rest)
	return schema.Span{Start: start, End: start + len(strings.TrimRightFunc(rest, unicode.IsSpace))}
}

package reply

import (
	"strings"

	"citetrace/ingest/markers"
	"citetrace/schema"
	"citetrace/schema/page"
)

// HighestNumber is the last number that a marker can have.
const HighestNumber = 999

// A numberedAnswer is an answer that cites by [n] and by link.
type numberedAnswer struct {
	text    string
	markers markers.Reader
}

// WriteNumbered gives the whole answer at once, in place of Write. [n] cites
// numbered[n-1], and a link cites its page if that is among citable.
func (d *Draft) WriteNumbered(text string, numbered, citable []schema.Sighting) {
	pages := make(map[string]bool, len(citable))
	for _, sighting := range citable {
		pages[PageOf(sighting.URL)] = true
	}
	d.numbered = &numberedAnswer{strings.TrimSpace(text), markers.Reader{
		Numbered: numbered,
		Reached:  func(address string) bool { return pages[PageOf(address)] },
	}}
}

// ByNumber lists pages so that [n] finds its own, even past a gap.
func ByNumber(pages map[int]schema.Sighting) (numbered []schema.Sighting) {
	for number, sighting := range pages {
		if number > 0 && number <= HighestNumber {
			numbered = append(numbered, make([]schema.Sighting, max(0, number-len(numbered)))...)
			numbered[number-1] = sighting
		}
	}
	return numbered
}

// PageOf returns the page of a web address, or "".
func PageOf(address string) string {
	parsed, _ := page.Parse(address)
	return parsed.Page
}

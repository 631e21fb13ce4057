package webtool

import (
	"citetrace/schema"
	"citetrace/schema/page"
)

// A numbering tells what [n] means to a model that was given no rule: the
// number that the tool printed, else the nth distinct page of the turn.
type numbering struct {
	pages           []schema.Sighting
	unnumberedLists int
	isAmbiguous     bool // one number stood before two pages
}

// addList numbers a list's results, given the pages that came before it.
func (n *numbering) addList(list listing, earlier map[string]bool) {
	listed, hasUnnumbered := map[string]bool{}, false
	for i, result := range list.Results {
		address, ok := page.Parse(result.URL)
		switch {
		case i < len(list.numbers) && list.numbers[i] > 0:
			n.add(result.URL, list.numbers[i])
		case ok && !earlier[address.Page] && !listed[address.Page]:
			n.add(result.URL, 0)
			listed[address.Page], hasUnnumbered = true, true
		}
	}
	if hasUnnumbered {
		n.unnumberedLists++
	}
}

// add gives a page its printed number, or the next one for 0.
func (n *numbering) add(address string, number int) {
	switch {
	case number == 0 || number == len(n.pages)+1:
		n.pages = append(n.pages, schema.Sighting{URL: address})
	case number > len(n.pages) || n.pages[number-1].URL != address:
		n.isAmbiguous = true
	}
}

package render

import (
	"slices"
	"strings"

	"citetrace/queries"
)

const (
	gap          = 2
	minTextWidth = 12
	// Text is not squeezed below this to save a panel.
	fairTextWidth = 28
	minBarWidth   = 8
	maxBarWidth   = 20
)

// A slot is a column with the room that it gets.
type slot struct {
	*column
	width, widest int
	bar           int
}

func (s slot) isText() bool { return s.kind == queries.Text || s.kind == queries.Nested }

func span(slots []slot) (width int) {
	for _, s := range slots {
		width += s.width + gap
		if s.bar > 0 {
			width += s.bar + 1
		}
	}
	return width - gap
}

// layOut fits columns into width. What does not fit side by side goes into
// further panels, each of which repeats the leading columns that name the row.
func layOut(columns []column, width int) (panels [][]slot) {
	slots := make([]slot, len(columns))
	for i := range columns {
		slots[i] = measure(&columns[i], width)
	}
	if first := slices.IndexFunc(slots, func(s slot) bool { return s.fractions != nil }); first >= 0 {
		slots[first].bar = minBarWidth
	}
	if width == 0 {
		return [][]slot{spread(slots, span(slots)+maxBarWidth)}
	}
	keys := keyCount(slots)
	if keys == len(slots) {
		squeeze(slots, width)
		keys = 1
	} else if span(slots) > width {
		squeeze(slots[:keys], width/2)
	}
	for keys > 0 && span(slots[:keys]) > width*2/3 {
		keys--
	}
	panel := slices.Clone(slots[:keys])
	for _, group := range groups(slots[keys:], width-span(panel)-gap) {
		if len(panel) > keys && span(slices.Concat(panel, group)) > width {
			panels, panel = append(panels, spread(panel, width)), slices.Clone(slots[:keys])
		}
		panel = append(panel, group...)
	}
	return append(panels, spread(panel, width))
}

func measure(c *column, screenWidth int) slot {
	s := slot{column: c}
	for _, cell := range c.cells {
		s.widest = max(s.widest, WidthOf(cell))
	}
	s.width = s.widest
	s.widest = max(s.widest, WidthOf(c.title))
	if screenWidth == 0 {
		s.width = s.widest
		return s
	}
	for _, word := range titleWords(c.title) {
		s.width = max(s.width, min(WidthOf(word), fairTextWidth))
	}
	if s.isText() {
		s.width = min(s.width, fairTextWidth)
	}
	return s
}

// titleWords splits a title where it may break.
func titleWords(title string) (words []string) {
	for word := range strings.SplitAfterSeq(title, " ") {
		words = append(words, strings.SplitAfter(word, "_")...)
	}
	return words
}

// keyCount is the number of leading text columns that tell the rows apart.
func keyCount(slots []slot) (n int) {
	var keys []string
	for n < len(slots) && !slots[n].kind.IsNumeric() {
		keys = slices.Grow(keys, len(slots[n].cells))[:len(slots[n].cells)]
		distinct := map[string]bool{}
		for i, cell := range slots[n].cells {
			keys[i] += "\n" + cell
			distinct[keys[i]] = true
		}
		if n++; len(distinct) == len(keys) && slices.ContainsFunc(slots, func(s slot) bool { return s.kind.IsNumeric() }) {
			break
		}
	}
	return n
}

// groups keeps a rate with the two counts before it and the interval after it,
// where they fit into room together.
func groups(slots []slot, room int) (all [][]slot) {
	for len(slots) > 0 {
		size := 0
		for size < min(2, len(slots)) && slots[size].kind == queries.Integer {
			size++
		}
		if size < len(slots) && slots[size].kind.IsFraction() {
			size++
			if size < len(slots) && slots[size].kind == queries.Low {
				size++
			}
		} else {
			size = 1
		}
		if span(slots[:size]) > room {
			size = 1
		}
		all, slots = append(all, slots[:size]), slots[size:]
	}
	return all
}

// squeeze narrows the widest text until the slots fit or none can give more.
func squeeze(slots []slot, width int) {
	for span(slots) > width {
		widest := -1
		for i, s := range slots {
			if s.isText() && s.width > minTextWidth && (widest < 0 || s.width > slots[widest].width) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		slots[widest].width--
	}
}

// spread makes a panel fit, then gives spare room to cut text, to the bar and
// to broken titles, in that order.
func spread(slots []slot, width int) []slot {
	for i := range slots {
		if span(slots) > width {
			slots[i].bar = 0
		}
	}
	squeeze(slots, width)
	spare := width - span(slots)
	for grew := true; grew; {
		grew = false
		for i := range slots {
			if s := &slots[i]; spare > 0 && s.isText() && s.width < s.widest {
				s.width, spare, grew = s.width+1, spare-1, true
			}
		}
	}
	for i := range slots {
		if s := &slots[i]; s.bar > 0 && spare > 0 {
			more := min(spare, maxBarWidth-s.bar)
			s.bar, spare = s.bar+more, spare-more
		}
	}
	for i := range slots {
		if s := &slots[i]; s.widest-s.width <= spare {
			s.width, spare = s.widest, spare-(s.widest-s.width)
		}
	}
	return slots
}

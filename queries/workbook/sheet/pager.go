package sheet

// A pager keeps a chart, or a heading and its table, on one printed page where
// they fit on one. Heights are in points.
type pager struct {
	pageHeight, used float64
	partRow          int
	partTop          float64
}

// printedHeight is how much of a sheet fits on an upright A4 page, once the
// sheet's width in digits is scaled to the page's.
func printedHeight(width float64) float64 {
	const pointsPerDigit, printableWidth, printableHeight = 5.25, 538, 750
	return width * pointsPerDigit / printableWidth * printableHeight
}

// startPart marks the row as the place to break if what follows does not fit.
func (p *pager) startPart(row int) { p.partRow, p.partTop = row, p.used }

// add counts a row, and tells before which row a page break is due.
func (p *pager) add(height float64) (breakRow int, ok bool) {
	if p.used += height; p.used <= p.pageHeight {
		return 0, false
	}
	if p.partTop == 0 {
		p.used = height // the part is longer than a page, and breaks by itself
		return 0, false
	}
	p.used, p.partTop = p.used-p.partTop, 0
	return p.partRow, true
}

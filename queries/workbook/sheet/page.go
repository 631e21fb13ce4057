package sheet

import (
	"cmp"
	"math"
	"slices"

	"github.com/xuri/excelize/v2"
)

// A Page is a sheet that is read from top to bottom.
type Page struct {
	Name            string // on the tab: at most 31 characters, none of :\/?*[]
	Title, Subtitle string
	Tab             Color
	Blocks          []Block
}

// A Block is a part of a page that takes its whole width.
type Block interface{ draw(*canvas) }

// A Link is text that leads to a sheet of the workbook, if it names one.
type Link struct {
	Text, Sheet string
	url         string
}

// WebLink makes a cell that leads to a web address, and an empty one for any other.
func WebLink(text, address string) any {
	if target := linkTarget(address); target != "" {
		return Link{Text: text, url: target}
	}
	return nil
}

const (
	pageWidth   = 156.0 // in digits; about 1,100 pixels
	widestText  = 190.0 // tables may run past it
	gridColumns = 12
	gutter      = 2.0
	firstColumn = 2 // after the gutter
)

// A canvas is a page being drawn.
type canvas struct {
	*Book
	sheet  string
	widths []float64 // of the columns from firstColumn on
	across int       // how many of them text and charts span
	row    int       // the next free one
	pager
}

// AddPage adds a sheet. One with tables takes its columns from them; any other
// has an even grid. The first prints on a single page.
func (b *Book) AddPage(page Page) {
	c := &canvas{Book: b, sheet: page.Name, widths: tableWidths(page.Blocks), row: 1}
	if c.widths == nil {
		c.widths = slices.Repeat([]float64{pageWidth / gridColumns}, gridColumns)
	}
	b.addSheet(page.Name, page.Tab, "portrait")
	b.check(b.file.SetSheetView(page.Name, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	c.setColumns()
	c.pageHeight = printedHeight(gutter + c.width(0, len(c.widths)))
	if page.Name == b.home {
		c.pageHeight = math.Inf(1)
		b.check(b.file.SetPageLayout(page.Name, &excelize.PageLayoutOptions{FitToHeight: new(1)}))
	}
	c.drawTitle(page)
	for _, block := range page.Blocks {
		block.draw(c)
	}
}

func (c *canvas) setColumns() {
	if missing := pageWidth - c.width(0, len(c.widths)); missing > 1 {
		c.widths = append(c.widths, missing)
	}
	for c.across < len(c.widths) && (c.width(0, c.across) < pageWidth-20 || c.width(0, c.across+1) <= widestText) {
		c.across++
	}
	for i, width := range append([]float64{gutter}, c.widths...) {
		name, _ := excelize.ColumnNumberToName(i + 1) // a bad name fails below
		c.check(c.file.SetColWidth(c.sheet, name, name, width))
	}
}

func (c *canvas) drawTitle(page Page) {
	c.put(0, c.across, page.Title, style{size: 22, bold: true, color: Navy, vertical: "bottom", oneLine: true})
	c.next(40)
	c.line(page.Subtitle, style{size: 12, color: muted, vertical: "top"}, 4)
	if c.sheet != c.home {
		c.line(Link{Text: "Back to " + c.home, Sheet: c.home}, style{size: 10, vertical: "top"}, 10)
		c.check(c.file.SetPanes(c.sheet, frozenBelow(1)))
	}
}

// width adds up the columns from index from to before index to.
func (c *canvas) width(from, to int) float64 {
	total := 0.0
	for _, width := range c.widths[from:to] {
		total += width
	}
	return total
}

// put writes a value into the current row, merging the columns from index from
// to before index to. It returns the height that the value needs.
func (c *canvas) put(from, to int, value any, look style) float64 {
	first, last := cellName(firstColumn+from, c.row), cellName(firstColumn+to-1, c.row)
	if first != last {
		c.check(c.file.MergeCell(c.sheet, first, last))
	}
	if link, ok := value.(Link); ok {
		if value = link.Text; c.link(first, link) {
			look.color, look.underline = Blue, true
		}
	}
	c.setCell(c.sheet, first, value)
	c.check(c.file.SetCellStyle(c.sheet, first, last, c.style(look)))

	text, _ := value.(string)
	scale := cmp.Or(look.size, fontSize) / fontSize
	room := c.width(from, to) - 1 - 1.3*float64(look.indent)
	if look.bold {
		room /= 1.04
	}
	return float64(lineCount(text, max(room/scale, 1))) * lineHeight * scale
}

func (b *Book) setCell(sheet, cell string, value any) {
	switch v := b.cellValue(value).(type) {
	case nil:
	case []excelize.RichTextRun:
		b.check(b.file.SetCellRichText(sheet, cell, v))
	default:
		b.check(b.file.SetCellValue(sheet, cell, v))
	}
}

func (c *canvas) link(cell string, link Link) bool {
	target, kind := link.url, "External"
	if link.Sheet != "" {
		target, kind = reference(link.Sheet, "A1"), "Location"
	}
	if target != "" {
		c.check(c.file.SetCellHyperLink(c.sheet, cell, target, kind))
	}
	return target != ""
}

// line writes a value across the page, with padding points of air.
func (c *canvas) line(value any, look style, padding float64) {
	c.next(c.put(0, c.across, value, look) + padding)
}

// next closes the current row at a height in points.
func (c *canvas) next(height float64) {
	c.check(c.file.SetRowHeight(c.sheet, c.row, min(height, excelize.MaxRowHeight)))
	c.row++
	if row, ok := c.add(height); ok {
		c.check(c.file.InsertPageBreak(c.sheet, cellName(1, row)))
	}
}

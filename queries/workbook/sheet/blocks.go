package sheet

// A Heading starts a part of a page.
type Heading string

func (h Heading) draw(c *canvas) {
	c.startPart(c.row)
	c.next(12)
	c.line(string(h), style{size: 14, bold: true, color: Navy, ruleBelow: Navy, vertical: "bottom"}, 3)
	c.next(4)
}

// A Paragraph is plain prose.
type Paragraph string

func (p Paragraph) draw(c *canvas) { c.line(string(p), style{size: 12}, 6) }

// A Note is small print.
type Note string

func (n Note) draw(c *canvas) { c.line(string(n), style{size: 10, color: muted}, 3) }

// A Banner is a warning that nobody should miss.
type Banner string

func (b Banner) draw(c *canvas) {
	c.next(4)
	c.line(string(b), style{bold: true, fill: cream, indent: 1}, 10)
}

// A Figure is a number with a caption.
type Figure struct {
	Caption string
	Value   any
}

// Figures stand side by side as tiles, on a page without tables. Their number
// should divide twelve.
type Figures []Figure

func (figures Figures) draw(c *canvas) {
	span := c.across / len(figures)
	tile := style{fill: wash, ruleRight: white, horizontal: "center", oneLine: true}
	number, caption := tile, tile
	number.format, number.size, number.bold, number.color, number.vertical = Count, 22, true, Navy, "bottom"
	caption.color, caption.vertical = muted, "top"

	c.next(8)
	for i, figure := range figures {
		c.put(i*span, (i+1)*span, figure.Value, number)
	}
	c.next(36)
	for i, figure := range figures {
		c.put(i*span, (i+1)*span, figure.Caption, caption)
	}
	c.next(24)
}

// An Entry is a text with a label to its left, on a page without tables.
type Entry struct {
	Label Link
	Text  string
	Large bool
}

func (e Entry) draw(c *canvas) {
	const labelSpan = 2
	look, padding := style{ruleBelow: rule}, 5.0
	if e.Large {
		look.size, padding = 12, 10
	}
	height := c.put(labelSpan, c.across, e.Text, look)
	look.bold, look.color, look.size = true, Navy, 0
	c.next(max(height, c.put(0, labelSpan, e.Label, look)) + padding)
}

package sheet

import (
	"cmp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A Color is six hexadecimal digits of RGB.
type Color string

// The palette. The hues follow Okabe and Ito's, which stay apart under the
// common kinds of colour blindness.
const (
	Navy   Color = "1F3A56"
	Blue   Color = "2B7BB9"
	Orange Color = "E69F00"
	Green  Color = "1B9E77"
	Purple Color = "B0689B"
	Red    Color = "D55E00"
	Sky    Color = "8CC4E8"
	Grey   Color = "B4BEC8"

	ink   Color = "1F2933"
	muted Color = "5F6B78"
	rule  Color = "D9DFE5"
	wash  Color = "F0F4F8"
	cream Color = "FFF4D6"
	white Color = "FFFFFF"
)

// A Format is an Excel number format.
type Format string

// The formats of cells.
const (
	Text    Format = ""
	Count   Format = "#,##0"
	Decimal Format = "#,##0.0"
	Percent Format = "0.0%"
	Change  Format = "+0.0%;-0.0%;0.0%"
	Day     Format = "yyyy-mm-dd"
	Month   Format = "mmm yyyy"
	Minute  Format = "yyyy-mm-dd hh:mm"
)

func (f Format) isNumber() bool { return f != Text && f != Day && f != Month && f != Minute }

const (
	fontSize   = 11.0
	lineHeight = 15.0 // points per line of text at fontSize

	// Numbers and their headers stand this far from the right edge, clear of
	// the filter button. Numbers use their format for it: LibreOffice drops the
	// indent of a number that follows one of another format.
	headerIndent  = 2
	numberPadding = "_W_)"
)

// A style is the look of a cell. The zero style is plain, wrapped text.
type style struct {
	format               Format
	size                 float64
	color, fill          Color
	ruleBelow, ruleRight Color
	bold, underline      bool
	oneLine              bool
	horizontal, vertical string
	indent               int
}

func (s style) aligned(format Format) style {
	s.horizontal, s.indent = "left", 1
	if format.isNumber() {
		s.horizontal, s.indent = "right", 0
	}
	return s
}

func headerStyle(format Format) style {
	look := style{bold: true, color: white, fill: Navy}.aligned(format)
	if format.isNumber() {
		look.indent = headerIndent
	}
	return look
}

func bodyStyle(format Format) style {
	return style{format: format, ruleBelow: rule, oneLine: format != Text}.aligned(format)
}

func (b *Book) style(s style) int {
	id, ok := b.styles[s]
	if !ok {
		var err error
		id, err = b.file.NewStyle(s.excel())
		b.check(err)
		b.styles[s] = id
	}
	return id
}

func (s style) excel() *excelize.Style {
	result := &excelize.Style{
		Font: &excelize.Font{Family: "Calibri", Size: cmp.Or(s.size, fontSize), Bold: s.bold, Color: string(cmp.Or(s.color, ink))},
		Alignment: &excelize.Alignment{
			Horizontal: cmp.Or(s.horizontal, "left"), Vertical: cmp.Or(s.vertical, "center"), Indent: s.indent, WrapText: !s.oneLine,
		},
	}
	if s.underline {
		result.Font.Underline = "single"
	}
	if format := string(s.format); format != "" {
		if s.horizontal == "right" {
			format = strings.ReplaceAll(format, ";", numberPadding+";") + numberPadding
		}
		result.CustomNumFmt = &format
	}
	if s.fill != "" {
		result.Fill = solid(s.fill)
	}
	const thin, thick = 1, 5
	if s.ruleBelow != "" {
		result.Border = append(result.Border, excelize.Border{Type: "bottom", Style: thin, Color: string(s.ruleBelow)})
	}
	if s.ruleRight != "" {
		result.Border = append(result.Border, excelize.Border{Type: "right", Style: thick, Color: string(s.ruleRight)})
	}
	return result
}

func solid(color Color) excelize.Fill {
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{string(color)}}
}

package render

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// drivesTerminal reports whether r could move the cursor, start an escape
// sequence or reorder the text around it.
func drivesTerminal(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line makes captured text safe for a terminal, on one line.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !drivesTerminal(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return unicode.ReplacementChar
	}, text)
}

// WidthOf counts terminal cells. Characters of ambiguous width, such as the
// bars, count as one whatever the locale, as terminals draw them by default.
func WidthOf(text string) int { return narrow().StringWidth(text) }

func narrow() *runewidth.Condition { return &runewidth.Condition{StrictEmojiNeutral: true} }

// Wrap breaks one line at spaces into lines of at most width cells, and a
// longer word wherever it must. A width of 0 is no limit.
func Wrap(text string, width int) (lines []string) {
	if width <= 0 || WidthOf(text) <= width {
		return []string{text}
	}
	line, used := "", 0
	for word := range strings.FieldsSeq(text) {
		for piece := range strings.SplitSeq(narrow().Wrap(word, width), "\n") {
			switch size := WidthOf(piece); {
			case used == 0:
				line, used = piece, size
			case used+1+size <= width:
				line, used = line+" "+piece, used+1+size
			default:
				lines, line, used = append(lines, line), piece, size
			}
		}
	}
	return append(lines, line)
}

// paragraph wraps text behind a label, with a hanging indent.
func paragraph(label, text string, width int) string {
	indent := WidthOf(label)
	if width > 0 {
		width = max(width-indent, minTextWidth)
	}
	return label + strings.Join(Wrap(Line(text), width), "\n"+strings.Repeat(" ", indent)) + "\n"
}

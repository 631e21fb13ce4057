package render

import (
	"fmt"
	"io"
	"strings"

	"citetrace/queries"
)

// maxCellLines is where a cell is cut, unless its row is the only one.
const maxCellLines = 4

func writeTerminal(w io.Writer, table *queries.Table, screen Screen) {
	say := func(style, label, text string) {
		for line := range strings.Lines(paragraph(label, text, screen.Width)) {
			fmt.Fprintln(w, screen.styled(style, strings.TrimSuffix(line, "\n")))
		}
	}
	if table.Title != "" {
		say(bold, "", table.Title)
		fmt.Fprintln(w)
	}
	notes, caveats := table.Notes, table.Caveats
	if table.Empty != "" {
		say("", "", table.Empty)
		caveats = nil
	} else if writePanels(w, table, screen) {
		notes = append([]string{"Text that ends in … is cut; --format json has all of it."}, notes...)
	}
	if len(notes)+len(caveats) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range notes {
		say("", "• ", note)
	}
	for _, caveat := range caveats {
		say(faint, "• ", caveat)
	}
}

func writePanels(w io.Writer, table *queries.Table, screen Screen) (isCut bool) {
	if len(table.Columns) == 0 {
		return false
	}
	for i, panel := range layOut(display(table), screen.Width) {
		if i > 0 {
			fmt.Fprintln(w)
		}
		writeTitles(w, panel, screen)
		for row := range table.Rows {
			cells := make([][]string, len(panel))
			for j, s := range panel {
				cells[j] = Wrap(s.cells[row], s.width)
				if len(cells[j]) > maxCellLines && len(table.Rows) > 1 {
					cells[j], isCut = cells[j][:maxCellLines], true
					cells[j][maxCellLines-1] = narrow().Truncate(cells[j][maxCellLines-1], s.width-1, "") + "…"
				}
			}
			writeLines(w, panel, cells, func(s slot, line int, text string) (string, string) {
				if s.kind == queries.Low {
					text = screen.Faint(text)
				}
				if s.bar == 0 || line > 0 {
					return text, ""
				}
				drawn := bar(s.fractions[row], s.bar)
				return text, screen.styled(cyan, drawn) + blank(s.bar-WidthOf(drawn))
			})
		}
	}
	if len(table.Rows) == 0 {
		fmt.Fprintln(w, "(no rows)")
	}
	return isCut
}

func writeTitles(w io.Writer, panel []slot, screen Screen) {
	titles, height := make([][]string, len(panel)), 0
	for i, s := range panel {
		titles[i] = breakTitle(s.title, s.width)
		height = max(height, len(titles[i]))
	}
	for i := range titles {
		titles[i] = append(make([]string, height-len(titles[i])), titles[i]...)
	}
	writeLines(w, panel, titles, func(_ slot, _ int, text string) (string, string) { return screen.Bold(text), "" })
	fmt.Fprintln(w, screen.Faint(strings.Repeat("─", span(panel))))
}

func breakTitle(title string, width int) (lines []string) {
	line := ""
	for _, word := range titleWords(title) {
		if line != "" && WidthOf(strings.TrimSpace(line+word)) > width {
			lines, line = append(lines, Wrap(strings.TrimSpace(line), width)...), ""
		}
		line += word
	}
	return append(lines, Wrap(line, width)...)
}

// writeLines writes one row, whose cells may have several lines. dress styles a
// line of a cell and draws its bar.
func writeLines(w io.Writer, panel []slot, cells [][]string, dress func(s slot, line int, text string) (styled, bar string)) {
	for line, hasMore := 0, true; hasMore; line++ {
		hasMore = false
		var out strings.Builder
		for i, s := range panel {
			text := ""
			if line < len(cells[i]) {
				text, hasMore = cells[i][line], hasMore || line+1 < len(cells[i])
			}
			styled, drawn := dress(s, line, text)
			if padding := blank(s.width - WidthOf(text)); s.kind.IsNumeric() {
				out.WriteString(padding + styled)
			} else {
				out.WriteString(styled + padding)
			}
			if s.bar > 0 && drawn == "" {
				drawn = blank(s.bar)
			}
			if s.bar > 0 {
				out.WriteString(" " + drawn)
			}
			out.WriteString(blank(gap))
		}
		fmt.Fprintln(w, strings.TrimRight(out.String(), " "))
	}
}

func blank(width int) string { return strings.Repeat(" ", max(width, 0)) }

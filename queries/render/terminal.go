package render

import (
	"fmt"
	"io"
	"slices"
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
	columns := display(table)
	panels := layOut(columns, screen.Width)
	var constants []string
	if len(panels) > 1 && table.Title != "" && len(table.Rows) > 1 {
		columns, constants = withoutConstants(columns)
		panels = layOut(columns, screen.Width)
	}
	for i, panel := range panels {
		if i > 0 {
			fmt.Fprintln(w)
		}
		writeTitles(w, panel, screen)
		for row := range table.Rows {
			isCut = writeRow(w, panel, row, screen) || isCut
		}
	}
	if len(constants) > 0 {
		fmt.Fprint(w, "\n", paragraph("In every row: ", strings.Join(constants, ", "), screen.Width))
	}
	if len(table.Rows) == 0 {
		fmt.Fprintln(w, "(no rows)")
	}
	return isCut
}

// withoutConstants saves room in a wide report: a count or label that is the
// same in every row is said once. What precedes the first rate stays, as the
// table is read by it.
func withoutConstants(columns []column) (varying []column, constants []string) {
	isPastRate := false
	for _, c := range columns {
		if isPastRate && !c.kind.IsFraction() && !slices.ContainsFunc(c.cells, func(cell string) bool { return cell != c.cells[0] }) {
			constants = append(constants, c.title+" "+c.cells[0])
		} else {
			varying = append(varying, c)
		}
		isPastRate = isPastRate || c.kind == queries.Rate
	}
	return varying, constants
}

func writeRow(w io.Writer, panel []slot, row int, screen Screen) (isCut bool) {
	cells := make([][]string, len(panel))
	for i, s := range panel {
		lines := Wrap(s.cells[row], s.width)
		if len(lines) > maxCellLines && len(s.cells) > 1 {
			last := narrow().Truncate(lines[maxCellLines-1], s.width-1, "") + "…"
			lines, isCut = append(lines[:maxCellLines-1], last), true
		}
		cells[i] = lines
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

package trace

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"citetrace/queries/render"
)

const (
	indent       = "  "
	gap          = "  "
	minTextWidth = 20
)

func writeText(w io.Writer, screen render.Screen, title string, sections []section) {
	fmt.Fprintln(w, screen.Bold(render.Line(title)))
	for _, s := range sections {
		if s.title != "" {
			fmt.Fprintf(w, "\n%s\n", screen.Bold(s.title))
		}
		if s.text != "" {
			writeBehind(w, indent, s.text, screen.Width)
		} else {
			writeRows(w, screen, s.withoutBlankColumns())
		}
	}
}

// writeRows aligns the short cells and wraps the last one beside them.
func writeRows(w io.Writer, screen render.Screen, s section) {
	last := len(s.rows[0]) - 1
	widths := make([]int, last)
	for _, row := range append([][]string{s.columns}, s.rows...) {
		for i := range min(last, len(row)) {
			widths[i] = max(widths[i], render.WidthOf(render.Line(row[i])))
		}
	}
	lead := func(row []string) string {
		text := indent
		for i, width := range widths {
			cell := render.Line(row[i])
			text += cell + strings.Repeat(" ", width-render.WidthOf(cell)) + gap
		}
		return text
	}
	if s.columns != nil {
		fmt.Fprintln(w, screen.Faint(lead(s.columns)+s.columns[last]))
	}
	for _, row := range s.rows {
		writeBehind(w, lead(row), row[last], screen.Width)
	}
}

// writeBehind writes text to the right of lead, keeping its own line breaks and
// indents. Where that leaves too little room, the text goes below.
func writeBehind(w io.Writer, lead, text string, width int) {
	if width > 0 && width-render.WidthOf(lead) < minTextWidth && lead != indent {
		if strings.TrimSpace(lead) != "" {
			fmt.Fprintln(w, strings.TrimRight(lead, " "))
		}
		lead = indent + indent
	}
	margin := strings.Repeat(" ", render.WidthOf(lead))
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		line = render.Line(line)
		words := strings.TrimLeft(line, " ")
		own, room := line[:len(line)-len(words)], 0
		if width > 0 {
			own = own[:min(len(own), max(width-len(margin)-minTextWidth, 0))]
			room = max(width-len(margin)-len(own), 2) // a wide character needs two cells
		}
		for _, piece := range render.Wrap(words, room) {
			fmt.Fprintln(w, strings.TrimRight(lead+own+piece, " "))
			lead = margin
		}
	}
}

func writeMarkdown(w io.Writer, title string, sections []section) {
	fmt.Fprintf(w, "## %s\n", markdown(title))
	for _, s := range sections {
		if s.title != "" {
			fmt.Fprintf(w, "\n### %s\n", s.title)
		}
		fmt.Fprintln(w)
		if s.text != "" {
			writeFenced(w, s.text)
			continue
		}
		s = s.withoutBlankColumns()
		header := make([]string, len(s.rows[0]))
		copy(header, s.columns)
		for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, s.rows) {
			for _, cell := range row {
				fmt.Fprintf(w, "| %s ", markdown(cell))
			}
			fmt.Fprintln(w, "|")
		}
	}
}

// writeFenced keeps an answer's own markup, images above all, from taking effect.
func writeFenced(w io.Writer, text string) {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", max(3, longest+1))
	fmt.Fprintln(w, fence+"text")
	writeBehind(w, "", text, 0)
	fmt.Fprintln(w, fence)
}

func markdown(text string) string {
	return render.EscapeMarkdown(render.Line(strings.ReplaceAll(text, "\n", " · ")))
}

// withoutBlankColumns drops the short columns that no row fills, such as the
// pipeline of an unlabelled turn.
func (s section) withoutBlankColumns() section {
	for i := len(s.rows[0]) - 2; i >= 0; i-- {
		if slices.ContainsFunc(s.rows, func(row []string) bool { return row[i] != "" }) {
			continue
		}
		for at, row := range s.rows {
			s.rows[at] = slices.Delete(row, i, i+1)
		}
		if s.columns != nil {
			s.columns = slices.Delete(s.columns, i, i+1)
		}
	}
	return s
}

package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"citetrace/queries"
)

func writeMarkdown(w io.Writer, table *queries.Table) {
	if table.Title != "" {
		fmt.Fprintf(w, "### %s\n\n", table.Title)
	}
	if table.Empty != "" {
		fmt.Fprintln(w, table.Empty)
	} else {
		writeMarkdownRows(w, display(table), len(table.Rows))
	}
	remarks := table.Notes
	if table.Empty == "" {
		remarks = slices.Concat(remarks, table.Caveats)
	}
	for i, remark := range remarks {
		if i == 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, "-", EscapeMarkdown(Line(remark)))
	}
}

func writeMarkdownRows(w io.Writer, columns []column, rows int) {
	line := func(cell func(column) string) {
		for _, c := range columns {
			fmt.Fprintf(w, "| %s ", cell(c))
		}
		fmt.Fprintln(w, "|")
	}
	line(func(c column) string { return EscapeMarkdown(c.title) })
	line(func(c column) string {
		if c.kind.IsNumeric() {
			return "---:"
		}
		return "---"
	})
	for i := range rows {
		line(func(c column) string { return EscapeMarkdown(c.cells[i]) })
	}
}

// EscapeMarkdown keeps text from ending its cell or becoming markup, a link or
// an image. An underscore inside a word is no markup, so names stay readable.
func EscapeMarkdown(text string) string {
	var out strings.Builder
	isWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' || text[i] >= '0' && text[i] <= '9')
	}
	for i, r := range text {
		if strings.ContainsRune("\\|`*[]<>&~$", r) || r == '_' && (!isWord(i-1) || !isWord(i+1)) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

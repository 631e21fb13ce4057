// Package render writes a queries.Table for the terminal or as CSV, JSON or
// Markdown. Captured text stays text in each of them.
package render

import (
	"bufio"
	"io"
	"os"
	"strconv"

	"golang.org/x/term"

	"citetrace/queries"
)

// Formats lists the output formats, the default first.
func Formats() []string { return []string{"table", "csv", "json", "markdown"} }

// A Writer is a queries.Sink for one result. CSV and JSON are written as rows
// arrive; the other formats wait for End.
type Writer struct {
	queries.Sink
	format string
	out    *bufio.Writer
	notes  io.Writer
	screen Screen
}

// NewWriter writes data to out. CSV and JSON keep it pure, and send the words
// around the data to notes.
func NewWriter(out, notes io.Writer, format string) *Writer {
	w := &Writer{format: format, out: bufio.NewWriterSize(out, 64<<10), notes: notes, screen: ScreenOf(out)}
	switch format {
	case "csv":
		w.Sink = newCSVSink(w.out, w.screen.IsTerminal)
	case "json":
		w.Sink = &jsonSink{out: w.out}
	default:
		w.Sink = &queries.Table{}
	}
	return w
}

// End finishes the output with the title, caveats and notes of about.
func (w *Writer) End(about *queries.Table) error {
	switch sink := w.Sink.(type) {
	case *queries.Table:
		table := *about
		table.Columns, table.Rows = sink.Columns, sink.Rows
		if w.format == "markdown" {
			writeMarkdown(w.out, &table)
		} else {
			writeTerminal(w.out, &table, w.screen)
		}
		return w.out.Flush()
	case *jsonSink:
		sink.end()
	case *csvSink:
		sink.out.Flush()
	}
	if err := w.out.Flush(); err != nil {
		return err
	}
	if about.Empty != "" {
		Notes(w.notes, []string{about.Empty})
	}
	Notes(w.notes, about.Notes)
	return nil
}

// Table writes a table that is already in memory.
func Table(out, notes io.Writer, format string, table *queries.Table) error {
	w := NewWriter(out, notes, format)
	if err := table.Replay(w); err != nil {
		return err
	}
	return w.End(table)
}

// Notes writes sentences for a person to read, one paragraph each.
func Notes(w io.Writer, notes []string) {
	for _, note := range notes {
		_, _ = io.WriteString(w, paragraph("Note: ", note, ScreenOf(w).Width))
	}
}

// A Screen is where output goes.
type Screen struct {
	Width      int // 0 when there is no limit
	IsTerminal bool
	hasStyles  bool
}

// ScreenOf measures w. COLUMNS sets the width, and NO_COLOR turns styles off.
func ScreenOf(w io.Writer) (screen Screen) {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		screen.Width, _, _ = term.GetSize(int(file.Fd()))
		screen.IsTerminal = true
		screen.hasStyles = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		screen.Width = columns
	}
	return screen
}

// The SGR codes in use.
const (
	bold  = "1"
	faint = "2"
	cyan  = "36"
)

// Bold emphasises text where the screen can.
func (s Screen) Bold(text string) string { return s.styled(bold, text) }

// Faint tones text down where the screen can.
func (s Screen) Faint(text string) string { return s.styled(faint, text) }

func (s Screen) styled(code, text string) string {
	if !s.hasStyles || code == "" || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

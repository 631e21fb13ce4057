package render

import (
	"encoding/csv"
	"io"
	"strings"
	"unicode"

	"citetrace/queries"
)

type csvSink struct {
	out        *csv.Writer
	raw        io.Writer
	isTerminal bool
	columns    []queries.Column
	record     []string
}

func newCSVSink(out io.Writer, isTerminal bool) *csvSink {
	return &csvSink{out: csv.NewWriter(out), raw: out, isTerminal: isTerminal}
}

func (s *csvSink) Begin(columns []queries.Column) error {
	s.columns, s.record = columns, make([]string, len(columns))
	names := make([]any, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return s.Row(names)
}

func (s *csvSink) Row(values []any) error {
	for i, value := range values {
		s.record[i] = plain(value, s.columns[i].Kind)
		if text, isText := value.(string); isText {
			s.record[i] = defuse(text)
		}
		if s.isTerminal {
			s.record[i] = Line(s.record[i])
		}
	}
	if len(s.record) == 1 && s.record[0] == "" {
		// encoding/csv would write a blank line, which readers skip.
		s.out.Flush()
		_, err := io.WriteString(s.raw, "\"\"\n")
		return err
	}
	return s.out.Write(s.record)
}

// defuse puts an apostrophe before text that a spreadsheet would run as a formula.
func defuse(text string) string {
	start := strings.TrimLeftFunc(text, unicode.IsSpace)
	if start != "" && (strings.IndexByte("=+-@", start[0]) >= 0 || text[0] == '\t' || text[0] == '\r') {
		return "'" + text
	}
	return text
}

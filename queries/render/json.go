package render

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"citetrace/queries"
)

// A jsonSink writes an array with one object a line.
type jsonSink struct {
	out     *bufio.Writer
	columns []queries.Column
	keys    [][]byte
	hasRows bool
}

func (s *jsonSink) Begin(columns []queries.Column) error {
	s.columns = columns
	// Readers keep only one of two equal keys, so repeats are numbered.
	seen := map[string]bool{}
	for _, column := range columns {
		key := column.Name
		for n := 1; seen[key]; n++ {
			key = fmt.Sprintf("%s_%d", column.Name, n)
		}
		seen[key] = true
		s.keys = append(s.keys, append(appendString(nil, key), ':'))
	}
	return nil
}

func (s *jsonSink) Row(values []any) error {
	opening := "[\n{"
	if s.hasRows {
		opening = ",\n{"
	}
	s.hasRows = true
	line := append(s.out.AvailableBuffer(), opening...)
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = appendJSON(append(line, s.keys[i]...), value, s.columns[i].Kind)
	}
	_, err := s.out.Write(append(line, '}'))
	return err
}

func (s *jsonSink) end() {
	closing := "[]\n"
	if s.hasRows {
		closing = "\n]\n"
	}
	_, _ = s.out.WriteString(closing) // the writer keeps an error for Flush
}

func appendJSON(dst []byte, value any, kind queries.Kind) []byte {
	switch v := value.(type) {
	case nil:
		return append(dst, "null"...)
	case string:
		return appendString(dst, v)
	case time.Time:
		return appendString(dst, plain(v, kind))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) { // JSON has no such numbers
			return append(dst, "null"...)
		}
	case []any:
		dst = append(dst, '[')
		for i := range v {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = appendJSON(dst, v[i], kind)
		}
		return append(dst, ']')
	case queries.Object:
		dst = append(dst, '{')
		for i, field := range v {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = appendJSON(append(appendString(dst, field.Name), ':'), field.Value, kind)
		}
		return append(dst, '}')
	}
	return append(dst, plain(value, kind)...)
}

// appendString escapes more than JSON demands (encoding/json lets C1 and
// bidirectional controls through), which loses nothing and is safe on a terminal.
func appendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case drivesTerminal(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}

// plain spells a cell for programs: in full, and with no separators.
func plain(value any, kind queries.Kind) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		if size := math.Abs(v); size >= 1e21 || size < 1e-6 && size > 0 {
			return strconv.FormatFloat(v, 'e', -1, 64)
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	case json.Number:
		return v.String()
	case time.Time:
		if kind == queries.Date {
			return v.Format(time.DateOnly)
		}
		return v.Format(time.RFC3339Nano)
	}
	return string(appendJSON(nil, value, kind))
}

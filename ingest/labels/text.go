package labels

import (
	"bufio"
	"encoding/csv"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// noSeparator splits nothing, so that a one-column list keeps its commas.
const noSeparator = '\x1f'

var errQuote = errors.New("a quoted cell does not end where its quote does; " +
	"put the whole cell in quotes and double the quotes inside it, or save the file from a spreadsheet")

// textRows reads delimited text with the separator that best splits its header.
// Excel's "sep=;" line is passed over like any title.
func textRows(data []byte, layout layout) ([]row, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	separator, bestScore, bestWidth := noSeparator, 0, 1
	for _, candidate := range []rune{noSeparator, ',', ';', '\t', '|'} {
		top, _ := split(text, candidate, maxTitleRows+1)
		if len(top) == 0 {
			continue
		}
		at, score := layout.findHeader(top)
		if width := len(top[at].cells); score > bestScore || score == bestScore && width > bestWidth {
			separator, bestScore, bestWidth = candidate, score, width
		}
	}
	return split(text, separator, maxRows+2)
}

// decode follows a byte-order mark. Without one, what is not UTF-8 is taken for
// Windows-1252, which Excel's plain "CSV" writes.
func decode(data []byte) (string, error) {
	unmarked := unicode.UTF8
	if !utf8.Valid(data) {
		unmarked = charmap.Windows1252
	}
	text, _, err := transform.String(unicode.BOMOverride(unmarked.NewDecoder()), string(data))
	if err != nil || strings.ContainsAny(text, "\x00\x1f") {
		return "", errors.New("is not text in an encoding that can be told; save it as CSV UTF-8 or as .xlsx")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "").Replace(text), nil
}

// split returns the first rows of text, at most limit.
func split(text string, separator rune, limit int) (rows []row, err error) {
	records := recordReader{separator, bufio.NewReader(nil)}
	for line := 1; text != "" && len(rows) < limit && err == nil; {
		r, size := row{line: line}, 1
		if text[0] != '\n' {
			r.cells, size, r.err = records.first(text)
			rows, err = appendRow(rows, r)
		}
		line += strings.Count(text[:size], "\n")
		text = text[size:]
	}
	return rows, err
}

type recordReader struct {
	separator rune
	buffer    *bufio.Reader
}

// first reads the record that opens text. It forgives the quotes that people
// type, as in 27" monitor, but never lets a stray one swallow the next lines,
// as csv.Reader's LazyQuotes alone would.
func (r recordReader) first(text string) (cells []string, size int, err error) {
	cells, size, err = r.parse(text, false)
	if errors.Is(err, csv.ErrBareQuote) {
		cells, size, err = r.parse(text[:size], true)
	}
	if err == nil {
		return cells, size, nil
	}
	line, _, _ := strings.Cut(text, "\n")
	cells = strings.Split(line, string(r.separator))
	for _, cell := range cells {
		if strings.Count(cell, `"`)%2 == 1 {
			return cells, len(line), errQuote
		}
	}
	for i, cell := range cells {
		if inner, _, err := r.parse(cell, false); err == nil {
			cells[i] = inner[0]
		}
	}
	return cells, len(line), nil
}

func (r recordReader) parse(text string, isLazy bool) (cells []string, size int, err error) {
	r.buffer.Reset(strings.NewReader(text))
	reader := csv.NewReader(r.buffer)
	reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = r.separator, isLazy, r.separator != '\t'
	cells, err = reader.Read()
	return cells, int(reader.InputOffset()), err
}

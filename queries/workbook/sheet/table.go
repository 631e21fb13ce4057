package sheet

import (
	"fmt"
	"strings"
)

// A Column describes one column of a table.
type Column struct {
	Header string // the program's own words, never captured text
	Format Format
	Faint  bool // for figures that only qualify others
}

// A Table is an Excel table on a page. Its cells are nil, strings, int64s,
// float64s, times or Links. With no rows it draws nothing: Excel has no empty
// tables.
type Table struct {
	Title   string // gives the table its name in Excel
	Columns []Column
	Rows    [][]any
}

const (
	minColumnWidth = 11.0
	maxColumnWidth = 56.0
	maxSharedWidth = 34.0 // of text above or below another table's numbers
	cellMargins    = 4.5  // indents, and the filter button
	headerLines    = 3
)

func (t Table) draw(c *canvas) {
	if len(t.Rows) == 0 {
		return
	}
	c.next(4)
	top, height := c.row, 0.0
	for i, header := range uniqueHeaders(t.Columns) {
		height = max(height, c.put(i, i+1, header, headerStyle(t.Columns[i].Format)))
	}
	c.next(height + 8)
	for _, row := range t.Rows {
		height = 0
		for i, value := range row {
			look := bodyStyle(t.Columns[i].Format)
			if t.Columns[i].Faint {
				look.color = muted
			}
			height = max(height, c.put(i, i+1, value, look))
		}
		c.next(height + 3)
	}
	table := c.tableOver(t.Title, cellName(firstColumn, top), cellName(firstColumn+len(t.Columns)-1, c.row-1))
	c.check(c.file.AddTable(c.sheet, table))
	c.next(4)
}

// uniqueHeaders numbers the repeats, which Excel refuses in a table whatever their case.
func uniqueHeaders(columns []Column) []string {
	headers, seen := make([]string, len(columns)), map[string]int{}
	for i, column := range columns {
		headers[i] = column.Header
		folded := strings.ToLower(column.Header)
		if seen[folded]++; seen[folded] > 1 {
			headers[i] += fmt.Sprintf(" (%d)", seen[folded])
		}
	}
	return headers
}

// tableWidths fits the columns of a page to all of its tables.
func tableWidths(blocks []Block) []float64 {
	var widths []float64
	hasNumbers := map[int]bool{}
	for _, block := range blocks {
		table, ok := block.(Table)
		if !ok || len(table.Rows) == 0 {
			continue
		}
		for i, width := range fitColumns(table.Columns, table.Rows) {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			hasNumbers[i] = hasNumbers[i] || table.Columns[i].Format.isNumber()
			if widths[i] = max(widths[i], width); hasNumbers[i] {
				widths[i] = min(widths[i], maxSharedWidth)
			}
		}
	}
	return widths
}

func fitColumns(columns []Column, rows [][]any) []float64 {
	widths := make([]float64, len(columns))
	for i, column := range columns {
		width := minColumnWidth - cellMargins
		for word := range strings.FieldsSeq(column.Header) {
			width = max(width, 1.08*textWidth(word)+1)
		}
		for lineCount(column.Header, width) > headerLines {
			width++
		}
		for _, row := range rows {
			width = max(width, valueWidth(row[i], column.Format))
		}
		widths[i] = min(width+cellMargins, maxColumnWidth)
	}
	return widths
}

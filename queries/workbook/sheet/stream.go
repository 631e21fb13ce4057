package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// MaxRows is how many rows fit on a sheet below its header.
const MaxRows = excelize.TotalRows - 1

// fitSample is how many rows decide the column widths of a long table.
const fitSample = 500

// A LongTable fills sheets of its own, with its header in the first row, as
// pivot tables and other programs expect.
type LongTable struct {
	Name    string
	Columns []Column
	// RowsPerSheet is at most MaxRows; further rows go on to "Name 2" and so on.
	RowsPerSheet int
}

// SheetName is the name of the table's nth sheet, from 1.
func (t LongTable) SheetName(n int) string {
	if n == 1 {
		return t.Name
	}
	return fmt.Sprintf("%s %d", t.Name, n)
}

// A Stream writes a LongTable row by row. With no rows it adds no sheet.
type Stream struct {
	book          *Book
	table         LongTable
	sample        [][]any
	widths        []float64 // nil while the sample is gathered
	hasParagraphs []bool
	writer        *excelize.StreamWriter // nil between sheets
	sheets, rows  int
}

// Stream starts a long table. It must be ended before the next sheet is added.
func (b *Book) Stream(table LongTable) *Stream { return &Stream{book: b, table: table} }

// Row adds cells as in a Table, Links aside. It keeps and changes the slice.
func (s *Stream) Row(row []any) error {
	if s.widths != nil {
		s.add(row)
	} else if s.sample = append(s.sample, row); len(s.sample) == fitSample {
		s.flushSample()
	}
	return s.book.err
}

// End finishes the table.
func (s *Stream) End() {
	if s.widths == nil {
		s.flushSample()
	}
	s.closeSheet()
}

func (s *Stream) flushSample() {
	s.widths = fitColumns(s.table.Columns, s.sample)
	for i := range s.table.Columns {
		s.hasParagraphs = append(s.hasParagraphs, slices.ContainsFunc(s.sample, func(row []any) bool {
			text, _ := row[i].(string)
			return strings.Contains(text, "\n")
		}))
	}
	for _, row := range s.sample {
		s.add(row)
	}
}

func (s *Stream) add(row []any) {
	if s.writer == nil {
		if s.openSheet(); s.book.err != nil {
			return
		}
	}
	for i, value := range row {
		row[i] = s.book.cellValue(value)
	}
	s.rows++
	s.book.check(s.writer.SetRow(cellName(1, s.rows+1), row, excelize.RowOpts{Height: lineHeight}))
	if s.rows == s.table.RowsPerSheet {
		s.closeSheet()
	}
}

func (s *Stream) openSheet() {
	s.sheets, s.rows = s.sheets+1, 0
	name := s.table.SheetName(s.sheets)
	s.book.addSheet(name, Grey, "landscape")
	s.book.check(s.book.file.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Titles", RefersTo: reference(name, "$1:$1"), Scope: name}))
	writer, err := s.book.file.NewStreamWriter(name)
	if s.book.check(err); s.book.err != nil {
		return
	}
	s.writer = writer
	s.book.check(writer.SetPanes(frozenBelow(1)))
	header, lines := make([]any, len(s.table.Columns)), 1
	for i, text := range uniqueHeaders(s.table.Columns) {
		format := s.table.Columns[i].Format
		header[i] = excelize.Cell{Value: text, StyleID: s.book.style(headerStyle(format))}
		lines = max(lines, lineCount(text, s.widths[i]-cellMargins))
	}
	// excelize lists the latest column first, and Excel wants them in order.
	for i, column := range slices.Backward(s.table.Columns) {
		s.book.check(writer.SetColWidth(i+1, i+1, s.widths[i]))
		// Paragraphs wrap out of sight in rows of a fixed height, rather than running over their neighbours.
		look := style{format: column.Format, oneLine: !s.hasParagraphs[i], vertical: "top"}
		s.book.check(writer.SetColStyle(i+1, i+1, s.book.style(look.aligned(column.Format))))
	}
	s.book.check(writer.SetRow("A1", header, excelize.RowOpts{Height: float64(lines)*lineHeight + 8}))
}

func (s *Stream) closeSheet() {
	if s.writer != nil {
		s.book.check(s.writer.AddTable(s.book.tableOver(s.table.Name, "A1", cellName(len(s.table.Columns), s.rows+1))))
		s.book.check(s.writer.Flush())
		s.writer = nil
	}
}

// Package sheet lays out designed pages, charts and long tables in an Excel
// file. It owns excelize and Excel's limits, and knows nothing of the study.
package sheet

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"
)

// A Book is a workbook in the making. Sheets appear in the order they are
// added. The first error sticks, and Write returns it.
type Book struct {
	// Shortened counts the cells whose text was cut at Excel's limit.
	Shortened int

	file   *excelize.File
	title  string
	home   string // the first sheet, which the others link back to
	styles map[style]int
	tables int
	charts []placedChart
	err    error
}

// New starts a workbook. It must be closed, which removes its temporary files.
func New(title, creator string, created time.Time) *Book {
	b := &Book{file: excelize.NewFile(), title: title, styles: map[style]int{}}
	stamp := created.UTC().Format(time.RFC3339)
	b.check(b.file.SetDocProps(&excelize.DocProperties{Title: title, Creator: creator, Created: stamp, Modified: stamp}))
	return b
}

// Write finishes the workbook and writes it to w.
func (b *Book) Write(ctx context.Context, w io.Writer) error {
	b.addChartData()
	if b.err != nil {
		return b.err
	}
	b.file.SetZipWriter(func(w io.Writer) excelize.ZipWriter {
		archive := zip.NewWriter(interruptible{ctx, w})
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 3) })
		return archive
	})
	return b.file.Write(w)
}

// Close removes the temporary files of long tables.
func (b *Book) Close() error { return b.file.Close() }

func (b *Book) check(err error) {
	if b.err == nil {
		b.err = err
	}
}

// addSheet adds a sheet that prints one page wide, with its name and page
// number in the footer.
func (b *Book) addSheet(name string, tab Color, orientation string) {
	if b.home == "" {
		b.home = name
		b.check(b.file.SetSheetName(b.file.GetSheetName(0), name))
	} else {
		_, err := b.file.NewSheet(name)
		b.check(err)
	}
	// excelize never updates a sheet's stated size, and some readers stop at it.
	b.check(b.file.SetSheetDimension(name, ""))
	const a4 = 9
	b.check(b.file.SetSheetProps(name, &excelize.SheetPropsOptions{
		FitToPage: new(true), TabColorRGB: new("FF" + string(tab)), DefaultRowHeight: new(lineHeight),
	}))
	b.check(b.file.SetPageLayout(name, &excelize.PageLayoutOptions{
		Size: new(a4), Orientation: &orientation, FitToWidth: new(1), FitToHeight: new(0),
	}))
	b.check(b.file.SetPageMargins(name, &excelize.PageLayoutMarginsOptions{
		Left: new(0.4), Right: new(0.4), Top: new(0.5), Bottom: new(0.65), Header: new(0.3), Footer: new(0.3),
	}))
	b.check(b.file.SetHeaderFooter(name, &excelize.HeaderFooterOptions{
		OddFooter: "&L" + strings.ReplaceAll(b.title, "&", "&&") + "&C&A&RPage &P of &N",
	}))
}

// tableOver describes an Excel table. Its name is unique in the workbook, and
// the underscore keeps it from reading as a cell reference. Cells carry their
// own style, since LibreOffice and previews ignore a table's.
func (b *Book) tableOver(title, from, to string) *excelize.Table {
	b.tables++
	words := strings.FieldsFunc(title, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	return &excelize.Table{Name: fmt.Sprintf("%s_%d", strings.Join(words, "_"), b.tables), Range: from + ":" + to}
}

func frozenBelow(row int) *excelize.Panes {
	return &excelize.Panes{Freeze: true, YSplit: row, TopLeftCell: cellName(1, row+1), ActivePane: "bottomLeft"}
}

func cellName(column, row int, absolute ...bool) string {
	name, _ := excelize.CoordinatesToCellName(column, row, absolute...) // excelize refuses the empty name of a bad cell
	return name
}

func reference(sheet, cells string) string {
	return "'" + strings.ReplaceAll(sheet, "'", "''") + "'!" + cells
}

// An interruptible writer lets Ctrl-C stop excelize while it compresses.
type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

package labels

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"
)

var errWorkbook = errors.New("cannot be read as a workbook; save it as .xlsx with no password, or as CSV UTF-8")

// workbookRows reads the visible sheet that has the layout's header. If several
// have it, the sheet named like the file is meant.
func workbookRows(data []byte, layout layout) ([]row, error) {
	book, err := openWorkbook(data)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	var found []string
	var best []row
	bestScore, budget := -1, maxUnpackedBytes
	for _, sheet := range book.GetSheetList() {
		if isVisible, _ := book.GetSheetVisible(sheet); !isVisible {
			continue
		}
		rows, err := sheetRows(book, sheet, &budget)
		if err != nil {
			return nil, err
		}
		if len(rows) == 0 {
			continue
		}
		at, score := layout.findHeader(rows)
		if score >= exactName && layout.hasKey(rows[at]) {
			if layout.column(sheet) == layout.key() {
				return rows, nil
			}
			found = append(found, sheet)
		}
		if score > bestScore {
			best, bestScore = rows, score
		}
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("the sheets %q and %q both have the column %q; name the one to read %q",
			found[0], found[1], layout.key(), layout.key()+"s")
	}
	return best, nil
}

func openWorkbook(data []byte) (*excelize.File, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errWorkbook
	}
	left := uint64(maxUnpackedBytes)
	for _, member := range archive.File {
		if member.UncompressedSize64 > left {
			return nil, errTooLarge
		}
		left -= member.UncompressedSize64
	}
	// Equal limits keep excelize from unpacking into temporary files.
	book, err := excelize.OpenReader(bytes.NewReader(data),
		excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes})
	if err != nil || book.SheetCount == 0 {
		return nil, errWorkbook
	}
	return book, nil
}

// sheetRows charges each cell to budget, since a small workbook can repeat one
// long text in every cell.
func sheetRows(book *excelize.File, sheet string, budget *int) (rows []row, err error) {
	reader, err := book.Rows(sheet)
	if err != nil {
		return nil, errWorkbook
	}
	defer reader.Close()
	for line := 1; reader.Next(); line++ {
		cells, err := reader.Columns()
		if err != nil {
			return nil, errWorkbook
		}
		for _, cell := range cells {
			*budget -= len(cell) + 1
		}
		if *budget < 0 || line > excelize.TotalRows {
			return nil, errTooLarge
		}
		if rows, err = appendRow(rows, row{line: line, cells: cells}); err != nil {
			return nil, err
		}
	}
	if reader.Error() != nil {
		return nil, errWorkbook
	}
	return rows, nil
}

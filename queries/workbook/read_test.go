package workbook

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"citetrace/queries/querytest"
	"citetrace/schema/store"
)

// A written workbook, opened again both as cells and as XML parts.
type written struct {
	*excelize.File
	t       *testing.T
	receipt Receipt
	parts   map[string]string
	sheets  map[string][][]string
}

func write(t *testing.T, study *querytest.Study, options Options) *written {
	t.Helper()
	return writeFrom(t, study.DB(t), options)
}

func writeFrom(t *testing.T, db *store.DB, options Options) *written {
	t.Helper()
	var out bytes.Buffer
	receipt, err := Write(t.Context(), db.DB, &out, options)
	must(t, err)
	w := &written{t: t, receipt: receipt, parts: map[string]string{}, sheets: map[string][][]string{}}
	archive, err := zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	must(t, err)
	for _, member := range archive.File {
		part, err := member.Open()
		must(t, err)
		content, err := io.ReadAll(part)
		must(t, err)
		w.parts[member.Name] = string(content)
	}
	w.File, err = excelize.OpenReader(&out, excelize.Options{RawCellValue: true})
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	w.checkExcelRules()
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *written) rows(sheet string) [][]string {
	w.t.Helper()
	if w.sheets[sheet] == nil {
		rows, err := w.GetRows(sheet)
		must(w.t, err)
		w.sheets[sheet] = rows
	}
	return w.sheets[sheet]
}

// wantText fails unless the sheet's cells hold each of the texts.
func (w *written) wantText(sheet string, texts ...string) {
	w.t.Helper()
	all := strings.Join(slices.DeleteFunc(slices.Concat(w.rows(sheet)...), func(cell string) bool { return cell == "" }), "\n")
	for _, text := range texts {
		if !strings.Contains(all, text) {
			w.t.Errorf("%s does not say %q, only:\n%s", sheet, text, all)
		}
	}
}

// cells reads a range such as B2:C4 or 'Sheet'!$B$2 by rows.
func (w *written) cells(sheet, reference string) (rows [][]string) {
	w.t.Helper()
	if name, cells, ok := strings.Cut(reference, "!"); ok {
		sheet, reference = strings.Trim(name, "'"), cells
	}
	left, top, right, bottom := w.corners(reference)
	for _, row := range w.rows(sheet)[top-1 : bottom] {
		rows = append(rows, append(row, make([]string, right)...)[left-1:right])
	}
	return rows
}

func (w *written) corners(reference string) (left, top, right, bottom int) {
	ends := strings.Split(strings.ReplaceAll(reference, "$", ""), ":")
	left, top, err := excelize.CellNameToCoordinates(ends[0])
	must(w.t, err)
	right, bottom, err = excelize.CellNameToCoordinates(ends[len(ends)-1])
	must(w.t, err)
	return left, top, right, bottom
}

// column reads a column of the first table on a sheet that has the header.
func (w *written) column(sheet, header string) (values []string) {
	w.t.Helper()
	tables, err := w.GetTables(sheet)
	must(w.t, err)
	for _, table := range tables {
		rows := w.cells(sheet, table.Range)
		if i := slices.Index(rows[0], header); i >= 0 {
			for _, row := range rows[1:] {
				values = append(values, row[i])
			}
			return values
		}
	}
	w.t.Fatalf("no table on %s has a column %q", sheet, header)
	return nil
}

type chartPart struct {
	Title  string       `xml:"chart>title>tx>rich>p>r>t"`
	Series []seriesPart `xml:"chart>plotArea>barChart>ser"`
	Lines  []seriesPart `xml:"chart>plotArea>lineChart>ser"`
}

type seriesPart struct {
	Name       string `xml:"tx>strRef>f"`
	Categories string `xml:"cat>strRef>f"`
	Values     string `xml:"val>numRef>f"`
	Above      string `xml:"errBars>plus>numRef>f"`
	Colors     []struct {
		Value string `xml:"val,attr"`
	} `xml:"dPt>spPr>solidFill>srgbClr"`
}

func (w *written) charts() map[string]chartPart {
	charts := map[string]chartPart{}
	for name, content := range w.parts {
		if strings.HasPrefix(name, "xl/charts/") {
			var chart chartPart
			must(w.t, xml.Unmarshal([]byte(content), &chart))
			chart.Series = append(chart.Series, chart.Lines...)
			charts[chart.Title] = chart
		}
	}
	return charts
}

func (w *written) referenced(reference string) []string {
	return slices.Concat(w.cells("", reference)...)
}

// checkExcelRules looks for what makes Excel offer to repair a file.
func (w *written) checkExcelRules() {
	w.t.Helper()
	for name, content := range w.parts {
		if err := xml.Unmarshal([]byte(content), &struct{}{}); err != nil {
			w.t.Errorf("%s is not well formed: %v", name, err)
		}
		if strings.HasPrefix(name, "xl/worksheets/sheet") {
			var columns []int
			for _, found := range regexp.MustCompile(`<col [^>]*min="(\d+)"`).FindAllStringSubmatch(content, -1) {
				n, _ := strconv.Atoi(found[1])
				columns = append(columns, n)
			}
			if !slices.IsSorted(columns) || strings.Contains(content, "<f>") {
				w.t.Errorf("%s has a formula, or its columns out of order: %v", name, columns)
			}
		}
	}
	names := map[string]bool{}
	for _, sheet := range w.GetSheetList() {
		w.checkTables(sheet, names)
	}
	for title, chart := range w.charts() {
		for _, series := range chart.Series {
			categories, values := w.referenced(series.Categories), w.referenced(series.Values)
			if w.referenced(series.Name)[0] == "" || slices.Contains(categories, "") || len(values) != len(categories) {
				w.t.Errorf("chart %q draws %q over %q", title, values, categories)
			}
		}
	}
	for name, content := range w.parts {
		for _, link := range regexp.MustCompile(`location="&#39;(.*?)&#39;!`).FindAllStringSubmatch(content, -1) {
			if !slices.Contains(w.GetSheetList(), link[1]) {
				w.t.Errorf("%s links to the missing sheet %s", name, link[1])
			}
		}
	}
}

func (w *written) checkTables(sheet string, names map[string]bool) {
	w.t.Helper()
	tables, err := w.GetTables(sheet)
	must(w.t, err)
	merged, err := w.GetMergeCells(sheet, true)
	must(w.t, err)
	for _, table := range tables {
		rows := w.cells(sheet, table.Range)
		headers := map[string]bool{}
		for _, header := range rows[0] {
			if header == "" || headers[strings.ToLower(header)] || strings.Contains(header, "_") {
				w.t.Errorf("table %s has the headers %q", table.Name, rows[0])
			}
			headers[strings.ToLower(header)] = true
		}
		if names[strings.ToLower(table.Name)] || len(rows) < 2 {
			w.t.Errorf("table %s is empty, or its name is taken", table.Name)
		}
		names[strings.ToLower(table.Name)] = true
		_, top, _, bottom := w.corners(table.Range)
		for _, cells := range merged {
			if _, row, _, _ := w.corners(cells.GetStartAxis()); top <= row && row <= bottom {
				w.t.Errorf("table %s overlaps the merged cell %s", table.Name, cells.GetStartAxis())
			}
		}
	}
}

package workbook

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"citetrace/queries"
	"citetrace/queries/workbook/sheet"
)

// A theme is one sheet: what it found, its charts, then its tables.
type theme struct {
	name, question string
	findings       []string
	charts         []sheet.Chart
	tables         []table
	// empty replaces all of the above when the data has nothing to show.
	empty string
}

// mostTableRows keeps a theme readable in a study of very many accounts or models.
const mostTableRows = 1000

// A table shows some columns of a report.
type table struct {
	title   string
	of      *result
	rows    rows
	columns []column
	links   map[string]string // the addresses of its pages
}

// A column gives a report's column its header. A rate brings its interval along.
type column struct{ name, header string }

func (r *result) table(title string, columns []column) table {
	return table{title: title, of: r, rows: r.rows, columns: columns}
}

// only narrows the table to some of its report's rows.
func (t table) only(wanted rows) table {
	t.rows = wanted
	return t
}

// find adds the findings that the data carries; the others are "".
func (t *theme) find(findings ...string) {
	t.findings = append(t.findings, slices.DeleteFunc(findings, func(f string) bool { return f == "" })...)
}

// draw adds the charts that have something to show.
func (t *theme) draw(charts ...sheet.Chart) {
	t.charts = append(t.charts, slices.DeleteFunc(charts, sheet.Chart.IsBlank)...)
}

// show adds the tables that have rows.
func (t *theme) show(tables ...table) {
	t.tables = append(t.tables, slices.DeleteFunc(tables, func(t table) bool { return len(t.rows) == 0 })...)
}

// explained gives the theme nothing but the line that says why.
func (t theme) explained(why string) theme {
	return theme{name: t.name, question: t.question, empty: cmp.Or(forReader(why), "The captures hold nothing of this kind.")}
}

func (s *study) page(t theme) sheet.Page {
	page := sheet.Page{Name: t.name, Title: t.name, Subtitle: t.question, Tab: sheet.Blue}
	if t.empty != "" {
		page.Tab, page.Blocks = sheet.Grey, []sheet.Block{sheet.Paragraph(t.empty)}
		return page
	}
	for _, finding := range t.findings {
		page.Blocks = append(page.Blocks, sheet.Paragraph(finding))
	}
	page.Blocks = append(page.Blocks, sheet.Charts(t.charts))
	said := slices.Concat(s.scopeNotes, s.leftOut(cut{})) // the first sheet says what is left out
	for _, table := range t.tables {
		shown := table.rows.keep(func(r row) bool { return !r.isWithheld(table.columns) })
		page.Blocks = append(page.Blocks, sheet.Heading(table.title), table.laidOut(shown.leading(mostTableRows)))
		if len(shown) > mostTableRows {
			page.Blocks = append(page.Blocks, sheet.Note(fmt.Sprintf("These are the first %d of %s.", mostTableRows, counted(int64(len(shown)), "row"))))
		}
		if hidden := len(table.rows) - len(shown); hidden > 0 {
			page.Blocks = append(page.Blocks, sheet.Note(fmt.Sprintf(
				"Withheld, since they could give a private prompt away: %d of this table's %s.", hidden, counted(int64(len(table.rows)), "row"))))
		}
		if len(shown) == 0 {
			continue
		}
		for _, note := range slices.Concat(table.of.Caveats, table.of.Notes) {
			if !slices.Contains(said, note) && forReader(note) != "" {
				said, page.Blocks = append(said, note), append(page.Blocks, sheet.Note(forReader(note)))
			}
		}
	}
	return page
}

var (
	clause = regexp.MustCompile(`.+?(?:[.;] |$)`)
	// A report's notes also speak of flags, files, columns and other reports,
	// none of which the reader has.
	technical  = regexp.MustCompile("`|--[a-z]|[a-z]_[a-z]|\\.csv|(?:-[a-z]+|channels) report|^The column ")
	columnName = regexp.MustCompile(` \([a-z]+_[a-z_]+\)`)
)

// forReader keeps the clauses of a note that make sense in the workbook.
func forReader(note string) string {
	var sentences []string
	for _, part := range clause.FindAllString(columnName.ReplaceAllString(note, ""), -1) {
		if first, size := utf8.DecodeRuneInString(part); !technical.MatchString(part) {
			sentences = append(sentences, string(unicode.ToUpper(first))+strings.TrimRight(part[size:], ".; ")+".")
		}
	}
	return strings.Join(sentences, " ")
}

// isWithheld reports whether the cell that the row is about is withheld.
func (r row) isWithheld(columns []column) bool { return r.value(columns[0].name) == withheld }

// shown drops the rows whose label is withheld.
func (list rows) shown(name string) rows {
	return list.keep(func(r row) bool { return r.value(name) != withheld })
}

func (t table) laidOut(shown rows) sheet.Table {
	laid := sheet.Table{Title: t.title, Rows: make([][]any, len(shown))}
	isKey := true
	add := func(name, header string, faint bool) {
		at := t.of.index(name)
		if at < 0 {
			return
		}
		format := formatOf(t.of.Columns[at])
		laid.Columns = append(laid.Columns, sheet.Column{Header: header, Format: format, Faint: faint})
		isKey = isKey && !t.of.Columns[at].Kind.IsNumeric()
		for i, r := range shown {
			laid.Rows[i] = append(laid.Rows[i], r.cell(name, format, isKey))
		}
	}
	for _, c := range t.columns {
		add(c.name, c.header, false)
		if low, high, ok := t.of.bounds(c.name); ok {
			add(low, c.header+": low", true)
			add(high, c.header+": high", true)
		}
	}
	if t.links != nil { // in a column of their own, since LibreOffice does not wrap a link
		laid.Columns = slices.Insert(laid.Columns, 1, sheet.Column{Header: "Link"})
		for i, r := range shown {
			laid.Rows[i] = slices.Insert(laid.Rows[i], 1, sheet.WebLink("Open", t.links[r.text("page")]))
		}
	}
	return laid
}

// cell is a value as a table shows it. The columns that name a row are never blank.
func (r row) cell(name string, format sheet.Format, isKey bool) any {
	if r.has(name) && format != sheet.Text || !r.has(name) && !isKey {
		return r.value(name)
	}
	return r.label(name)
}

func formatOf(column queries.Column) sheet.Format {
	switch kind := column.Kind; {
	case kind == queries.Date && strings.EqualFold(column.Name, "month"):
		return sheet.Month
	case kind.IsFraction() && strings.Contains(column.Name, "difference"):
		return sheet.Change
	case kind.IsFraction():
		return sheet.Percent
	case kind == queries.Integer:
		return sheet.Count
	case kind == queries.Number:
		return sheet.Decimal
	case kind == queries.Date:
		return sheet.Day
	case kind == queries.Time:
		return sheet.Minute
	}
	return sheet.Text
}

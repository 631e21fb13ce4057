package queries

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

//go:embed *.sql
var files embed.FS

// A Report is one SQL file. Its leading comment lines read "-- key: value",
// and an indented comment line continues the one before.
type Report struct {
	Name string
	SQL  string // the whole file

	Title   string   // title: the question that it answers
	Grain   string   // grain: what one row is
	Caveats []string // caveat, repeatable: what holds whatever the data
	// Private maps a column to what it holds that outsiders must not see.
	// private, repeatable: "column prompt|search|claim|reasoning|account".
	Private map[string]string

	order int    // order: its place in the list
	empty string // empty: why turns in scope may give no row
	// note, repeatable: SQL that gives one sentence a row. It reads the report's
	// rows as the table "result", and must name no account, prompt or path.
	notes []string
	// "engines: each" says that it reads records_in_scope and keeps the engines
	// apart itself.
	showsEachEngine bool
}

// Reports lists the reports in reading order.
func Reports() []Report {
	names, _ := fs.Glob(files, "*.sql")
	reports := make([]Report, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name)
		report, err := parseReport(strings.TrimSuffix(name, ".sql"), string(text))
		if err != nil {
			panic(err) // the files are embedded, so every test run would show it
		}
		reports[i] = report
	}
	slices.SortStableFunc(reports, func(a, b Report) int { return cmp.Compare(a.order, b.order) })
	return reports
}

// Find returns the report of that name.
func Find(name string) (Report, bool) {
	for _, report := range Reports() {
		if report.Name == name {
			return report, true
		}
	}
	return Report{}, false
}

// IsRanking reports whether Scope.Top cuts the report short.
func (r Report) IsRanking() bool { return strings.Contains(r.SQL, "is_leading(") }

func parseReport(name, text string) (Report, error) {
	const last = 1000
	r := Report{Name: name, SQL: text, Private: map[string]string{}, order: last}
	for _, line := range headerLines(text) {
		var err error
		switch key, value, _ := strings.Cut(line, ": "); key {
		case "title":
			r.Title = value
		case "grain":
			r.Grain = value
		case "caveat":
			r.Caveats = append(r.Caveats, value)
		case "private":
			column, holds, _ := strings.Cut(value, " ")
			r.Private[column] = cmp.Or(holds, column)
		case "order":
			r.order, err = strconv.Atoi(value)
		case "empty":
			r.empty = value
		case "note":
			r.notes = append(r.notes, value)
		case "engines":
			r.showsEachEngine = value == "each"
		default:
			err = fmt.Errorf("unknown header line %q", line)
		}
		if err != nil {
			return r, fmt.Errorf("%s.sql: %w", name, err)
		}
	}
	return r, nil
}

func headerLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		comment, ok := strings.CutPrefix(line, "-- ")
		if !ok {
			break
		}
		if strings.HasPrefix(comment, " ") && len(lines) > 0 {
			lines[len(lines)-1] += " " + strings.TrimSpace(comment)
		} else {
			lines = append(lines, strings.TrimSpace(comment))
		}
	}
	return lines
}

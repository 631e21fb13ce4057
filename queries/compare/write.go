package compare

import (
	"fmt"
	"io"

	"citetrace/queries"
	"citetrace/queries/render"
)

// Write writes a comparison in one of render.Formats. CSV and JSON get every
// column. People get two narrower tables, with each row in its own unit.
func Write(out, notes io.Writer, format string, table *queries.Table, sides Sides) error {
	if format == "csv" || format == "json" || len(table.Rows) == 0 {
		return render.Table(out, notes, format, table)
	}
	a, b := sides.A.Name, sides.B.Name
	levels := newTable(table.Title, "measure", a, b, "change", "95% interval", "noise", "prompts")
	overlaps := newTable("Do they cite the same sources?", "measure", "within "+a, "within "+b, "across", "change", "95% interval", "prompts")
	for _, cells := range table.Rows {
		r := row{table, cells}
		if r.get("unit") == "overlap" {
			overlaps.Rows = append(overlaps.Rows, []any{r.get("measure"), r.level("a"), r.level("b"), r.level("across"), r.change(), r.interval(), r.get("prompts")})
		} else {
			levels.Rows = append(levels.Rows, []any{r.get("measure"), r.level("a"), r.level("b"), r.change(), r.interval(), r.spell("±%.*f", "noise"), r.get("prompts")})
		}
	}
	last := levels
	caveats := []string{
		"A star marks a change whose interval excludes zero. By chance alone, about one row in twenty does.",
		"Noise is how far the differences between repeats within a side would move the change, 19 times in 20. Prompts count alike, however often they were repeated.",
	}
	if len(overlaps.Rows) > 0 {
		if err := render.Table(out, notes, format, levels); err != nil {
			return err
		}
		fmt.Fprintln(out)
		last = overlaps
		caveats = append(caveats, "Overlap is the Jaccard index of two answers to one prompt. Its change is across less within, on the prompts that were repeated. "+
			"Pages behind an engine's redirects compare by domain only.")
	}
	last.Notes, last.Caveats = table.Notes, caveats
	return render.Table(out, notes, format, last)
}

func newTable(title, key string, figures ...string) *queries.Table {
	table := &queries.Table{Title: title, Columns: []queries.Column{{Name: key}}}
	for _, name := range figures {
		table.Columns = append(table.Columns, queries.Column{Name: name, Kind: queries.Number})
	}
	return table
}

// A row spells its figures. Each method gives nil for an unknown one.
type row struct {
	table *queries.Table
	cells []any
}

func (r row) get(column string) any { return r.cells[r.table.Index(column)] }

func (r row) isCount() bool { return r.get("unit") == "count" }

func (r row) level(column string) any {
	if fraction, ok := r.get(column).(float64); ok && !r.isCount() {
		return render.Percent(fraction)
	}
	return r.get(column)
}

// spell formats a count with two decimals, and a fraction as points with one.
func (r row) spell(format, column string) any {
	value, ok := r.get(column).(float64)
	switch {
	case !ok:
		return nil
	case r.isCount():
		return fmt.Sprintf(format, 2, value)
	}
	return fmt.Sprintf(format, 1, 100*value)
}

func (r row) change() any {
	text, ok := r.spell("%+.*f", "change").(string)
	if !ok {
		return nil
	}
	if !r.isCount() {
		text += " pp"
	}
	if verdict := r.get("verdict"); verdict == "higher" || verdict == "lower" {
		text = "* " + text
	}
	return text
}

func (r row) interval() any {
	if r.get("low") == nil {
		return nil
	}
	return fmt.Sprint(r.spell("%+.*f", "low"), " to ", r.spell("%+.*f", "high"))
}

package workbook

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"citetrace/queries"
)

// A row is one row of a result, read by column name. The zero row stands for a
// missing one, and all its cells are unknown.
type row struct {
	of    *result
	cells []any
}

type rows []row

// A result is a report's table, once it is safe to show.
type result struct {
	*queries.Table
	rows
	study *study
}

// index finds a column. Asking for one that the report lacks fails the workbook,
// so that a renamed column cannot pass for missing data.
func (r *result) index(name string) int {
	i := r.Index(name)
	if i < 0 {
		r.study.check(fmt.Errorf("report %s has no column %s", r.Name, name))
	}
	return i
}

func (r row) exists() bool { return r.of != nil }

func (r row) value(name string) any {
	if r.exists() {
		if i := r.of.index(name); i >= 0 {
			return r.cells[i]
		}
	}
	return nil
}

func (r row) has(name string) bool { return r.value(name) != nil }

func (r row) is(name string) bool { return r.value(name) == true }

func (r row) text(name string) string {
	text, _ := r.value(name).(string)
	return text
}

func (r row) count(name string) int64 {
	count, _ := r.value(name).(int64)
	return count
}

func (r row) time(name string) time.Time {
	moment, _ := r.value(name).(time.Time)
	return moment
}

// number is NaN where the cell is unknown, so that every comparison is false.
func (r row) number(name string) float64 {
	switch value := r.value(name).(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	}
	return math.NaN()
}

// An estimate is a value with its 95% interval. Any of the three may be NaN.
type estimate struct{ value, low, high float64 }

// estimate reads a column and the bounds that follow it, if any do.
func (r row) estimate(name string) estimate {
	e := estimate{r.number(name), math.NaN(), math.NaN()}
	if r.exists() {
		if low, high, ok := r.of.bounds(name); ok {
			e.low, e.high = r.number(low), r.number(high)
		}
	}
	return e
}

func (r *result) bounds(name string) (low, high string, ok bool) {
	i := r.Index(name)
	if i < 0 || i+2 >= len(r.Columns) || r.Columns[i+1].Kind != queries.Low {
		return "", "", false
	}
	return r.Columns[i+1].Name, r.Columns[i+2].Name, true
}

// clearlyAbove reports whether the two intervals are apart.
func (e estimate) clearlyAbove(other estimate) bool { return e.low > other.high }

func (list rows) first() row { return list.at(0) }

func (list rows) at(i int) row {
	if i < 0 || i >= len(list) {
		return row{}
	}
	return list[i]
}

func (list rows) leading(n int) rows { return list[:min(n, len(list))] }

func (list rows) keep(wanted func(row) bool) rows {
	return slices.DeleteFunc(slices.Clone(list), func(r row) bool { return !wanted(r) })
}

func (list rows) where(name string, value any) rows {
	return list.keep(func(r row) bool { return r.value(name) == value })
}

func (list rows) having(name string) rows {
	return list.keep(func(r row) bool { return r.has(name) })
}

func (list rows) above(name string, limit float64) rows {
	return list.keep(func(r row) bool { return r.number(name) > limit })
}

// byFalling orders the rows by a number, with the unknown last.
func (list rows) byFalling(name string) rows {
	return slices.SortedStableFunc(slices.Values(list), func(a, b row) int { return cmp.Compare(b.number(name), a.number(name)) })
}

// distinct lists the labels of a column in the order in which they first appear.
func (list rows) distinct(name string) (labels []string) {
	seen := map[string]bool{}
	for _, r := range list {
		if label := r.label(name); !seen[label] {
			labels, seen[label] = append(labels, label), true
		}
	}
	return labels
}

func (r *result) firstNote() string {
	if len(r.Notes) == 0 {
		return ""
	}
	return r.Notes[0]
}

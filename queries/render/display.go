package render

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"citetrace/queries"
)

// unknown stands for NULL where people read.
const unknown = "–"

// A column is one or more of a table's columns as people read them: an
// interval's two bounds share one.
type column struct {
	title string
	kind  queries.Kind
	cells []string
	// fractions are the values of a rate, for the bars that follow it and its interval.
	fractions []float64
}

func display(table *queries.Table) (columns []column) {
	var estimate queries.Kind // of the column that the next bounds belong to
	for i := 0; i < len(table.Columns); i++ {
		c := column{title: Line(table.Columns[i].Name), kind: displayKind(table, i, estimate)}
		isInterval := c.kind == queries.Low
		for _, row := range table.Rows {
			if isInterval {
				c.cells = append(c.cells, interval(row[i], row[i+1], estimate))
				continue
			}
			c.cells = append(c.cells, readable(row[i], c.kind))
			if c.kind == queries.Rate {
				fraction, _ := row[i].(float64)
				c.fractions = append(c.fractions, fraction)
			}
		}
		if isInterval {
			rate := &columns[len(columns)-1]
			c.title, c.fractions, rate.fractions = "95% interval", rate.fractions, nil
			i++
		}
		estimate = c.kind
		columns = append(columns, c)
	}
	return columns
}

// displayKind shows a column as a plain number when only its name, as free SQL
// chose it, is that of a fraction.
func displayKind(table *queries.Table, at int, previous queries.Kind) queries.Kind {
	kind := table.Columns[at].Kind
	hasHigh := at+1 < len(table.Columns) && table.Columns[at+1].Kind == queries.High
	switch {
	case kind == queries.Low && hasHigh && previous.IsFraction():
		return kind
	case kind == queries.Low, kind == queries.High:
		return queries.Number
	case kind.IsFraction():
		for _, row := range table.Rows {
			if v, ok := row[at].(float64); ok && !(math.Abs(v) <= 1+1e-9 && (v >= 0 || kind == queries.Difference)) {
				return queries.Number
			}
		}
	}
	return kind
}

func interval(low, high any, estimate queries.Kind) string {
	from, hasLow := low.(float64)
	to, hasHigh := high.(float64)
	switch {
	case !hasLow || !hasHigh:
		return unknown
	case estimate == queries.Difference:
		return fmt.Sprintf("%+.1f to %+.1f", 100*from, 100*to)
	}
	return fmt.Sprintf("%.1f–%.1f%%", 100*from, 100*to)
}

// Percent spells a fraction. Only exactly none is 0.0%, and only all is 100.0%.
func Percent(fraction float64) string {
	switch {
	case fraction > 0 && fraction < 0.0005:
		return "<0.1%"
	case fraction >= 0.9995 && fraction < 1-1e-9:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", 100*fraction)
}

func readable(value any, kind queries.Kind) string {
	switch v := value.(type) {
	case nil:
		return unknown
	case int64:
		if -10000 < v && v < 10000 { // so that a year stays a year
			return plain(v, kind)
		}
		return humanize.Comma(v)
	case float64:
		return readableNumber(v, kind)
	case time.Time:
		if kind != queries.Date {
			return v.Format(time.DateTime)
		}
	}
	return Line(plain(value, kind))
}

func readableNumber(v float64, kind queries.Kind) string {
	switch size := math.Abs(v); {
	case kind == queries.Rate:
		return Percent(v)
	case kind == queries.Difference:
		return fmt.Sprintf("%+.1f pp", 100*v)
	case size >= 10000 && size < 1e15:
		return humanize.Commaf(math.Round(100*v) / 100)
	case size >= 0.1 && size < 10000 || size == 0:
		return fmt.Sprintf("%.2f", v)
	}
	return fmt.Sprintf("%.3g", v)
}

// bar draws a fraction of width cells, in eighths. Anything above zero shows.
func bar(fraction float64, width int) string {
	eighths := int(math.Round(fraction * float64(width) * 8))
	if fraction > 0 {
		eighths = max(eighths, 1)
	}
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

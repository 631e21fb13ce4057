package queries

import (
	"slices"
	"strings"
)

// A Table is the result of a report or of free SQL.
//
// A cell is nil, a bool, an int64, a float64, a string or a time.Time in UTC.
// Free SQL can also give a json.Number (too long for the other two), an []any
// or an Object.
type Table struct {
	Name, Title, Grain string
	Columns            []Column
	Rows               [][]any
	// Caveats hold whatever the data; Notes come from this data. Neither names
	// an account, a prompt or a path.
	Caveats, Notes []string
	// Empty says why a report has no rows.
	Empty string
}

// A Column describes the cells below it.
type Column struct {
	Name string
	Kind Kind
	// Private is what the column holds that outsiders must not see: account,
	// prompt, search, claim or reasoning. It is empty for other columns.
	Private string
}

// A Kind says how to show a column.
type Kind int

// The kinds. A fraction is told from other numbers by its column's name.
const (
	Text Kind = iota
	Bool
	Integer
	Number
	Rate       // from 0 to 1: rate, share, overlap, or a name that ends in one of them
	Difference // of two rates: difference, or a name that ends in it
	Low        // low or *_low, straight after its Rate or Difference
	High       // high or *_high, straight after its Low
	Time
	Date
	Nested // a list, struct, map or JSON value
)

// IsFraction reports whether people read the kind as a percentage.
func (k Kind) IsFraction() bool { return k >= Rate && k <= High }

// IsNumeric reports whether the kind's cells are numbers.
func (k Kind) IsNumeric() bool { return k >= Integer && k <= High }

// An Object is a struct or map, in order.
type Object []Field

// A Field is one entry of an Object.
type Field struct {
	Name  string
	Value any
}

// A Sink takes a result as it is read, and may keep each row.
type Sink interface {
	Begin([]Column) error
	Row([]any) error
}

// Begin implements Sink.
func (t *Table) Begin(columns []Column) error {
	t.Columns = columns
	return nil
}

// Row implements Sink.
func (t *Table) Row(values []any) error {
	t.Rows = append(t.Rows, values)
	return nil
}

// Replay hands the table's columns and rows to sink.
func (t *Table) Replay(sink Sink) error {
	if err := sink.Begin(t.Columns); err != nil {
		return err
	}
	for _, row := range t.Rows {
		if err := sink.Row(row); err != nil {
			return err
		}
	}
	return nil
}

// Index returns the place of the named column, or -1.
func (t *Table) Index(name string) int { return columnIndex(t.Columns, name) }

func columnIndex(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return c.Name == name })
}

// kindOf tells a column's kind from its DuckDB type, its name and the kind before it.
func kindOf(name, dbType string, previous Kind) Kind {
	switch {
	case strings.HasSuffix(dbType, "]"), strings.HasPrefix(dbType, "STRUCT"), strings.HasPrefix(dbType, "MAP"),
		strings.HasPrefix(dbType, "UNION"), dbType == "JSON":
		return Nested
	case dbType == "BOOLEAN":
		return Bool
	case strings.HasSuffix(dbType, "INT"), strings.HasSuffix(dbType, "INTEGER"), dbType == "BIGNUM":
		return Integer
	case dbType == "DOUBLE", dbType == "FLOAT", strings.HasPrefix(dbType, "DECIMAL"):
		return numberKind(name[strings.LastIndexByte(name, '_')+1:], previous)
	case dbType == "DATE":
		return Date
	case strings.HasPrefix(dbType, "TIMESTAMP"):
		return Time
	}
	return Text
}

func numberKind(suffix string, previous Kind) Kind {
	switch {
	case suffix == "rate", suffix == "share", suffix == "overlap":
		return Rate
	case suffix == "difference":
		return Difference
	case suffix == "low" && (previous == Rate || previous == Difference):
		return Low
	case suffix == "high" && previous == Low:
		return High
	}
	return Number
}

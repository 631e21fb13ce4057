package labels

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
)

// A table tells how one kind of file becomes labels of type T.
type table[T any] struct {
	layout
	// group is the column that reports group by, if any.
	group string
	// parse makes a label of a row's filled cells, by column name.
	parse func(cells map[string]string) (T, error)
	// identify returns what two rows for one thing share, and what they must agree on.
	identify func(T) (id string, facts any)
}

func (t table[T]) read(r io.Reader) ([]T, error) {
	rows, err := readRows(r, t.layout)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("is empty; to clear these labels, load a file that holds only the header %q", t.key())
	}
	at, _ := t.findHeader(rows)
	names, err := t.names(rows[at])
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", rows[at].line, err)
	}
	unifyCase(rows[at+1:], slices.IndexFunc(names, func(name string) bool { return name != "" && name == t.group }))
	type earlier struct {
		line  int
		facts any
	}
	labels, seen := []T{}, map[string]earlier{}
	for _, r := range rows[at+1:] {
		if slices.EqualFunc(r.cells, rows[at].cells, strings.EqualFold) {
			continue // the header again, where two lists were joined
		}
		label, err := t.label(names, r)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
		id, facts := t.identify(label)
		if first, isRepeat := seen[id]; !isRepeat {
			labels, seen[id] = append(labels, label), earlier{r.line, facts}
		} else if !reflect.DeepEqual(first.facts, facts) {
			return nil, fmt.Errorf("line %d: the %s %s is on line %d too, with other values; keep one of the two",
				r.line, t.key(), quote(r.cells[slices.Index(names, t.key())]), first.line)
		}
	}
	return labels, nil
}

func (t table[T]) label(names []string, r row) (label T, err error) {
	if r.err != nil {
		return label, r.err
	}
	// Unnamed columns before the first named one hold row numbers.
	firstNamed := slices.IndexFunc(names, func(name string) bool { return name != "" })
	cells := map[string]string{}
	for i, cell := range r.cells {
		switch {
		case cell == "" || i < firstNamed:
		case i >= len(names) || names[i] == "":
			return label, fmt.Errorf("%s is in column %d, which has no name; put quotes around a cell that holds the separator, or name the column",
				quote(cell), i+1)
		case isFormulaError(cell) && slices.Contains(t.columns, names[i]):
			return label, fmt.Errorf("%s is %s, the result of a failed formula; fill in the cell or empty it", names[i], cell)
		default:
			cells[names[i]] = cell
		}
	}
	if cells[t.key()] == "" {
		return label, fmt.Errorf("the %s is empty; fill it in or remove the row", t.key())
	}
	return t.parse(cells)
}

// unifyCase gives the values of a column that differ only in letter case their
// commonest spelling, or "Paid" and "paid" would be two cohorts.
func unifyCase(rows []row, column int) {
	var cells []*string
	uses, commonest := map[string]int{}, map[string]string{}
	for _, r := range rows {
		if column < 0 || column >= len(r.cells) {
			continue
		}
		cell, folded := r.cells[column], strings.ToLower(r.cells[column])
		if uses[cell]++; uses[cell] > uses[commonest[folded]] || commonest[folded] == "" {
			commonest[folded] = cell
		}
		cells = append(cells, &r.cells[column])
	}
	for _, cell := range cells {
		*cell = commonest[strings.ToLower(*cell)]
	}
}

func isFormulaError(cell string) bool {
	return slices.Contains([]string{"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!"}, cell)
}

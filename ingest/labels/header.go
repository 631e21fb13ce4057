package labels

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/xrash/smetrics"
)

const maxTitleRows = 20

// How much a cell counts towards its row being the header. A plural counts for
// less, since "Prompts" is as likely to be a title.
const (
	pluralName = 1
	exactName  = 2
)

// A layout is the columns of one kind of file. Only the first is required.
type layout struct {
	columns     []string
	keepsOthers bool
}

func (l layout) key() string { return l.columns[0] }

func (l layout) hasKey(r row) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return l.column(cell) == l.key() })
}

// column returns the column that a heading names, singular or plural, or "".
func (l layout) column(heading string) string {
	heading = squeeze(heading)
	for _, column := range l.columns {
		if name := squeeze(column); heading == name || heading == name+"s" || heading+"s" == name || heading+"es" == name {
			return column
		}
	}
	return ""
}

// findHeader returns the first of the top rows that names the most columns.
func (l layout) findHeader(rows []row) (at, bestScore int) {
	for i, r := range rows[:min(len(rows), maxTitleRows+1)] {
		score := 0
		for _, cell := range r.cells {
			if column := l.column(cell); column != "" && squeeze(column) == squeeze(cell) {
				score += exactName
			} else if column != "" {
				score += pluralName
			}
		}
		if score > bestScore {
			at, bestScore = i, score
		}
	}
	return at, bestScore
}

// names returns the name of each column of the header, "" where it has none.
func (l layout) names(header row) ([]string, error) {
	if !l.hasKey(header) {
		return nil, fmt.Errorf("the column %q is missing, found %s; start the file with a header such as %s",
			l.key(), quote(strings.Join(header.cells, ", ")), strings.Join(l.columns, ","))
	}
	names := make([]string, len(header.cells))
	for i, cell := range header.cells {
		name := l.column(cell)
		if name == "" {
			name = strings.ToLower(strings.Join(strings.FieldsFunc(cell, isWordGap), "_"))
		}
		if name != "" && slices.Contains(names, name) {
			return nil, fmt.Errorf("the column %s is there twice; rename or remove one", quote(cell))
		}
		names[i] = name
	}
	absent := slices.DeleteFunc(slices.Clone(l.columns), func(column string) bool { return slices.Contains(names, column) })
	for i, name := range names {
		if name != "" && !slices.Contains(l.columns, name) {
			if err := l.checkOther(header.cells[i], absent); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

// checkOther refuses a further column that may be meant as an absent one.
func (l layout) checkOther(heading string, absent []string) error {
	name := squeeze(heading)
	for _, column := range absent {
		if smetrics.WagnerFischer(name, squeeze(column), 1, 1, 1) <= 2 {
			return fmt.Errorf("there is no column %s; rename it to %s, or add that column beside it", quote(heading), column)
		}
	}
	isRemark := slices.Contains([]string{"", "id", "no", "nr", "number", "note", "comment", "description"}, strings.TrimSuffix(name, "s"))
	if l.keepsOthers || len(absent) == 0 || isRemark {
		return nil
	}
	return fmt.Errorf("there is no column %s; rename it to %s, or to notes if it is not to be read",
		quote(heading), strings.Join(absent, " or "))
}

// squeeze keeps the letters and digits of a heading, in lower case.
func squeeze(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func isWordGap(r rune) bool { return isInvisible(r) || r == '_' || r == '-' }

// isInvisible also covers the zero-width marks that come along with pasted text.
func isInvisible(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

// quote shows the start of a cell in a message.
func quote(cell string) string {
	const most = 60
	if runes := []rune(cell); len(runes) > most {
		cell = string(runes[:most]) + "…"
	}
	return fmt.Sprintf("%q", cell)
}

package store

import (
	"context"
	"strings"

	"citetrace/schema"
)

// Counts holds the number of rows in each of a turn's tables.
type Counts map[string]int64

// Count counts the rows of the turns' tables.
func (db *DB) Count(ctx context.Context) (Counts, error) {
	var parts []string
	for _, table := range schema.TurnTables() {
		parts = append(parts, "select "+quote(table.Name)+", count(*) from "+table.Name)
	}
	counts := Counts{}
	var table string
	var rows int64
	return counts, eachRow(ctx, db, strings.Join(parts, " union all "), nil, []any{&table, &rows}, func() error {
		counts[table] = rows
		return nil
	})
}

func (c Counts) minus(other Counts) Counts {
	difference := Counts{}
	for table, rows := range c {
		difference[table] = rows - other[table]
	}
	return difference
}

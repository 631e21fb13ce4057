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

// A Summary is what a load did to the database.
type Summary struct {
	Added, Total Counts
	// Of the records in the files that were read:
	Endings      map[schema.Ending]int64
	BareSearches int64
}

// Summarise compares the database with its earlier counts.
func (db *DB) Summarise(ctx context.Context, before Counts, files []*schema.File) (Summary, error) {
	total, err := db.Count(ctx)
	if err != nil {
		return Summary{}, err
	}
	s := Summary{Added: Counts{}, Total: total, Endings: map[schema.Ending]int64{}}
	for table, rows := range total {
		s.Added[table] = rows - before[table]
	}
	var ids []string
	for _, f := range files {
		if f.Records > 0 {
			ids = append(ids, f.ID)
		}
	}
	if len(ids) == 0 {
		return s, nil
	}
	var ending schema.Ending
	var turns, searches int64
	return s, eachRow(ctx, db, `select ending, count(*), count(*) filter (is_bare_search) from labelled_records where record_id in (
		select record_id from record_files where file_id in (select unnest(?::varchar[]))) group by ending`,
		[]any{ids}, []any{&ending, &turns, &searches}, func() error {
			s.Endings[ending], s.BareSearches = turns-searches, s.BareSearches+searches
			return nil
		})
}

package store

import (
	"context"
	"database/sql"
	"fmt"

	"citetrace/schema"
)

// A state is what a file holds, as far as opening it is concerned.
type state struct {
	version   int // 0 for a database with no tables yet
	viewsHash sql.NullString
}

func viewsHash() string { return schema.HashID(schema.ViewsSQL) }

func (s state) hasCurrentTables() bool { return s.version == schema.FormatVersion }

func (s state) isCurrent() bool { return s.hasCurrentTables() && s.viewsHash.String == viewsHash() }

func (db *DB) inspect(ctx context.Context) (state, error) {
	var tables, ours int
	err := db.QueryRowContext(ctx, `select count(*), count(*) filter (table_name = 'citetrace_format')
		from duckdb_tables() where database_name = current_database()`).Scan(&tables, &ours)
	if err != nil || tables == 0 {
		return state{}, err
	}
	if ours == 0 {
		return state{}, fmt.Errorf("%s is a DuckDB database, but not one of citetrace's; name another file", db.path)
	}
	var s state
	if err := db.QueryRowContext(ctx, "select format_version, views_hash from citetrace_format").Scan(&s.version, &s.viewsHash); err != nil {
		return s, fmt.Errorf("%s: reading the format version: %w", db.path, err)
	}
	if s.version > schema.FormatVersion {
		return s, fmt.Errorf("%s has format version %d, and this citetrace reads up to %d; update citetrace",
			db.path, s.version, schema.FormatVersion)
	}
	return s, nil
}

// tablesSQL leads from a format version to the current one. Each new version
// adds here the steps from those before it.
func tablesSQL(from int) string {
	if from == 0 {
		return schema.TablesSQL + schema.ProvenanceSQL + schema.LabelsSQL + "insert into citetrace_format values (0, null);"
	}
	return ""
}

// upgrade creates or migrates the tables and renews the views, all or nothing.
func (db *DB) upgrade(ctx context.Context) error {
	if db.state.isCurrent() {
		return nil
	}
	err := db.transact(ctx, func(tx *transaction) error {
		if _, err := tx.ExecContext(ctx, tablesSQL(db.state.version)+schema.ViewsSQL); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "update citetrace_format set format_version = ?, views_hash = ?", schema.FormatVersion, viewsHash())
		return err
	})
	if err == nil {
		db.state = state{schema.FormatVersion, sql.NullString{String: viewsHash(), Valid: true}}
	}
	return err
}

package queries

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// The driver holds a whole result in memory. A result that may be large is
// therefore staged in the temporary table "result", which DuckDB can spill to
// disk, and read from there a page at a time.
const pageRows = 50_000

func (s *Session) scanStaged(ctx context.Context, sink Sink, selection string, args ...any) error {
	err := s.withEnoughMemory(ctx, func() error {
		_, err := s.Conn.ExecContext(ctx, "create or replace temp table result as\n"+selection, args...)
		return err
	})
	if err != nil {
		return err
	}
	var rows int64
	if err := s.Conn.QueryRowContext(ctx, "select coalesce(max(rowid) + 1, 0) from temp.result").Scan(&rows); err != nil {
		return err
	}
	for first := int64(0); first == 0 || first < rows; first += pageRows {
		if err := s.scan(ctx, sink, fmt.Sprintf("from temp.result where rowid >= %d and rowid < %d", first, first+pageRows)); err != nil {
			return err
		}
		if first == 0 {
			sink = laterPage{sink}
		}
	}
	return nil
}

// withEnoughMemory runs a query again without the memory limit if it does not
// fit: DuckDB cannot spill lists and medians.
func (s *Session) withEnoughMemory(ctx context.Context, query func() error) error {
	err := query()
	if failure, ok := errors.AsType[*duckdb.Error](err); !ok || failure.Type != duckdb.ErrorTypeOutOfMemory {
		return err
	}
	// RESET restores the setting, but only SET hands it to the buffer manager.
	if _, err := s.Conn.ExecContext(ctx, "reset memory_limit; set memory_limit = current_setting('memory_limit')"); err != nil {
		return err
	}
	return query()
}

type laterPage struct{ Sink }

func (laterPage) Begin([]Column) error { return nil }

// selectionOf returns SQL that selects the rows of the query bound to it, with
// the types that the driver cannot read cast to ones that it can. It fails
// unless text is one valid SELECT.
func (s *Session) selectionOf(ctx context.Context, text string) (string, bool) {
	described, err := s.Query(ctx, "describe from query(?)", text)
	if err != nil {
		return "", false
	}
	unreadable := regexp.MustCompile(`TIME_NS|GEOMETRY|STRUCT\([A-Z_]+[,()\[]`) // the last has no field names
	columns := make([]string, len(described.Rows))
	for i, row := range described.Rows {
		name, dbType, cast := fmt.Sprint(row[0]), fmt.Sprint(row[1]), ""
		if strings.Contains(dbType, "VARIANT") {
			cast = "::json"
		} else if unreadable.MatchString(dbType) {
			cast = "::varchar"
		}
		if strings.EqualFold(name, "rowid") { // it would hide the one that pages are read by
			return "", false
		}
		columns[i] = fmt.Sprintf(`#%d%s as "%s"`, i+1, cast, strings.ReplaceAll(name, `"`, `""`))
	}
	return "select " + strings.Join(columns, ", ") + " from query(?)", true
}

// scan runs SQL and hands its rows to sink as the cells that Table describes.
func (s *Session) scan(ctx context.Context, sink Sink, text string, args ...any) error {
	rows, err := s.Conn.QueryContext(ctx, text, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	columns, dbTypes := make([]Column, len(types)), make([]string, len(types))
	raw, targets := make([]any, len(types)), make([]any, len(types))
	previous := Text
	for i, t := range types {
		dbTypes[i], targets[i] = t.DatabaseTypeName(), &raw[i]
		previous = kindOf(t.Name(), dbTypes[i], previous)
		columns[i] = Column{Name: t.Name(), Kind: previous}
	}
	if err := sink.Begin(columns); err != nil {
		return err
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		cells := make([]any, len(raw))
		for i := range raw {
			cells[i] = cell(raw[i], dbTypes[i])
		}
		if err := sink.Row(cells); err != nil {
			return err
		}
	}
	return rows.Err()
}

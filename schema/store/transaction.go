package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/duckdb/duckdb-go/v2"

	"citetrace/schema"
)

// A transaction is a connection of its own with an Appender for each table
// that it writes. One goroutine uses it at a time.
type transaction struct {
	*sql.Conn
	tables map[string]*tableWriter
	fields []any
}

type tableWriter struct {
	appender  *duckdb.Appender
	values    []driver.Value
	unflushed int
}

// flushRows bounds what an Appender buffers before DuckDB may write it out.
const flushRows = 2048

func (db *DB) begin(ctx context.Context) (*transaction, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(ctx, "begin"); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &transaction{Conn: conn, tables: map[string]*tableWriter{}}, nil
}

func (tx *transaction) appendTurn(tables []schema.Table, turn *schema.Turn) error {
	for _, table := range tables {
		for i := range table.Len(turn) {
			tx.fields = table.Row(turn, i).Fields(append(tx.fields[:0], &turn.ID))
			if err := tx.appendRow(table.Name, tx.fields); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendRow takes pointers to fields, as a schema.Row lists them.
func (tx *transaction) appendRow(table string, fields []any) error {
	w := tx.tables[table]
	if w == nil {
		w = &tableWriter{values: make([]driver.Value, len(fields))}
		err := tx.Raw(func(conn any) (err error) {
			w.appender, err = duckdb.NewAppender(conn.(driver.Conn), catalog, "main", table)
			return err
		})
		if err != nil {
			return err
		}
		tx.tables[table] = w
	}
	for i, field := range fields {
		var err error
		if w.values[i], err = toColumn(field); err != nil {
			return fmt.Errorf("column %d of %s: %w", i+1, table, err)
		}
	}
	if err := w.appender.AppendRow(w.values...); err != nil {
		return err
	}
	if w.unflushed++; w.unflushed < flushRows {
		return nil
	}
	w.unflushed = 0
	return w.appender.Flush()
}

// flush makes the appended rows visible to the transaction's own statements.
func (tx *transaction) flush() (err error) {
	for _, w := range tx.tables {
		err = errors.Join(err, w.appender.Close())
	}
	clear(tx.tables)
	return err
}

// Ending a transaction takes no context: Ctrl-C must not stop it half-way.
func (tx *transaction) commit() error {
	if err := tx.flush(); err != nil {
		return errors.Join(err, tx.rollBack())
	}
	_, err := tx.ExecContext(context.Background(), "commit")
	return errors.Join(err, tx.Close())
}

func (tx *transaction) rollBack() error {
	_ = tx.flush() // whatever fails here is about to be undone
	_, _ = tx.ExecContext(context.Background(), "rollback")
	return tx.Close()
}

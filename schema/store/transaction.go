package store

import (
	"context"
	"database/sql"
	"errors"

	"citetrace/schema"
)

// A transaction is a connection of its own with an appender for each table
// that it writes. One goroutine uses it at a time.
type transaction struct {
	*sql.Conn
	appenders map[string]*appender
	fields    []any
}

func (db *DB) begin(ctx context.Context) (*transaction, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(ctx, "begin"); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &transaction{Conn: conn, appenders: map[string]*appender{}}, nil
}

// transact runs work in one transaction.
func (db *DB) transact(ctx context.Context, work func(*transaction) error) error {
	tx, err := db.begin(ctx)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		tx.rollBack()
		return explain(db.path, err)
	}
	return explain(db.path, tx.commit())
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

func (tx *transaction) appendRow(table string, fields []any) error {
	if a := tx.appenders[table]; a != nil {
		return a.append(fields)
	}
	return tx.Raw(func(conn any) error {
		a, err := newAppender(conn, table)
		if err != nil {
			return err
		}
		tx.appenders[table] = a
		return a.append(fields)
	})
}

// flush makes the appended rows visible to the transaction's own statements.
func (tx *transaction) flush() error {
	for _, a := range tx.appenders {
		if err := a.flush(); err != nil {
			return err
		}
	}
	return nil
}

func (tx *transaction) commit() error {
	if err := tx.flush(); err != nil {
		tx.rollBack()
		return err
	}
	return tx.end("commit")
}

// rollBack drops its own error: the one that led here is the one to show.
func (tx *transaction) rollBack() { _ = tx.end("rollback") }

// end takes no context: Ctrl-C must not stop it half-way.
func (tx *transaction) end(statement string) error {
	for _, a := range tx.appenders {
		a.close()
	}
	clear(tx.appenders)
	_, err := tx.ExecContext(context.Background(), statement)
	return errors.Join(err, tx.Close())
}

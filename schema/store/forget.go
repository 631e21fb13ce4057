package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"citetrace/schema"
)

// Holdings is what a database has of one account.
type Holdings struct {
	Turns, Files int64
	SharedTurns  int64 // also sent under another account
	IsLabelled   bool
}

// turnsOfAccount includes those that a file of the account gave but that are
// stored under another name: they are this participant's words all the same.
const turnsOfAccount = `
	select record_id from records where account = $1
	union
	select record_id from record_files join files using (file_id) where account = $1`

// HoldingsOf fails for an account that the database does not know.
func (db *DB) HoldingsOf(ctx context.Context, account string) (h Holdings, err error) {
	var known *string
	err = db.QueryRowContext(ctx, `
		with theirs as (`+turnsOfAccount+`)
		select
			(select count(*) from theirs),
			(select count(*) from files where account = $1),
			(select count(distinct record_id) from record_files join files using (file_id) semi join theirs using (record_id)
				where account not in ($1, $2)),
			exists (from accounts where account = $1),
			(select string_agg(distinct account, ', ' order by account) from records)`,
		account, schema.Unassigned).Scan(&h.Turns, &h.Files, &h.SharedTurns, &h.IsLabelled, &known)
	if err == nil && h == (Holdings{}) {
		err = fmt.Errorf("there is no account %q in %s", account, db.path)
		if known != nil {
			err = fmt.Errorf("%w; it has %s", err, *known)
		}
	}
	return h, err
}

// Forget erases an account by copying everything else into a new file, since
// DELETE leaves the text in the old one.
func Forget(ctx context.Context, path, account string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// Closing after a write leaves no log that could be replayed into the new file.
	old, err := OpenForWriting(ctx, path)
	if err != nil {
		return err
	}
	if err := old.Close(); err != nil {
		return err
	}
	aside := path + ".forgetting"
	removeAside := func() { _, _ = os.Remove(aside), os.Remove(aside+".wal") }
	removeAside()
	defer removeAside()
	db, err := OpenForWriting(ctx, aside)
	if err != nil {
		return err
	}
	if err := errors.Join(db.copyAllBut(ctx, path, account), db.Close()); err != nil {
		return err
	}
	return os.Rename(aside, path)
}

func (db *DB) copyAllBut(ctx context.Context, path, account string) error {
	if _, err := db.attachOther(ctx, path); err != nil {
		return err
	}
	return db.transactWithRoom(ctx, func(tx *transaction) error {
		if err := tx.refuseForeignObjects(ctx, path); err != nil {
			return err
		}
		for _, statement := range forgettingStatements() {
			var args []any
			if strings.Contains(statement, "$1") {
				args = []any{account}
			}
			if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
				return err
			}
		}
		return nil
	})
}

// refuseForeignObjects protects what an analyst has added: a table could hold
// the participant's text, so it can be neither copied nor dropped unasked.
func (tx *transaction) refuseForeignObjects(ctx context.Context, path string) error {
	var names *string
	err := tx.QueryRowContext(ctx, `
		with objects as (
			select table_catalog as catalog, table_schema as schema, table_name as name from information_schema.tables
			union all
			select database_name, schema_name, function_name from duckdb_functions() where not internal
		)
		select string_agg(name, ', ' order by name) from (
			select schema, name from objects where catalog = $1 except select schema, name from objects where catalog = $2)`,
		other, catalog).Scan(&names)
	if err == nil && names != nil {
		return fmt.Errorf("%s has tables, views or macros of your own (%s), which a new file would lack; "+
			"move them to another database or drop them, then try again", filepath.Base(path), *names)
	}
	return err
}

func forgettingStatements() []string {
	statements := []string{
		"use " + other,
		"create temp table erased as " + turnsOfAccount,
		"use " + catalog,
		"insert into record_files from other.record_files anti join erased using (record_id)",
		// A file that has lost turns must not pass for loaded, and one with none
		// left may be named after its owner.
		`insert into files
			select * exclude (is_touched) replace (if(is_touched, null, content_hash) as content_hash) from (
				select *, file_id in (select file_id from other.record_files semi join erased using (record_id)) as is_touched
				from other.files
			)
			where account <> $1
				and (file_id in (select file_id from record_files) or not (is_touched or contains(lower(path), lower($1))))`,
		`insert into problems from other.problems semi join files using (file_id) where not contains(message, '"' || $1 || '"')`,
		"insert into accounts from other.accounts where account <> $1",
		"insert into prompts from other.prompts",
		"insert into brands from other.brands",
	}
	for _, table := range schema.TurnTables() {
		statements = append(statements, fmt.Sprintf("insert into %[1]s from other.%[1]s anti join erased using (record_id)", table.Name))
	}
	return statements
}

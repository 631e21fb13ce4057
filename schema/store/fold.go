package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"citetrace/schema"
)

// other is the catalog of a second database, attached for reading.
const other = "other"

// A Folded tells what folding one database in found.
type Folded struct {
	Turns, Overlapping int64
	UnderTwoAccounts   int64
	ConflictingLabels  []string // tables where this database's labels were kept
}

// Fold adds another database, all or nothing, with the result that loading its
// files here would have had.
func (db *DB) Fold(ctx context.Context, path string) (folded Folded, err error) {
	detach, err := db.attachOther(ctx, path)
	if err != nil {
		return folded, err
	}
	defer detach()
	err = db.transactWithRoom(ctx, func(tx *transaction) error {
		if err := tx.foldTurns(ctx, &folded); err != nil {
			return err
		}
		if err := tx.foldProvenance(ctx); err != nil {
			return err
		}
		if folded.ConflictingLabels, err = tx.foldLabels(ctx); err != nil {
			return err
		}
		return tx.retireUnanswered(ctx)
	})
	return folded, err
}

func (db *DB) attachOther(ctx context.Context, path string) (detach func(), err error) {
	ours, _ := os.Stat(db.path)
	if theirs, err := os.Stat(path); err == nil && os.SameFile(ours, theirs) {
		return nil, fmt.Errorf("%s is the database itself; name the others, and this one with --db", path)
	}
	// Opening it by itself first checks that it is ours, and migrates it.
	checked, err := open(ctx, path, state.hasCurrentTables)
	if err != nil {
		return nil, err
	}
	if err := checked.Close(); err != nil {
		return nil, err
	}
	if _, err := db.ExecContext(ctx, attachSQL(path, other, "read_only")); err != nil {
		return nil, explain(path, err)
	}
	return func() { _, _ = db.ExecContext(context.WithoutCancel(ctx), "detach "+other) }, nil
}

// foldTurns copies new turns inside DuckDB, and sends only those that both
// databases hold, in different copies, through schema.Merge.
func (tx *transaction) foldTurns(ctx context.Context, folded *Folded) error {
	err := tx.QueryRowContext(ctx, `
		select count(*), count(ours.record_id),
			count(*) filter (ours.account <> theirs.account and ? not in (ours.account, theirs.account))
		from other.records as theirs left join records as ours using (record_id)`, schema.Unassigned,
	).Scan(&folded.Turns, &folded.Overlapping, &folded.UnderTwoAccounts)
	if err != nil {
		return err
	}
	differing, err := tx.ids(ctx, `
		select distinct record_id from other.records semi join records using (record_id)
		left join other.record_files using (record_id) anti join record_files using (copy_hash)`)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(differing, turnsAtOnce) {
		copies, err := tx.readTurns(ctx, other, ids)
		if err == nil {
			_, err = tx.mergeTurns(ctx, copies)
		}
		if err != nil {
			return err
		}
	}
	for _, table := range slices.Backward(schema.TurnTables()) { // records last, as it tells which are new
		_, err := tx.ExecContext(ctx, fmt.Sprintf("insert into %[1]s from other.%[1]s anti join records using (record_id)", table.Name))
		if err != nil {
			return err
		}
	}
	return nil
}

// foldProvenance leaves out files that are here already.
func (tx *transaction) foldProvenance(ctx context.Context) error {
	_, err := tx.ExecContext(ctx, `
		create or replace temp table new_files as
		from other.files as theirs anti join files as ours
			on ours.account = theirs.account and ours.outcome = theirs.outcome and ours.parser_version = theirs.parser_version
			and coalesce(ours.content_hash, ours.path) = coalesce(theirs.content_hash, theirs.path)
			and ours.records = theirs.records;
		insert into record_files from other.record_files semi join new_files using (file_id);
		insert into problems from other.problems semi join new_files using (file_id);
		insert into files from new_files`)
	return err
}

// foldLabels takes the other's labels of a kind only where there are none.
func (tx *transaction) foldLabels(ctx context.Context) (conflicting []string, err error) {
	for _, table := range labelTables() {
		var isConflict bool
		_, insertErr := tx.ExecContext(ctx, fmt.Sprintf("insert into %[1]s from other.%[1]s where not exists (from %[1]s)", table))
		err := tx.QueryRowContext(ctx, fmt.Sprintf("select exists (from other.%[1]s except from %[1]s)", table)).Scan(&isConflict)
		if err = errors.Join(insertErr, err); err != nil {
			return nil, err
		}
		if isConflict {
			conflicting = append(conflicting, table)
		}
	}
	return conflicting, nil
}

func labelTables() []string { return []string{"accounts", "prompts", "brands"} }

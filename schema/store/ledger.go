package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"citetrace/schema"
)

// A ledger writes a load's files, provenance, problems and labels in one
// transaction.
type ledger struct {
	earlier []schema.File

	mu          sync.Mutex
	tx          *transaction
	sharedTurns map[string]map[string]int32 // file id → other account → turns
}

func newLedger(ctx context.Context, db *DB) (*ledger, error) {
	l := &ledger{sharedTurns: map[string]map[string]int32{}}
	var f schema.File
	err := eachRow(ctx, db,
		"select file_id, path, account, outcome, coalesce(content_hash, ''), coalesce(bytes, 0), parser_version from files", nil,
		[]any{&f.ID, &f.Path, &f.Account, &f.Outcome, &f.ContentHash, &f.Bytes.Value, &f.ParserVersion}, func() error {
			l.earlier = append(l.earlier, f)
			return nil
		})
	if err != nil {
		return nil, err
	}
	if l.tx, err = db.begin(ctx); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *ledger) loadedFiles() []schema.File {
	return slices.DeleteFunc(slices.Clone(l.earlier), func(f schema.File) bool {
		return f.Outcome != schema.Loaded || f.ContentHash == "" || f.ParserVersion < schema.ParserVersion
	})
}

func (l *ledger) addCopies(copies []schema.Copy, hashes []uint64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range copies {
		c := &copies[i]
		if err := l.tx.appendRow("record_files", []any{&c.Turn.ID, &c.FileID, &c.Entry, &c.Shape, &hashes[i]}); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) noteSharedTurn(fileID, otherAccount string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sharedTurns[fileID] == nil {
		l.sharedTurns[fileID] = map[string]int32{}
	}
	l.sharedTurns[fileID][otherAccount]++
}

func (l *ledger) commit(ctx context.Context, files []*schema.File, labels schema.Labels) error {
	if err := errors.Join(l.writeFiles(ctx, files), l.tx.replaceLabels(ctx, labels)); err != nil {
		l.tx.rollBack()
		return err
	}
	return l.tx.commit()
}

// A fileKey finds an earlier reading of a file: by its content, or by its path
// if it was never read to the end.
type fileKey struct{ account, contentHash, path string }

func (l *ledger) writeFiles(ctx context.Context, files []*schema.File) error {
	earlier := map[fileKey]string{}
	for _, f := range l.earlier {
		if f.ContentHash != "" {
			earlier[fileKey{account: f.Account, contentHash: f.ContentHash}] = f.ID
		} else {
			earlier[fileKey{account: f.Account, path: f.Path}] = f.ID
		}
	}
	var outdated, twins []string
	for _, f := range files {
		if f.Outcome == schema.Unchanged {
			if f.Records > 0 { // it could not be told from its twin before it was read
				twins = append(twins, f.ID)
			}
			continue
		}
		for _, key := range []fileKey{{account: f.Account, contentHash: f.ContentHash}, {account: f.Account, path: f.Path}} {
			if id, ok := earlier[key]; ok {
				outdated = append(outdated, id)
			}
		}
		if err := l.writeFile(f); err != nil {
			return err
		}
	}
	if err := l.tx.flush(); err != nil {
		return err
	}
	if err := l.tx.deleteReadings(ctx, twins); err != nil {
		return err
	}
	return l.tx.dropOutdated(ctx, outdated)
}

const amongFiles = "file_id in (select unnest($1::varchar[]))"

// dropOutdated spares any reading that is the only source of a turn, as when other
// content has taken a broken file's place.
func (tx *transaction) dropOutdated(ctx context.Context, fileIDs []string) error {
	if len(fileIDs) == 0 {
		return nil
	}
	unneeded, err := tx.ids(ctx, `select unnest($1::varchar[]) except
		select file_id from (from record_files where `+amongFiles+`)
		anti join (from record_files where not `+amongFiles+`) using (record_id)`, fileIDs)
	if err != nil {
		return err
	}
	return tx.deleteReadings(ctx, unneeded)
}

func (tx *transaction) deleteReadings(ctx context.Context, fileIDs []string) error {
	if len(fileIDs) == 0 {
		return nil
	}
	for _, table := range []string{"files", "problems", "record_files"} {
		if _, err := tx.ExecContext(ctx, "delete from "+table+" where "+amongFiles, fileIDs); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) writeFile(f *schema.File) error {
	for _, account := range slices.Sorted(maps.Keys(l.sharedTurns[f.ID])) {
		f.Problems = append(f.Problems, schema.Problem{
			Kind: "note", Occurrences: l.sharedTurns[f.ID][account],
			Message: fmt.Sprintf("a turn was also sent under account %q, and counts once", account),
			Remedy:  "check whose conversation it is; it stays with the name that sorts first",
		})
	}
	for i := range f.Problems {
		if err := l.tx.appendRow("problems", f.Problems[i].Fields([]any{&f.ID})); err != nil {
			return err
		}
	}
	return l.tx.appendRow("files", f.Fields(nil))
}

func (tx *transaction) replaceLabels(ctx context.Context, labels schema.Labels) error {
	return errors.Join(
		replaceRows(ctx, tx, "accounts", labels.Accounts),
		replaceRows(ctx, tx, "prompts", labels.Prompts),
		replaceRows(ctx, tx, "brands", labels.Brands),
	)
}

func replaceRows[T any, P interface {
	*T
	schema.Row
}](ctx context.Context, tx *transaction, table string, rows []T) error {
	if rows == nil {
		return nil
	}
	if _, err := tx.ExecContext(ctx, "delete from "+table); err != nil {
		return err
	}
	for i := range rows {
		if err := tx.appendRow(table, P(&rows[i]).Fields(nil)); err != nil {
			return err
		}
	}
	return nil
}

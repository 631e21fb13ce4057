package store

import (
	"context"
	"database/sql"
	"sync"

	"citetrace/schema"
)

// An index knows which turns and copies the database holds or is being given.
// It stands in for a primary key.
type index struct {
	db *DB

	mu      sync.Mutex
	records map[[12]byte]struct{}
	copies  map[uint64]struct{}
	// A small load asks about its own turns only, so that its time does not
	// grow with the database. Once that budget is spent, all are read.
	lookupsLeft int
	isWhole     bool
}

const lookupBudget = 8

func newIndex(db *DB, isEmpty bool) *index {
	return &index{
		db: db, records: map[[12]byte]struct{}{}, copies: map[uint64]struct{}{},
		lookupsLeft: lookupBudget, isWhole: isEmpty,
	}
}

type novelty int

const (
	newTurn novelty = iota
	newCopy
	knownCopy
)

// claim tells how new each copy is, and from then on knows it.
func (x *index) claim(ctx context.Context, copies []schema.Copy, hashes []uint64) ([]novelty, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.learn(ctx, copies); err != nil {
		return nil, err
	}
	novelties := make([]novelty, len(copies))
	for i, c := range copies {
		if _, ok := x.records[keyOf(c.Turn.ID)]; ok {
			novelties[i] = newCopy
			if _, ok := x.copies[hashes[i]]; ok {
				novelties[i] = knownCopy
			}
		}
		x.records[keyOf(c.Turn.ID)], x.copies[hashes[i]] = struct{}{}, struct{}{}
	}
	return novelties, nil
}

func (x *index) learn(ctx context.Context, copies []schema.Copy) error {
	if x.isWhole {
		return nil
	}
	filter, args := "", []any(nil)
	if x.isWhole = x.lookupsLeft == 0; !x.isWhole {
		x.lookupsLeft--
		ids := make([]string, len(copies))
		for i, c := range copies {
			ids[i] = c.Turn.ID
		}
		filter, args = " where "+amongIDs, []any{ids}
	}
	var id sql.NullString
	var hash sql.Null[uint64]
	query := "select record_id, null::ubigint from records" + filter + " union all select null, copy_hash from record_files" + filter
	return eachRow(ctx, x.db, query, args, []any{&id, &hash}, func() error {
		if id.Valid {
			x.records[keyOf(id.String)] = struct{}{}
		} else {
			x.copies[hash.V] = struct{}{}
		}
		return nil
	})
}

func keyOf(id string) (key [12]byte) {
	copy(key[:], id)
	return key
}

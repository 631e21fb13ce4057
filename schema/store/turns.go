package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"

	"citetrace/schema"
)

const amongIDs = "record_id in (select unnest($1::varchar[]))"

// turnsAtOnce bounds how many turns are read back into memory.
const turnsAtOnce = 4000

// EachTurn passes every stored turn to use, oldest first.
func (db *DB) EachTurn(ctx context.Context, use func(*schema.Turn) error) error {
	// Reading back takes as much room again as the load did.
	if err := db.setMemory(ctx, func(current int) int { return 2 * max(current, roomyMegabytes) }); err != nil {
		return err
	}
	return db.transact(ctx, func(tx *transaction) error {
		all, err := tx.ids(ctx, "select record_id from records order by asked_at, record_id")
		for ids := range slices.Chunk(all, turnsAtOnce) {
			var turns map[string]*schema.Turn
			if err == nil {
				turns, err = tx.readTurns(ctx, catalog, ids)
			}
			for i := 0; i < len(ids) && err == nil; i++ {
				err = use(turns[ids[i]])
			}
		}
		return err
	})
}

func (tx *transaction) ids(ctx context.Context, query string, args ...any) (ids []string, err error) {
	var id string
	err = eachRow(ctx, tx, query, args, []any{&id}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, err
}

// readTurns reads turns back from the named catalog.
func (tx *transaction) readTurns(ctx context.Context, from string, ids []string) (map[string]*schema.Turn, error) {
	turns := make(map[string]*schema.Turn, len(ids))
	for _, id := range ids {
		turns[id] = &schema.Turn{}
	}
	for _, table := range schema.TurnTables() {
		var id string
		targets := []any{&id}
		for range table.Add(&schema.Turn{}).Fields(nil) {
			targets = append(targets, new(any))
		}
		// Where a table has a position, it is the second column.
		query := fmt.Sprintf("from %s.%s where %s order by #1, #2", from, table.Name, amongIDs)
		err := eachRow(ctx, tx, query, []any{ids}, targets, func() error {
			for i, field := range table.Add(turns[id]).Fields(nil) {
				if err := fromColumn(field, *targets[i+1].(*any)); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, turn := range turns {
		turn.Settle()
	}
	return turns, nil
}

// mergeTurns merges each copy into the stored turn of its id, and rewrites
// only the turns that change. It returns the account that each was stored under.
func (tx *transaction) mergeTurns(ctx context.Context, copies map[string]*schema.Turn) (map[string]string, error) {
	ids := slices.Sorted(maps.Keys(copies))
	stored, err := tx.readTurns(ctx, catalog, ids)
	if err != nil {
		return nil, err
	}
	var hasher schema.Hasher
	accounts := make(map[string]string, len(ids))
	changed := ids[:0]
	for _, id := range ids {
		before := stored[id]
		stored[id] = schema.Merge(before, copies[id])
		accounts[id] = before.Account
		if hasher.Hash(stored[id]) != hasher.Hash(before) {
			changed = append(changed, id)
		}
	}
	if err := tx.deleteTurns(ctx, changed); err != nil {
		return nil, err
	}
	tables := schema.TurnTables()
	for _, id := range changed {
		if err := tx.appendTurn(tables, stored[id]); err != nil {
			return nil, err
		}
	}
	return accounts, tx.flush()
}

func (tx *transaction) deleteTurns(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	for _, table := range schema.TurnTables() {
		if _, err := tx.ExecContext(ctx, "delete from "+table.Name+" where "+amongIDs, ids); err != nil {
			return err
		}
	}
	return nil
}

// retireUnanswered lets each turn with no answer give way to a copy that has
// one, which takes over its provenance.
func (tx *transaction) retireUnanswered(ctx context.Context) error {
	var retired, heirs []string
	var id, heir string
	err := eachRow(ctx, tx, `
		select unanswered.record_id, arg_min(answered.record_id, (answered.message_id is null, answered.record_id))
		from records as unanswered
		join records as answered using (prompt_id, engine)
		where unanswered.message_id is null and if(
			unanswered.conversation_id is null, -- a first prompt whose response was lost
			coalesce(answered.message_id, answered.conversation_id) is not null,
			answered.message_id is not null and answered.conversation_id = unanswered.conversation_id)
		group by all`, nil, []any{&id, &heir}, func() error {
		retired, heirs = append(retired, id), append(heirs, heir)
		return nil
	})
	if err != nil || len(retired) == 0 {
		return err
	}
	_, err = tx.ExecContext(ctx, `update record_files set record_id = heir
		from (select unnest(?::varchar[]) as retired, unnest(?::varchar[]) as heir) where record_id = retired`, retired, heirs)
	return errors.Join(err, tx.deleteTurns(ctx, retired))
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// eachRow scans each row of a query into targets, then calls use.
func eachRow(ctx context.Context, db querier, query string, args, targets []any, use func() error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}

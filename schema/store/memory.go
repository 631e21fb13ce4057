package store

import (
	"context"
	"fmt"
	"strings"
	"sync"
)

// DuckDB caches blocks up to its memory limit and spills past it, so a low
// limit is what keeps a load's memory flat. But it handles 2,048 rows at a time
// and fails if those do not fit, so unusually long texts must raise it.
const (
	loadingMegabytes = 180
	roomyMegabytes   = 1000
)

type memoryLimit struct {
	mu        sync.Mutex
	megabytes int
}

func (db *DB) setMemory(ctx context.Context, choose func(current int) int) error {
	db.memory.mu.Lock()
	defer db.memory.mu.Unlock()
	megabytes := choose(db.memory.megabytes)
	if megabytes == db.memory.megabytes {
		return nil
	}
	db.memory.megabytes = megabytes
	_, err := db.ExecContext(ctx, fmt.Sprintf("set memory_limit = '%dMB'", megabytes))
	return err
}

func (db *DB) needMemory(ctx context.Context, megabytes int) error {
	return db.setMemory(ctx, func(current int) int { return max(current, megabytes) })
}

// transactWithRoom is transact for work that reads stored turns, whose size is
// not known beforehand. It starts over with more memory until they fit.
func (db *DB) transactWithRoom(ctx context.Context, work func(*transaction) error) error {
	const mostDoublings = 7
	err := db.transact(ctx, work)
	for i := 0; i < mostDoublings && isOutOfMemory(err); i++ {
		if err = db.setMemory(ctx, func(current int) int { return 2 * current }); err == nil {
			err = db.transact(ctx, work)
		}
	}
	return err
}

func isOutOfMemory(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "Out of Memory") || strings.Contains(err.Error(), "failed to pin block"))
}

// A textWindow adds up the size of the last 2,048 turns that a writer appended.
type textWindow struct {
	sizes     [vectorSize]int
	next, sum int
}

// add returns the megabytes that DuckDB needs to copy or compress those turns.
func (w *textWindow) add(size int) int {
	const copiesHeld = 2
	w.sum += size - w.sizes[w.next]
	w.sizes[w.next], w.next = size, (w.next+1)%vectorSize
	return copiesHeld * w.sum >> 20
}

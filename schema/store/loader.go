package store

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"citetrace/schema"
)

// A Loader writes the turns of one load, from many goroutines.
//
// A turn that is new is appended at once, whole, by one of several writers that
// each have their own transaction; compressing is most of a load's time, and
// this spreads it over the cores. Further copies wait until those have
// committed and are then merged. The receipt commits last, so after a failure no
// file counts as loaded and the same command finishes the job.
type Loader struct {
	db     *DB
	index  *index
	ledger *ledger
	before Counts

	writers chan *writer // the idle ones; holding them all stops the load
	pause   sync.Mutex   // held while collecting them

	mu            sync.Mutex
	waiting       map[string]*schema.Turn
	waitingBytes  int
	waitingOrigin []origin
	failure       error
}

type writer struct {
	tx     *transaction // begun with the first turn
	tables []schema.Table
	hasher schema.Hasher
}

const (
	mostWriters        = 3
	megabytesPerWriter = 120
	// A turn with more text than this would not fit that memory limit.
	giantTurnBytes   = 8 << 20
	mostWaitingBytes = 32 << 20
)

// NewLoader starts a load, which ends with Finish or Abandon.
func (db *DB) NewLoader(ctx context.Context) (*Loader, error) {
	before, err := db.Count(ctx)
	if err != nil {
		return nil, err
	}
	ledger, err := newLedger(ctx, db)
	if err != nil {
		return nil, err
	}
	// Each writer must run its own inserts. With threads of its own, DuckDB
	// hands them over and lets the writer spin until they are done.
	writers := min(runtime.GOMAXPROCS(0), mostWriters)
	if _, err := db.ExecContext(ctx, fmt.Sprintf("set threads = 1; set memory_limit = '%dMB'", max(2, writers)*megabytesPerWriter)); err != nil {
		ledger.tx.rollBack()
		return nil, err
	}
	l := &Loader{
		db: db, index: newIndex(db, before["records"] == 0), ledger: ledger, before: before,
		writers: make(chan *writer, writers), waiting: map[string]*schema.Turn{},
	}
	for range cap(l.writers) {
		l.writers <- &writer{tables: schema.TurnTables()}
	}
	return l, nil
}

// LoadedFiles lists the files that need not be read again.
func (l *Loader) LoadedFiles() []schema.File { return l.ledger.loadedFiles() }

// Write stores copies of turns. It keeps the turns, which must not change afterwards.
func (l *Loader) Write(copies []schema.Copy) error {
	w := <-l.writers
	hashes := make([]uint64, len(copies))
	for i, c := range copies {
		hashes[i] = w.hasher.Hash(c.Turn)
	}
	isFull, err := l.write(w, copies, hashes)
	l.writers <- w
	if err == nil {
		err = l.ledger.addCopies(copies, hashes)
	}
	if err != nil {
		return explain(l.db.path, err)
	}
	if isFull {
		return l.mergeWaiting()
	}
	return nil
}

func (l *Loader) write(w *writer, copies []schema.Copy, hashes []uint64) (isFull bool, err error) {
	ctx := context.Background() // a turn that was claimed must be written
	novelties, err := l.index.claim(ctx, copies, hashes)
	if err != nil {
		return false, err
	}
	for i := 0; i < len(copies) && err == nil; i++ {
		if sizeOf(copies[i].Turn) > giantTurnBytes {
			_, err = l.db.ExecContext(ctx, roomyMemory)
		}
		switch {
		case err != nil:
		case novelties[i] == newTurn:
			err = w.append(ctx, l.db, copies[i].Turn)
		case novelties[i] == newCopy:
			isFull = l.wait(copies[i]) || isFull
		}
	}
	if err != nil {
		l.fail(err)
	}
	return isFull, err
}

func (w *writer) append(ctx context.Context, db *DB, turn *schema.Turn) (err error) {
	if w.tx == nil {
		if w.tx, err = db.begin(ctx); err != nil {
			return err
		}
	}
	return w.tx.appendTurn(w.tables, turn)
}

// sizeOf estimates the memory that a turn takes.
func sizeOf(turn *schema.Turn) int {
	const bytesPerRow = 500
	size := len(turn.Prompt) + len(turn.Answer) + len(turn.Reasoning) + bytesPerRow*(1+len(turn.Sources)+len(turn.Citations))
	for i := range turn.Sources {
		size += len(turn.Sources[i].Snippet)
	}
	return size
}

func (l *Loader) takeWriters() []*writer {
	writers := make([]*writer, cap(l.writers))
	for i := range writers {
		writers[i] = <-l.writers
	}
	return writers
}

// fail keeps a writer that holds half a turn from ever committing.
func (l *Loader) fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failure = explain(l.db.path, err)
}

// Finish commits the load with its receipt and labels. It adds to the files'
// problems what only the database can know. No Write may be under way.
func (l *Loader) Finish(files []*schema.File, labels schema.Labels) (Summary, error) {
	ctx := context.Background()
	if err := l.mergeWaiting(); err != nil {
		l.Abandon()
		return Summary{}, err
	}
	if _, err := l.db.ExecContext(ctx, "reset threads; "+roomyMemory); err != nil {
		l.Abandon()
		return Summary{}, err
	}
	if err := l.ledger.commit(ctx, files, labels); err != nil {
		return Summary{}, explain(l.db.path, err)
	}
	if err := l.db.transact(ctx, func(tx *transaction) error { return tx.retireUnanswered(ctx) }); err != nil {
		return Summary{}, err
	}
	return l.db.Summarise(ctx, l.before, files)
}

// Abandon drops whatever the load has not committed.
func (l *Loader) Abandon() {
	for _, w := range l.takeWriters() {
		if w.tx != nil {
			w.tx.rollBack()
		}
	}
	l.ledger.tx.rollBack()
}

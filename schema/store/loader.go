package store

import (
	"cmp"
	"context"
	"runtime"
	"sync"

	"citetrace/schema"
)

// A Loader writes the turns of one load, from many goroutines.
//
// A turn that is new is appended at once, whole, by one of several writers that
// each have their own transaction; compressing is half of a load's time, and
// this spreads it over the cores. Further copies wait until those have
// committed and are then merged. The receipt commits last, so after a failure no
// file counts as loaded and the same command finishes the job.
type Loader struct {
	db          *DB
	loadedFiles []schema.File

	ready  chan struct{} // closed once prepare has set the next three, or failed
	index  *index
	ledger *ledger
	before Counts

	writers chan *writer // the idle ones; holding them all stops the load
	pause   sync.Mutex   // held while collecting them

	mu            sync.Mutex
	early         []schema.Copy // written before the Loader was ready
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
	mostWriters   = 3
	loadingMemory = "set memory_limit = '180MB'"
	// A turn with more text than this would not fit that memory limit.
	giantTurnBytes = 8 << 20
	mostEarlyTurns = 2000
)

// NewLoader starts a load, which ends with Finish or Abandon.
func (db *DB) NewLoader(ctx context.Context) (*Loader, error) {
	l := &Loader{
		db: db, ready: make(chan struct{}), waiting: map[string]*schema.Turn{},
		writers: make(chan *writer, min(runtime.GOMAXPROCS(0), mostWriters)),
	}
	for range cap(l.writers) {
		l.writers <- &writer{tables: schema.TurnTables()}
	}
	isNew := db.state.version == 0
	go func() {
		defer close(l.ready)
		l.fail(l.prepare(context.WithoutCancel(ctx))) // Ctrl-C ends the reading, and what was read is kept
	}()
	if isNew { // it has no files to skip, so reading can start while its tables are made
		return l, nil
	}
	if <-l.ready; l.failed() != nil {
		return nil, l.failed()
	}
	l.loadedFiles = l.ledger.loadedFiles()
	return l, nil
}

func (l *Loader) prepare(ctx context.Context) (err error) {
	if err = l.db.upgrade(ctx); err != nil {
		return err
	}
	if l.before, err = l.db.Count(ctx); err != nil {
		return err
	}
	l.index = newIndex(l.db, l.before["records"] == 0)
	// Each writer must run its own inserts. With threads of its own, DuckDB
	// hands them over and lets the writer spin until they are done.
	if _, err = l.db.ExecContext(ctx, "set threads = 1; "+loadingMemory); err != nil {
		return err
	}
	l.ledger, err = newLedger(ctx, l.db)
	return err
}

// LoadedFiles lists the files that need not be read again.
func (l *Loader) LoadedFiles() []schema.File { return l.loadedFiles }

// Write stores copies of turns, which must not change afterwards.
func (l *Loader) Write(copies []schema.Copy) error {
	if l.holdEarly(copies) {
		return nil
	}
	return l.store(copies)
}

func (l *Loader) holdEarly(copies []schema.Copy) bool {
	select {
	case <-l.ready:
		return false
	default:
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.early) >= mostEarlyTurns {
		return false
	}
	l.early = append(l.early, copies...)
	return true
}

func (l *Loader) store(copies []schema.Copy) error {
	<-l.ready
	l.mu.Lock()
	copies, l.early = append(l.early, copies...), nil
	err := l.failure
	l.mu.Unlock()
	if err != nil || len(copies) == 0 {
		return err
	}
	w := <-l.writers
	hashes := make([]uint64, len(copies))
	for i, c := range copies {
		hashes[i] = w.hasher.Hash(c.Turn)
	}
	isFull, err := l.write(w, copies, hashes)
	l.fail(err) // before the writer, which may hold half a turn, can be committed
	l.writers <- w
	if err == nil {
		l.fail(l.ledger.addCopies(copies, hashes))
	}
	if isFull {
		return l.mergeWaiting()
	}
	return l.failed()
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

// fail keeps the first error, after which nothing is committed.
func (l *Loader) fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failure = cmp.Or(l.failure, explain(l.db.path, err))
}

func (l *Loader) failed() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}

// Finish commits the load with its receipt and labels. It adds to the files'
// problems what only the database can know. No Write may be under way.
func (l *Loader) Finish(files []*schema.File, labels schema.Labels) (Summary, error) {
	ctx := context.Background()
	if err := cmp.Or(l.store(nil), l.mergeWaiting()); err != nil {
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
	<-l.ready
	for _, w := range l.takeWriters() {
		if w.tx != nil {
			w.tx.rollBack()
		}
	}
	if l.ledger != nil {
		l.ledger.tx.rollBack()
	}
}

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
	window textWindow
}

const (
	mostWriters    = 3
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
	if _, err = l.db.ExecContext(ctx, "set threads = 1"); err != nil {
		return err
	}
	if err = l.db.setMemory(ctx, func(int) int { return loadingMegabytes }); err != nil {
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
		switch novelties[i] {
		case newTurn:
			err = l.append(ctx, w, copies[i].Turn)
		case newCopy:
			isFull = l.wait(copies[i]) || isFull
		}
	}
	return isFull, err
}

func (l *Loader) append(ctx context.Context, w *writer, turn *schema.Turn) (err error) {
	if megabytes := max(2, cap(l.writers)) * w.window.add(textOf(turn)); megabytes > loadingMegabytes*3/4 {
		// In steps, since each change makes DuckDB look over its cache.
		if err := l.db.needMemory(ctx, (megabytes/loadingMegabytes+2)*loadingMegabytes); err != nil {
			return err
		}
	}
	if w.tx == nil {
		if w.tx, err = l.db.begin(ctx); err != nil {
			return err
		}
	}
	return w.tx.appendTurn(w.tables, turn)
}

// textOf is the text in a turn's row of records, with its longest snippet.
func textOf(turn *schema.Turn) int {
	snippet := 0
	for i := range turn.Sources {
		snippet = max(snippet, len(turn.Sources[i].Snippet))
	}
	return len(turn.Prompt) + len(turn.Answer) + len(turn.Reasoning) + snippet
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
	_, err := l.db.ExecContext(ctx, "reset threads")
	if err = cmp.Or(err, l.db.needMemory(ctx, roomyMegabytes)); err != nil {
		l.Abandon()
		return Summary{}, err
	}
	if err := l.ledger.commit(ctx, files, labels); err != nil {
		return Summary{}, explain(l.db.path, err)
	}
	if err := l.db.transactWithRoom(ctx, func(tx *transaction) error { return tx.retireUnanswered(ctx) }); err != nil {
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

package ingest

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"slices"
	"sync"

	"citetrace/ingest/capture"
	"citetrace/ingest/input"
	"citetrace/ingest/labels"
	"citetrace/schema"
)

// A Sink takes turns from several goroutines at once.
type Sink interface {
	Write([]schema.Copy) error
}

// Options adjust a load. The zero value reads every format.
type Options struct {
	Stdin   io.Reader
	Formats []capture.Format
	// Loaded lists files that need not be read again.
	Loaded []schema.File
	// Advance hears of bytes read, from several goroutines.
	Advance func(bytes int64)
}

// A Receipt tells what became of each file.
type Receipt struct {
	Files  []*schema.File // by path
	Labels schema.Labels
}

// Read sends the turns in roots to sink. When ctx ends it stops early, and the
// receipt says which files it did not finish. The only errors are the sink's.
func Read(ctx context.Context, roots []input.Root, sink Sink, options Options) (*Receipt, error) {
	l := newLoad(ctx, sink, options)
	defer l.cancel(nil)
	cores := runtime.GOMAXPROCS(0)
	l.jobs = make(chan func(), cores)
	var workers sync.WaitGroup
	for range cores {
		workers.Go(func() {
			for job := range l.jobs {
				job()
			}
		})
	}
	opener := input.Opener{Stdin: options.Stdin, Visit: l.visit, IsOpaque: isLabelFile, Advance: options.Advance}
	if opener.Advance == nil {
		opener.Advance = func(int64) {}
	}
	opener.Open(l.ctx, roots, cores)
	close(l.jobs)
	workers.Wait()
	l.joinAcrossFiles()
	if l.sinkErr != nil {
		return nil, l.sinkErr
	}
	return l.receipt(), nil
}

// A load is the state of one Read.
type load struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	formats []capture.Format
	sink    Sink
	jobs    chan func()

	loaded      map[fileContent]bool
	loadedSizes map[int64]bool

	mu      sync.Mutex
	files   []*file
	pooled  map[pool][]capture.Part
	sinkErr error
}

// A fileContent is what makes a file the same file. Under another account it is
// read again, so that the overlap is seen.
type fileContent struct{ account, hash string }

func newLoad(ctx context.Context, sink Sink, options Options) *load {
	l := &load{
		formats: options.Formats, sink: sink, pooled: map[pool][]capture.Part{},
		loaded: map[fileContent]bool{}, loadedSizes: map[int64]bool{},
	}
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	if l.formats == nil {
		l.formats = Formats()
	}
	for _, f := range options.Loaded {
		l.loaded[fileContent{f.Account, f.ContentHash}], l.loadedSizes[f.Bytes.Value] = true, true
	}
	return l
}

func isLabelFile(f *input.File) bool { return !f.IsInArchive && labels.IsLabelFile(f.Path) }

func (l *load) write(copies []schema.Copy) {
	if len(copies) == 0 {
		return
	}
	if err := l.sink.Write(copies); err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.sinkErr = cmp.Or(l.sinkErr, err)
		l.cancel(err)
	}
}

func (l *load) receipt() *Receipt {
	slices.SortStableFunc(l.files, func(a, b *file) int { return cmp.Compare(a.Path, b.Path) })
	receipt := &Receipt{Labels: chooseLabels(l.files)}
	for _, f := range l.files {
		f.conclude()
		if content := (fileContent{f.Account, f.ContentHash}); f.Outcome == schema.Loaded && f.ContentHash != "" {
			if l.loaded[content] {
				f.Outcome, f.Problems = schema.Unchanged, nil
			}
			l.loaded[content] = l.loaded[content] || f.Records > 0 // empty dumps are alike, yet each is news
		}
		receipt.Files = append(receipt.Files, &f.File)
	}
	return receipt
}

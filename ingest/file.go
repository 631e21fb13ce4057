package ingest

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"citetrace/ingest/capture"
	"citetrace/ingest/input"
	"citetrace/ingest/split"
	"citetrace/schema"
)

// A file is an input while it is being read.
type file struct {
	schema.File
	number  int
	isNamed bool
	sibling func(string) ([]byte, error)
	outline split.Outline
	labels  *schema.Labels

	// stream is the format whose events the file's values are, once that is known.
	stream atomic.Pointer[capture.Format]

	mu           sync.Mutex
	isRecognised bool
	isUnreadable bool
	isHAR        bool
	problems     map[problemKey]*schema.Problem
	parts        map[*capture.Format][]capture.Part
	strays       strays
	endings      endings
}

func (l *load) newFile(in *input.File) *file {
	f := &file{
		File: schema.File{
			ID: schema.HashID(rand.Text()), Path: validName(in.Path), ParserVersion: schema.ParserVersion,
			Account: validName(cmp.Or(in.Account, schema.Unassigned)), LoadedAt: time.Now().UTC(),
		},
		isNamed: in.IsNamed, sibling: in.Sibling,
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	f.number, l.files = len(l.files), append(l.files, f)
	return f
}

func validName(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

func (l *load) visit(in *input.File) {
	f := l.newFile(in)
	switch {
	case in.Err != nil:
		f.fail(in.Err)
	case isLabelFile(in):
		f.readLabels(in)
	default:
		l.readText(f, in)
	}
	f.sibling = nil
}

func (l *load) readText(f *file, in *input.File) {
	head, err := in.Peek(input.HeadSize)
	var text io.Reader = in
	if len(head) > 0 && head[0] >= 0xEF { // a byte-order mark; other files need not pay for the copy
		head, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), head)
		text = transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	}
	if !split.IsText(head) {
		if err != nil && !errors.Is(err, io.EOF) {
			f.fail(err)
		}
		return
	}
	identity := in.IdentifyAhead(func(size int64) bool { return l.loadedSizes[size] })
	if l.loaded[fileContent{f.Account, identity.Hash}] && !l.mustJoin(head) {
		f.Outcome = schema.Unchanged
		return
	}

	var batches sync.WaitGroup
	f.outline, err = split.Split(text, l.isKnown, func(batch *split.Batch) error {
		if batch.Values[0].Kind == split.HAREntry {
			f.mu.Lock()
			f.isHAR = true
			f.mu.Unlock()
		}
		batches.Add(1)
		l.jobs <- func() {
			defer batches.Done()
			l.readBatch(f, batch)
		}
		return cmp.Or(l.ctx.Err(), f.hopeless())
	})
	batches.Wait()
	if err != nil {
		f.fail(err)
	}
	l.finish(f)
	if identity.Hash == "" && (f.isRecognised || f.isEmptyDump()) && (err == nil || errors.Is(err, split.ErrCut)) {
		identity = in.Identify()
	}
	if identity.Hash != "" && l.ctx.Err() == nil {
		f.ContentHash, f.Bytes = identity.Hash, schema.Known(identity.Size)
	}
}

// mustJoin reports whether a file that was loaded before may hold the other
// half of one that is new, as a batch's input does for its output.
func (l *load) mustJoin(head []byte) bool {
	doc := &capture.Document{Body: head}
	for i := range l.formats {
		if format := &l.formats[i]; format.JoinsFiles && format.Match(doc) != capture.NotMine {
			return true
		}
	}
	return false
}

// isExpected reports whether the file was meant to be a capture, so that
// finding none in it is a failure.
func (f *file) isExpected() bool {
	name := strings.ToLower(filepath.Base(f.Path))
	isExport := strings.HasPrefix(name, "conversations") && strings.Contains(name, ".json")
	return f.isNamed || f.isRecognised || f.outline.IsHAR || isExport || strings.HasSuffix(name, ".har")
}

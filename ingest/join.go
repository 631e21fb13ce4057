package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"citetrace/ingest/capture"
	"citetrace/ingest/split"
)

// strays are a file's values that no format reads by themselves: the events of
// a stream, or something unknown.
type strays struct {
	values []stray
	count  int
	bytes  int
	first  int // entry
}

type stray struct {
	entry int
	raw   []byte
}

// A stream shows what it is within its first events, so a file with this many
// strays and nothing else is no capture.
const mostUnknownValues = 10_000

var errUnknown = errors.New("nothing is recognised")

func (f *file) keepStray(doc *capture.Document) {
	const overhead = 64
	f.mu.Lock()
	defer f.mu.Unlock()
	s := &f.strays
	if s.count++; s.count == 1 || doc.At.Entry < s.first {
		s.first = doc.At.Entry
	}
	if f.stream.Load() != nil || !f.isRecognised && s.bytes < capture.LargestDocument/8 {
		s.values = append(s.values, stray{doc.At.Entry, bytes.Clone(doc.Body)})
		s.bytes += len(doc.Body) + overhead
	}
}

// hopeless tells why reading on is pointless, if it is.
func (f *file) hopeless() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch isStream := f.stream.Load() != nil; {
	case isStream && f.strays.bytes > capture.LargestDocument:
		return split.ErrTooLarge
	case !isStream && !f.isRecognised && f.strays.count > mostUnknownValues:
		return errUnknown
	}
	return nil
}

// A pool is the files whose parts a format joins: one account's, in one folder.
type pool struct {
	format          *capture.Format
	account, folder string
}

func (l *load) setAside(f *file, format *capture.Format, parts []capture.Part) {
	if format.JoinsFiles {
		l.mu.Lock()
		defer l.mu.Unlock()
		key := pool{format, f.Account, filepath.Dir(f.Path)}
		l.pooled[key] = append(l.pooled[key], parts...)
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.parts == nil {
		f.parts = map[*capture.Format][]capture.Part{}
	}
	f.parts[format] = append(f.parts[format], parts...)
}

// finish reads what had to wait for the end of the file.
func (l *load) finish(f *file) {
	h := &harvest{load: l, file: f}
	at := capture.Position{File: f.number}
	if format := f.stream.Load(); format != nil {
		h.Recognised, at.Entry = true, f.strays.first
		h.guard(at, func() { h.read(format, &capture.Document{At: at, Events: f.strays.events()}) })
		f.strays.count = 0
	}
	for format, parts := range f.parts {
		h.join(format, parts)
	}
	f.strays.values, f.parts = nil, nil
	h.deliver()
}

func (s *strays) events() [][]byte {
	slices.SortFunc(s.values, func(a, b stray) int { return cmp.Compare(a.entry, b.entry) })
	events := make([][]byte, len(s.values))
	for i, value := range s.values {
		events[i] = value.raw
	}
	return events
}

func (l *load) joinAcrossFiles() {
	for key, parts := range l.pooled {
		slices.SortStableFunc(parts, func(a, b capture.Part) int {
			return cmp.Compare(l.files[a.At.File].Path, l.files[b.At.File].Path)
		})
		h := &harvest{load: l}
		h.join(key.format, parts)
		h.deliver()
	}
}

// join puts each file's parts in order, which the workers have mixed.
func (h *harvest) join(format *capture.Format, parts []capture.Part) {
	fileOrder := map[int]int{}
	for i, part := range parts {
		fileOrder[part.At.File] = i
	}
	slices.SortStableFunc(parts, func(a, b capture.Part) int {
		return cmp.Or(cmp.Compare(fileOrder[a.At.File], fileOrder[b.At.File]), cmp.Compare(a.At.Entry, b.At.Entry))
	})
	h.guard(parts[0].At, func() { format.Join(parts, &h.Findings) })
}

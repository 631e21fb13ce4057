package ingest

import (
	"bytes"
	"fmt"

	"citetrace/ingest/capture"
	"citetrace/ingest/har"
	"citetrace/ingest/split"
	"citetrace/ingest/sse"
	"citetrace/ingest/wire"
	"citetrace/schema"
)

// A harvest is what one worker makes of one batch, or of a file's end.
type harvest struct {
	capture.Findings
	load *load
	file *file
}

func (l *load) readBatch(f *file, batch *split.Batch) {
	h := &harvest{load: l, file: f}
	for _, value := range batch.Values {
		at := capture.Position{File: f.number, Entry: value.Entry}
		h.guard(at, func() { h.readValue(value, at) })
	}
	batch.Release()
	h.deliver()
}

// ParserFailure starts the message for a document that made a parser panic.
const ParserFailure = "citetrace failed on this entry"

// guard keeps a fault in one parser from costing the whole load.
func (h *harvest) guard(at capture.Position, read func()) {
	defer func() {
		if cause := recover(); cause != nil {
			h.Recognised = true
			h.Loss(at, fmt.Sprintf("%s (%v)", ParserFailure, cause), "please report this as a bug")
		}
	}()
	read()
}

func (h *harvest) readValue(value split.Value, at capture.Position) {
	switch value.Kind {
	case split.HAREntry:
		h.readEntry(value.Raw, at)
	case split.EventStream:
		text := capture.Ungarble(capture.ValidText(value.Raw, at, &h.Findings), at, &h.Findings)
		h.readEvents(sse.Payloads(text), at)
	case split.Fragment:
		h.Recognised = h.Recognised || h.load.isKnown(value.Raw)
	case split.Oversized:
		h.Recognised = true
		h.Loss(at, tooLarge, tooLargeRemedy)
	case split.JSON:
		h.readJSON(&capture.Document{At: at, Body: capture.ValidText(value.Raw, at, &h.Findings)})
	}
}

func (h *harvest) readEntry(raw []byte, at capture.Position) {
	endpoint := har.Endpoint(raw)
	for i := range h.load.formats {
		if format := &h.load.formats[i]; format.Serves != nil && format.Serves(endpoint) {
			entry := har.Reader{At: at, Sibling: h.file.sibling, Found: &h.Findings}
			if doc := entry.Read(raw, endpoint); doc != nil {
				h.read(format, doc)
			}
			return
		}
	}
	if !wire.IsValid(raw) {
		h.Broken(&capture.Document{At: at})
	}
}

func (h *harvest) readJSON(doc *capture.Document) {
	if h.file.stream.Load() != nil {
		h.file.keepStray(doc)
		return
	}
	switch format, match := h.load.match(doc); {
	case match == capture.Whole:
		h.read(format, doc)
	case match == capture.Event:
		h.file.stream.CompareAndSwap(nil, format)
		h.file.keepStray(doc)
	case !bytes.HasPrefix(doc.Body, []byte("[")) || !h.readArray(wire.Elements(doc.Body), doc.At):
		h.file.keepStray(doc)
	}
}

// readArray reads an array inside an array: a shard of an export, or a stream.
func (h *harvest) readArray(elements [][]byte, at capture.Position) bool {
	if len(elements) == 0 {
		return true
	}
	if _, match := h.load.match(&capture.Document{Body: elements[0]}); match != capture.Whole {
		return h.readEvents(elements, at)
	}
	for _, element := range elements {
		if element[0] == '{' {
			h.readJSON(&capture.Document{At: at, Body: element})
		} else {
			h.file.keepStray(&capture.Document{At: at, Body: element})
		}
	}
	return true
}

// readEvents reads a stream if a format knows one of its first events.
func (h *harvest) readEvents(events [][]byte, at capture.Position) bool {
	const eventsTried = 64
	for _, event := range events[:min(len(events), eventsTried)] {
		if format, match := h.load.match(&capture.Document{At: at, Body: event}); match != capture.NotMine {
			h.read(format, &capture.Document{At: at, Events: events})
			return true
		}
	}
	return false
}

func (h *harvest) read(format *capture.Format, doc *capture.Document) {
	format.Read(doc, &h.Findings)
	if len(h.Parts) > 0 {
		h.Recognised = true
		h.load.setAside(h.file, format, h.Parts)
		h.Parts = nil
	}
}

func (l *load) match(doc *capture.Document) (*capture.Format, capture.Match) {
	for i := range l.formats {
		if match := l.formats[i].Match(doc); match != capture.NotMine {
			return &l.formats[i], match
		}
	}
	return nil, capture.NotMine
}

func (l *load) isKnown(value []byte) bool {
	_, match := l.match(&capture.Document{Body: value})
	return match != capture.NotMine
}

// deliver books the findings to their files and writes the turns.
func (h *harvest) deliver() {
	copies := make([]schema.Copy, 0, len(h.Turns))
	for _, found := range h.Turns {
		if err := found.Validate(); err != nil {
			h.Loss(found.At, "a turn cannot be stored: "+err.Error(), "use the file as it was exported")
			continue
		}
		f := h.fileAt(found.At)
		if f.Account != schema.Unassigned || found.Account == "" { // a scrubbed turn may bring its own
			found.Account = f.Account
		}
		f.count(found)
		copies = append(copies, schema.Copy{Turn: found.Turn, FileID: f.ID, Entry: schema.Ordinal(found.At.Entry), Shape: found.Shape})
	}
	for _, problem := range h.Problems {
		h.fileAt(problem.At).report(problem)
	}
	if h.file != nil && (h.Recognised || len(h.Turns) > 0) {
		h.file.mu.Lock()
		h.file.isRecognised = true
		h.file.mu.Unlock()
	}
	h.load.write(copies)
}

// fileAt is only asked across files once the reading is over.
func (h *harvest) fileAt(at capture.Position) *file {
	if h.file != nil {
		return h.file
	}
	return h.load.files[at.File]
}

// Package split cuts a text into the values that can be parsed apart: the
// entries of a HAR, the elements of an array, the lines of JSON Lines.
package split

import (
	"bytes"
	"errors"
	"io"

	"citetrace/ingest/sse"
	"citetrace/ingest/wire"
)

// A Kind says how to read a Value.
type Kind int

// The kinds of Value.
const (
	JSON        Kind = iota
	HAREntry         // an element of log.entries
	EventStream      // a whole text of server-sent events
	Fragment         // what the input held of a JSON value before it broke off
	Oversized        // a value past capture.LargestDocument; Raw is nil
)

// A Value is one piece of the text. Its syntax has not been checked.
type Value struct {
	Kind  Kind
	Entry int // from 1; 0 when the text is this one value
	Raw   []byte
}

// A Batch is a run of values that share a buffer.
type Batch struct {
	Values []Value
	block  []byte
}

// Release frees the values' bytes for reuse.
func (b *Batch) Release() {
	if cap(b.block) == blockSize {
		blocks.Put((*[blockSize]byte)(b.block[:blockSize]))
	}
}

// An Outline is what a text turned out to be.
type Outline struct {
	IsHAR   bool
	IsList  bool // an array, bare or wrapped
	Entries int  // values found
}

// Why a text was not split to its end.
var (
	ErrCut      = errors.New("the file ends early")
	ErrSyntax   = errors.New("the JSON is broken")
	ErrTooLarge = errors.New("a value is past the size limit")
)

// firefoxWrapper is the JSONP call that Firefox can put around a HAR.
const firefoxWrapper = "onInputData("

// IsText reports whether a text that starts with head could be split.
func IsText(head []byte) bool {
	head = bytes.TrimLeft(head, " \t\r\n")
	return len(head) > 0 && (head[0] == '{' || head[0] == '[' || bytes.HasPrefix(head, []byte(`"v1"`)) ||
		bytes.HasPrefix(head, []byte(firefoxWrapper)) || sse.IsStream(head))
}

// Split streams the values of a text to emit, which owns each batch. An object
// counts as a mere wrapper when isKnown accepts the first element of its list.
// The values before an error have all been emitted.
func Split(text io.Reader, isKnown func(value []byte) bool, emit func(*Batch) error) (Outline, error) {
	s := &splitter{scanner: scanner{source: text, emit: emit}, isKnown: isKnown}
	err := s.text()
	if errors.Is(s.err, io.ErrUnexpectedEOF) {
		err = ErrCut
	} else if s.err != nil && !errors.Is(s.err, io.EOF) {
		err = s.err
	}
	if emitErr := s.handOver(); emitErr != nil {
		err = emitErr
	}
	return s.Outline, err
}

type splitter struct {
	scanner
	Outline
	isKnown func([]byte) bool
	isLines bool
}

func (s *splitter) add(kind Kind, raw []byte) {
	s.Entries++
	s.batch.Values = append(s.batch.Values, Value{kind, s.Entries, raw})
	s.mark = s.pos
}

func (s *splitter) text() error {
	const headSize = 64 << 10
	first := s.peek()
	if head := s.buf[s.pos:]; first != '{' && sse.IsStream(head[:min(len(head), headSize)]) {
		return s.eventStream()
	}
	if bytes.HasPrefix(s.buf[s.pos:], []byte(firefoxWrapper)) {
		s.pos += len(firefoxWrapper)
		return s.topLevel()
	}
	for s.peek() != 0 {
		if err := s.topLevel(); err != nil {
			return err
		}
		s.mark = s.pos
	}
	if s.Entries == 1 && !s.IsList && !s.IsHAR && len(s.batch.Values) == 1 {
		s.batch.Values[0].Entry = 0
	}
	return nil
}

func (s *splitter) eventStream() error {
	for more := true; more; {
		more = s.refill()
	}
	if !errors.Is(s.err, ErrTooLarge) {
		s.batch.Values = append(s.batch.Values, Value{Kind: EventStream, Raw: s.buf[s.pos:]})
	}
	return nil
}

func (s *splitter) topLevel() error {
	first := s.peek()
	s.mark = s.pos
	if s.isLines = s.isLines || first == '{' && s.Entries == 0 && startsLines(s.buf[s.pos:]); s.isLines {
		// A broken line must not swallow the lines after it.
		line := bytes.TrimSpace(s.line())
		if string(line) == "[DONE]" || len(line) > 1 && wire.First(line) == nil && !errors.Is(s.err, ErrTooLarge) {
			s.pos += len(line)
			s.add(JSON, line)
			return nil
		}
	}
	switch first {
	case '[':
		s.IsList = true
		return s.array(JSON)
	case '{':
		if isWrapper, err := s.wrapper(); isWrapper {
			return err
		}
		s.pos = s.mark
	}
	value, err := s.element(JSON)
	if s.Entries == 1 && err == nil { // its first line may be longer than a block
		s.isLines = bytes.IndexByte(value, '\n') < 0
	}
	return err
}

// startsLines tells JSON Lines by its second line, since the first may be broken:
// no JSON value goes on with an object except after one of these signs.
func startsLines(head []byte) bool {
	first, rest, _ := bytes.Cut(head, []byte("\n"))
	first = bytes.TrimSpace(first)
	return bytes.HasPrefix(rest, []byte("{")) && !bytes.ContainsAny(first[len(first)-1:], "[,:")
}

// element adds the next value to the batch.
func (s *splitter) element(kind Kind) ([]byte, error) {
	value := s.value()
	switch {
	case value != nil:
		s.add(kind, value)
	case errors.Is(s.err, ErrTooLarge) && s.pos < len(s.buf):
		if !s.discardValue() {
			return nil, ErrTooLarge
		}
		s.add(Oversized, nil)
	default:
		if kind == JSON && s.pos < len(s.buf) {
			s.batch.Values = append(s.batch.Values, Value{Fragment, s.Entries + 1, s.buf[s.pos:]})
		}
		return nil, ErrCut
	}
	return value, nil
}

func (s *splitter) array(kind Kind) error {
	s.pos++
	for !s.take(']') {
		if _, err := s.element(kind); err != nil {
			return err
		}
		if !s.take(',') && s.peek() != ']' {
			return s.surprise()
		}
	}
	return nil
}

// wrapper streams the list inside a HAR or a home-made dump. For any other
// object it reports false, having kept the object's bytes.
func (s *splitter) wrapper() (isWrapper bool, err error) {
	err = s.object(func(key string) (bool, error) {
		switch {
		case key == "log" && s.peek() == '{':
			return true, s.object(func(key string) (bool, error) {
				if key != "entries" || s.peek() != '[' {
					return false, nil
				}
				isWrapper, s.IsHAR = true, true
				return true, s.array(HAREntry)
			})
		case s.peek() == '[' && s.isWrappedList(key):
			isWrapper, s.IsList = true, true
			return true, s.array(JSON)
		}
		return false, nil
	})
	return isWrapper, err
}

func (s *splitter) isWrappedList(key string) bool {
	if key != "items" && key != "data" && key != "chats" && key != "events" {
		return key == "conversations"
	}
	start := s.pos - s.mark
	s.pos++
	first := s.value()
	s.pos = s.mark + start
	return first != nil && s.isKnown(first)
}

// object offers each member to read, and moves past those that it leaves.
func (s *splitter) object(read func(key string) (bool, error)) error {
	s.pos++
	for !s.take('}') {
		if s.peek() != '"' {
			return s.surprise()
		}
		key := string(bytes.Trim(s.value(), `"`))
		if !s.take(':') {
			return s.surprise()
		}
		if wasRead, err := read(key); err != nil {
			return err
		} else if !wasRead && s.value() == nil {
			return ErrCut
		}
		if !s.take(',') && s.peek() != '}' {
			return s.surprise()
		}
	}
	return nil
}

func (s *splitter) surprise() error {
	if s.peek() == 0 || s.err != nil && wire.First(s.buf[s.pos:]) == nil {
		return ErrCut
	}
	return ErrSyntax
}

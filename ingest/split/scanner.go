package split

import (
	"bytes"
	"io"
	"sync"

	"citetrace/ingest/capture"
	"citetrace/ingest/wire"
)

// A block is large enough to make hand-overs rare, and small enough to still
// be in the processor's cache when a worker parses it.
const blockSize = 1 << 20

var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

// A scanner reads blocks and lends them out with the values found in them.
type scanner struct {
	source io.Reader
	emit   func(*Batch) error
	err    error // io.EOF at a clean end

	buf   []byte
	pos   int
	mark  int // bytes from here on survive a refill
	batch Batch
}

// refill reads more, after passing on the values found so far.
func (s *scanner) refill() bool {
	if s.err != nil {
		return false
	}
	kept := s.buf[s.mark:]
	if len(kept) >= capture.LargestDocument {
		s.err = ErrTooLarge
		return false
	}
	var next []byte
	if len(kept) <= blockSize/2 {
		next = blocks.Get().(*[blockSize]byte)[:]
	} else {
		next = make([]byte, min(2*len(kept)+blockSize, capture.LargestDocument))
	}
	filled, pos := copy(next, kept), s.pos-s.mark
	s.err = s.handOver()
	for filled < len(next) && s.err == nil {
		var n int
		n, s.err = s.source.Read(next[filled:])
		filled += n
	}
	s.buf, s.pos, s.mark = next[:filled], pos, 0
	return filled > len(kept)
}

// handOver gives up the buffer.
func (s *scanner) handOver() error {
	batch := s.batch
	batch.block, s.batch.Values = s.buf, nil
	if len(batch.Values) == 0 {
		batch.Release()
		return nil
	}
	return s.emit(&batch)
}

// peek moves past white space to the next byte, and returns 0 at the end.
func (s *scanner) peek() byte {
	for {
		for ; s.pos < len(s.buf); s.pos++ {
			if c := s.buf[s.pos]; c > ' ' {
				return c
			}
		}
		if !s.refill() {
			return 0
		}
	}
}

// take moves past the next byte if it is c.
func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

// value moves past the next value and returns it, or nil if the input ends
// first. The value is good until the next refill, unless it joins the batch.
func (s *scanner) value() []byte {
	for s.peek() != 0 {
		if value := wire.First(s.buf[s.pos:]); value != nil {
			s.pos += len(value)
			return s.buf[s.pos-len(value) : s.pos : s.pos]
		}
		if !s.refill() {
			break
		}
	}
	return nil
}

// line returns the rest of the current line without moving.
func (s *scanner) line() []byte {
	for {
		if end := bytes.IndexByte(s.buf[s.pos:], '\n'); end >= 0 {
			return s.buf[s.pos : s.pos+end]
		}
		if !s.refill() {
			return s.buf[s.pos:]
		}
	}
}

// discardValue drops a value that is too large to hold, so that those after it
// still load. It reports whether the value ended within a few times the limit.
func (s *scanner) discardValue() bool {
	const mostDiscarded = 3 * capture.LargestDocument
	depth, inString, isEscaped := 0, false, false
	s.err = nil
	for discarded := 0; discarded < mostDiscarded; discarded += len(s.buf) {
		for ; s.pos < len(s.buf); s.pos++ {
			switch c := s.buf[s.pos]; {
			case isEscaped:
				isEscaped = false
			case inString:
				inString, isEscaped = c != '"', c == '\\'
			case c == '"':
				inString = true
			case c == '{' || c == '[':
				depth++
			case c == '}' || c == ']':
				depth--
			}
			if depth == 0 && !inString {
				s.pos++
				return true
			}
		}
		if s.mark = s.pos; !s.refill() {
			return false
		}
	}
	return false
}

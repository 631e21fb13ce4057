package wire

import (
	"bytes"
	"errors"
	"iter"
	"sync"
)

// A Type is the type of a JSON value.
type Type byte

// The types. End stands for the end of the data, or an earlier error.
const (
	End Type = iota
	Object
	Array
	String
	Number
	Bool
	Null
)

// ErrSyntax is the error for broken JSON. It gives no place, so as to quote no content.
var ErrSyntax = errors.New("the JSON is broken")

// A Reader walks JSON. In each turn of a loop over an Object or Array, exactly
// one value must be read or skipped.
//
// Vendors change types without notice, so a value of an unexpected type is
// skipped and gives the zero value; Mismatch names where that happened. An
// error ends all loops and is kept for Err, which spares a check after each field.
type Reader struct {
	data     []byte
	at       int
	err      error
	key      []byte
	mismatch string

	labels [256]string // the last one seen for each hash
	slab   []byte      // short strings share it, and so one allocation
}

var readers = sync.Pool{New: func() any { return new(Reader) }}

// NewReader checks data and starts on it. Broken JSON reads as nothing.
func NewReader(data []byte) *Reader {
	r := Skim(data)
	if !IsValid(data) {
		r.fail()
	}
	return r
}

// Skim starts on data without checking it: for JSON that has been or will be
// checked, or whose beginning is wanted even if its end is missing.
func Skim(data []byte) *Reader {
	r := readers.Get().(*Reader)
	r.data, r.at, r.err, r.mismatch = data, 0, nil, ""
	return r
}

// Close is optional, and makes the next Reader cheaper.
func (r *Reader) Close() {
	r.data, r.key = nil, nil
	readers.Put(r)
}

// Err returns ErrSyntax or nil.
func (r *Reader) Err() error { return r.err }

// Mismatch returns the first key whose value was neither null nor of the type asked for.
func (r *Reader) Mismatch() string { return r.mismatch }

func (r *Reader) fail() { r.err, r.at = ErrSyntax, len(r.data) }

// peek moves past white space to the next byte, and returns 0 at the end.
func (r *Reader) peek() byte {
	for at := r.at; at < len(r.data); at++ {
		if c := r.data[at]; c > ' ' {
			r.at = at
			return c
		}
	}
	return 0
}

// Next returns the type of the next value.
func (r *Reader) Next() Type {
	switch r.peek() {
	case 0:
		return End
	case '"':
		return String
	case '{':
		return Object
	case '[':
		return Array
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	}
	return Number
}

// is reports whether the next value has the wanted type, and skips it if not.
func (r *Reader) is(wanted Type) bool {
	next := r.Next()
	if next == wanted {
		return true
	}
	if next != Null && r.mismatch == "" {
		r.mismatch = string(r.key)
	}
	r.Skip()
	return false
}

// Skip moves past the next value.
func (r *Reader) Skip() { r.Raw() }

// Raw returns the next value undecoded, pointing into the data.
func (r *Reader) Raw() []byte {
	kind := r.Next()
	rest := r.data[r.at:]
	var value []byte
	switch {
	case kind == String:
		// Most strings are short and plain, and not worth a call into sonic.
		if end := 1 + bytes.IndexByte(rest[1:], '"'); end > 0 && rest[end-1] != '\\' {
			value = rest[:end+1]
		}
	case (kind == Array || kind == Object) && len(rest) > 1 && rest[1] == rest[0]+2: // [] or {}
		value = rest[:2]
	}
	if value == nil {
		if value = First(rest); value == nil && kind >= Number {
			value = rest
		}
	}
	if r.at += len(value); value == nil {
		r.fail()
	}
	return value[:len(value):len(value)]
}

// more moves to the next member or element, or past the closing bracket.
func (r *Reader) more(closer byte) bool {
	switch r.peek() {
	case ',':
		r.at++
	case closer:
		r.at++
		return false
	case 0:
		r.fail()
		return false
	}
	return true
}

// nextKey reads up to a member's value.
func (r *Reader) nextKey() bool {
	if !r.more('}') {
		return false
	}
	if r.peek() == '"' {
		if r.key, _ = r.text(); r.peek() == ':' {
			r.at++
			return true
		}
	}
	r.fail()
	return false
}

func (r *Reader) enter(kind Type) bool {
	if !r.is(kind) {
		return false
	}
	r.at++
	return true
}

// Object yields the keys of the next value.
func (r *Reader) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := r.enter(Object); more && r.nextKey(); {
			more = yield(r.key)
		}
	}
}

// Array yields the indexes of the next value.
func (r *Reader) Array() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, more := 0, r.enter(Array); more && r.more(']'); i++ {
			more = yield(i)
		}
	}
}

// Member yields once if the next value is an object with this key, and skips
// all its other members.
func (r *Reader) Member(name string) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		for more := r.enter(Object); more && r.nextKey(); {
			if string(r.key) == name {
				more = yield(struct{}{})
			} else {
				r.Skip()
			}
		}
	}
}

// Get returns the value under a key of an object, unchecked, or nil.
func Get(object []byte, key string) []byte {
	r := Skim(object)
	defer r.Close()
	for range r.Member(key) {
		return r.Raw()
	}
	return nil
}

// Elements returns the values of an array, unchecked, up to where it is cut.
func Elements(array []byte) (elements [][]byte) {
	r := Skim(array)
	defer r.Close()
	for range r.Array() {
		if element := r.Raw(); element != nil {
			elements = append(elements, element)
		}
	}
	return elements
}

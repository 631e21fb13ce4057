// Package wire reads the few fields that we use out of large JSON, on jx.
//
// Vendors change types without notice, so a value of an unexpected type is
// skipped and gives the zero value; Mismatch names where that happened. The
// first syntax error ends all loops and is kept for Err, which spares callers
// a check after every field.
package wire

import (
	"errors"
	"iter"
	"strconv"
	"sync"

	"github.com/go-faster/jx"

	"citetrace/schema"
)

// A Reader walks one JSON value. In each turn of a loop over an Object or
// Array, exactly one value must be read or skipped.
type Reader struct {
	d        jx.Decoder
	err      error
	key      []byte
	scratch  []byte
	mismatch string
	labels   map[string]string
}

var readers = sync.Pool{New: func() any { return &Reader{labels: map[string]string{}} }}

// NewReader starts on data. Close is optional and makes the next one cheaper.
func NewReader(data []byte) *Reader {
	r := readers.Get().(*Reader)
	r.d.ResetBytes(data)
	r.err, r.key, r.mismatch = nil, nil, ""
	return r
}

// Close frees the Reader for reuse.
func (r *Reader) Close() {
	r.d.ResetBytes(nil)
	r.key = nil
	readers.Put(r)
}

// Err returns the first syntax error.
func (r *Reader) Err() error { return r.err }

// Mismatch returns the first key whose value was neither null nor of the type asked for.
func (r *Reader) Mismatch() string { return r.mismatch }

func (r *Reader) note(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Next returns the type of the next value.
func (r *Reader) Next() jx.Type { return r.d.Next() }

// Skip checks the next value and moves past it.
func (r *Reader) Skip() { r.note(r.d.Skip()) }

// is reports whether the next value has the wanted type, and skips it if not.
func (r *Reader) is(wanted jx.Type) bool {
	next := r.d.Next()
	if next == wanted {
		return true
	}
	if next != jx.Null && r.mismatch == "" {
		r.mismatch = string(r.key)
	}
	r.Skip()
	return false
}

// Object yields the keys of the next value.
func (r *Reader) Object() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !r.is(jx.Object) {
			return
		}
		members, err := r.d.ObjIter()
		if err != nil {
			r.note(err)
			return
		}
		for r.err == nil && members.Next() {
			if r.key = members.Key(); !yield(r.key) {
				return
			}
		}
		r.note(members.Err())
	}
}

// Array yields the indexes of the next value.
func (r *Reader) Array() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !r.is(jx.Array) {
			return
		}
		elements, err := r.d.ArrIter()
		if err != nil {
			r.note(err)
			return
		}
		for i := 0; r.err == nil && elements.Next(); i++ {
			if !yield(i) {
				return
			}
		}
		r.note(elements.Err())
	}
}

// Member yields once if the next value is an object with this key, and skips
// all its other members.
func (r *Reader) Member(name string) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		for key := range r.Object() {
			if string(key) != name {
				r.Skip()
			} else if !yield(struct{}{}) {
				return
			}
		}
	}
}

// Bytes returns the next string, which may point into the data.
func (r *Reader) Bytes() []byte {
	if !r.is(jx.String) {
		return nil
	}
	text, err := r.d.StrBytes()
	r.note(err)
	return text
}

// String returns a copy of the next string.
func (r *Reader) String() string {
	r.scratch = r.Append(r.scratch[:0])
	return string(r.scratch)
}

// Append adds the next string to dst.
func (r *Reader) Append(dst []byte) []byte {
	if !r.is(jx.String) {
		return dst
	}
	dst, err := r.d.StrAppend(dst)
	r.note(err)
	return dst
}

// Label is String for the few short values that come again and again.
func (r *Reader) Label() string {
	const mostLabels, longestLabel = 1024, 64
	text := r.Bytes()
	label, ok := r.labels[string(text)]
	if !ok {
		if label = string(text); len(r.labels) < mostLabels && len(label) <= longestLabel {
			r.labels[label] = label
		}
	}
	return label
}

// Strings returns the next array of strings.
func (r *Reader) Strings() (list []string) {
	for range r.Array() {
		list = append(list, r.String())
	}
	return list
}

// Number returns the next number, also when it is written in a string.
func (r *Reader) Number() schema.Optional[float64] {
	var text []byte
	if r.Next() == jx.String {
		text = r.Bytes()
	} else if r.is(jx.Number) {
		text = r.Raw()
	}
	if len(text) == 0 || text[len(text)-1] > '9' { // NaN and Inf are no numbers
		return schema.Optional[float64]{}
	}
	number, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return schema.Optional[float64]{}
	}
	return schema.Known(number)
}

// Flag returns the next boolean.
func (r *Reader) Flag() schema.Flag {
	if !r.is(jx.Bool) {
		return schema.Unknown
	}
	value, err := r.d.Bool()
	r.note(err)
	return schema.FlagOf(value)
}

// Raw checks the next value and returns it undecoded, pointing into the data.
func (r *Reader) Raw() []byte {
	r.Next() // moves past white space, which jx would include
	raw, err := r.d.Raw()
	r.note(err)
	return raw
}

// End checks that nothing follows the value that was read, and returns Err.
func (r *Reader) End() error {
	if r.err == nil && r.Next() != jx.Invalid {
		r.err = errors.New("text after the value")
	}
	return r.err
}

package wire

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"

	"citetrace/schema"
)

// text reads the string that is known to come next. It points into the data
// unless it is a copy.
func (r *Reader) text() (text []byte, isCopy bool) {
	if length := shortPlainLength(r.data[r.at+1:]); length >= 0 {
		r.at += length + len(`""`)
		return r.data[r.at-1-length : r.at-1], false
	}
	raw := r.Raw()
	if raw == nil {
		return nil, false
	}
	if text = raw[1 : len(raw)-1]; bytes.IndexByte(text, '\\') < 0 {
		return text, false
	}
	text, ok := unescape(text)
	if !ok {
		r.fail()
	}
	return text, true
}

// shortPlainLength finds the closing quote of a short string with no escape,
// eight bytes at a time, or returns -1. Every key is such a string, and for
// those a call to anything would cost more than the search.
func shortPlainLength(text []byte) int {
	const longest, ones, highs = 48, 0x0101010101010101, 0x8080808080808080
	for at := 0; at < longest && at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(text[at:])
		quotes, backslashes := word^('"'*ones), word^('\\'*ones) // zero where they match
		if found := ((quotes-ones)&^quotes | (backslashes-ones)&^backslashes) & highs; found != 0 {
			if at += bits.TrailingZeros64(found) / 8; text[at] == '"' {
				return at
			}
			break
		}
	}
	return -1
}

// Bytes returns the next string, which may point into the data.
func (r *Reader) Bytes() (text []byte) {
	if r.is(String) {
		text, _ = r.text()
	}
	return text[:len(text):len(text)]
}

// String returns a copy of the next string.
func (r *Reader) String() string {
	const slabSize, longestShared = 8 << 10, 512
	if !r.is(String) {
		return ""
	}
	text, isCopy := r.text()
	switch {
	case isCopy:
		return view(text)
	case len(text) > longestShared:
		return string(text)
	case len(text) > cap(r.slab)-len(r.slab):
		r.slab = make([]byte, 0, slabSize)
	}
	r.slab = append(r.slab, text...)
	return view(r.slab[len(r.slab)-len(text):])
}

// Text decodes a JSON string by itself, and gives "" for anything else.
func Text(value []byte) string {
	r := Skim(value)
	defer r.Close()
	return r.String()
}

// Label is String for the few short values that come again and again.
func (r *Reader) Label() string {
	text := r.Bytes()
	if len(text) == 0 {
		return ""
	}
	label := &r.labels[byte(len(text))*31+text[0]*7+text[len(text)/2]*3+text[len(text)-1]]
	if *label != string(text) {
		*label = string(text)
	}
	return *label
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
	if r.Next() == String {
		text = r.Bytes()
	} else if r.is(Number) {
		text = r.Raw()
	}
	if len(text) == 0 || text[len(text)-1] > '9' { // NaN and Inf are no numbers
		return schema.Optional[float64]{}
	}
	number, err := strconv.ParseFloat(view(text), 64)
	if err != nil {
		return schema.Optional[float64]{}
	}
	return schema.Known(number)
}

// Flag returns the next boolean.
func (r *Reader) Flag() schema.Flag {
	if !r.is(Bool) {
		return schema.Unknown
	}
	return schema.FlagOf(string(r.Raw()) == "true")
}

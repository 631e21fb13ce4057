package wire

import (
	"bytes"
	"strconv"

	"citetrace/schema"
)

// text reads the string that is known to come next. It points into the data
// unless it is a copy.
func (r *Reader) text() (text []byte, isCopy bool) {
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

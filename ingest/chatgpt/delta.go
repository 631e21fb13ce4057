package chatgpt

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf16"

	"citetrace/ingest/wire"
)

// A delta is one operation of delta encoding v1.
type delta struct {
	path, op string
	value    []byte
}

// Real deltas go about ten levels deep and add elements in order.
const (
	deepestPath  = 100
	widestGap    = 100
	widestObject = 2000
	deepestPatch = 8
)

var (
	errDeltaLimit = errors.New("a delta's path is over 100 levels deep, skips over 100 array elements or enters an object of over 2,000 keys")
	errBadDelta   = errors.New("a delta does not fit the message that it edits")
	errUnknownOp  = errors.New("a delta has an unknown operation")
)

func (v *value) apply(d delta, nesting int) (err error) {
	if strings.Count(d.path, "/") > deepestPath || nesting > deepestPatch {
		return errDeltaLimit
	}
	for rest, more := strings.TrimPrefix(d.path, "/"), d.path != ""; more; {
		var segment string
		segment, rest, more = strings.Cut(rest, "/")
		if !more && d.op == "remove" {
			v.remove(segment)
			return nil
		}
		if v, err = v.child(segment, !more && d.op == "add"); err != nil {
			return err
		}
	}
	switch d.op {
	case "add", "replace", "remove":
		*v = value{raw: d.value}
	case "append":
		return v.append(value{raw: d.value})
	case "truncate":
		return v.truncate(d.value)
	case "patch":
		return v.patch(d.value, nesting)
	default:
		return errUnknownOp
	}
	return nil
}

func (v *value) remove(segment string) {
	v.expand(wire.Object)
	if at := v.find(unescapeSegment(segment)); at >= 0 {
		v.members = slices.Delete(v.members, at, at+1)
	}
	if index, ok := arrayIndex(segment); ok && index < len(v.elements) {
		v.elements = slices.Delete(v.elements, index, index+1)
	}
}

func (v *value) append(more value) error {
	switch kind := v.kind(); {
	case kind == wire.String && more.kind() == wire.String:
		// Joining the escaped forms also mends an emoji that was sent in halves.
		if !v.isOwned {
			v.raw, v.isOwned = slices.Clone(v.raw), true
		}
		v.raw = append(v.raw[:len(v.raw)-1], more.raw[1:]...)
	case kind == wire.Array && more.kind() != wire.Array:
		v.expand(kind)
		v.elements = append(v.elements, more)
	case kind == more.kind() && kind != wire.Null:
		v.expand(kind)
		more.expand(kind)
		v.elements = append(v.elements, more.elements...)
		for _, m := range more.members {
			target, err := v.member(string(m.key))
			if err != nil {
				return err
			}
			*target = m.value
		}
	default:
		*v = more
	}
	return nil
}

// truncate counts a string's length in UTF-16 units, as the web client does.
func (v *value) truncate(count []byte) error {
	keep, ok := arrayIndex(string(count))
	if !ok {
		return errBadDelta
	}
	switch v.kind() {
	case wire.Array:
		v.expand(wire.Array)
		v.elements = v.elements[:min(keep, len(v.elements))]
	case wire.String:
		units := utf16.Encode([]rune(wire.Text(v.raw)))
		*v = value{raw: appendString(nil, []byte(string(utf16.Decode(units[:min(keep, len(units))])))), isOwned: true}
	}
	return nil
}

// patch applies a list of deltas, which inherit nothing from one another.
func (v *value) patch(list []byte, nesting int) error {
	r := wire.Skim(list)
	defer r.Close()
	for range r.Array() {
		var d delta
		for key := range r.Object() {
			if !d.readField(key, r) {
				r.Skip()
			}
		}
		if err := v.apply(d, nesting+1); err != nil {
			return err
		}
	}
	return nil
}

func (d *delta) readField(key []byte, r *wire.Reader) bool {
	switch string(key) {
	case "p":
		d.path = r.Label()
	case "o":
		d.op = r.Label()
	case "v":
		d.value = r.Raw()
	default:
		return false
	}
	return true
}

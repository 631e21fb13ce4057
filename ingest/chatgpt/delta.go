package chatgpt

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"citetrace/ingest/wire"
)

// A value is JSON that deltas edit. It stays undecoded until a delta reaches
// into it, and is written out again for the one message decoder to read.
type value struct {
	raw      []byte   // nil once expanded
	isOwned  bool     // raw may be appended to
	members  []member // searched in order, which beats a map at their usual number
	elements []value
}

type member struct {
	key []byte
	value
}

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

func (v *value) kind() wire.Type {
	switch {
	case v.members != nil, len(v.raw) > 0 && v.raw[0] == '{':
		return wire.Object
	case v.elements != nil, len(v.raw) > 0 && v.raw[0] == '[':
		return wire.Array
	case len(v.raw) > 0 && v.raw[0] == '"':
		return wire.String
	}
	return wire.Null
}

// expand decodes one level. Anything but a container is replaced by an empty
// one of the kind given.
func (v *value) expand(otherwise wire.Type) {
	if v.members != nil || v.elements != nil {
		return
	}
	kind, raw := v.kind(), v.raw
	if kind != wire.Object && kind != wire.Array {
		kind, raw = otherwise, nil
	}
	r := wire.Skim(raw)
	defer r.Close()
	if *v = (value{}); kind == wire.Array {
		v.elements = []value{}
		for range r.Array() {
			v.elements = append(v.elements, value{raw: r.Raw()})
		}
		return
	}
	v.members = make([]member, 0, 16)
	for key := range r.Object() {
		v.members = append(v.members, member{key, value{raw: r.Raw()}})
	}
}

func (v *value) find(key string) int {
	return slices.IndexFunc(v.members, func(m member) bool { return string(m.key) == key })
}

// member finds or creates the value under a key.
func (v *value) member(key string) (*value, error) {
	if len(v.members) > widestObject {
		return nil, errDeltaLimit
	}
	at := v.find(key)
	if at < 0 {
		at, v.members = len(v.members), append(v.members, member{key: []byte(key)})
	}
	return &v.members[at].value, nil
}

// child finds or creates the value under one segment of a JSON Pointer.
func (v *value) child(segment string, inserts bool) (*value, error) {
	index, isIndex := arrayIndex(segment)
	if isIndex {
		v.expand(wire.Array)
	} else {
		v.expand(wire.Object)
	}
	if v.members != nil {
		return v.member(unescapeSegment(segment))
	}
	switch {
	case segment == "-":
		index = len(v.elements)
	case !isIndex:
		return nil, errBadDelta
	case index > len(v.elements)+widestGap:
		return nil, errDeltaLimit
	case inserts && index < len(v.elements):
		v.elements = slices.Insert(v.elements, index, value{})
	}
	for len(v.elements) <= index {
		v.elements = append(v.elements, value{})
	}
	return &v.elements[index], nil
}

func arrayIndex(segment string) (int, bool) {
	if segment == "" || segment[0] < '0' || segment[0] > '9' {
		return 0, false
	}
	index, err := strconv.ParseInt(segment, 10, 32) // the largest value on overflow, which is refused
	return int(index), !errors.Is(err, strconv.ErrSyntax)
}

func unescapeSegment(segment string) string {
	if strings.IndexByte(segment, '~') < 0 {
		return segment
	}
	return strings.ReplaceAll(strings.ReplaceAll(segment, "~1", "/"), "~0", "~")
}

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

// appendTo writes the value's JSON.
func (v *value) appendTo(buf []byte) []byte {
	switch {
	case v.members != nil:
		buf = append(buf, '{')
		for i := range v.members {
			buf = append(appendString(buf, v.members[i].key), ':')
			buf = append(v.members[i].appendTo(buf), ',')
		}
		return append(bytes.TrimSuffix(buf, []byte(",")), '}')
	case v.elements != nil:
		buf = append(buf, '[')
		for i := range v.elements {
			buf = append(v.elements[i].appendTo(buf), ',')
		}
		return append(bytes.TrimSuffix(buf, []byte(",")), ']')
	case v.raw == nil:
		return append(buf, "null"...)
	}
	return append(buf, v.raw...)
}

func appendString(buf, text []byte) []byte {
	if !slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' }) {
		return append(append(append(buf, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(string(text)) // a string always encodes
	return append(buf, quoted...)
}

package chatgpt

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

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
	var room [32]member
	members := room[:0]
	for key := range r.Object() {
		members = append(members, member{key, value{raw: r.Raw()}})
	}
	v.members = append(make([]member, 0, len(members)+2), members...)
}

func (v *value) find(key string) int {
	for i := range v.members {
		if string(v.members[i].key) == key {
			return i
		}
	}
	return -1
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

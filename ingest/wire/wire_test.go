package wire

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"citetrace/schema"
)

func decodeAny(r *Reader) any {
	switch r.Next() {
	case Object:
		members := map[string]any{}
		for key := range r.Object() {
			members[string(key)] = decodeAny(r)
		}
		return members
	case Array:
		elements := []any{}
		for range r.Array() {
			elements = append(elements, decodeAny(r))
		}
		return elements
	case String:
		return r.String()
	case Number:
		return r.Number().Value
	case Bool:
		return r.Flag() == schema.Yes
	}
	r.Skip()
	return nil
}

// FuzzReader holds the Reader to the standard library, and skims whatever that refuses.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		` {"a" : [1, -2.5e3, true, null, {}, []], "\u0062\\": "x\"\\", "c": "\ud83d\ude02 \ud83d é\n"} `,
		`7`, `""`, `{"a":1,}`, `[1,,2]`, `{"a":tru}`, `{"a" 1}`, `[1] x`, `["a`, `[01]`, `{"a":"\q"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if !utf8.Valid(data) || len(data) > 4000 {
			return
		}
		decodeAny(Skim(data))
		r := NewReader(data)
		got := decodeAny(r)
		var want any
		if err := json.Unmarshal(data, &want); err == nil {
			if diff := cmp.Diff(want, got); diff != "" || r.Err() != nil {
				t.Errorf("%q: %v (-want +got):\n%s", data, r.Err(), diff)
			}
			return
		}
		// Raw control characters are let through: they are unambiguous.
		hasControl := bytes.ContainsFunc(data, func(c rune) bool { return c < ' ' })
		if r.Err() == nil && !json.Valid(data) && !hasControl {
			t.Errorf("%q was accepted", data)
		}
	})
}

func TestAnUnexpectedTypeIsSkippedAndNamed(t *testing.T) {
	r := NewReader([]byte(`{"a":null,"b":{"c":[1]},"d":"kept"}`))
	var texts []string
	for range r.Object() {
		texts = append(texts, r.String())
	}
	if got := strings.Join(texts, "|"); got != "||kept" || r.Mismatch() != "b" || r.Err() != nil {
		t.Errorf("got %q, mismatch %q, %v", got, r.Mismatch(), r.Err())
	}
}

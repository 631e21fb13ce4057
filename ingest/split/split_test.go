package split

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"citetrace/ingest/capture"
)

func splitAll(text io.Reader) (values []string, err error) {
	isKnown := func(value []byte) bool { return bytes.Contains(value, []byte("known")) }
	_, err = Split(text, isKnown, func(batch *Batch) error {
		for _, value := range batch.Values {
			values = append(values, []string{"", "entry ", "stream ", "fragment ", "oversized"}[value.Kind]+string(value.Raw))
		}
		batch.Release()
		return nil
	})
	return values, err
}

func TestShapes(t *testing.T) {
	for _, c := range []struct {
		text, want string
		err        error
	}{
		{` [ {"a":"]}\""} , "v1",7,[1]] `, `{"a":"]}\""}|"v1"|7|[1]`, nil},
		{`[]`, ``, nil},
		{"{\"a\":1}\n\n{\"b\":\n{\"c\":3}\r\n[DONE]\n", `{"a":1}|{"b":|{"c":3}|[DONE]`, nil},
		{"{\n\"a\":1\n}{\n\"b\":2}", "{\n\"a\":1\n}|{\n\"b\":2}", nil},
		{`{"v":1,"conversations":[{},{}],"z":[0]}`, `{}|{}`, nil},
		{`{"items":[{"known":1}]}`, `{"known":1}`, nil},
		{`{"items":[{"other":1}],"log":{"a":1}}`, `{"items":[{"other":1}],"log":{"a":1}}`, nil},
		{`{"log":{"entries":[{"a":1},{}],"creator":{}}}`, `entry {"a":1}|entry {}`, nil},
		{`onInputData({"log":{"pages":[],"entries":[{}]}});`, `entry {}`, nil},
		{"[log] start\ndata: {}\n\n", "stream [log] start\ndata: {}\n\n", nil},
		{`[{"a":1},{"b":"cu`, `{"a":1}|fragment {"b":"cu`, ErrCut},
		{`[{"a":1}`, `{"a":1}`, ErrCut},
		{`{"log":{"entries":[{},{"x`, `entry {}`, ErrCut},
		{`[{"a":1} {"b":2}]`, `{"a":1}`, ErrSyntax},
	} {
		values, err := splitAll(strings.NewReader(c.text))
		if got := strings.Join(values, "|"); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%q: got %q, %v; want %q, %v", c.text, got, err, c.want, c.err)
		}
	}
}

func TestValuesSurviveBlockBoundaries(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var want []string
	for range 60 {
		size := random.IntN(blockSize >> random.IntN(12))
		want = append(want, fmt.Sprintf(`{"text":"%s","n":[%d]}`, strings.Repeat(`\\\"}`, size/3), size))
	}
	for _, text := range []string{"[" + strings.Join(want, ",\n") + "]", strings.Join(want, "\n"), `{"conversations":[` + strings.Join(want, ",") + "]}"} {
		if got, err := splitAll(strings.NewReader(text)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%.20s: got %d values and %v, or other bytes", text, len(got), err)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestAnOversizedValueCostsOnlyItself(t *testing.T) {
	values, err := splitAll(io.MultiReader(
		strings.NewReader(`[{"a":1},{"b":"`), io.LimitReader(endless('x'), capture.LargestDocument), strings.NewReader(`"},{"c":3}]`)))
	if got, want := strings.Join(values, "|"), `{"a":1}|oversized|{"c":3}`; got != want || err != nil {
		t.Errorf("got %.80q, %v; want %q", got, err, want)
	}
}

func TestEndlessInputIsRefused(t *testing.T) {
	for _, c := range []struct {
		start string
		rest  endless
	}{{`[`, ' '}, {`[{"a":"`, 'x'}, {"data: {", 'x'}} {
		if _, err := splitAll(io.MultiReader(strings.NewReader(c.start), c.rest)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%q: got %v", c.start, err)
		}
	}
}

// FuzzSplit holds the splitter to the standard library on every valid array.
func FuzzSplit(f *testing.F) {
	f.Add([]byte(`[{"a":"\\"},["]"],1e3,"x",null]`))
	f.Add([]byte(`{"log":{"entries":[{}]}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := splitAll(bytes.NewReader(text))
		var want []json.RawMessage
		if json.Unmarshal(text, &want) != nil || want == nil {
			return
		}
		if err != nil || !slices.EqualFunc(got, want, func(a string, b json.RawMessage) bool { return a == string(b) }) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

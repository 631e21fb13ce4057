// Package replytest holds the checks that the formats built on package reply share.
package replytest

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/ingest/capture"
	"citetrace/ingest/ingesttest"
	"citetrace/schema"
)

// CutsAddNothing cuts a stream at every few bytes, and checks that loading the
// cut copy beside the whole one leaves each complete turn as it was.
func CutsAddNothing(t *testing.T, format capture.Format, path string) {
	t.Helper()
	const stride = 23
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	whole, compared := map[string]*schema.Turn{}, 0
	for _, turn := range ingesttest.ReadBytes(t, data, format).Turns {
		whole[turn.ID] = turn
	}
	for cut := 1; cut < len(data); cut += stride {
		for _, turn := range ingesttest.ReadBytes(t, data[:cut], format).Turns {
			want := whole[turn.ID]
			if want == nil {
				t.Fatalf("cut at byte %d gives a turn of its own: %+v", cut, turn.Record)
			}
			if want.Status != schema.Complete {
				continue
			}
			compared++
			if diff := cmp.Diff(want, schema.Merge(want, turn)); diff != "" {
				t.Fatalf("cut at byte %d changes the whole turn (-whole +merged):\n%s", cut, diff)
			}
		}
	}
	if compared == 0 {
		t.Fatal("no cut held part of a complete turn")
	}
}

// Only returns the one turn of a result.
func Only(t *testing.T, result ingesttest.Result) *schema.Turn {
	t.Helper()
	if len(result.Turns) != 1 {
		t.Fatalf("want one turn, got:\n%s", result.Dump())
	}
	return result.Turns[0]
}

package anthropic_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/ingest/anthropic"
	"citetrace/ingest/ingesttest"
	"citetrace/ingest/reply/replytest"
	"citetrace/schema"
)

func TestACutStreamAddsNothingToAWholeOne(t *testing.T) {
	replytest.CutsAddNothing(t, anthropic.Format(), "testdata/streams.sse")
}

func TestAPausedTurnIsOneRecord(t *testing.T) {
	data, err := os.ReadFile("testdata/paused.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(bytes.Lines(data))
	read := func(lines ...[]byte) *schema.Turn {
		return replytest.Only(t, ingesttest.ReadBytes(t, slices.Concat(lines...), anthropic.Format()))
	}
	whole, start, rest := read(lines...), read(lines[0]), read(lines[1])
	if diff := cmp.Diff(whole, read(lines[1], lines[0])); diff != "" {
		t.Errorf("the order of the responses matters:\n%s", diff)
	}
	if diff := cmp.Diff(whole, schema.Merge(start, whole)); diff != "" || start.ID != whole.ID {
		t.Errorf("the start alone is no copy of the whole turn:\n%s", diff)
	}
	if whole.Status != schema.Complete || start.Status != schema.Partial || rest.Status != schema.Partial || rest.HasResultList {
		t.Errorf("whole %+v\nstart %+v\nrest %+v", whole.Record, start.Record, rest.Record)
	}
}

func TestAStreamThatLostAnEventIsNotComplete(t *testing.T) {
	const stream = `data: {"type":"message_start","message":{"id":"m"}}

data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":"Tea"}}

data: {"type":"content_block_delta","index":0,"delta":{"type":"citations_del

data: {"type":"message_delta","delta":{"stop_reason":"end_turn"}}

data: {"type":"message_stop"}
`
	if turn := replytest.Only(t, ingesttest.ReadBytes(t, []byte(stream), anthropic.Format())); turn.Ending != schema.Cut {
		t.Errorf("ending = %s", turn.Ending)
	}
}

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, anthropic.Format()) }

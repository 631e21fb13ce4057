package perplexity_test

import (
	"testing"

	"citetrace/ingest/ingesttest"
	"citetrace/ingest/perplexity"
	"citetrace/ingest/reply/replytest"
)

func TestACutStreamAddsNothingToAWholeOne(t *testing.T) {
	for _, path := range []string{"testdata/steps.jsonl", "testdata/workflow.sse"} {
		replytest.CutsAddNothing(t, perplexity.Format(), path)
	}
}

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, perplexity.Format()) }

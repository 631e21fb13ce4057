package gemini_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/ingest/gemini"
	"citetrace/ingest/ingesttest"
	"citetrace/ingest/reply/replytest"
)

func TestACutStreamAddsNothingToAWholeOne(t *testing.T) {
	for _, path := range []string{"testdata/streams.sse", "testdata/stream-array.json", "testdata/interaction.sse"} {
		replytest.CutsAddNothing(t, gemini.Format(), path)
	}
}

func TestEverySpellingGivesTheSameTurn(t *testing.T) {
	for path, original := range map[string]string{
		"python-sdk.json": "grounding.json", "stream-array.json": "grounding.json", "interaction.sse": "interaction.json",
	} {
		want := replytest.Only(t, ingesttest.Read(t, gemini.Format(), "testdata/"+original))
		got := replytest.Only(t, ingesttest.Read(t, gemini.Format(), "testdata/"+path))
		if diff := cmp.Diff(want, got); diff != "" || len(got.Citations) == 0 {
			t.Errorf("%s (-%s +got):\n%s", path, original, diff)
		}
	}
}

func TestASegmentCountsFromItsPart(t *testing.T) {
	const body = `{"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"Grün. "},{"text":"Grün. Gelb."}]},"groundingMetadata":{
		"groundingChunks":[{"web":{"uri":"https://a.example/"}}],
		"groundingSupports":[{"segment":{"partIndex":1,"endIndex":6,"text":"Grün."},"groundingChunkIndices":[0]}]}}]}`
	turn := replytest.Only(t, ingesttest.ReadBytes(t, []byte(body), gemini.Format()))
	if len(turn.Citations) != 1 || turn.Citations[0].StartIndex.Value != 6 {
		t.Errorf("citations = %+v", turn.Citations)
	}
}

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, gemini.Format()) }

package openai_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"citetrace/ingest/ingesttest"
	"citetrace/ingest/openai"
	"citetrace/ingest/reply/replytest"
	"citetrace/schema"
)

func TestACutStreamAddsNothingToAWholeOne(t *testing.T) {
	replytest.CutsAddNothing(t, openai.Format(), "testdata/streams.sse")
}

func TestChipsAreFoundWhateverTheOffsetsCount(t *testing.T) {
	const chip = "([a.example](https://a.example/))"
	for unit, start := range map[string]int{"code points": 8, "UTF-16": 10, "bytes": 15, "nothing": 400} {
		body := fmt.Sprintf(`{"object":"response","status":"completed","output":[{"type":"message","content":[{"type":"output_text",
			"text":"🍵🍵 Tée. %s","annotations":[{"type":"url_citation","url":"https://a.example/","start_index":%d,"end_index":%d}]}]}]}`,
			chip, start, start+len(chip))
		turn := replytest.Only(t, ingesttest.ReadBytes(t, []byte(body), openai.Format()))
		if turn.Answer != "🍵🍵 Tée." || len(turn.Citations) != 1 || turn.Citations[0].Claim != turn.Answer {
			t.Errorf("%s: answer %q, citations %+v", unit, turn.Answer, turn.Citations)
		}
	}
}

func TestBatchesThatShareCustomIDsGiveNoWrongPrompt(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/batch")); err != nil {
		t.Fatal(err)
	}
	other := `{"custom_id":"a","method":"POST","url":"/v1/responses","body":{"input":"What is coffee?"}}`
	if err := os.WriteFile(filepath.Join(folder, "other.jsonl"), []byte(other), 0o600); err != nil {
		t.Fatal(err)
	}
	result := ingesttest.Read(t, openai.Format(), folder)
	if dump := result.Dump(); strings.Contains(dump, "What is") || !strings.Contains(dump, "share a result's custom_id") {
		t.Errorf("want no prompt and a loss, got:\n%s", dump)
	}
	if got := result.Files[len(result.Files)-1]; got.Outcome != schema.PartlyLoaded {
		t.Errorf("%s is %s", got.Path, got.Outcome)
	}
}

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, openai.Format()) }

package claude_test

import (
	"fmt"
	"testing"

	"citetrace/ingest/claude"
	"citetrace/ingest/ingesttest"
	"citetrace/ingest/reply/replytest"
)

func TestACutStreamAddsNothingToAWholeOne(t *testing.T) {
	replytest.CutsAddNothing(t, claude.Format(), "testdata/completion.sse")
}

func TestClaimsAreFoundWhateverTheOffsetsCount(t *testing.T) {
	for unit, start := range map[string]int{"code points": 3, "UTF-16": 5} {
		body := fmt.Sprintf(`{"chat_messages":[{"sender":"assistant","content":[{"type":"text","text":"🍵🍵 Green tea is steamed",
			"citations":[{"url":"https://a.example/","start_index":%d,"end_index":%d}]}]}]}`, start, start+len("Green tea"))
		turn := replytest.Only(t, ingesttest.ReadBytes(t, []byte(body), claude.Format()))
		if len(turn.Citations) != 1 || turn.Citations[0].Claim != "Green tea" {
			t.Errorf("%s: citations %+v", unit, turn.Citations)
		}
	}
}

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, claude.Format()) }

package brightdata_test

import (
	"strings"
	"testing"

	"citetrace/ingest/brightdata"
	"citetrace/ingest/ingesttest"
	"citetrace/ingest/reply/replytest"
	"citetrace/schema"
)

func TestACutRawStreamGivesWayToTheVendorsFields(t *testing.T) {
	const record = `{"url":"https://chatgpt.com/","prompt":"Tea?","answer_text":"Sencha is steamed.",
		"citations":[{"url":"https://a.example/","cited":true},{"url":"https://b.example/","cited":false}],
		"response_raw":"[{\"p\":\"\",\"o\":\"add\",\"v\":{\"message\":{\"id\":\"m\",\"author\":{\"role\":\"assistant\"},\"content\":{\"content_type\":\"text\",\"parts\":[\"Sen\"]},\"status\":\"in_progress\"}}},{\"v\":\"ch"}`
	result := ingesttest.ReadBytes(t, []byte(record), brightdata.Format())
	turn := replytest.Only(t, result)
	if turn.Answer != "Sencha is steamed." || turn.Status != schema.Complete || turn.HasResultList || len(turn.Citations) != 1 ||
		!strings.Contains(result.Dump(), "raw stream is incomplete") {
		t.Errorf("got:\n%s", result.Dump())
	}
}

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, brightdata.Format()) }

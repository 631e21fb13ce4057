package searxng_test

import (
	"testing"
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/ingesttest"
	"citetrace/ingest/searxng"
	"citetrace/schema"
)

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, searxng.Format()) }

const response = `{"query":"tea","results":[{"url":"https://a.example/","title":"A"}],"unresponsive_engines":[]}`

func read(body string, exchange *capture.Exchange) *schema.Turn {
	var found capture.Findings
	searxng.Format().Read(&capture.Document{Body: []byte(body), Exchange: exchange}, &found)
	return found.Turns[0].Turn
}

func sent(locale string, second int64) *capture.Exchange {
	endpoint := capture.Endpoint{Query: "q=tea&format=json&language=" + locale}
	return &capture.Exchange{Endpoint: endpoint, StartedAt: time.Unix(1780000000+second, 0), Status: 200}
}

func TestIdentity(t *testing.T) {
	bare, timed := read(response, nil), read(response, sent("pl", 0))
	reindented := read("{\n \"unresponsive_engines\": [],\n \"results\": [{\"title\": \"A\", \"url\": \"https:\\/\\/a.example\\/\"}], \"query\": \"tea\"}", nil)
	if reindented.ID != bare.ID {
		t.Error("a reindented response is another record")
	}
	if bare.MessageID != "" || timed.MessageID == "" || bare.PromptID != timed.PromptID {
		t.Errorf("the bare copy %+v would not give way to the timed %+v", bare.Record, timed.Record)
	}
	if read(response, sent("pl", 1)).ID == timed.ID || read(response, sent("de", 0)).ID == timed.ID {
		t.Error("a search at another time or in another locale is the same record")
	}
}

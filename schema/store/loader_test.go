package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"citetrace/schema"
	"citetrace/schema/store/storetest"
)

func kettleTurn(edit func(*schema.Builder)) *schema.Turn {
	b := &schema.Builder{Record: schema.Record{
		Engine: "chatgpt", ConversationID: "c1", MessageID: "a1", PromptID: "u1", Ending: schema.Finished,
		Prompt: "Best kettle?", Answer: "Café kettles win.", AskedAt: time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC),
	}}
	b.Round(schema.Command{Kind: schema.Search, Text: "site:a.example kettle price", RecencyDays: schema.Count(0)})
	b.Results([]schema.Sighting{{URL: "https://a.example/x", ResultSource: "bright"}, {URL: "https://b.example/"}})
	b.Cited(schema.Sighting{URL: "https://a.example/x?utm_source=chatgpt.com"}, schema.Lead, schema.Span{End: 18})
	edit(b)
	return b.Turn()
}

// DuckDB needs 2,048 rows in memory at once, which here is past a load's usual limit.
func TestVeryLongTurnsLoadAndMerge(t *testing.T) {
	answer := strings.Repeat("Long. ", 200_000)
	var turns []*schema.Turn
	for model, copies := range map[string]int{"": 160, "m1": 10} {
		for i := range copies {
			turns = append(turns, kettleTurn(func(b *schema.Builder) { b.MessageID, b.Answer, b.Model = fmt.Sprint(i), answer, model }))
		}
	}
	var records, merged int
	err := storetest.New(t, schema.Labels{}, turns...).QueryRowContext(t.Context(), "select count(*), count(model) from records").Scan(&records, &merged)
	if err != nil || records != 160 || merged != 10 {
		t.Errorf("got %d records, %d merged, %v", records, merged, err)
	}
}

func TestCopiesOfATurnAreStoredOnce(t *testing.T) {
	stream := kettleTurn(func(b *schema.Builder) { b.UseCase = "shopping" })
	export := kettleTurn(func(b *schema.Builder) {
		b.Model = "m1"
		b.Fetched(schema.Sighting{URL: "https://a.example/x", ResultSource: "labrador"})
	})
	unanswered := (&schema.Builder{Record: schema.Record{Engine: "chatgpt", ConversationID: "c1", PromptID: "u1", Ending: schema.Cut}}).Turn()
	labels := schema.Labels{Accounts: []schema.AccountLabel{{Account: "a", Attributes: map[string]string{"country": "PL"}}}}
	db := storetest.New(t, labels, stream, unanswered, export, stream)
	storetest.Check(t, db)

	var got string
	err := db.QueryRowContext(t.Context(), `select concat_ws(' ',
		(select string_agg(turn_use_case || '/' || model) from records),
		(select string_agg(result_source || other_result_sources::varchar) from sources),
		(select count(*) from record_files join records using (record_id)),
		(select recency_days from queries), (select end_index from citations),
		(select attributes['country'] from accounts))`).Scan(&got)
	if want := "shopping/m1 bright[labrador] 4 0 17 PL"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

package trace

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"citetrace/queries"
	"citetrace/queries/render"
	"citetrace/schema"
	"citetrace/schema/store/storetest"
)

var update = flag.Bool("update", false, "rewrite the expected traces")

func begin(conversation string, number int, prompt string) *schema.Builder {
	return &schema.Builder{Record: schema.Record{
		Engine: "chatgpt", Account: "anna", ConversationID: conversation, MessageID: fmt.Sprint(conversation, "-answer-", number),
		TurnNumber: schema.Ordinal(number), Prompt: prompt, Ending: schema.Finished,
		AskedAt: time.Date(2026, 6, 1, 9, number, 0, 0, time.UTC),
	}}
}

func researched() *schema.Turn {
	b := begin("c1", 2, "What does Acme cost?")
	b.Model, b.RequestedModel, b.UseCase = "big", "auto", "thinking"
	b.Answer = "Acme costs €9 a month.\n\n- It is liked.\n  - ![x](https://x.example/a.png) ```"
	b.Reasoning = "The pricing page did not load, so I will rely on a review that quotes it in full."
	acme := schema.Sighting{URL: "https://acme.example/pricing", Title: "Pricing | Acme", ResultSource: "bright"}
	review := schema.Sighting{URL: "https://review.example/acme", Title: "定价：Acme 的完整评测和价格比较，适用于小型团队和自由职业者", ResultSource: "serp"}
	thread := schema.Sighting{URL: "https://www.reddit.com/r/tools/1"}
	b.Round(schema.Command{Kind: schema.Search, Text: "site:acme.example pricing"},
		schema.Command{Kind: schema.Search, Text: "acme review", RecencyDays: schema.Count(30), Sites: []string{"review.example"}})
	b.Results([]schema.Sighting{acme, review, thread})
	b.Round(schema.Command{Kind: schema.Open, Text: "turn0search0", Target: acme.URL}, schema.Command{Kind: schema.Find, Text: "€", Target: acme.URL})
	b.Opened(acme)
	b.Cited(review, schema.Lead, schema.Span{End: len("Acme costs €9 a month.")})
	b.Cited(thread, schema.Supporting, schema.Span{End: len("Acme costs €9 a month.")})
	b.Cited(thread, schema.Lead, schema.Span{})
	b.Linked(schema.Sighting{URL: "https://shop.example/acme"})
	b.Personal("memory", 2)
	b.Mention(schema.Mention{Kind: schema.Product, Name: "Acme Pro", Price: "€9", Rating: schema.Known(4.5)})
	return b.Turn()
}

func open(t *testing.T, turns ...*schema.Turn) *queries.Session {
	t.Helper()
	// A prompt list that has none of the turns must not hide them.
	labels := schema.Labels{Prompts: []schema.PromptLabel{{Key: "other", Prompt: "other"}}}
	session, err := queries.Open(t.Context(), storetest.New(t, labels, turns...).DB, queries.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func written(t *testing.T, session *queries.Session, format string, ids ...string) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(t.Context(), session, &out, format, ids); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTraces(t *testing.T) {
	t.Setenv("COLUMNS", "72")
	full, bare := researched(), begin("c1", 3, "Thanks")
	bare.Ending = schema.Stopped
	last := bare.Turn()
	session := open(t, last, full)
	for format, path := range map[string]string{"table": "testdata/trace.txt", "markdown": "testdata/trace.md"} {
		got := written(t, session, format, full.ID, last.ID)
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(path); got != string(want) {
			t.Errorf("%s differs (-update rewrites it); got:\n%s", path, got)
		}
	}
	var documents []map[string]any
	if err := json.Unmarshal([]byte(written(t, session, "json", full.ID, last.ID)), &documents); err != nil {
		t.Fatal(err)
	}
	if model, ok := documents[1]["model"]; !ok || model != nil || len(documents[0]["sources"].([]any)) != 4 {
		t.Errorf("want a null model in the second and four sources in the first of %v", documents)
	}
}

func TestTextFitsTheWindow(t *testing.T) {
	turn := researched()
	session := open(t, turn)
	for width := 40; width <= 100; width += 15 {
		t.Setenv("COLUMNS", fmt.Sprint(width))
		for line := range strings.SplitSeq(written(t, session, "table", turn.ID), "\n") {
			if render.WidthOf(line) > width {
				t.Errorf("wider than %d: %s", width, line)
			}
		}
	}
}

func TestCapturedTextCannotDriveTheTerminal(t *testing.T) {
	const controls = "\x1b\a\r\u009b\u202e"
	const text = "a" + controls + "b"
	b := begin(text, 1, text)
	b.Account, b.Model, b.Answer, b.Reasoning = text, text, text, text
	b.Round(schema.Command{Kind: schema.Search, Text: text})
	b.Cited(schema.Sighting{URL: "https://a.example", Title: text, ResultSource: text}, schema.Lead, schema.Span{End: len(text)})
	b.Personal(text, 1)
	b.Failure(text, text)
	turn := b.Turn()
	session := open(t, turn)
	for _, format := range []string{"table", "markdown", "json"} {
		if got := written(t, session, format, turn.ID); strings.ContainsAny(got, controls) || !strings.Contains(got, "a.example") {
			t.Errorf("%s: %q", format, got)
		}
	}
}

func TestFind(t *testing.T) {
	const chat = "6a1b2c3d-0000-4000-8000-000000000001"
	second, first := begin(chat, 2, "And 100% (green)\ntea?").Turn(), begin(chat, 1, "Best tea").Turn()
	first.AskedAt = time.Time{}
	coffee, repeat := begin("c2", 1, "Best tea or coffee").Turn(), begin("c3", 2, "best tea or  coffee").Turn()
	session := open(t, second, first, coffee, repeat)
	for text, want := range map[string][]string{
		coffee.ID: {coffee.ID}, strings.ToUpper(coffee.ID[:5]): {coffee.ID}, coffee.MessageID: {coffee.ID},
		chat: {first.ID, second.ID}, chat[:8]: {first.ID, second.ID}, "https://chatgpt.com/c/" + chat + "?model=x": {first.ID, second.ID},
		" best  TEA": {first.ID}, "100% (GREEN) tea": {second.ID},
		"coffee": {"choose", coffee.ID, repeat.ID}, "Best tea or coffee": {"choose", coffee.ID, repeat.ID},
		"t.a": nil, coffee.ID[:3]: nil,
	} {
		match, err := Find(t.Context(), session, text)
		got := match.IDs
		if match.Choices != nil {
			got = []string{"choose"}
			for _, row := range match.Choices.Rows {
				got = append(got, row[0].(string))
			}
		}
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %v and error %v, want %v", text, got, err, want)
		}
	}
}

func TestLongListsAreCutButConversationsAreNot(t *testing.T) {
	var turns []*schema.Turn
	for i := range maxChoices + 5 {
		turns = append(turns, begin("long", i+1, "again").Turn())
	}
	session := open(t, turns...)
	if match, err := Find(t.Context(), session, "long"); err != nil || len(match.IDs) != len(turns) {
		t.Errorf("got %d turns and error %v", len(match.IDs), err)
	}
	match, err := Find(t.Context(), session, "again")
	if err != nil {
		t.Fatal(err)
	}
	if rows := match.Choices.Rows; len(rows) != maxChoices || rows[0][0] != turns[5].ID || !strings.HasPrefix(match.Choices.Notes[0], "35 turns match") {
		t.Errorf("got %v", match.Choices)
	}
}

func TestAnAnswerWithoutTextIsSaidToBeMissing(t *testing.T) {
	turn := researched()
	turn.Answer, turn.Reasoning = "", ""
	text := written(t, open(t, turn), "table", turn.ID)
	for _, want := range []string{"the capture holds no text", "Acme costs €9 a month."} {
		if !strings.Contains(text, want) {
			t.Errorf("the trace lacks %q:\n%s", want, text)
		}
	}
}

//go:build integration

package console_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"citetrace/ingest"
	"citetrace/ingest/console"
	"citetrace/ingest/ingesttest"
	"citetrace/schema"
)

const (
	sessionPath = "/api/auth/session"
	listPath    = "/backend-api/conversations"
	treePath    = "/backend-api/conversation/"
	olderPath   = "/backend-api/conversations/paged/messages"
)

type faults = map[string][]http.HandlerFunc

func TestIntegrationScriptDownloadsWhatItCanAndSaysSo(t *testing.T) {
	broken := answerWith(http.StatusInternalServerError, "", "")
	busy := answerWith(http.StatusTooManyRequests, "0", "")
	samePage := answerWith(http.StatusOK, "", `{"messages":[{"id":"u3"}],"page_info":{"has_previous_page":true,"start_cursor":"3"}}`)
	const wholePaged = "paged: u1 a1 u2 a2 u3 a3"

	chromium := startBrowser(t)
	for _, test := range []struct {
		name, page   string
		recent       int
		faults       faults
		want         []string
		says         string
		isIncomplete bool
	}{
		{name: "the open conversation", page: "/c/tree", want: []string{"tree: 9 nodes"}, says: "saved 1 of 1"},
		{name: "inside a project", page: "/g/g-p-1-tea/c/paged", want: []string{wholePaged}, says: "came in pages"},
		{name: "the most recent", recent: 3, want: []string{"one: 2 nodes", wholePaged, "two: 2 nodes"}, says: "saved 3 of 3"},
		{
			name: "fewer than asked for", recent: 50, says: "saved 4 of 4",
			want: []string{"one: 2 nodes", wholePaged, "two: 2 nodes", "tree: 9 nodes"},
		},
		{name: "no conversation is open", says: "open one, or use --recent"},
		{name: "signed out", recent: 1, faults: faults{sessionPath: {answerWith(http.StatusOK, "", "{}")}}, says: "not signed in"},
		{name: "a garbled session", recent: 1, faults: faults{sessionPath: {answerWith(http.StatusOK, "", token)}}, says: "not JSON"},
		{
			name: "one conversation fails", recent: 3, faults: faults{treePath + "one": {broken}},
			want: []string{wholePaged, "two: 2 nodes"}, says: "conversation one is missing", isIncomplete: true,
		},
		{
			name: "three fail in a row", recent: 4, says: "3 conversations failed in a row",
			faults: faults{treePath + "one": {broken}, listPath + "/paged": {broken}, treePath + "two": {broken}},
		},
		{
			name: "the list breaks off", recent: 4, faults: faults{listPath: {nil, broken}},
			want: []string{"one: 2 nodes", wholePaged}, says: "broke off after 2", isIncomplete: true,
		},
		{
			name: "an older page fails", page: "/c/paged", faults: faults{olderPath: {nil, broken}},
			want: []string{"paged: u2 a2 u3 a3 (cut)"}, says: "lacks its oldest turns", isIncomplete: true,
		},
		{
			name: "a page repeats", page: "/c/paged", faults: faults{olderPath: {samePage}},
			want: []string{"paged: u3 a3 (cut)"}, says: "repeats itself", isIncomplete: true,
		},
		{
			name: "the sign-in expires", recent: 3, faults: faults{olderPath: {answerWith(http.StatusUnauthorized, "", "")}},
			want: []string{"one: 2 nodes", "paged: u3 a3 (cut)"}, says: "stopped: your sign-in has expired", isIncomplete: true,
		},
		{
			name: "the limit never lifts", recent: 3, faults: faults{treePath + "paged": {busy, busy, busy, busy}},
			want: []string{"one: 2 nodes"}, says: "longer --pause", isIncomplete: true,
		},
		{
			name: "the wait is too long", recent: 3, faults: faults{treePath + "paged": {answerWith(http.StatusTooManyRequests, "3600", "")}},
			want: []string{"one: 2 nodes"}, says: "saved 1 of 3", isIncomplete: true,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			mock := &site{t: t, conversations: []string{"one", "paged", "two", "tree"}, faults: test.faults}
			printed, path := chromium.paste(t, mock.start()+test.page, console.Script(console.Options{Recent: test.recent}))

			dump := readDump(t, path)
			if diff := cmp.Diff(test.want, outline(t, dump)); diff != "" {
				t.Errorf("the dump (-want +got):\n%s", diff)
			}
			if !strings.Contains(printed, test.says) || strings.Contains(printed, "incomplete") != test.isIncomplete {
				t.Errorf("want %q and incomplete=%t in the console:\n%s", test.says, test.isIncomplete, printed)
			}
			if all := printed + dump; strings.Contains(all, "SECRET") || strings.Contains(all, "PRIVATE") {
				t.Errorf("a credential or private text got out:\n%s", all)
			}
		})
	}
}

func TestIntegrationScriptIsPacedAndObeysRetryAfter(t *testing.T) {
	const pause = 200 * time.Millisecond
	mock := &site{t: t, faults: faults{treePath + "one": {
		answerWith(http.StatusTooManyRequests, "1", ""),
		answerWith(http.StatusTooManyRequests, "Mon, 01 Jun 2026 12:00:01 GMT", ""),
	}}}
	printed, path := startBrowser(t).paste(t, mock.start()+"/c/one", console.Script(console.Options{Pause: pause}))

	requests := mock.seen()
	if path == "" || len(requests) != 4 {
		t.Fatalf("want a download after 4 requests, got %v:\n%s", requests, printed)
	}
	for index, least := range []time.Duration{pause, time.Second, time.Second} {
		// The page's clock counts whole milliseconds, with some jitter.
		if gap := requests[index+1].at.Sub(requests[index].at); gap < least-5*time.Millisecond {
			t.Errorf("request %d came after %s, want at least %s", index+2, gap, least)
		}
	}
}

func TestIntegrationScriptStopsOnRequestAndKeepsWhatItHas(t *testing.T) {
	const stopWhenAskedToWait = `const log = console.log;
		console.log = (text) => { log(text); if (text.includes("waiting")) citetraceStop(); };`
	mock := &site{t: t, conversations: []string{"one", "two"}, faults: faults{
		treePath + "two": {answerWith(http.StatusTooManyRequests, "", "")},
	}}
	printed, path := startBrowser(t).paste(t, mock.start(), stopWhenAskedToWait+console.Script(console.Options{Recent: 2}))

	if diff := cmp.Diff([]string{"one: 2 nodes"}, outline(t, readDump(t, path))); diff != "" || !strings.Contains(printed, "waiting 30 s") {
		t.Errorf("the dump (-want +got):\n%s\nthe console:\n%s", diff, printed)
	}
}

func TestIntegrationDumpLoads(t *testing.T) {
	chromium := startBrowser(t)
	load := func(t *testing.T, id string, faults faults) ingesttest.Result {
		t.Helper()
		_, path := chromium.paste(t, (&site{t: t, faults: faults}).start()+"/c/"+id, console.Script(console.Options{}))
		return ingesttest.Load(t, ingest.Options{}, path)
	}

	t.Run("removing private text changes no row", func(t *testing.T) {
		got, want := load(t, "tree", nil), ingesttest.Load(t, ingest.Options{}, "testdata/conversation.json")
		if diff := cmp.Diff(want.Dump(), got.Dump()); diff != "" {
			t.Errorf("rows (-served +downloaded):\n%s", diff)
		}
		wantTurns(t, got, schema.Loaded, "1 complete: best kettle, 2 sources, 1 citations, convo_search 1, gmail 0, memory 2")
	})
	t.Run("pages are one conversation", func(t *testing.T) {
		wantTurns(t, load(t, "paged", nil), schema.Loaded,
			"1 complete: user 1, 0 sources, 0 citations",
			"2 complete: user 2, 0 sources, 0 citations",
			"3 complete: user 3, 0 sources, 0 citations")
	})
	t.Run("a cut history is partial and unnumbered", func(t *testing.T) {
		got := load(t, "paged", faults{olderPath: {answerWith(http.StatusInternalServerError, "", "")}})
		wantTurns(t, got, schema.PartlyLoaded, "0 complete: user 3, 0 sources, 0 citations")
	})
}

func wantTurns(t *testing.T, got ingesttest.Result, outcome schema.Outcome, want ...string) {
	t.Helper()
	var lines []string
	for _, turn := range got.Turns {
		line := fmt.Sprintf("%d %s: %s, %d sources, %d citations",
			turn.TurnNumber, turn.Status, turn.Prompt, len(turn.Sources), len(turn.Citations))
		for _, personal := range turn.Personal {
			line += fmt.Sprintf(", %s %d", personal.Kind, personal.Items.Value)
		}
		lines = append(lines, line)
	}
	if diff := cmp.Diff(want, lines); diff != "" || got.Files[0].Outcome != outcome {
		t.Errorf("want a %s file; turns (-want +got):\n%s\n%s", outcome, diff, got.Dump())
	}
}

func readDump(t *testing.T, path string) string {
	t.Helper()
	if path == "" {
		return "[]"
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// outline describes each conversation of a dump in one line.
func outline(t *testing.T, dump string) []string {
	t.Helper()
	var conversations []struct {
		ID       string                `json:"conversation_id"`
		Mapping  object                `json:"mapping"`
		Messages []struct{ ID string } `json:"messages"`
		PageInfo struct {
			HasPreviousPage bool `json:"has_previous_page"`
		} `json:"page_info"`
	}
	if err := json.Unmarshal([]byte(dump), &conversations); err != nil {
		t.Fatalf("%v in %s", err, dump)
	}
	var lines []string
	for _, conversation := range conversations {
		line := conversation.ID + ":"
		if conversation.Mapping != nil {
			line += fmt.Sprintf(" %d nodes", len(conversation.Mapping))
		}
		for _, message := range conversation.Messages {
			line += " " + message.ID
		}
		if conversation.PageInfo.HasPreviousPage {
			line += " (cut)"
		}
		lines = append(lines, line)
	}
	return lines
}

package chatlog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"citetrace/ingest/capture"
	"citetrace/ingest/chatlog"
	"citetrace/ingest/ingesttest"
	"citetrace/schema"
)

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, chatlog.Format()) }

func user(text string) string { return fmt.Sprintf(`{"role":"user","content":%q}`, text) }
func says(text string) string { return fmt.Sprintf(`{"role":"assistant","content":%q}`, text) }

func calls(id string) string {
	return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":%q,"function":{"name":"find","arguments":"{\"q\":\"tea\"}"}}]}`, id)
}

func results(id string) string {
	return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":"Title: A\nURL: https://a.example/"}`, id)
}

func request(messages ...string) string {
	return `{"model":"m","messages":[` + strings.Join(messages, ",") + `]}`
}

// response n reports 1,000 n tokens of prompt and 10 of its own.
func response(n int, message string) string {
	return fmt.Sprintf(`{"id":"chatcmpl-Xq7mN2pR5tV8wZ%d","created":%d,"choices":[{"message":%s,"finish_reason":"stop"}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":10}}`, n, 1780000000+n, message, 1000*n)
}

func chunk(n int, text, finish string) string {
	return fmt.Sprintf(`{"id":"chatcmpl-Xq7mN2pR5tV8wZ%d","choices":[{"delta":%s,"finish_reason":%q}]}`, n, says(text), finish)
}

func pair(request, response string) string {
	return `{"request":` + request + `,"response":` + response + `}`
}

// load writes each text as a file of one folder.
func load(t *testing.T, files ...string) ingesttest.Result {
	t.Helper()
	folder := t.TempDir()
	for i, text := range files {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.jsonl", i)), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return ingesttest.Read(t, chatlog.Format(), folder)
}

func lines(values ...string) []string { return []string{strings.Join(values, "\n")} }

// describe gives each turn as prompt>answer, with the cost of its search if that was measured.
func describe(result ingesttest.Result) string {
	var items []string
	for _, turn := range result.Turns {
		item := turn.Prompt + ">" + turn.Answer
		for _, q := range turn.Queries {
			if item += "+search"; q.IsTokensMeasured == schema.Yes {
				item += fmt.Sprint(q.ResultTokens.Value)
			}
		}
		if turn.Status != schema.Complete {
			item += "(" + turn.Status + ")"
		}
		items = append(items, item)
	}
	slices.Sort(items)
	if slices.ContainsFunc(result.Problems, func(p schema.Problem) bool { return p.Kind == string(capture.Loss) }) {
		items = append(items, "LOSS")
	}
	return strings.Join(items, " ")
}

// conversation is two turns, the first of which searches.
func conversation() (requests, responses, pairs []string) {
	history := []string{user("Q"), calls("c1"), results("c1"), says("A"), user("R")}
	requests = []string{request(history[:1]...), request(history[:3]...), request(history...)}
	responses = []string{response(1, calls("c1")), response(2, says("A")), response(3, says("B"))}
	for i := range requests {
		pairs = append(pairs, pair(requests[i], responses[i]))
	}
	return requests, responses, pairs
}

func TestATurnCountsOnce(t *testing.T) {
	const both = "Q>A+search990 R>B"
	q, r, p := conversation()
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"pairs":                  {lines(p...), both},
		"alternating":            {lines(q[0], r[0], q[1], r[1], q[2], r[2]), both},
		"a file each, backwards": {[]string{p[2], p[1], p[0]}, both},
		"twice":                  {slices.Concat(lines(p...), lines(p...), r, q), both},
		"last request only":      {p[2:], "Q>A+search R>B"},
		"responses apart":        {[]string{p[2], r[0], r[1]}, both},
		"requests only":          {lines(q...), "Q>A+search LOSS"},
		"no answer yet":          {p[:1], "Q>(partial) LOSS"},
		"client drops the calls": {lines(p[0], p[1], pair(request(user("Q"), says("A"), user("R")), r[2])), both},
		"retry after an error":   {lines(p[0], pair(q[1], `{"error":"busy"}`), p[1], p[2]), both},
		"cut stream, whole in the history": {
			lines(p[0], pair(q[1], "["+chunk(2, "", "")+"]"), p[2]), "Q>A+search R>B",
		},
		"the same run twice": {
			lines(p[0], p[1], pair(q[0], response(4, calls("c1"))), pair(q[1], response(9, says("A")))), "Q>A+search4990 Q>A+search990",
		},
		"two runs, one unfinished": {lines(p[0], p[1], pair(q[0], response(4, calls("c2")))), "Q>(partial) Q>A+search990 LOSS"},
		"two saved conversations that begin alike": {
			lines(request(user("Q"), calls("c1"), results("c1"), says("A")), request(user("Q"), calls("c1"), results("c1"), says("Z"))),
			"Q>A+search Q>Z+search",
		},
		"a lost response":      {lines(request(user("X")), request(user("Y")), r[2]), "Y>B LOSS"},
		"overlapping requests": {lines(request(user("X")), request(user("Y")), r[1], r[2]), ">A >B LOSS"},
		"two files never pair": {[]string{request(user("X")), r[1]}, ">A LOSS"},
		"ids that repeat": {
			lines(pair(request(user("X")), `{"id":"1","choices":[{"message":`+says("A")+`}]}`), pair(request(user("Y")), `{"id":"1","choices":[{"message":`+says("A")+`}]}`)),
			"X>A Y>A",
		},
		"two choices": {
			lines(request(user("X")), `{"choices":[{"message":`+says("A")+`},{"index":1,"message":`+says("B")+`}]}`), "X>A X>B",
		},
		"chunks between requests": {
			lines(request(user("X")), chunk(1, "A", ""), chunk(1, "a", "stop"), request(user("Y")), chunk(2, "B", "stop")), "X>Aa Y>B",
		},
		"interleaved streams": {lines(chunk(1, "A", ""), chunk(2, "B", ""), chunk(1, "a", "stop"), chunk(2, "b", "stop")), ">Aa >Bb"},
		"a broken chunk": {
			[]string{"data: " + chunk(1, "A", "") + "\n\ndata: {\"cho\n\ndata: " + chunk(1, "c", "stop") + "\n\n"}, ">Ac(partial) LOSS",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describe(load(t, c.files...)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// The store retires a record with no message id in favour of one with its prompt id.
func TestCopiesLoadedApartGiveWay(t *testing.T) {
	_, _, p := conversation()
	whole := load(t, p[1]).Turns[0]
	for _, part := range []string{p[0], p[2]} {
		if turn := load(t, part).Turns[0]; turn.MessageID != "" || whole.MessageID == "" || turn.PromptID != whole.PromptID {
			t.Errorf("%+v would not give way to %+v", turn.Record, whole.Record)
		}
	}
}

func TestRepeatedHistoryIsHeldOnce(t *testing.T) {
	const turns, answerBytes = 80, 5000
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	var found capture.Findings
	var history []string
	before := heap()
	for i := range turns {
		history = append(history, user(fmt.Sprint(i)), says(strings.Repeat("a", answerBytes)))
		chatlog.Format().Read(&capture.Document{Body: []byte(request(history...))}, &found)
	}
	// Held once for each request, the answers would take 40 times their size.
	if held, once := heap()-before, turns*answerBytes; held > 5*once || len(found.Parts) != turns {
		t.Errorf("%d parts hold %d bytes for %d bytes of answers", len(found.Parts), held, once)
	}
}

package chatgpt_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"citetrace/ingest/ingesttest"
)

// answerEvents spell "Hi there, there".
var answerEvents = strings.SplitAfter(stream(
	`{"p":"/message/content/parts/0","o":"append","v":" there"}`, `{"v":","}`, `{"v":" there"}`, complete), "\n\n")

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text)
	return encoded
}

func post(second int, path, request string, events ...string) string {
	return fmt.Sprintf(`{"startedDateTime":"2026-06-01T10:00:%02dZ","request":{"url":"https://chatgpt.com/backend-api/f/conversation%s",`+
		`"postData":{"text":%s}},"response":{"content":{"text":%s}}}`, second, path, quoted(request), quoted(strings.Join(events, "")))
}

func resume(second, offset, end int) string {
	return post(second, "/resume", fmt.Sprintf(`{"conversation_id":"c","offset":%d}`, offset), answerEvents[offset:end]...)
}

func socket(offsets ...int) string {
	var frames []string
	for _, offset := range offsets {
		item := fmt.Sprintf(`{"topic_id":"conversation-turn-t","offset":%d,"payload":{"payload":{"stream_item_id":null,"encoded_item":%s}}}`,
			offset, quoted(answerEvents[offset]))
		frames = append(frames, fmt.Sprintf(`{"type":"receive","data":%s}`, quoted(item)))
	}
	return `{"request":{"url":"wss://ws.chatgpt.com/p1/ws/user/u"},"_webSocketMessages":[` + strings.Join(frames, ",") + `]}`
}

func TestEachEventIsAppliedOnceAndInOrder(t *testing.T) {
	const whole = "loaded | >Hi there, there"
	start := post(1, "", "{}", answerEvents[:3]...)
	for name, c := range map[string]struct {
		entries []string
		want    string
	}{
		"a resumption":              {[]string{start, resume(2, 3, 6)}, whole},
		"a retried resumption":      {[]string{start, resume(2, 3, 5), resume(3, 3, 6)}, whole},
		"an overlapping resumption": {[]string{start, resume(2, 2, 6)}, whole},
		"an unsorted HAR":           {[]string{resume(2, 3, 6), start}, whole},
		"a replay of a later turn": {
			[]string{
				post(1, "", "{}", answerEvents[0], strings.NewReplacer(`"a"`, `"first"`, "Hi", "Cut").Replace(answerEvents[1])),
				post(2, "", "{}", answerEvents...), resume(3, 0, 6),
			},
			"partial | >Cut (partial) | >Hi there, there",
		},
		"late and repeated frames": {[]string{socket(3, 0, 1, 2, 3, 4, 5)}, whole},
		"frames with a gap":        {[]string{socket(0, 1, 2, 4, 5)}, "partial | >Hi there (partial)"},
	} {
		har := `{"log":{"entries":[` + strings.Join(c.entries, ",") + `]}}`
		if got := summary(ingesttest.ReadBytes(t, []byte(har))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

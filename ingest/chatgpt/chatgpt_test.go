package chatgpt_test

import (
	"fmt"
	"strings"
	"testing"

	"citetrace/ingest/chatgpt"
	"citetrace/ingest/ingesttest"
	"citetrace/schema"
)

func Fuzz(f *testing.F) { ingesttest.Fuzz(f, chatgpt.Format()) }

// node writes one member of a mapping; more goes into its message.
func node(id, parent, role, parts string, more ...string) string {
	return fmt.Sprintf(`%q:{"parent":%q,"message":{"id":%[1]q,"author":{"role":%[3]q},"content":{"content_type":"text","parts":[%s]}%s}}`,
		id, parent, role, parts, strings.Join(append([]string{""}, more...), ","))
}

func conversation(id, current string, nodes ...string) string {
	return fmt.Sprintf(`{"id":%q,"title":null,"current_node":%q,"mapping":{"r":{"parent":null,"message":null},%s}}`, id, current, strings.Join(nodes, ","))
}

func exchange(id, answer string, more ...string) string {
	return conversation(id, "a", node("u", "r", "user", `"Q"`), node("a", "u", "assistant", answer, more...))
}

// summary gives the outcome, then each turn as prompt>answer with its cited pages.
func summary(result ingesttest.Result) string {
	parts := []string{string(result.Files[0].Outcome)}
	for _, turn := range result.Turns {
		text := turn.Prompt + ">" + turn.Answer
		if turn.IsActiveBranch == schema.No {
			text += " (inactive)"
		}
		if turn.Status != schema.Complete {
			text += " (" + turn.Status + ")"
		}
		for _, c := range turn.Citations {
			text += fmt.Sprintf(" %s:%s:%q", c.Role, c.Page, c.Claim)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " | ")
}

func stream(events ...string) string {
	start := `{"p":"","o":"add","c":0,"v":{"conversation_id":"c","message":{"id":"a","author":{"role":"assistant"},"content":{"parts":["Hi"]}}}}`
	return "data: " + strings.Join(append([]string{`"v1"`, start}, events...), "\n\ndata: ") + "\n\n"
}

const (
	complete = `{"type":"message_stream_complete","conversation_id":"c"}`
	cite     = `\ue200cite\ue202turn0search3\ue202turn0search8\ue201`
	results  = `"metadata":{"search_result_groups":[{"entries":[{"url":"https://a.example","ref_id":"turn0search3"},{"url":"https://b.example","ref_id":"turn0search8"}]}]}`
)

func TestFailuresOfOtherTools(t *testing.T) {
	long := strings.Repeat("x", 70_000)
	for name, c := range map[string]struct{ input, want, problem string }{
		"one object":      {exchange("c", `"A"`), "loaded | Q>A", ""},
		"an array":        {"[" + exchange("c", `"A"`) + "," + exchange("d", `"B"`) + "]", "loaded | Q>A | Q>B", ""},
		"a wrapped array": {`{"conversations":[` + exchange("c", `"A"`) + "]}", "loaded | Q>A", ""},
		"JSON Lines":      {exchange("c", `"A"`) + "\n{\"mapping\":{\"cut\n" + exchange("d", `"B"`), "partial | Q>A | Q>B", "JSON is broken"},
		"an empty dump":   {"[]", "loaded", ""},
		"something else":  {`{"mapping":{"x":"y"}}`, "rejected", "not a capture"},
		"a list of stubs": {`{"items":[{"id":"c","mapping":null}]}`, "rejected", "without its messages"},
		"a regeneration": {
			conversation("c", "a2", node("u", "r", "user", `"Q"`), node("a1", "u", "assistant", `"Old"`), node("a2", "u", "assistant", `"New"`)),
			"loaded | Q>Old (inactive) | Q>New", "",
		},
		"no current node": {
			conversation("c", "", node("u", "r", "user", `"Q"`, `"create_time":1`),
				node("a1", "u", "assistant", `"Old"`, `"create_time":3`), node("a2", "u", "assistant", `"New"`, `"create_time":4`)),
			"loaded | Q>Old (inactive) | Q>New", "newest branch",
		},
		"a hidden profile": {
			conversation("c", "a", node("p", "r", "user", `"Profile"`, `"metadata":{"is_visually_hidden_from_conversation":true}`),
				node("u", "p", "user", `"Q"`), node("a", "u", "assistant", `"A"`)),
			"loaded | Q>A", "",
		},
		"a voice turn": {exchange("c", `{"content_type":"audio_transcription","text":"hi"},{"content_type":"smell"}`), "loaded | Q>hi", `part type "smell"`},
		"a parent cycle": {
			"[" + conversation("c", "a", node("a", "b", "user", `"Q"`), node("b", "a", "assistant", `"A"`)) + "," + exchange("d", `"B"`) + "]",
			"partial | Q>B", "loop",
		},
		"deep JSON": {
			"[" + exchange("c", `"A"`, `"x":`+strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000)) + "," + exchange("d", `"B"`) + "]",
			"partial | Q>B", "JSON is broken",
		},
		"a cut export":       {"[" + exchange("c", `"A"`) + "," + exchange("d", `"B"`)[:150], "partial | Q>A", "ends early"},
		"an emoji in halves": {exchange("c", "\"\xed\xa0\xbd\xed\xb8\x82\""), "loaded | Q>😂", "halves"},
		"a stray half":       {exchange("c", "\"a\xed\xa0\xbdb\""), "partial | Q>a\uFFFDb", "not UTF-8"},
		"a changed type":     {exchange("c", `"A"`, `"metadata":{"search_result_groups":{}}`), "loaded | Q>A", `value type in "search_result_groups"`},
		"markers without references": {
			exchange("c", `"Ask \ue200entity\ue202[\"company\",\"Acme\"]\ue201. `+cite+`"`, results),
			`loaded | Q>Ask Acme. lead:a.example:"Ask Acme." supporting:b.example:"Ask Acme."`, "",
		},
		"an unresolved marker": {exchange("c", `"A【8†source】"`), "loaded | Q>A", "unresolved"},
		"a reference that matches a space": {
			exchange("c", `"a b c"`, `"metadata":{"content_references":[{"type":"sources_footnote","matched_text":" ","start_idx":1}]}`),
			"loaded | Q>a b c", "",
		},
		"offsets in code points": {
			exchange("c", `"🙂 One.`+cite+` Two.`+cite+`"`, `"metadata":{"content_references":[{"type":"grouped_webpages","matched_text":"`+cite+
				`","start_idx":43,"items":[{"url":"https://a.example","supporting_websites":[{"url":"https://b.example"},{"url":"https://www.a.example"}]}]},`+
				`{"type":"hidden","matched_text":"`+cite+`","start_idx":6}]}`),
			`loaded | Q>🙂 One. Two. lead:a.example:"Two." supporting:b.example:"Two."`, "",
		},
		"a long line":     {stream(`{"p":"/message/content/parts/0","o":"append","v":"`+long+`"}`, complete), "loaded | >Hi" + long, ""},
		"two streams":     {stream(complete) + strings.ReplaceAll(stream(complete), `_id":"c"`, `_id":"d"`), "loaded | >Hi | >Hi", ""},
		"a split emoji":   {stream(`{"p":"/message/content/parts/0","o":"append","v":"\ud83d"}`, `{"v":"\ude02"}`, complete), "loaded | >Hi😂", ""},
		"a cut marker":    {stream(`{"p":"/message/content/parts/0","o":"append","v":" \ue200cite\ue202tu"}`), "partial | >Hi (partial)", "cut off"},
		"a lost event":    {stream(`{"p":"/message/con`, complete), "partial | >Hi (partial)", "cut off"},
		"a huge index":    {stream(`{"p":"/message/content/parts/2000000000","o":"add","v":"x"}`, complete), "partial | >Hi (partial)", "array elements"},
		"a deep path":     {stream(`{"p":"`+strings.Repeat("/a", 500)+`","o":"add","v":1}`, complete), "partial | >Hi (partial)", "levels deep"},
		"a new operation": {stream(`{"p":"/message","o":"move","v":1}`, complete), "partial | >Hi (partial)", `operation "move"`},
		"an insertion":    {stream(`{"p":"/message/content/parts/0","o":"add","v":"Oh"}`, complete), "loaded | >Oh\nHi", ""},
		"no ids": {
			"[" + exchange("", `"A"`) + "," + exchange("", `"B"`) + "," + exchange("", `"B"`) + "]", "loaded | Q>B | Q>A", "",
		},
		"an error for an answer": {
			strings.Replace(exchange("c", `"A"`, `"end_turn":true`), `"text","parts":["A"]`, `"system_error"`, 1), "loaded | Q> (failed)", "",
		},
		"a tag quoted as code": {exchange("c", "\"List<T>, <b> or `<Cite refs={[]}/>`\""), "loaded | Q>List<T>, <b> or `<Cite refs={[]}/>`", ""},
		"a sentence in lower case": {
			exchange("c", `"Fast.`+cite+` iPhone wins.`+cite+`"`, strings.ReplaceAll(results, "search8", "search9")),
			`loaded | Q>Fast. iPhone wins. lead:a.example:"Fast." lead:a.example:"iPhone wins."`, "unresolved",
		},
		"bare carriage returns":          {strings.ReplaceAll(stream(complete), "\n", "\r"), "loaded | >Hi", ""},
		"shards in one array":            {"[[" + exchange("c", `"A"`) + "],[],[" + exchange("d", `"B"`) + "]]", "loaded | Q>A | Q>B", ""},
		"a broken first line":            {"{\"mapping\":{\"cut\n" + exchange("d", `"B"`), "partial | Q>B", "JSON is broken"},
		"a conversation among events":    {stream(complete) + "data: " + exchange("d", `"B"`), "loaded | >Hi | Q>B", ""},
		"a stream cut before its prompt": {strings.Replace(stream(), "assistant", "system", 1), "rejected", "cut off"},
		"a search that never ended": {
			conversation("c", "w", node("u", "r", "user", `"Q"`), node("a", "u", "assistant", `"Looking."`),
				node("w", "a", "assistant", `"fast|q"`, `"recipient":"web.run"`)),
			"loaded | Q>Looking. (partial)", "",
		},
		"a picture and its regeneration": {
			conversation("c", "p", node("u", "r", "user", `"Q"`), node("a", "u", "assistant", `"A"`),
				node("p", "u", "tool", `{"content_type":"image_asset_pointer"}`)),
			"loaded | Q>A (inactive) | Q>", "",
		},
		"results under a new key": {
			exchange("c", `"A"`, `"metadata":{"search_result_groups":[{"hits":[]}]}`), "loaded | Q>A", `shape of "search_result_groups"`,
		},
		"a stopped answer": {stream(`{"p":"/message/metadata/finish_details/type","o":"add","v":"interrupted"}`, complete), "loaded | >Hi (partial)", ""},
		"late references": {
			stream(`{"p":"/message/content/parts/0","o":"append","v":"`+cite+`"}`, `{"type":"content_references_patch","message_id":"a",`+
				`"content_references":[{"type":"webpage","start_idx":2,"matched_text":"`+cite+`","url":"https://a.example"}]}`, complete),
			`loaded | >Hi lead:a.example:"Hi"`, "",
		},
		"an answer streamed twice": {
			stream(`{"c":1,"v":{"message":{"id":"whole","author":{"role":"assistant"},"content":{"parts":["Hi there"]}}}}`,
				`{"type":"streaming_parent_patch","logical_answer_id":"whole","updates":[{"message_id":"a"}]}`, complete),
			"loaded | >Hi there", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := ingesttest.ReadBytes(t, []byte(c.input))
			if got := summary(result); got != c.want {
				t.Errorf("got  %.200s\nwant %.200s", got, c.want)
			}
			if problems := fmt.Sprint(result.Problems); !strings.Contains(problems, c.problem) || c.problem == "" && len(result.Problems) > 0 {
				t.Errorf("problems %s, want %q", problems, c.problem)
			}
		})
	}
}

func TestWhatIsMissingStaysUnknown(t *testing.T) {
	input := strings.Replace(exchange("c", `"A"`), `"title":null`, `"default_model_slug":"gpt-x"`, 1)
	turn := ingesttest.ReadBytes(t, []byte(input)).Turns[0]
	if !turn.AskedAt.IsZero() || turn.Model != "" || turn.RequestedModel != "gpt-x" || turn.Searched != schema.Unknown {
		t.Errorf("got %+v", turn.Record)
	}
}

func TestALongThreadLoadsWhole(t *testing.T) {
	const messages = 40_000
	nodes := make([]string, messages)
	for i := range nodes {
		nodes[messages-1-i] = node(fmt.Sprint(i+1), fmt.Sprint(i), []string{"user", "assistant"}[i%2], `"x"`)
	}
	turns := ingesttest.ReadBytes(t, []byte(conversation("c", fmt.Sprint(messages), nodes...))).Turns
	if len(turns) != messages/2 || turns[len(turns)-1].TurnNumber != messages/2 {
		t.Errorf("got %d turns, want %d in order", len(turns), messages/2)
	}
}

func TestAThreadThatForksEverywhereIsRefused(t *testing.T) {
	var nodes []string
	for i := range 2000 {
		nodes = append(nodes, node(fmt.Sprint(i+1), fmt.Sprint(i), "assistant", `"x"`), node(fmt.Sprint("fork", i), fmt.Sprint(i), "assistant", `"x"`))
	}
	result := ingesttest.ReadBytes(t, []byte(conversation("c", "1", nodes...)))
	if got := summary(result) + fmt.Sprint(result.Problems); !strings.HasPrefix(got, "rejected") || !strings.Contains(got, "more branches") {
		t.Errorf("got %.200s", got)
	}
}

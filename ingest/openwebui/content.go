package openwebui

import (
	"cmp"
	"encoding/json"
	"html"
	"regexp"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/webtool"
)

// An outputItem is one step of an answer, in the versions that list them.
type outputItem struct {
	Type      string          `json:"type"`
	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Output    json.RawMessage `json:"output"`
	Content   json.RawMessage `json:"content"`
	Summary   json.RawMessage `json:"summary"`
}

// A transcript is what the model said and called in one answer.
type transcript struct {
	texts, thoughts []string
	rounds          [][]webtool.Call
	isInRound       bool
	hasUnparsedCall bool
}

func (m *message) read(at capture.Position, found *capture.Findings) (t transcript) {
	if len(m.Output) > 0 {
		t.readOutput(m.Output, at, found)
	} else {
		t.readContent(m.Content, at, found)
	}
	if t.hasUnparsedCall {
		found.Note(at, webtool.UnparsedCallNote)
	}
	return t
}

func (t *transcript) say(text string) {
	answer, thought, hasUnparsedCall := webtool.Visible(text)
	if answer != "" || thought != "" {
		t.texts, t.thoughts, t.isInRound = append(t.texts, answer), append(t.thoughts, thought), false
	}
	t.hasUnparsedCall = t.hasUnparsedCall || hasUnparsedCall
}

func (t *transcript) think(text string) { t.thoughts, t.isInRound = append(t.thoughts, text), false }

// call adds to the current round: calls with nothing between them were made together.
func (t *transcript) call(c webtool.Call) {
	if !t.isInRound {
		t.rounds, t.isInRound = append(t.rounds, nil), true
	}
	last := len(t.rounds) - 1
	t.rounds[last] = append(t.rounds[last], c)
}

func (t *transcript) readOutput(items []outputItem, at capture.Position, found *capture.Findings) {
	waiting := map[string][][2]int{} // the round and place of calls, by id
	for _, item := range items {
		switch item.Type {
		case "message":
			t.say(partsText(item.Content))
		case "reasoning":
			t.think(cmp.Or(partsText(item.Content), partsText(item.Summary)))
		case "function_call":
			t.call(webtool.NewCall(item.Name, string(item.Arguments)))
			round := len(t.rounds) - 1
			waiting[item.CallID] = append(waiting[item.CallID], [2]int{round, len(t.rounds[round]) - 1})
		case "function_call_output":
			if places := waiting[item.CallID]; len(places) > 0 {
				call := &t.rounds[places[0][0]][places[0][1]]
				*call, waiting[item.CallID] = call.WithOutput(partsText(item.Output)), places[1:]
			}
			t.isInRound = false
		case "open_webui:code_interpreter":
		default:
			found.Drift(at, "output item", item.Type)
		}
	}
}

// partsText reads a string or a list of text parts.
func partsText(value json.RawMessage) (text string) {
	var parts []struct{ Text string }
	if json.Unmarshal(value, &parts) != nil {
		_ = json.Unmarshal(value, &text) // anything else has no text
	}
	for _, part := range parts {
		text += part.Text
	}
	return text
}

var (
	// An element that is cut off runs to the end, so that no tool's text is
	// taken for the answer.
	detailsElement = regexp.MustCompile(`(?s)<details\s([^>]*\btype="[^>]*)(?:>(.*?)(?:</details>|$)|$)`)
	attribute      = regexp.MustCompile(`(\w+)="([^"]*)"`)
	summaryElement = regexp.MustCompile(`(?s)<summary>.*?</summary>`)
	quotePrefix    = regexp.MustCompile(`(?m)^> ?`)
)

// readContent reads the versions that write calls and reasoning into the text.
func (t *transcript) readContent(content string, at capture.Position, found *capture.Findings) {
	end := 0
	for _, place := range detailsElement.FindAllStringSubmatchIndex(content, -1) {
		t.say(content[end:place[0]])
		end = place[1]
		attributes := map[string]string{}
		for _, pair := range attribute.FindAllStringSubmatch(content[place[2]:place[3]], -1) {
			attributes[pair[1]] = html.UnescapeString(pair[2])
		}
		body := content[max(0, place[4]):max(0, place[5])]
		body = html.UnescapeString(strings.TrimSpace(summaryElement.ReplaceAllString(body, "")))
		switch attributes["type"] {
		case "reasoning":
			t.think(quotePrefix.ReplaceAllString(body, ""))
		case "tool_calls":
			call := webtool.NewCall(attributes["name"], attributes["arguments"])
			if output := cmp.Or(attributes["result"], body); output != "" {
				_ = json.Unmarshal([]byte(output), &output) // most versions encode it as a string once more
				call = call.WithOutput(output)
			}
			t.call(call)
		case "code_interpreter":
		default:
			found.Drift(at, "details type", attributes["type"])
		}
	}
	t.say(content[end:])
}

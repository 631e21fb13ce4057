// Package messages holds what Anthropic's API and claude.ai share: messages
// made of content blocks, and the events that stream them.
package messages

import (
	"encoding/json"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

// A Message is one reply of the model.
type Message struct {
	ID         string  `json:"id"`
	UUID       string  `json:"uuid"`        // claude.ai only
	ParentUUID string  `json:"parent_uuid"` // claude.ai only
	Model      string  `json:"model"`
	StopReason string  `json:"stop_reason"`
	Content    []Block `json:"content"`
	Usage      Usage   `json:"usage"`

	// IsCut is set when its stream lacks the closing event or lost one on the way.
	IsCut bool `json:"-"`
}

// A Usage says what a message was billed for.
type Usage struct {
	Tools struct {
		Searches int `json:"web_search_requests"`
	} `json:"server_tool_use"`
}

// A Block is text, reasoning, a tool call or a tool's result.
type Block struct {
	Type      string     `json:"type"`
	Text      string     `json:"text"`
	Citations []Citation `json:"citations"`
	Thinking  string     `json:"thinking"`
	// InjectionSource names what claude.ai added to a prompt.
	InjectionSource string `json:"injection_source"`

	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"` // its shape is the tool's own

	ToolUseID string             `json:"tool_use_id"`
	IsError   bool               `json:"is_error"`
	Content   reply.List[Result] `json:"content"`
}

// WebInput returns the arguments of a search or fetch.
func (b *Block) WebInput() (query, address string) {
	input := capture.Document{Body: b.Input}
	return input.Text("query"), input.Text("url")
}

// A Result is an item of a tool's result.
type Result struct {
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title"`

	// The API's fields.
	PageAge  string `json:"page_age"`
	Document reply.List[struct {
		Title string `json:"title"`
	}] `json:"content"`

	// claude.ai's fields.
	Text      string `json:"text"`
	IsMissing bool   `json:"is_missing"`
	Context   struct {
		Age            string `json:"age"`
		SearchProvider string `json:"search_provider"`
	} `json:"prompt_context_metadata"`
}

// A Citation ties text to a source.
type Citation struct {
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title"`

	// The API's fields.
	DocumentIndex int    `json:"document_index"`
	DocumentTitle string `json:"document_title"`

	// claude.ai's fields.
	UUID       string `json:"uuid"`
	Start      int    `json:"start_index"`
	End        int    `json:"end_index"`
	OriginTool string `json:"origin_tool_name"`
	Details    struct {
		Type string `json:"type"`
		URL  string `json:"url"`
	} `json:"details"`
	Sources []struct {
		URL   string `json:"url"`
		Title string `json:"title"`
	} `json:"sources"`
}

// End says how a turn ended whose last message stopped for a reason.
func End(turn *reply.Draft, stopReason string) {
	switch stopReason {
	case "end_turn", "stop_sequence":
		turn.Ending = schema.Finished
	case "user_canceled":
		turn.Ending = schema.Stopped
	case "refusal":
		turn.Ending = schema.Refused
	case "error":
		turn.Ending = schema.Errored
	case "max_tokens", "model_context_window_exceeded":
		turn.Unfinished(reply.AtTokenLimit)
	case "tool_use":
		turn.Unfinished(reply.AtToolCall)
	default:
		turn.Ending = schema.Cut
		turn.Drift("stop reason", stopReason)
	}
}

package chatlog

import (
	"encoding/json"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/webtool"
)

type wireRequest struct {
	Model            string          `json:"model"`
	Messages         []wireMessage   `json:"messages"`
	WebSearchOptions json.RawMessage `json:"web_search_options"`
	Plugins          json.RawMessage `json:"plugins"`
}

// A wireMessage is also the delta of a stream.
type wireMessage struct {
	Role             string          `json:"role"`
	Content          json.RawMessage `json:"content"`
	Reasoning        string          `json:"reasoning"`
	ReasoningContent string          `json:"reasoning_content"`
	Refusal          string          `json:"refusal"`
	ToolCalls        []wireCall      `json:"tool_calls"`
	FunctionCall     *wireFunction   `json:"function_call"`
	ToolCallID       string          `json:"tool_call_id"`
	Annotations      []struct {
		Citation *wireCitation `json:"url_citation"`
	} `json:"annotations"`
	ExecutedTools []wireExecution `json:"executed_tools"`
}

type wireCall struct {
	Index    *int         `json:"index"`
	ID       string       `json:"id"`
	Function wireFunction `json:"function"`
}

type wireFunction struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"` // JSON in a string; Ollama's clients send the object
}

type wireCitation struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Content string `json:"content"`
	Start   int    `json:"start_index"`
	End     int    `json:"end_index"`
}

// A wireExecution is a tool that Groq ran itself.
type wireExecution struct {
	Index         int             `json:"index"`
	Type          string          `json:"type"`
	Arguments     string          `json:"arguments"`
	Output        string          `json:"output"`
	SearchResults json.RawMessage `json:"search_results"`
}

// A wireCompletion is also a chunk of a stream.
type wireCompletion struct {
	ID      string  `json:"id"`
	Model   string  `json:"model"`
	Created float64 `json:"created"`
	Choices []struct {
		Index        int          `json:"index"`
		Message      *wireMessage `json:"message"`
		Delta        *wireMessage `json:"delta"`
		FinishReason string       `json:"finish_reason"`
	} `json:"choices"`
	Usage usage `json:"usage"`
	Error any   `json:"error"`

	Citations     []string `json:"citations"`
	SearchResults []struct {
		URL     string `json:"url"`
		Title   string `json:"title"`
		Snippet string `json:"snippet"`
		Date    string `json:"date"`
		Source  string `json:"source"`
	} `json:"search_results"`

	Provider    string          `json:"provider"`
	ServiceTier string          `json:"service_tier"`
	Fingerprint string          `json:"system_fingerprint"`
	Groq        json.RawMessage `json:"x_groq"`
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Details    struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
	ServerTools struct {
		Searches int `json:"web_search_requests"`
	} `json:"server_tool_use_details"`
}

// stringOrRaw returns a JSON string's text, and any other value as it is.
func stringOrRaw(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// text returns what the user or the model wrote, and how many files came with it.
func (m *wireMessage) text(at capture.Position, found *capture.Findings) (text string, files int) {
	if len(m.Content) == 0 || json.Unmarshal(m.Content, &text) == nil {
		return text, 0
	}
	var parts []struct{ Type, Text string }
	if json.Unmarshal(m.Content, &parts) != nil {
		found.Drift(at, "value type in", "content")
	}
	var texts []string
	for _, part := range parts {
		switch part.Type {
		case "text":
			texts = append(texts, part.Text)
		case "file":
			files++
		case "image_url", "input_audio", "video_url", "refusal", "thinking":
		default:
			found.Drift(at, "content part", part.Type)
		}
	}
	return strings.Join(texts, "\n"), files
}

// calls includes the single call of the older function-calling interface.
func (m *wireMessage) calls() []wireCall {
	if m.FunctionCall != nil && len(m.ToolCalls) == 0 {
		return []wireCall{{Function: *m.FunctionCall}}
	}
	return m.ToolCalls
}

// output returns a tool's output as the model read it.
func (m *wireMessage) output() string {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(m.Content, &parts) != nil || len(parts) == 0 || parts[0].Type != "text" {
		return stringOrRaw(m.Content)
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
	}
	return webtool.Paragraphs(texts)
}

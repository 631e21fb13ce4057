package openai

import (
	"encoding/json"

	"citetrace/ingest/reply"
)

type request struct {
	Model string `json:"model"`
	Input reply.List[struct {
		Type    string                     `json:"type"`
		Role    string                     `json:"role"`
		Content reply.List[reply.TextPart] `json:"content"`
	}] `json:"input"`
}

type response struct {
	ID         string  `json:"id"`
	CreatedAt  float64 `json:"created_at"`
	Model      string  `json:"model"`
	Status     string  `json:"status"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Output []item `json:"output"`
	Tools  []struct {
		Filters struct {
			AllowedDomains []string `json:"allowed_domains"`
		} `json:"filters"`
	} `json:"tools"`

	isCut bool // its stream lacks the closing event
}

func (r *response) allowedDomains() (domains []string) {
	for _, tool := range r.Tools {
		domains = append(domains, tool.Filters.AllowedDomains...)
	}
	return domains
}

type item struct {
	Type    string     `json:"type"`
	Status  string     `json:"status"`
	Content []part     `json:"content"`
	Summary []part     `json:"summary"`
	Action  action     `json:"action"`
	Results []struct{} `json:"results"`
	// Arguments is xAI's stand-in for Action: JSON in a string.
	Arguments json.RawMessage `json:"arguments"`
}

type action struct {
	Type    string   `json:"type"`
	Query   string   `json:"query"`
	Queries []string `json:"queries"`
	URL     string   `json:"url"`
	Pattern string   `json:"pattern"`
	// Sources is nil unless the request had asked for it with include.
	Sources []struct {
		Type string `json:"type"`
		URL  string `json:"url"`
	} `json:"sources"`
}

type part struct {
	Type        string       `json:"type"`
	Text        string       `json:"text"`
	Refusal     string       `json:"refusal"`
	Annotations []annotation `json:"annotations"`
}

type annotation struct {
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title"`
	Start int    `json:"start_index"`
	End   int    `json:"end_index"`
}

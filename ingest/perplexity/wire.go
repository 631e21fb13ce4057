package perplexity

import "encoding/json"

// A frame is the last event of a stream or an entry of a thread.
type frame struct {
	BackendUUID   string  `json:"backend_uuid"`
	ContextUUID   string  `json:"context_uuid"`
	Query         string  `json:"query_str"`
	DisplayModel  string  `json:"display_model"`
	SelectedModel string  `json:"user_selected_model"`
	Status        string  `json:"status"`
	CreatedAt     string  `json:"entry_created_datetime"`
	Blocks        []block `json:"blocks"`
	// Text repeats the steps as JSON. Old threads have nothing else.
	Text string `json:"text"`
}

type block struct {
	Usage string `json:"intended_usage"`
	Plan  struct {
		Steps []step `json:"steps"`
	} `json:"plan_block"`
	Markdown struct {
		Answer string   `json:"answer"`
		Chunks []string `json:"chunks"`
	} `json:"markdown_block"`
	WebResults struct {
		Results []result `json:"web_results"`
	} `json:"web_result_block"`
	Workflow struct {
		Steps []workflowStep `json:"steps"`
	} `json:"workflow_block"`
	SourcesMode struct {
		Rows []row `json:"rows"`
	} `json:"sources_mode_block"`
}

// A step belongs to the layout of May 2026. Its content has a key of its own in
// a block, and is under "content" in frame.Text.
type step struct {
	Type     string       `json:"step_type"`
	Content  *stepContent `json:"content"`
	Initial  *stepContent `json:"initial_query_content"`
	Search   *stepContent `json:"search_web_content"`
	Results  *stepContent `json:"web_results_content"`
	Navigate *stepContent `json:"url_navigate_content"`
}

type stepContent struct {
	Query   string `json:"query"`
	Queries []struct {
		Query string `json:"query"`
	} `json:"queries"`
	Results []result `json:"web_results"`
	URLs    []string `json:"urls"`
	Answer  string   `json:"answer"`
}

// A workflowStep belongs to the layout of September 2026.
type workflowStep struct {
	Tool  string `json:"tool_name"`
	Items []struct {
		Type    string `json:"type"`
		Variant string `json:"variant"`
		Payload struct {
			Queries struct {
				Queries []string `json:"queries"`
			} `json:"queries_payload"`
			Sources struct {
				Sources []result `json:"sources"`
			} `json:"sources_payload"`
			Text struct {
				Variant string   `json:"variant"`
				Text    string   `json:"text"`
				Chunks  []string `json:"chunks"`
			} `json:"text_payload"`
		} `json:"payload"`
	} `json:"items"`
}

type row struct {
	Result   result `json:"web_result"`
	Citation int    `json:"citation"`
}

type result struct {
	Name      string `json:"name"`
	URL       string `json:"url"`
	Snippet   string `json:"snippet"`
	Timestamp string `json:"timestamp"`
	Meta      struct {
		Client      string `json:"client"`
		PublishedAt string `json:"published_date"`
	} `json:"meta_data"`
	IsAttachment    bool `json:"is_attachment"`
	IsClientContext bool `json:"is_client_context"`
	IsMemory        bool `json:"is_memory"`
	IsHistory       bool `json:"is_conversation_history"`
	IsSummary       bool `json:"is_conversation_summary"`
}

// personalKind is empty for a web page.
func (r *result) personalKind() string {
	switch {
	case r.IsMemory:
		return "memory"
	case r.IsHistory || r.IsSummary:
		return "convo_search"
	case r.IsAttachment || r.IsClientContext:
		return "files"
	}
	return ""
}

// blocksOfText reads frame.Text as the blocks that later took its place. It holds
// a list of steps, the last with the answer as JSON once more, or only that answer.
func blocksOfText(text string) []block {
	plan, answer, results := block{Usage: "pro_search_steps"}, block{Usage: "ask_text"}, block{Usage: "web_results"}
	if json.Unmarshal([]byte(text), &plan.Plan.Steps) == nil || len(plan.Plan.Steps) > 0 {
		text = ""
		for _, s := range plan.Plan.Steps {
			if s.Type == "FINAL" && s.Content != nil {
				text = s.Content.Answer
			}
		}
	}
	var final stepContent
	_ = json.Unmarshal([]byte(text), &final) // a finished turn with no answer is reported later
	answer.Markdown.Answer, results.WebResults.Results = final.Answer, final.Results
	return []block{plan, answer, results}
}

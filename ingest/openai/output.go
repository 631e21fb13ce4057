package openai

import (
	"encoding/json"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

// An output reads the items of one response into a turn.
type output struct {
	*reply.Draft
	sites        []string // the domain filter of every search
	isRefused    bool
	awaitsCaller bool
}

func (o *output) read(it *item) {
	switch it.Type {
	case "message":
		o.Break()
		o.message(it.Content)
	case "reasoning":
		for _, thought := range append(it.Summary, it.Content...) {
			o.Think(thought.Text)
		}
	case "web_search_call", "x_search_call":
		o.webCall(it)
	case "file_search_call":
		o.Personal("files", len(it.Results))
	case "image_generation_call":
		o.Placeholder("image")
	case "function_call", "computer_call", "local_shell_call", "apply_patch_call", "mcp_approval_request":
		o.awaitsCaller, o.MayHideSearch = true, true
	case "custom_tool_call": // xAI runs its searches of X under this type
		o.awaitsCaller, o.MayHideSearch = o.Engine != "xai", true
		o.HidesResults = o.HidesResults || o.Engine == "xai"
	case "mcp_call", "shell_call":
		o.MayHideSearch = true
	case "code_interpreter_call", "mcp_list_tools", "shell_call_output", "compaction", "tool_search_call", "tool_search_output":
	default:
		o.UnknownStep("output item", it.Type)
	}
}

func (o *output) message(parts []part) {
	for i := range parts {
		switch p := &parts[i]; p.Type {
		case "output_text":
			o.text(p)
		case "refusal":
			o.isRefused = true
			o.Write(p.Refusal)
		default:
			o.UnknownCitation("message part", p.Type)
		}
	}
}

func (o *output) webCall(it *item) {
	act := it.Action
	if act.Type == "" {
		act = actionOf(it.Arguments)
	}
	switch act.Type {
	case "search":
		o.search(act, it.Status)
		return
	case "open_page":
		o.Round(reply.Opening(act.URL))
	case "find_in_page", "find":
		o.Round(schema.Command{Kind: schema.Find, Text: act.Pattern, Target: act.URL})
	default: // early responses, and a call that is still running, have no action
		if act.Type != "" {
			o.Drift("web search action", act.Type)
		}
		o.Round()
		o.HidesResults = o.HidesResults || it.Status != "in_progress"
		return
	}
	if it.Status != "failed" {
		o.Opened(schema.Sighting{URL: act.URL})
	}
}

// actionOf tells what one of xAI's calls did from its arguments.
func actionOf(arguments json.RawMessage) (act action) {
	var text string
	if json.Unmarshal(arguments, &text) != nil || json.NewDecoder(strings.NewReader(text)).Decode(&act) != nil {
		return action{}
	}
	if act.URL != "" {
		act.Type = "open_page"
	} else if act.Query != "" {
		act.Type = "search"
	}
	return act
}

func (o *output) search(act action, status string) {
	commands := reply.Searches(act.Queries...)
	if len(commands) == 0 { // otherwise query only repeats the first of queries
		commands = []schema.Command{{Kind: schema.Search, Text: act.Query}}
	}
	var results []schema.Sighting
	for _, source := range act.Sources {
		if source.URL != "" {
			results = append(results, schema.Sighting{URL: source.URL})
		} else if source.Type != "api" { // a feed such as oai-weather is no page
			o.HidesResults = true
			o.Drift("search source", source.Type)
		}
	}
	if act.Sources == nil {
		o.HidesResults = o.HidesResults || status != "failed"
	} else if len(commands) == 1 {
		commands[0].ResultCount = schema.Count(len(results))
	}
	for i := range commands {
		commands[i].Sites = o.sites
	}
	o.Round(commands...)
	o.List(results)
}

func (o *output) end(r *response, doc *capture.Document) {
	switch {
	case r.isCut:
		o.CutOff(doc.Damage())
	case r.Status == "failed":
		o.Ending = schema.Errored
	case r.Status == "cancelled": //nolint:misspell // the API's spelling
		o.Ending = schema.Stopped
	case o.isRefused || r.Incomplete.Reason == "content_filter":
		o.Ending = schema.Refused
	case r.Status == "incomplete":
		o.Unfinished(reply.AtTokenLimit)
	case r.Status == "queued" || r.Status == "in_progress":
		o.Unfinished(reply.StillRunning)
	case r.Status != "completed":
		o.Ending = schema.Cut
		o.Drift("response status", r.Status)
	case o.awaitsCaller:
		o.Unfinished(reply.AtToolCall)
	default:
		o.Ending = schema.Finished
	}
}

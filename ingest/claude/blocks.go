package claude

import (
	"encoding/json"
	"html"
	"strings"

	"citetrace/ingest/anthropic/messages"
	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

func readBlocks(turn *reply.Draft, blocks []messages.Block) {
	resultOf, isPaired := messages.Pair(blocks), map[int]bool{}
	for i := range blocks {
		block := &blocks[i]
		if block.Type != "text" {
			turn.Break()
		}
		switch block.Type {
		case "text":
			writeCited(turn, block.Text, block.Citations)
		case "thinking":
			turn.Think(block.Thinking)
		case "tool_use":
			var result *messages.Block
			if at, answered := resultOf[i]; answered {
				result, isPaired[at] = &blocks[at], true
			}
			readTool(turn, block, result)
		case "tool_result":
			if !isPaired[i] && isWebTool(block.Name) {
				readTool(turn, &messages.Block{Name: block.Name}, block)
			}
		case "image":
			turn.Placeholder("image")
		case "token_budget", "flag", "redacted_thinking", "voice_note":
		default:
			turn.UnknownStep("content block", block.Type)
		}
	}
}

func isWebTool(name string) bool { return strings.HasPrefix(name, "web_search") || name == "web_fetch" }

// readTool reads a call and its result, which is nil if none came. Only the web
// tools' results are ever looked into: the others hold private content.
func readTool(turn *reply.Draft, call, result *messages.Block) {
	switch name := call.Name; {
	case isWebTool(name):
		readWebTool(turn, call, result)
	case name == "image_search":
		query, _ := call.WebInput()
		turn.LooseCommand(schema.Command{Kind: schema.Image, Text: query})
	case name == "launch_extended_search_task": // research, whose searches the conversation does not keep
		turn.Round()
		turn.HidesResults = true
	case name == "artifacts":
		readArtifact(turn, call.Input)
	case personalKind(name) != "":
		turn.Personal(personalKind(name), 0)
		turn.MayHideSearch = turn.MayHideSearch || personalKind(name) == "connector"
	case strings.Contains(name, "search") || strings.Contains(name, "fetch") || strings.Contains(name, "web"):
		turn.UnknownStep("tool", name)
	}
}

// personalKind names the personal context that a tool draws on, if any.
func personalKind(tool string) string {
	switch {
	case strings.Contains(tool, ":") || strings.HasPrefix(tool, "mcp_"): // its name is the user's own
		return "connector"
	case tool == "conversation_search" || tool == "recent_chats":
		return "convo_search"
	case strings.HasPrefix(tool, "memory"):
		return "memory"
	case strings.Contains(tool, "gmail"):
		return "gmail"
	case strings.Contains(tool, "gcal"):
		return "gcal"
	case strings.Contains(tool, "drive") || tool == "project_knowledge_search":
		return "files"
	}
	return ""
}

func readWebTool(turn *reply.Draft, call, result *messages.Block) {
	query, address := call.WebInput()
	var pages []schema.Sighting
	var count schema.Optional[int32]
	if result != nil && !result.IsError {
		if pages = pagesOf(turn, result); result.Content.Items != nil {
			count = schema.Count(len(pages))
		}
	}
	switch {
	case call.Name == "web_fetch" && address != "":
		turn.Round(reply.Opening(address))
	case query != "":
		turn.Round(schema.Command{Kind: schema.Search, Text: query, ResultCount: count})
	default: // cut before its arguments came
		turn.Round()
	}
	if call.Name != "web_fetch" {
		turn.List(pages)
		turn.HidesResults = turn.HidesResults || result == nil
		return
	}
	for _, page := range pages {
		page.Snippet = ""
		turn.Opened(page)
	}
}

func pagesOf(turn *reply.Draft, result *messages.Block) (pages []schema.Sighting) {
	if result.Content.IsOdd {
		turn.Drift("value type in", "tool_result")
	}
	turn.HidesResults = turn.HidesResults || result.Content.IsOdd || result.Content.Text != ""
	for _, item := range result.Content.Items {
		switch {
		case item.Type == "text": // a notice to the model
		case item.Type != "knowledge":
			turn.HidesResults = true
			turn.Drift("result type", item.Type)
		case !item.IsMissing || result.Name != "web_fetch":
			pages = append(pages, schema.Sighting{
				URL: item.URL, Title: html.UnescapeString(item.Title), Snippet: html.UnescapeString(item.Text),
				PublishedAt: capture.Time(item.Context.Age), ResultSource: item.Context.SearchProvider,
			})
		}
	}
	return pages
}

// readArtifact writes a research report, which is the artifact that cites.
func readArtifact(turn *reply.Draft, input json.RawMessage) {
	var artifact struct {
		Content   string              `json:"content"`
		Citations []messages.Citation `json:"md_citations"`
	}
	if json.Unmarshal(input, &artifact) != nil && json.Valid(input) {
		turn.UnknownCitation("value type in", "artifacts")
	}
	if len(artifact.Citations) == 0 {
		turn.Placeholder("artifact")
		return
	}
	turn.HidesResults = true
	writeCited(turn, artifact.Content, artifact.Citations)
	turn.Break()
}

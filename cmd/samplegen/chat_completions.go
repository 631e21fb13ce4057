package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	searchTool = "searxng_web_search"
	fetchTool  = "web_url_read"
)

// A completion is one request to an OpenAI-compatible server, and its response.
type completion struct {
	at                time.Time
	request, response object
}

// completions spells a turn as a tool-calling client sends it: every request repeats the history.
func completions(t *turn) []completion {
	const bytesPerToken = 4
	history := array{object{"role", "system", "content", "Search before you answer. About the user: " + canary}, object{"role", "user", "content", t.prompt}}
	var all []completion
	complete := func(reply object, finish string) {
		at := t.askedAt.Add(time.Duration(len(all)) * 7 * time.Second)
		request := object{"model", t.model, "messages", slices.Clone(history), "tools", array{tool(searchTool, "query"), tool(fetchTool, "url")}}
		read, written := len(compactJSON().text(request))/bytesPerToken, len(compactJSON().text(reply))/bytesPerToken
		all = append(all, completion{at, request, object{
			"id", fmt.Sprintf("chatcmpl-%s%d", t.answerID, len(all)), "object", "chat.completion", "created", int(at.Unix()), "model", t.model,
			"choices", array{object{"index", 0, "message", reply, "finish_reason", finish}},
			"usage", object{"prompt_tokens", read, "completion_tokens", written, "total_tokens", read + written},
		}})
		history = append(history, reply)
	}
	for i, round := range t.rounds {
		id := fmt.Sprintf("call_%s%d", t.answerID[:8], i)
		name, arguments, output := toolUse(round)
		call := object{"id", id, "type", "function", "function", object{"name", name, "arguments", compactJSON().text(arguments)}}
		complete(object{"role", "assistant", "content", nil, "tool_calls", array{call}}, "tool_calls")
		history = append(history, object{"role", "tool", "tool_call_id", id, "content", output})
	}
	var answer strings.Builder
	for _, part := range t.answer {
		answer.WriteString(part.text + " (" + markdownLink(part.cited[0]) + ")\n")
	}
	complete(object{"role", "assistant", "content", answer.String()}, "stop")
	return all
}

func tool(name, parameter string) object {
	return object{"type", "function", "function", object{"name", name, "parameters", object{
		"type", "object", "properties", object{parameter, object{"type", "string"}}, "required", array{parameter},
	}}}
}

// toolUse spells a round of one command, with its output in the layout of mcp-searxng.
func toolUse(r round) (name string, arguments object, output string) {
	const pageBytes = 44_000 // over 10,000 tokens
	c := r.commands[0]
	if c.kind == openCommand {
		return fetchTool, object{"url", c.viewed.url}, "# " + c.viewed.title + strings.Repeat("\n\n"+c.viewed.snippet, pageBytes/len(c.viewed.snippet))
	}
	blocks := make([]string, len(r.results))
	for i, p := range r.results {
		blocks[i] = fmt.Sprintf("Title: %s\nDescription: %s\nURL: %s\nRelevance Score: %.3f\nEngines: braveapi", p.title, p.snippet, p.url, 1/float64(i+1))
		if !p.publishedAt.IsZero() {
			blocks[i] += "\nPublished Date: " + p.publishedAt.Format(localDateTime)
		}
	}
	return searchTool, object{"query", c.text}, strings.Join(blocks, "\n\n")
}

func chatExchanges(t *turn) []exchange {
	var exchanges []exchange
	for _, c := range completions(t) {
		exchanges = append(exchanges, jsonExchange(c.at, "https://llm.example/v1/chat/completions", compactJSON().text(c.request), c.response))
	}
	return exchanges
}

// chatLines spells a turn as a logging proxy does, one request and response to a line.
func chatLines(t *turn) string {
	var lines strings.Builder
	for _, c := range completions(t) {
		lines.WriteString(compactJSON().text(object{"request", c.request, "response", c.response}) + "\n")
	}
	return lines.String()
}

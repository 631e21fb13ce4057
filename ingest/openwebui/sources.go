package openwebui

import (
	"cmp"
	"encoding/json"
	"slices"

	"citetrace/ingest/capture"
	"citetrace/ingest/websearch"
	"citetrace/ingest/webtool"
	"citetrace/schema"
	"citetrace/schema/page"
)

// A status is a line of progress, shown above the answer.
type status struct {
	Action  string   `json:"action"`
	Query   string   `json:"query"`
	Queries []string `json:"queries"`
	URLs    []string `json:"urls"`
	Items   []struct {
		Link    string `json:"link"`
		Title   string `json:"title"`
		Snippet string `json:"snippet"`
	} `json:"items"`
	Error bool `json:"error"`
}

// A source is a batch of text that reached the model, in chunks.
type source struct {
	Source struct {
		ID      string   `json:"id"`
		Type    string   `json:"type"`
		Name    string   `json:"name"`
		Queries []string `json:"queries"`
		URLs    []string `json:"urls"`
	} `json:"source"`
	Document     []string `json:"document"`
	Metadata     []chunk  `json:"metadata"`
	IsToolResult bool     `json:"tool_result"`
}

type chunk struct {
	Source     string          `json:"source"`
	Title      string          `json:"title"`
	FileID     string          `json:"file_id"`
	NoteID     string          `json:"note_id"`
	Parameters json.RawMessage `json:"parameters"`
}

// addPipelineSearch adds the search that Open WebUI runs before the model
// answers. It pools the results of all phrases.
func (m *message) addPipelineSearch(b *schema.Builder, trace *webtool.Trace, at capture.Position, found *capture.Findings) {
	var phrases, addresses []string
	var response websearch.Response
	for _, s := range m.Statuses {
		if s.Action != "web_search" && s.Action != "web_search_queries_generated" {
			continue // the others are about retrieving chunks
		}
		phrases, addresses = append(append(phrases, s.Queries...), s.Query), append(addresses, s.URLs...)
		for _, item := range s.Items {
			response.Results = append(response.Results, websearch.Result{Sighting: schema.Sighting{URL: item.Link, Title: item.Title, Snippet: item.Snippet}})
		}
		if s.Error {
			b.Round()
			found.Note(at, "a web search failed or found nothing")
		}
	}
	textBytes := 0
	for _, s := range m.Sources {
		if s.Source.Type == "web_search" {
			phrases, addresses = append(phrases, s.Source.Queries...), append(addresses, s.Source.URLs...)
			for _, text := range s.Document {
				textBytes += len(text)
			}
		}
	}
	if len(response.Results) == 0 {
		for _, address := range distinct(addresses) {
			response.Results = append(response.Results, websearch.Result{Sighting: schema.Sighting{URL: address}})
		}
	}
	var commands []schema.Command
	for _, phrase := range distinct(phrases) {
		commands = append(commands, websearch.Request{Phrase: phrase}.Command())
	}
	if count := trace.Results(response, websearch.Request{}); count > 0 && len(commands) == 1 {
		commands[0].ResultCount = schema.Count(count)
	}
	if textBytes > 0 {
		webtool.ShareTokens(commands, webtool.EstimateTokens(textBytes), false)
	}
	if len(commands) > 0 {
		b.Round(commands...)
	}
}

// distinct keeps the first of each text that is not empty.
func distinct(texts []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(texts, func(text string) bool {
		isRepeat := seen[text]
		seen[text] = true
		return isRepeat
	})
}

// addSources adds what reached the model, and returns it as [n] counts it:
// each distinct source in order, files included.
func (m *message) addSources(b *schema.Builder, trace *webtool.Trace, calls []webtool.Call) []schema.Sighting {
	var numbered []schema.Sighting
	seen, counted := map[string]bool{}, map[string]bool{}
	for _, call := range calls {
		counted[call.PersonalKind()] = true
	}
	readable := -1 // how many numbers come before the first that stands for a whole result list
	for _, s := range m.Sources {
		for i := range max(len(s.Metadata), len(s.Document)) {
			var c chunk
			if i < len(s.Metadata) {
				c = s.Metadata[i]
			}
			if s.IsToolResult && i < len(s.Document) && len(calls) == 0 {
				call := webtool.NewCall(s.Source.Name, string(c.Parameters)).WithOutput(s.Document[i])
				if trace.Round([]webtool.Call{call}, 0); readable < 0 && call.PersonalKind() == "" && b.Searched == schema.Yes {
					readable = len(numbered)
				}
			}
			id := cmp.Or(c.Source, s.Source.ID)
			if seen[id] {
				continue
			}
			seen[id] = true
			var sighting schema.Sighting
			if kind := s.personalKind(c); kind == "" {
				sighting = schema.Sighting{URL: id, Title: c.Title}
				trace.Fetched(sighting)
			} else if !counted[kind] {
				b.Personal(kind, 1)
			}
			numbered = append(numbered, sighting)
		}
	}
	if readable >= 0 {
		return numbered[:readable]
	}
	return numbered
}

// personalKind is "" for a web page and for a tool's output.
func (s *source) personalKind(c chunk) string {
	_, isPage := page.Parse(cmp.Or(c.Source, s.Source.ID))
	switch {
	case s.IsToolResult, s.Source.Type == "web_search":
		return ""
	case s.Source.Type == "note", c.NoteID != "":
		return webtool.Notes
	case s.Source.Type == "chat":
		return webtool.Chats
	case s.Source.Type == "file", s.Source.Type == "collection", c.FileID != "":
		return webtool.Files
	case isPage:
		return ""
	case s.Source.Type == "": // a tool's own entry
		return webtool.NewCall(s.Source.Name, "").PersonalKind()
	}
	return webtool.Files
}

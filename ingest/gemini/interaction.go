package gemini

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

type interactionRequest struct {
	Model string `json:"model"`
	// Input is a string, parts of one prompt, or the steps so far.
	Input reply.List[struct {
		reply.TextPart
		Role    string                     `json:"role"`
		Content reply.List[reply.TextPart] `json:"content"`
	}] `json:"input"`
}

func (r interactionRequest) prompt() string {
	parts := reply.List[reply.TextPart]{Text: r.Input.Text}
	for _, item := range r.Input.Items {
		if item.Type == "user_input" || item.Role == "user" {
			parts = item.Content
		} else if item.Type == "text" {
			parts.Items = append(parts.Items, item.TextPart)
		}
	}
	return reply.Prompt(parts)
}

type interaction struct {
	ID      string `json:"id"`
	Status  string `json:"status"`
	Model   string `json:"model"`
	Agent   string `json:"agent"`
	Created string `json:"created"`
	Steps   []step `json:"steps"`
	Outputs []step `json:"outputs"` // the steps and their content in one list, until May 2026

	isCut bool
}

// A step is also an item of a step's content, and a delta to either.
type step struct {
	Type        string           `json:"type"`
	Text        string           `json:"text"`
	Annotations []annotation     `json:"annotations"`
	Content     reply.List[step] `json:"content"`
	Summary     reply.List[step] `json:"summary"`
	Arguments   json.RawMessage  `json:"arguments"` // their shape is the tool's own
	Result      reply.List[struct {
		URL    string `json:"url"`
		Title  string `json:"title"`
		Status string `json:"status"`
	}] `json:"result"`
}

// An annotation's offsets count bytes.
type annotation struct {
	Type  string `json:"type"`
	URL   string `json:"url"`
	Title string `json:"title"`
	Start int    `json:"start_index"`
	End   int    `json:"end_index"`
}

func readInteractions(doc *capture.Document, found *capture.Findings) {
	asked := reply.DecodeRequest[interactionRequest](doc, found)
	start := func() *reply.Draft {
		turn := reply.New(engine, doc.At, found)
		turn.Prompt, turn.RequestedModel = asked.prompt(), asked.Model
		return turn
	}
	all, shape := gatherInteractions(doc, found), reply.Stream
	if doc.Text("object") == "interaction" {
		whole := new(interaction)
		if capture.Decode(doc.Body, whole, doc.At, found) != nil {
			found.Broken(doc)
			return
		}
		whole.ID = reply.ID(whole.ID, doc, doc.Body)
		all, shape = []*interaction{whole}, reply.Response
	}
	if len(all) == 0 {
		start().Unanswered(doc)
	}
	for _, x := range all {
		turn := start()
		turn.MessageID, turn.Model = x.ID, cmp.Or(x.Model, x.Agent)
		turn.AskedAt = cmp.Or(capture.Time(x.Created), reply.SentAt(doc))
		for _, s := range slices.Concat(x.Steps, x.Outputs) {
			s.read(turn)
		}
		x.end(turn, doc)
		turn.Add(shape)
	}
}

func (x *interaction) end(turn *reply.Draft, doc *capture.Document) {
	switch {
	case x.isCut:
		turn.CutOff(doc.Damage())
	case x.Status == "completed":
		turn.Ending = schema.Finished
	case x.Status == "failed":
		turn.Ending = schema.Errored
	case x.Status == "cancelled": //nolint:misspell // the API's spelling
		turn.Ending = schema.Stopped
	case x.Status == "requires_action":
		turn.Unfinished(reply.AtToolCall)
	case x.Status == "incomplete":
		turn.Unfinished(reply.AtTokenLimit)
	case x.Status == "in_progress":
		turn.Unfinished(reply.StillRunning)
	default:
		turn.Ending = schema.Cut
		turn.Drift("interaction status", x.Status)
	}
}

func (s *step) read(turn *reply.Draft) {
	switch s.Type {
	case "model_output":
		turn.Break()
		for i := range s.Content.Items {
			s.Content.Items[i].read(turn)
		}
	case "text":
		s.write(turn)
	case "image", "audio", "video", "document":
		turn.Placeholder("media")
	case "thought":
		for _, summary := range s.Summary.Items {
			turn.Think(summary.Text)
		}
	case "user_input":
		var parts reply.List[reply.TextPart]
		for _, item := range s.Content.Items {
			parts.Items = append(parts.Items, reply.TextPart{Text: item.Text})
		}
		turn.Prompt = cmp.Or(reply.Prompt(parts), turn.Prompt)
	case "google_search_call", "url_context_call":
		s.call(turn)
	case "google_search_result":
		for _, result := range s.Result.Items {
			turn.Fetched(sighting(result.URL, result.Title, ""))
		}
	case "url_context_result":
		for _, result := range s.Result.Items {
			addFetch(turn, result.URL, result.Status)
		}
	case "file_search_call":
		turn.Personal("files", 0)
	case "function_call", "mcp_server_tool_call":
		turn.MayHideSearch = true
	case "code_execution_call":
	default:
		if !strings.HasSuffix(s.Type, "_result") {
			turn.UnknownStep("step", s.Type)
		}
	}
}

func (s *step) call(turn *reply.Draft) {
	var arguments struct {
		Queries []string `json:"queries"`
		URLs    []string `json:"urls"`
	}
	if s.Arguments != nil && json.Unmarshal(s.Arguments, &arguments) != nil {
		turn.Drift("value type in", s.Type)
	}
	commands := reply.Searches(arguments.Queries...)
	for _, address := range arguments.URLs {
		commands = append(commands, reply.Opening(address))
	}
	turn.Round(commands...)
}

func (s *step) write(turn *reply.Draft) {
	var claims []reply.Mark
	for _, note := range s.Annotations {
		switch note.Type {
		case "url_citation":
			claims = append(claims, reply.Mark{Start: note.Start, End: note.End, Pages: []schema.Sighting{sighting(note.URL, note.Title, "")}})
		case "file_citation":
			turn.Personal("files", 0)
		default:
			turn.UnknownCitation("annotation", note.Type)
		}
	}
	turn.Write(s.Text, claims...)
}

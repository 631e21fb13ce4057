package openai

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
)

type event struct {
	Type        string     `json:"type"`
	Response    response   `json:"response"`
	OutputIndex int        `json:"output_index"`
	Item        item       `json:"item"`
	Delta       string     `json:"delta"`
	Annotation  annotation `json:"annotation"`
}

// A stream is the events of one response so far. The closing event repeats
// everything, so the rest matters only when that is missing.
type stream struct {
	response
	items  map[int]*streamedItem
	events [][]byte
}

type streamedItem struct {
	item
	text        strings.Builder
	annotations []annotation
}

// readStreams returns the responses of one or more streams in a row.
func readStreams(doc *capture.Document, found *capture.Findings) (responses []*response) {
	var open *stream
	finish := func() {
		if open != nil {
			open.ID = reply.ID(open.ID, doc, open.events...)
			responses, open = append(responses, open.result()), nil
		}
	}
	for e, raw := range reply.Events[event](doc.Events, doc.At, found) {
		if e == nil && open == nil && len(responses) > 0 { // the next stream is cut in its first event
			found.Report(doc.Damage())
		}
		if e == nil || e.Type == "keepalive" || e.Type == "error" && open == nil {
			continue
		}
		if e.Type != "error" && !strings.HasPrefix(e.Type, "response.") {
			found.Drift(doc.At, "event type", e.Type)
			continue
		}
		if e.Type == "response.created" {
			finish()
		}
		if open == nil {
			open = &stream{response: response{isCut: true}, items: map[int]*streamedItem{}}
		}
		open.events = append(open.events, raw)
		if !open.apply(e) {
			found.Drift(doc.At, "event type", e.Type)
		}
		if !open.isCut && e.Type != "error" { // response.failed may follow an error
			finish()
		}
	}
	finish()
	return responses
}

// apply reports whether it knows the event.
func (s *stream) apply(e *event) bool {
	switch e.Type {
	case "response.created", "response.queued", "response.in_progress":
		s.response, s.isCut = e.Response, true
	case "response.completed", "response.incomplete", "response.failed":
		s.response = e.Response
	case "error":
		s.Status, s.isCut = "failed", false
	case "response.output_item.added", "response.output_item.done":
		s.items[e.OutputIndex] = &streamedItem{item: e.Item}
	case "response.output_text.delta":
		s.message(e.OutputIndex).text.WriteString(e.Delta)
	case "response.output_text.annotation.added":
		message := s.message(e.OutputIndex)
		message.annotations = append(message.annotations, e.Annotation)
	default:
		return isProgress(e.Type)
	}
	return true
}

// isProgress tells the events that only foretell what an item will hold.
func isProgress(eventType string) bool {
	rest, _ := strings.CutPrefix(eventType, "response.")
	subject, _, _ := strings.Cut(rest, ".")
	return strings.Contains(subject, "_call") || slices.Contains([]string{
		"content_part", "output_text", "refusal", "reasoning_text", "reasoning_summary_part", "reasoning_summary_text", "mcp_list_tools",
	}, subject)
}

func (s *stream) message(index int) *streamedItem {
	if s.items[index] == nil {
		s.items[index] = &streamedItem{item: item{Type: "message"}}
	}
	return s.items[index]
}

func (s *stream) result() *response {
	r := s.response
	if len(r.Output) > 0 {
		return &r
	}
	for _, index := range slices.Sorted(maps.Keys(s.items)) {
		it := s.items[index]
		if it.text.Len() > 0 {
			it.Content = []part{{Type: "output_text", Text: it.settledText(), Annotations: it.annotations}}
		}
		r.Output = append(r.Output, it.item)
	}
	return &r
}

// settledText drops a last chip whose annotation never came. Left in, it could
// make this copy of the answer longer than a whole one, and so win over it.
func (it *streamedItem) settledText() string {
	text, annotated := it.text.String(), 0
	for _, note := range it.annotations {
		annotated = max(annotated, note.End)
	}
	if chip := max(strings.LastIndex(text, "(["), strings.LastIndex(text, "[[")); chip >= 0 && utf8.RuneCountInString(text[:chip]) >= annotated {
		return text[:chip]
	}
	return text
}

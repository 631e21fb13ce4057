package gemini

import (
	"cmp"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
)

// An interactionEvent has two spellings: until May 2026 a step was called content.
type interactionEvent struct {
	Type        string      `json:"event_type"`
	Interaction interaction `json:"interaction"`
	Index       int         `json:"index"`
	Step        *step       `json:"step"`
	Content     *step       `json:"content"`
	Delta       step        `json:"delta"`
}

// An interactionStream is an interaction being put together: unlike other
// closing events, its last repeats no step.
type interactionStream struct {
	interaction
	events  [][]byte
	steps   []*growingStep
	byIndex map[int]*growingStep
	hasGap  bool
}

type growingStep struct {
	step
	text        strings.Builder
	annotations []annotation
}

func gatherInteractions(doc *capture.Document, found *capture.Findings) (all []*interaction) {
	var streams []*interactionStream
	for e, raw := range reply.Events[interactionEvent](doc.Events, doc.At, found) {
		if e != nil && (e.Type == "interaction.created" || e.Type == "interaction.start") {
			e.Interaction.isCut = true
			streams = append(streams, &interactionStream{interaction: e.Interaction, byIndex: map[int]*growingStep{}})
		}
		if len(streams) == 0 {
			continue
		}
		s := streams[len(streams)-1]
		if e == nil && !s.isCut { // the next stream lost its start
			found.Report(doc.Damage())
			continue
		}
		if s.events = append(s.events, raw); e == nil {
			s.hasGap = true
		} else if !s.apply(e) {
			found.Drift(doc.At, "event type", cmp.Or(e.Delta.Type, e.Type))
		}
	}
	for _, s := range streams {
		s.ID = reply.ID(s.ID, doc, s.events...)
		for _, growing := range s.steps {
			s.Steps = append(s.Steps, growing.finish())
		}
		all = append(all, &s.interaction)
	}
	return all
}

// apply reports whether it knows the event.
func (s *interactionStream) apply(e *interactionEvent) bool {
	switch e.Type {
	case "step.start", "content.start":
		growing := &growingStep{step: *cmp.Or(e.Step, e.Content, new(step))}
		s.byIndex[e.Index], s.steps = growing, append(s.steps, growing)
	case "step.delta", "content.delta":
		if growing := s.byIndex[e.Index]; growing != nil {
			return growing.grow(&e.Delta)
		}
		s.hasGap = true
	case "interaction.completed", "interaction.complete":
		s.Status, s.Created, s.isCut = e.Interaction.Status, cmp.Or(s.Created, e.Interaction.Created), s.hasGap
	case "error":
		s.Status, s.isCut = "failed", false
	case "interaction.created", "interaction.start", "interaction.status_update", "step.stop", "content.stop":
	default:
		return false
	}
	return true
}

func (g *growingStep) grow(delta *step) bool {
	switch delta.Type {
	case "text", "text_annotation", "text_annotation_delta":
		g.text.WriteString(delta.Text)
		g.annotations = append(g.annotations, delta.Annotations...)
	case "thought_summary":
		g.Summary.Items = append(g.Summary.Items, delta.Content.Items...)
	case g.Type:
		g.Result.Items = append(g.Result.Items, delta.Result.Items...)
		if delta.Arguments != nil {
			g.Arguments = delta.Arguments
		}
	case "thought_signature", "arguments_delta", "image", "audio", "video", "document":
	default:
		return false
	}
	return true
}

// finish adds the streamed text to the text that the step started with, if any.
func (g *growingStep) finish() step {
	text := &g.step
	if g.Type == "model_output" {
		if n := len(g.Content.Items); n == 0 || g.Content.Items[n-1].Type != "text" {
			g.Content.Items = append(g.Content.Items, step{Type: "text"})
		}
		text = &g.Content.Items[len(g.Content.Items)-1]
	}
	text.Text, text.Annotations = text.Text+g.text.String(), append(text.Annotations, g.annotations...)
	return g.step
}

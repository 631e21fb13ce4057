package messages

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
)

type event struct {
	Type    string  `json:"type"`
	Message Message `json:"message"`
	Index   int     `json:"index"`
	Block   Block   `json:"content_block"`
	Delta   delta   `json:"delta"`
	Usage   Usage   `json:"usage"`
}

type delta struct {
	Type         string   `json:"type"`
	Text         string   `json:"text"`
	Thinking     string   `json:"thinking"`
	PartialJSON  string   `json:"partial_json"`
	Citation     Citation `json:"citation"`
	CitationUUID string   `json:"citation_uuid"`
	StopReason   string   `json:"stop_reason"`
}

// A Streamed is a message with the events that it was put together from.
type Streamed struct {
	Message
	Events [][]byte

	blocks  []*growingBlock
	byIndex map[int]*growingBlock
	hasGap  bool
}

type growingBlock struct {
	Block
	text, thinking, json strings.Builder
	characters           int            // in text
	opened               map[string]int // places in Citations, by uuid
}

// ReadStreams returns the messages of one or more streams in a row. A message
// that an error event ended has the stop reason "error".
func ReadStreams(doc *capture.Document, found *capture.Findings) (all []*Streamed) {
	var open *Streamed
	for e, raw := range reply.Events[event](doc.Events, doc.At, found) {
		if e != nil && e.Type == "message_start" {
			open = &Streamed{Message: e.Message, byIndex: map[int]*growingBlock{}}
			open.IsCut, all = true, append(all, open)
		}
		if open == nil {
			if len(all) > 0 && (e == nil || e.Type != "message_limit" && e.Type != "ping") { // the next stream lost its start
				found.Report(doc.Damage())
			}
			continue
		}
		open.Events = append(open.Events, raw)
		if e == nil {
			open.hasGap = true
		} else if open.apply(e, doc.At, found) {
			open = nil
		}
	}
	for _, s := range all {
		for _, block := range s.blocks {
			s.Content = append(s.Content, block.finish())
		}
	}
	return all
}

// apply reports whether the event closes the stream.
func (s *Streamed) apply(e *event, at capture.Position, found *capture.Findings) bool {
	switch e.Type {
	case "content_block_start":
		block := &growingBlock{Block: e.Block, characters: utf8.RuneCountInString(e.Block.Text)}
		s.byIndex[e.Index], s.blocks = block, append(s.blocks, block)
	case "content_block_delta":
		if block := s.byIndex[e.Index]; block == nil {
			s.hasGap = true
		} else if !block.grow(&e.Delta) {
			found.Drift(at, "delta type", e.Delta.Type)
		}
	case "message_delta":
		s.StopReason, s.Usage = e.Delta.StopReason, e.Usage
	case "message_stop":
		s.IsCut = s.hasGap
		return true
	case "error":
		s.StopReason, s.IsCut = "error", false
		return true
	case "message_start", "content_block_stop", "ping", "message_limit", "conversation_ready", "compaction_status":
	default:
		found.Drift(at, "event type", e.Type)
	}
	return false
}

// grow reports whether it knows the delta.
func (b *growingBlock) grow(d *delta) bool {
	switch d.Type {
	case "text_delta":
		b.text.WriteString(d.Text)
		b.characters += utf8.RuneCountInString(d.Text)
	case "thinking_delta":
		b.thinking.WriteString(d.Thinking)
	case "input_json_delta":
		b.json.WriteString(d.PartialJSON)
	case "citations_delta":
		b.Citations = append(b.Citations, d.Citation)
	case "citation_start_delta": // claude.ai brackets a claim where its stored form has offsets
		if b.opened == nil {
			b.opened = map[string]int{}
		}
		b.opened[d.Citation.UUID] = len(b.Citations)
		d.Citation.Start, d.Citation.End = b.characters, 0
		b.Citations = append(b.Citations, d.Citation)
	case "citation_end_delta":
		if i, isOpen := b.opened[d.CitationUUID]; isOpen {
			b.Citations[i].End = b.characters
			delete(b.opened, d.CitationUUID)
		}
	case "signature_delta", "thinking_summary_delta", "thinking_cut_off_delta", "tool_use_block_update_delta", "compaction_delta":
	default:
		return false
	}
	return true
}

func (b *growingBlock) finish() Block {
	b.Text += b.text.String()
	b.Thinking += b.thinking.String()
	switch value := []byte(b.json.String()); {
	case len(value) == 0:
	case b.Type != "tool_result":
		b.Input = value
	default: // claude.ai streams results as if they were input; a cut list stays empty
		_ = json.Unmarshal(value, &b.Content)
	}
	return b.Block
}

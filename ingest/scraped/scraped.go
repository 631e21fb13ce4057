// Package scraped holds what the datasets of scraping vendors share: a record
// may carry ChatGPT's own stream, which tells more than the vendor's fields.
package scraped

import (
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/chatgpt"
	"citetrace/schema"
)

// Shape is the shape of a turn from a vendor's dataset.
const Shape = "dataset"

// A Stream is what ChatGPT sent to the scraper.
type Stream struct {
	found capture.Findings
}

// ReadStream reads the events, which may be none.
func ReadStream(events [][]byte, at capture.Position) *Stream {
	s := new(Stream)
	if len(events) > 0 {
		chatgpt.ReadStream(&capture.Document{At: at, Events: events}, &s.found)
	}
	return s
}

// Add adds the stream's answer to a prompt and reports whether it has a complete
// one. If not, the caller reads the vendor's fields.
func (s *Stream) Add(prompt string, askedAt time.Time, found *capture.Findings) bool {
	for _, turn := range s.found.Turns {
		if turn.Status != schema.Complete || turn.Prompt != "" && turn.PromptKey != schema.PromptKey(prompt) {
			continue
		}
		if turn.Prompt == "" {
			turn.Prompt = prompt
		}
		if turn.AskedAt.IsZero() {
			turn.AskedAt = askedAt
		}
		turn.Settle()
		found.Add(turn.At, Shape, turn.Turn)
		found.Problems, s.found.Problems = append(found.Problems, s.found.Problems...), nil
		return true
	}
	return false
}

// NoteUnused says so if a record's stream had to be passed over.
func NoteUnused(at capture.Position, found *capture.Findings) {
	found.Note(at, "a record's raw stream is incomplete or answers another prompt, so the vendor's fields were read instead")
}

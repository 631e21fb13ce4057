package evidence

import (
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/zip"

	"citetrace/schema"
)

// A Policy chooses what leaves its owner's machine.
type Policy struct {
	// Prompts holds the study's prompt keys. When nil, the turns that searched
	// the web are kept instead.
	Prompts map[string]bool
	// WithReasoning keeps reasoning traces, which often quote custom instructions.
	WithReasoning bool
}

// A Tally counts turns.
type Tally struct {
	Kept, Dropped int64
	Personal      int64 // kept, but without their answer and reasoning
}

// A Writer writes the zip.
type Writer struct {
	Tally
	policy  Policy
	archive *zip.Writer
	member  io.Writer
	encoder *json.Encoder
}

const readMe = `This is a scrubbed capture, written by "citetrace scrub".

evidence.json lists each turn that was kept: its prompt and answer, its searches,
the pages that it fetched and cited, and the ids and times that tell it apart.
Read it before you send it. To withdraw a turn, scrub again with a prompt list
that leaves it out.

It holds no headers, cookies, tokens, chat titles, file names, custom
instructions, memory or mail. Load it with "citetrace ingest".
`

// NewWriter starts a zip on w.
func NewWriter(w io.Writer, policy Policy) (*Writer, error) {
	archive := zip.NewWriter(w)
	var member io.Writer
	for _, file := range []struct{ name, start string }{{"README.txt", readMe}, {"evidence.json", "[\n"}} {
		var err error
		if member, err = archive.CreateHeader(&zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: time.Now()}); err != nil {
			return nil, err
		}
		if _, err = io.WriteString(member, file.start); err != nil {
			return nil, err
		}
	}
	encoder := json.NewEncoder(member)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return &Writer{policy: policy, archive: archive, member: member, encoder: encoder}, nil
}

// Add writes a turn, all of whose copies are merged, if the policy keeps it.
func (w *Writer) Add(turn *schema.Turn) error {
	isKept := w.policy.Prompts[turn.PromptKey] || w.policy.Prompts == nil && turn.Searched == schema.Yes
	if !isKept {
		w.Dropped++
		return nil
	}
	kept := *turn
	if kept.Account == schema.Unassigned {
		kept.Account = ""
	}
	if !w.policy.WithReasoning {
		kept.Reasoning = ""
	}
	if len(kept.Personal) > 0 { // the answer may retell mail or memory
		kept.Answer, kept.Reasoning = "", ""
		w.Personal++
	}
	if w.Kept++; w.Kept > 1 {
		if _, err := io.WriteString(w.member, ","); err != nil {
			return err
		}
	}
	return w.encoder.Encode(entry{Version, &kept})
}

// Close finishes the zip.
func (w *Writer) Close() error {
	_, err := io.WriteString(w.member, "]\n")
	return errors.Join(err, w.archive.Close())
}

package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"citetrace/ingest/capture"
	"citetrace/ingest/input"
	"citetrace/ingest/split"
	"citetrace/schema"
)

type problemKey struct {
	kind    capture.Kind
	message string
	entry   int // set for losses, which another entry may mend
}

// mostProblems bounds the kinds kept for one file; the rest are counted together.
const mostProblems = 1000

func (f *file) report(p capture.Problem) {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := problemKey{kind: p.Kind, message: p.Message}
	if p.Kind == capture.Loss && len(f.problems) < mostProblems/2 {
		key.entry = p.At.Entry
	}
	if f.problems[key] == nil && len(f.problems) >= mostProblems {
		key.message, p.Remedy = "there are more problems than can be listed", ""
	}
	if f.problems == nil {
		f.problems = map[problemKey]*schema.Problem{}
	}
	addProblem(f.problems, key, schema.Problem{Entry: schema.Ordinal(p.At.Entry), Remedy: p.Remedy, Occurrences: 1})
}

func addProblem(problems map[problemKey]*schema.Problem, key problemKey, p schema.Problem) {
	if earlier := problems[key]; earlier != nil {
		earlier.Entry, earlier.Occurrences = min(earlier.Entry, p.Entry), earlier.Occurrences+p.Occurrences
		return
	}
	p.Kind, p.Message = string(key.kind), key.message
	problems[key] = &p
}

const (
	tooLarge       = "one conversation, entry or stream is past the limit of 128 MiB"
	tooLargeRemedy = "no real one is near that size; check that the file is a capture"
	fetchAgain     = "export or download it again"
)

// fail reports why a file was not read to its end.
func (f *file) fail(err error) {
	p := capture.Problem{Kind: capture.Loss, Remedy: fetchAgain}
	isAboutText := false
	pathErr, _ := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, errUnknown), errors.Is(err, input.ErrUnrelated):
		return
	case errors.Is(err, context.Canceled):
		p.Message, p.Remedy = "the load was interrupted", "run the same command to finish"
	case errors.Is(err, split.ErrCut), errors.Is(err, split.ErrSyntax):
		p.Message, p.At.Entry, isAboutText = err.Error()+", so nothing from here on was read", f.outline.Entries+1, true
	case errors.Is(err, split.ErrTooLarge):
		p.Message, p.Remedy, isAboutText = tooLarge, tooLargeRemedy, true
	case errors.Is(err, input.ErrExpansion), errors.Is(err, input.ErrNesting):
		p.Message, p.Remedy = err.Error(), "if it is a capture, unpack it and load the files inside"
	case errors.Is(err, input.ErrEncrypted):
		p.Message, p.Remedy = err.Error(), "unpack it with its password and load the files inside"
	case pathErr != nil:
		p.Message, p.Remedy = "it cannot be read: "+pathErr.Err.Error(), "check the path, its permissions and the free disk space"
	case errors.Is(err, io.ErrUnexpectedEOF):
		p.Message = "the archive or compressed file ends early"
	default:
		p.Message = fmt.Sprintf("the archive or compressed file is damaged or incomplete (%v)", err)
	}
	f.report(p)
	f.isUnreadable = !isAboutText
}

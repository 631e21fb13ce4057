package ingest

import (
	"reflect"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/input"
	"citetrace/ingest/labels"
	"citetrace/schema"
)

// readLabels always reads the file: going back to an earlier version of it
// must bring that version's labels back.
func (f *file) readLabels(in *input.File) {
	f.isRecognised = true
	read, err := labels.Read(in.Path, in)
	if err != nil {
		message, remedy := err.Error(), ""
		if cut := strings.LastIndex(message, "; "); cut >= 0 {
			message, remedy = message[:cut], message[cut+len("; "):]
		}
		f.report(capture.Problem{Kind: capture.Loss, Message: message, Remedy: remedy})
		return
	}
	identity := in.Identify()
	f.labels, f.ContentHash, f.Bytes = &read, identity.Hash, schema.Known(identity.Size)
}

// chooseLabels takes each kind of label from its one file.
func chooseLabels(files []*file) schema.Labels {
	return schema.Labels{
		Accounts: choose(files, func(l *schema.Labels) []schema.AccountLabel { return l.Accounts }),
		Prompts:  choose(files, func(l *schema.Labels) []schema.PromptLabel { return l.Prompts }),
		Brands:   choose(files, func(l *schema.Labels) []schema.BrandLabel { return l.Brands }),
	}
}

// choose rejects files that disagree, since picking one would be a guess.
func choose[T any](files []*file, kind func(*schema.Labels) []T) (chosen []T) {
	var offered []*file
	isAgreed := true
	for _, f := range files {
		if f.labels != nil && kind(f.labels) != nil {
			isAgreed = isAgreed && (chosen == nil || reflect.DeepEqual(chosen, kind(f.labels)))
			offered, chosen = append(offered, f), kind(f.labels)
		}
	}
	if isAgreed {
		return chosen
	}
	for _, f := range offered {
		f.report(capture.Problem{
			Kind: capture.Loss, Message: "another label file of this kind says something else, so neither was used",
			Remedy: "load the right one by itself",
		})
	}
	return nil
}

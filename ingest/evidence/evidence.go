// Package evidence writes and reads scrubbed captures: the rows of chosen turns
// as indented JSON in a zip, which their owner can read before sending.
package evidence

import (
	"fmt"
	"strconv"

	"citetrace/ingest/capture"
	"citetrace/schema"
)

// Version is that of the form. Every released version must stay readable.
const Version = 1

const versionKey = "citetrace_evidence"

// An entry is one element of the file. The fields of schema.Turn are the
// allow-list: nothing of the original capture is copied.
type entry struct {
	Version int `json:"citetrace_evidence"`
	*schema.Turn
}

// Format returns the format.
func Format() capture.Format {
	return capture.Format{Name: "evidence", Match: match, Read: read}
}

func match(doc *capture.Document) capture.Match {
	if doc.Has(versionKey) {
		return capture.Whole
	}
	return capture.NotMine
}

func read(doc *capture.Document, found *capture.Findings) {
	found.Recognised = true
	if version, _ := strconv.Atoi(string(doc.Field(versionKey))); version > Version {
		found.Loss(doc.At, fmt.Sprintf("the evidence is of version %d, and this citetrace reads up to %d", version, Version), "update citetrace")
		return
	}
	e := entry{Turn: &schema.Turn{}}
	if err := capture.Decode(doc.Body, &e, doc.At, found); err != nil {
		found.Broken(doc)
		return
	}
	e.Settle()
	found.Add(doc.At, "scrubbed", e.Turn)
}

package ingest

import (
	"citetrace/ingest/capture"
)

// Formats lists every format that is read. The first that knows a document gets it.
func Formats() []capture.Format {
	return []capture.Format{}
}

package oxylabs_test

import (
	"testing"

	"citetrace/ingest/ingesttest"
	"citetrace/ingest/oxylabs"
)

func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, oxylabs.Format()) }

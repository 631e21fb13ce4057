package brave_test

import (
	"testing"

	"citetrace/ingest/brave"
	"citetrace/ingest/ingesttest"
)

// Package ingest checks the fixtures against their golden dumps.
func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, brave.Format()) }

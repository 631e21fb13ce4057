package openwebui_test

import (
	"testing"

	"citetrace/ingest/ingesttest"
	"citetrace/ingest/openwebui"
)

// Package ingest checks the fixtures against their golden dumps.
func FuzzRead(f *testing.F) { ingesttest.Fuzz(f, openwebui.Format()) }

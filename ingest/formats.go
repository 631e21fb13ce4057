package ingest

import (
	"citetrace/ingest/anthropic"
	"citetrace/ingest/brave"
	"citetrace/ingest/brightdata"
	"citetrace/ingest/capture"
	"citetrace/ingest/chatgpt"
	"citetrace/ingest/chatlog"
	"citetrace/ingest/claude"
	"citetrace/ingest/evidence"
	"citetrace/ingest/gemini"
	"citetrace/ingest/openai"
	"citetrace/ingest/openwebui"
	"citetrace/ingest/oxylabs"
	"citetrace/ingest/perplexity"
	"citetrace/ingest/searxng"
)

// Formats lists every format that is read. The first that knows a document
// gets it, so those with the loosest tests come last.
func Formats() []capture.Format {
	return []capture.Format{
		chatgpt.Format(),
		evidence.Format(),
		claude.Format(),
		anthropic.Format(),
		openai.Format(),
		gemini.Format(),
		perplexity.Format(),
		brightdata.Format(),
		oxylabs.Format(),
		brave.Format(),
		openwebui.Format(),
		searxng.Format(),
		chatlog.Format(),
	}
}

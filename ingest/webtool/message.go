package webtool

import (
	"path"
	"regexp"
	"strings"
)

var unparsedCall = regexp.MustCompile(`(?s)<tool_call>.*?(?:</tool_call>|$)`)

// UnparsedCallNote explains a tool call that Visible found in the text.
const UnparsedCallNote = "the server left a tool call in the answer's text, so that tool did not run"

// Visible splits what a local model wrote into its answer and its inline
// reasoning, and drops tool calls that the server failed to parse.
func Visible(text string) (answer, reasoning string, hasUnparsedCall bool) {
	// Some chat templates put the opening tag in the prompt.
	rest, isOpen := strings.CutPrefix(strings.TrimSpace(text), "<think>")
	if thought, after, isClosed := strings.Cut(rest, "</think>"); isOpen || isClosed && !strings.Contains(thought, "<think>") {
		reasoning, rest = thought, after
	}
	if hasUnparsedCall = strings.Contains(rest, "<tool_call>") && !strings.Contains(rest, "`<tool_call>"); hasUnparsedCall {
		rest = unparsedCall.ReplaceAllString(rest, "")
	}
	return strings.TrimSpace(rest), strings.TrimSpace(reasoning), hasUnparsedCall
}

// Paragraphs joins the texts that are not empty.
func Paragraphs(texts []string) string {
	var joined strings.Builder
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			if joined.Len() > 0 {
				joined.WriteString("\n\n")
			}
			joined.WriteString(text)
		}
	}
	return joined.String()
}

// ModelName drops the folder where llama.cpp gives a file's path as the model,
// since that can name its owner.
func ModelName(model string) string {
	model = strings.ReplaceAll(model, `\`, "/")
	if strings.HasPrefix(model, "/") || strings.HasSuffix(model, ".gguf") || strings.Contains(model, ":/") {
		return path.Base(model)
	}
	return model
}

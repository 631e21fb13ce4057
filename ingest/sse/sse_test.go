package sse

import (
	"bytes"
	"strings"
	"testing"
)

func TestPayloads(t *testing.T) {
	long := `"` + strings.Repeat("x", 70_000) + `"`
	for text, want := range map[string]string{
		"# note\nevent: a\ndata: {}\n\n: ping\n\ndata:[1]\n\n": "{}|[1]",
		"data: {}\r\n\r\ndata: [DONE]":                         "{}|[DONE]",
		"data: {\"a\":\ndata: {}}\n\ndata: 2\n\n":              "{\"a\":\n{}}|2",
		"data: {}\ndata: {}\ndata: [DONE]\n":                   "{}|{}|[DONE]",
		"data:\n\ndata: " + long + "\n\n":                      long,
	} {
		if got := bytes.Join(Payloads([]byte(text)), []byte("|")); string(got) != want {
			t.Errorf("Payloads(%.60q) = %.60q, want %.60q", text, got, want)
		}
	}
}

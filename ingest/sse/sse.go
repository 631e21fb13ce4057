// Package sse undoes the framing of server-sent events.
package sse

import (
	"bytes"
	"slices"
)

// Payloads returns the data of each event, pointing into text where it can.
// Event names are dropped, since every assistant repeats them in the data.
// Lines that are no field, such as those a capturing script adds, are skipped.
// A last event that lacks its blank line is kept: it may be whole, and if it
// is cut its JSON will not parse.
func Payloads(text []byte) [][]byte {
	var payloads [][]byte
	continues := false
	for line := range bytes.Lines(withLineFeeds(text)) {
		data, isData := bytes.CutPrefix(line, []byte("data:"))
		if !isData {
			continues = continues && line[0] == ':'
			continue
		}
		data = bytes.TrimRight(bytes.TrimPrefix(data, []byte(" ")), "\r\n")
		if last := len(payloads) - 1; continues && !startsPayload(payloads[last], data) {
			payloads[last] = append(append(payloads[last], '\n'), data...)
		} else if len(data) > 0 {
			payloads, continues = append(payloads, slices.Clip(data)), true
		}
	}
	return payloads
}

// withLineFeeds allows for lines that end in a bare carriage return.
func withLineFeeds(text []byte) []byte {
	if bytes.IndexByte(text, '\n') >= 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// startsPayload tells a log that lost its blank lines from an event that spans
// several data lines: no JSON value goes on with another after its end.
func startsPayload(previous, data []byte) bool {
	return len(data) > 0 && (data[0] == '{' || data[0] == '[') && !bytes.ContainsAny(previous[len(previous)-1:], "[,: \n")
}

// IsStream reports whether the first bytes of a text hold an event's data line.
func IsStream(head []byte) bool {
	for line := range bytes.Lines(withLineFeeds(head)) {
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = bytes.TrimLeft(data, " ")
			return len(data) > 0 && bytes.ContainsAny(data[:1], `{["v`)
		}
	}
	return false
}

package har

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"golang.org/x/text/encoding/charmap"

	"citetrace/ingest/capture"
	"citetrace/ingest/input"
	"citetrace/ingest/sse"
	"citetrace/ingest/wire"
)

func fault(message, remedy string) *capture.Problem {
	return &capture.Problem{Kind: capture.Loss, Message: message, Remedy: remedy}
}

func (u Reader) response(e *entry, doc *capture.Document) {
	text, damage := u.text(&e.response, e.contentEncoding)
	contentType := cmp.Or(e.contentType, e.response.mimeType)
	switch trimmed := bytes.TrimSpace(text); {
	case e.status == http.StatusSwitchingProtocols || len(e.frames) > 0:
		doc.Exchange.Frames = u.frames(e.frames, text)
	case len(trimmed) == 0 && len(e.events) > 0:
		for _, event := range e.events {
			doc.Events = append(doc.Events, capture.ValidText(event, u.At, u.Found))
		}
	case len(trimmed) == 0:
		damage = cmp.Or(damage, fault("the response body is not in the HAR",
			"reload the conversation, then export again with Preserve log on (not by Copy all as HAR)"))
	case trimmed[0] == '{' || trimmed[0] == '[' || !strings.Contains(contentType, "event-stream") && !sse.IsStream(text):
		doc.Body = trimmed
	default:
		if !strings.Contains(contentType, "charset") {
			text = capture.Ungarble(text, u.At, u.Found)
		}
		doc.Events = sse.Payloads(text)
	}
	if doc.Exchange.Fault = damage; e.status == 0 && len(text) > 0 { // a hand-made HAR may leave it out
		doc.Exchange.Status = http.StatusOK
	}
}

// text returns a body as UTF-8, with what is wrong with it, if anything.
func (u Reader) text(b *body, contentEncoding string) (text []byte, damage *capture.Problem) {
	text = b.text
	if b.file != "" {
		var err error
		if text, err = u.Sibling(b.file); err != nil {
			return nil, fault("the body's own file (_file) is missing, too large, or outside the HAR's folder",
				"keep the HAR together with its body files, or load Playwright's whole zip")
		}
	} else if b.isBase64 && len(text) > 0 {
		if decoded, err := base64.StdEncoding.AppendDecode(nil, text); err == nil || isCutBase64(text, decoded) {
			text = decoded
		} else {
			u.Found.Note(u.At, "a body that is labelled base64 was read as plain text")
		}
	}
	if text, damage = decompress(text, contentEncoding); damage != nil {
		return nil, damage
	}
	whole := text
	text = bytes.TrimPrefix(bytes.TrimRight(text, "\x00"), []byte("\uFEFF"))
	if isCutByFirefox(whole, b.size) {
		damage = fault("the response is cut off at 1 MiB by Firefox",
			"set devtools.netmonitor.responseBodyLimit to 0 in about:config, then capture it again")
	}
	if b.isBase64 && isLatin1(text) { // Firefox encodes it so when it fits
		text, _ = charmap.ISO8859_1.NewDecoder().Bytes(text)
	}
	return capture.ValidText(text, u.At, u.Found), damage
}

// isCutBase64 tells base64 that lacks its end from text that never was base64.
func isCutBase64(encoded, decoded []byte) bool {
	return len(decoded) > 0 && len(decoded) >= (len(bytes.TrimRight(encoded, "\x00"))/4-1)*3
}

// isCutByFirefox knows both habits: newer versions pad with NULs to the full
// length, older ones just stop.
func isCutByFirefox(text []byte, size float64) bool {
	const limit, slack = 1 << 20, 64 << 10
	return bytes.HasSuffix(text, []byte{0}) || size > limit && len(text) > limit-slack && len(text) < min(limit+slack, int(size))
}

// isLatin1 holds for text that has bytes above ASCII, none of them in a UTF-8 sequence.
func isLatin1(text []byte) bool {
	return !utf8.Valid(text) && !bytes.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError })
}

// decompress goes by the bytes, since writers that decompress leave the header
// in place. Brotli has no magic number, so there the header and binary bytes decide.
func decompress(data []byte, contentEncoding string) ([]byte, *capture.Problem) {
	const smallestBuffer, sample = 16, 64
	var reader io.Reader
	inner, err := input.Decompress(bufio.NewReaderSize(bytes.NewReader(data), smallestBuffer))
	isControl := func(r rune) bool { return r == utf8.RuneError || r < '\t' }
	switch {
	case err != nil:
	case inner != nil:
		defer inner.Close()
		reader = inner
	case contentEncoding == "br" && !startsLikeText(data) && bytes.ContainsFunc(data[:min(len(data), sample)], isControl):
		reader = brotli.NewReader(bytes.NewReader(data))
	default:
		return data, nil
	}
	if err == nil {
		data, err = input.ReadDocument(reader)
	}
	if err != nil && (!errors.Is(err, io.ErrUnexpectedEOF) || len(data) == 0 || reader == nil) {
		return nil, fault("the body is compressed, and is damaged or past the size limit", "export the HAR again from the browser itself")
	}
	return data, nil
}

func startsLikeText(data []byte) bool {
	return bytes.HasPrefix(data, []byte(`{"`)) || bytes.HasPrefix(data, []byte("data:")) || bytes.HasPrefix(data, []byte("event:"))
}

// frames returns what a socket received. Playwright's zip keeps the frames in
// the body file, one a line.
func (u Reader) frames(frames []frame, lines []byte) (received [][]byte) {
	if len(frames) == 0 {
		for line := range bytes.Lines(lines) {
			frames = append(frames, readFrame(wire.NewReader(line)))
		}
	}
	for _, f := range frames {
		if f.isBinary {
			if f.data, _ = base64.StdEncoding.AppendDecode(nil, f.data); !utf8.Valid(f.data) {
				continue // audio, not events
			}
		}
		if f.isReceived {
			received = append(received, capture.ValidText(f.data, u.At, u.Found))
		}
	}
	return received
}

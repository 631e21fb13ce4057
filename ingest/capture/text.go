package capture

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"

	asmutf8 "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding/charmap"
)

// LargestDocument limits one conversation, HAR entry, body or event stream.
// The largest real ones are a few megabytes.
const LargestDocument = 128 << 20

// ValidText returns text as valid UTF-8, which DuckDB needs, and reports any
// repair. Some exporters encode each half of an emoji's surrogate pair apart.
func ValidText(text []byte, at Position, found *Findings) []byte {
	if asmutf8.Valid(text) {
		return text
	}
	text = withoutCutRune(text)
	valid := make([]byte, 0, len(text))
	pairs, strays := 0, 0
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			high := surrogateAt(text)
			if high != 0 {
				size = 3
			}
			if r = utf16.DecodeRune(high, surrogateAt(text[size:])); r != utf8.RuneError {
				size = 6
				pairs++
			} else {
				strays++
			}
		}
		valid, text = utf8.AppendRune(valid, r), text[size:]
	}
	if pairs > 0 {
		found.Note(at, "emoji that were stored in halves were joined")
	}
	if strays > 0 {
		found.Loss(at, "bytes that are not UTF-8 were replaced by \uFFFD", "use the file as it was exported, or save it as UTF-8")
	}
	return valid
}

func surrogateAt(text []byte) rune {
	if len(text) < 3 || text[0] != 0xED || text[1]&0xE0 != 0xA0 || text[2]&0xC0 != 0x80 {
		return 0
	}
	return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F)
}

// withoutCutRune drops a character that the end of a capture cut in two.
func withoutCutRune(text []byte) []byte {
	for start := len(text) - 1; start >= max(0, len(text)-utf8.UTFMax); start-- {
		if utf8.RuneStart(text[start]) {
			if !utf8.FullRune(text[start:]) {
				return text[:start]
			}
			break
		}
	}
	return text
}

// Ungarble undoes what Chromium and mitmproxy do to an event stream that names
// no charset: they read its UTF-8 as Windows-1252, which breaks every citation
// marker and offset. Text that does not map back exactly is left alone.
func Ungarble(text []byte, at Position, found *Findings) []byte {
	if bytes.IndexByte(text, 0xC3) < 0 { // every garbled character starts with it
		return text
	}
	original := make([]byte, 0, len(text))
	for _, r := range string(withoutCutRune(text)) {
		b, ok := byte(r), r < 0x100 // Go's table lacks the five bytes that browsers pass through
		if !ok {
			if b, ok = charmap.Windows1252.EncodeRune(r); !ok {
				return text
			}
		}
		original = append(original, b)
	}
	if original = withoutCutRune(original); !utf8.Valid(original) {
		return text
	}
	found.Note(at, "an event stream that was saved in the wrong charset was repaired")
	return original
}

package schema

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"
)

// PromptKey identifies a prompt without regard to case and spacing. It is
// empty for a blank prompt.
func PromptKey(prompt string) string {
	var room [4096]byte // most prompts need no allocation
	folded, mayCompose := fold(room[:0], prompt)
	if mayCompose {
		folded, _ = fold(room[:0], norm.NFC.String(prompt))
	}
	if len(folded) == 0 {
		return ""
	}
	return shortID(xxh3.Hash(folded))
}

// foldedASCII maps each ASCII character to lower case, and white space to a space.
var foldedASCII = func() (table [utf8.RuneSelf]byte) {
	for c := range table {
		if table[c] = byte(unicode.ToLower(rune(c))); unicode.IsSpace(rune(c)) {
			table[c] = ' '
		}
	}
	return table
}()

// fold lowers the case of text and reduces each run of spaces to one. It also
// reports whether the text has an accent apart from its letter.
//
// Prompts are a tenth of an export, so the loop does not branch on spaces.
func fold(buf []byte, text string) (folded []byte, mayCompose bool) {
	text = strings.TrimSpace(text)
	if need := len(text) + len(text)/2 + utf8.UTFMax; cap(buf) < need { // a lower case can be longer
		buf = make([]byte, need)
	}
	buf = buf[:cap(buf)]
	n, previous := 0, byte(0)
	for i := 0; i < len(text); {
		c := text[i]
		if c < utf8.RuneSelf {
			c, i = foldedASCII[c], i+1
		} else {
			r, size := utf8.DecodeRuneInString(text[i:])
			mayCompose = mayCompose || !norm.NFC.PropertiesString(text[i:]).BoundaryBefore()
			if c, i = ' ', i+size; !unicode.IsSpace(r) {
				if size > 1 { // an invalid byte has no case
					n += utf8.EncodeRune(buf[n:], unicode.ToLower(unicode.ToUpper(r)))
				}
				previous = 0
				continue
			}
		}
		buf[n] = c
		isKept := 1
		if (c^' ')|(previous^' ') == 0 {
			isKept = 0
		}
		n, previous = n+isKept, c
	}
	return buf[:n], mayCompose
}

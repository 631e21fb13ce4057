package main

import (
	"math/bits"
	"strings"
)

const vocabularyBits = 16

// A vocabulary holds meaningless words, the common ones short. Drawn by Zipf's law, they compress about as prose does.
type vocabulary struct {
	words   []string // letters only, for addresses
	written []string // the same with the punctuation, Markdown and non-ASCII text that make real JSON full of escapes
}

func newVocabulary() vocabulary {
	r := newRandom(0, "vocabulary")
	var v vocabulary
	for rank := range 1 << vocabularyBits {
		var word strings.Builder
		for length := r.between(1, 3) + bits.Len(uint(rank))*2/5; word.Len() < length; {
			word.WriteString(r.characters("ttnnssrrhhllddcmfpgwybvk", 1))
			word.WriteString(r.characters("eeeaaooiiu", r.between(0, 4)/2))
		}
		v.words = append(v.words, word.String())
		v.written = append(v.written, decorate(r, word.String(), rank))
	}
	return v
}

func decorate(r random, word string, rank int) string {
	const plainWords = 64
	if rank < plainWords || r.chance(82) {
		return word
	}
	return strings.ReplaceAll(pick(r, []string{
		"%,", "%,", "%,", "%,", "%,", "%,", "**%**", "**%**", "%’s", "%’t", "“%”", `"%"`, "%—", "%é", "%:", "(%)", "`%`", `%\n`, "% ✅", "% 🙂",
	}), "%", word)
}

// text is sentences of at least the given length in bytes, in paragraphs and lists.
func (v vocabulary) text(r random, length int) string {
	var out strings.Builder
	out.Grow(length + 32)
	for left := r.between(6, 24); ; left-- {
		out.WriteString(v.written[r.zipf(vocabularyBits)])
		switch {
		case out.Len() >= length:
			out.WriteByte('.')
			return out.String()
		case left > 0:
			out.WriteByte(' ')
		default:
			out.WriteString(pick(r, []string{". ", ". ", ".\n\n", ".\n- "}))
			left = r.between(6, 24)
		}
	}
}

func (v vocabulary) phrase(r random, words int) string {
	var out strings.Builder
	out.Grow(8 * words)
	for i := range words {
		if i > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(v.words[r.zipf(vocabularyBits)])
	}
	return out.String()
}

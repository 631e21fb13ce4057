// Package prose finds claims and links in the Markdown of an answer.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"citetrace/schema"
)

// longestClaim bounds the search backwards, which keeps an answer with no
// punctuation and thousands of markers linear.
const longestClaim = 2000

const codeFence = "```"

// ClaimBefore returns the sentence, list item or table cell that a marker at
// the end of text backs. Text must be free of earlier markers, so adjacent ones
// get the same claim.
func ClaimBefore(text string) schema.Span {
	floor := max(0, len(text)-longestClaim)
	for floor < len(text) && !utf8.RuneStart(text[floor]) {
		floor++
	}
	window := strings.TrimRightFunc(text[floor:], isFiller)
	start := strings.LastIndexByte(window, '\n') + 1
	switch line := window[start:]; {
	case strings.Trim(line, " .") == codeFence: // the marker backs the whole block
		start = max(0, strings.LastIndex(window[:start], codeFence))
	case strings.HasPrefix(strings.TrimLeft(line, " "), "|"):
		start += strings.LastIndexByte(line, '|') + 1
		start += lastSentence(window[start:])
	default:
		start += bulletLength(line)
		start += lastSentence(window[start:])
	}
	claim := strings.TrimLeftFunc(window[start:], unicode.IsSpace)
	if claim == "" {
		return schema.Span{}
	}
	end := floor + len(window)
	return schema.Span{Start: end - len(claim), End: end}
}

// Claims finds the claims of an answer's markers in order. A marker after a
// full stop shows that a sentence ended there, whatever word comes next.
type Claims struct{ last schema.Span }

// Next is ClaimBefore for the next marker.
func (c *Claims) Next(text string) schema.Span {
	claim := ClaimBefore(text)
	end := c.last.End
	if end == claim.End {
		return c.last
	}
	if claim.Start < end && end < claim.End && strings.ContainsAny(text[end-1:end], ".!?") && text[end] == ' ' {
		claim.Start = claim.End - len(strings.TrimLeft(text[end:claim.End], " "))
	}
	c.last = claim
	return claim
}

// isFiller is what may stand between a claim and its marker.
func isFiller(r rune) bool { return unicode.IsSpace(r) || r == '|' || r == '(' || r == ',' }

// bulletLength measures the list, quote and heading signs that open a line.
func bulletLength(line string) int {
	rest := line
	for {
		sign, after, found := strings.Cut(strings.TrimLeft(rest, " \t"), " ")
		number := strings.TrimRight(sign, ".)")
		isNumber := len(number) == len(sign)-1 && len(number) <= 3 && isDigits(number)
		if !found || !isNumber && (strings.Trim(sign, "-*+•>#") != "") {
			return len(line) - len(rest)
		}
		rest = after
	}
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// lastSentence returns where the last sentence of a line starts.
func lastSentence(line string) int {
	const closers = `"'”’»)]*_`
	hasWords := false
	for end := len(line); end > 0; {
		r, size := utf8.DecodeLastRuneInString(line[:end])
		switch {
		case !hasWords:
			hasWords = unicode.IsLetter(r) || unicode.IsDigit(r)
		case r == '。' || r == '！' || r == '？' || r == '।':
			return end
		case r == '.' || r == '!' || r == '?':
			after := strings.TrimLeft(line[end:], closers)
			next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " "))
			if strings.HasPrefix(after, " ") && !unicode.IsLower(next) && (r != '.' || !isAbbreviation(line[:end-size])) {
				return len(line) - len(after)
			}
		}
		end -= size
	}
	return 0
}

// isAbbreviation reports whether a full stop after text belongs to its last word.
func isAbbreviation(text string) bool {
	word := text[strings.LastIndexAny(text, " (*")+1:]
	if last := word[strings.LastIndexByte(word, '.')+1:]; len(last) == 1 && unicode.IsLetter(rune(last[0])) {
		return true // an initial, U.S., e.g.
	}
	switch strings.ToLower(word) {
	case "mr", "mrs", "ms", "dr", "prof", "st", "vs", "no", "approx", "ca", "incl", "rs", "fig",
		"jan", "feb", "aug", "sep", "sept", "oct", "nov", "dec":
		return true
	}
	return false
}

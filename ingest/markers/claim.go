package markers

import (
	"regexp"
	"strings"
	"unicode"

	"citetrace/ingest/prose"
	"citetrace/schema"
)

// longestTail bounds the search for a sentence's end, which keeps a line of
// thousands of links linear.
const longestTail = 500

var (
	sentenceEnd = regexp.MustCompile(`[.!?](?:\s|$)|[。\n|]`)
	pointers    = regexp.MustCompile(`(?i)\[[^\[\]]*\]\([^)]*\)|https?://\S+|\bsource\b`)
)

// claimAround returns the sentence that holds a link, or the one before it
// when the link stands alone.
func claimAround(text string, link schema.Span) schema.Span {
	end := link.End
	tail := text[end:min(len(text), end+longestTail)]
	if stop := sentenceEnd.FindStringIndex(tail); stop != nil {
		end += len(strings.TrimRight(tail[:stop[1]], " \t\r\n|"))
	} else if end+len(tail) == len(text) {
		end = len(text)
	}
	claim := prose.ClaimBefore(text[:end])
	if claim.Start > link.Start { // the link's label holds a full stop
		claim.Start = prose.ClaimBefore(text[:link.Start+1]).Start
	}
	if claim.End <= claim.Start || strings.ContainsFunc(pointers.ReplaceAllString(text[claim.Start:claim.End], ""), unicode.IsLetter) {
		return claim
	}
	return prose.ClaimBefore(strings.TrimRight(text[:claim.Start], "-*• "))
}

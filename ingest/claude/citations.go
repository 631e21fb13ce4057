package claude

import (
	"cmp"
	"html"
	"slices"
	"unicode"
	"unicode/utf8"

	"citetrace/ingest/anthropic/messages"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

// writeCited writes a text whose citations give their claims by offset.
func writeCited(turn *reply.Draft, text string, citations []messages.Citation) {
	var claims []reply.Mark
	if len(citations) > 0 {
		offsets := slices.MinFunc(reply.CharacterOffsets(text), func(a, b reply.Offsets) int {
			return cmp.Compare(misfits(text, a, citations), misfits(text, b, citations))
		})
		for i := range citations {
			claim := offsets.Range(citations[i].Start, citations[i].End)
			claim.Pages = citedPages(turn, &citations[i])
			claims = append(claims, claim)
		}
	}
	turn.Write(text, claims...)
}

// misfits counts the claims that a reading of the offsets would push out of the
// text or start or end inside a word.
func misfits(text string, offsets reply.Offsets, citations []messages.Citation) (count int) {
	splitsWord := func(at int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at:])
		return unicode.IsLetter(before) && unicode.IsLetter(after)
	}
	for i := range citations {
		if claim := offsets.Range(citations[i].Start, citations[i].End); claim.End == 0 || splitsWord(claim.Start) || splitsWord(claim.End) {
			count++
		}
	}
	return count
}

// citedPages returns nothing for a citation of the user's own documents or mail.
func citedPages(turn *reply.Draft, citation *messages.Citation) []schema.Sighting {
	address := cmp.Or(citation.Details.URL, citation.URL)
	switch kind := cmp.Or(personalKind(citation.OriginTool), personalKind(citation.Details.Type)); {
	case kind != "":
		turn.Personal(kind, 0)
		return nil
	case citation.OriginTool != "" && !isWebTool(citation.OriginTool):
		turn.UnknownCitation("citation from tool", citation.OriginTool)
		return nil
	case address == "" || citation.Details.Type != "" && citation.Details.Type != "web_search_citation":
		turn.UnknownCitation("citation type", citation.Details.Type)
		return nil
	}
	pages := []schema.Sighting{{URL: address, Title: html.UnescapeString(citation.Title)}}
	for _, source := range citation.Sources {
		pages = append(pages, schema.Sighting{URL: source.URL, Title: html.UnescapeString(source.Title)})
	}
	return pages
}

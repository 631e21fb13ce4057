package reply

import (
	"regexp"
	"strconv"
	"strings"

	"citetrace/schema"
)

// numberOrCode finds markers such as [1], [1, 2], [web:1] and \[1\], and the
// code in which such brackets are indexes.
var numberOrCode = regexp.MustCompile("(?s)```.*?(?:```|$)|`[^`\n]*`|" +
	`\\?\[(?:web:)?([1-9]\d{0,2}(?:, ?[1-9]\d{0,2})*)\\?\](?:\(https?://[^\s()]*\))?`)

// NumberedMarkers finds the [n] markers of text. A number that has no page is
// drift, and a marker with only such numbers stays in the text. A zero Sighting
// stands for a known source that is no web page.
func (d *Draft) NumberedMarkers(text string, pages map[int]schema.Sighting) []Mark {
	var markers []Mark
	for _, match := range numberOrCode.FindAllStringSubmatchIndex(text, -1) {
		if match[2] < 0 {
			continue
		}
		marker := Mark{Start: match[0], End: match[1]}
		for digits := range strings.SplitSeq(text[match[2]:match[3]], ",") {
			number, _ := strconv.Atoi(strings.TrimSpace(digits))
			if sighting, known := pages[number]; known {
				marker.Pages = append(marker.Pages, sighting)
			} else if d.Ending != schema.Cut {
				d.UnknownCitation("source behind citation marker", "n")
			}
		}
		// In a cut answer the pages may not have arrived yet. The marker still
		// goes, so that this copy is never longer than a whole one.
		if len(marker.Pages) > 0 || d.Ending == schema.Cut {
			markers = append(markers, marker)
		}
	}
	return markers
}

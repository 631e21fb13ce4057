package reply

import "unicode/utf16"

// Offsets holds the byte offset of each character position of a text, its end
// included.
type Offsets []int

// CharacterOffsets returns the readings of "character" that fit text: code
// points, then UTF-16 units if they differ. Vendors do not say which they count.
func CharacterOffsets(text string) []Offsets {
	var points, units Offsets
	for at, r := range text {
		points = append(points, at)
		for range utf16.RuneLen(r) {
			units = append(units, at)
		}
	}
	if len(points) == len(units) {
		return []Offsets{append(points, len(text))}
	}
	return []Offsets{append(points, len(text)), append(units, len(text))}
}

// Range turns character positions into bytes. It is empty unless they span
// some of the text.
func (o Offsets) Range(start, end int) Mark {
	if start < 0 || start >= end || end >= len(o) {
		return Mark{}
	}
	return Mark{Start: o[start], End: o[end]}
}

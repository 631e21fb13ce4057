package markers

import (
	"regexp"
	"strconv"
	"strings"

	"citetrace/ingest/prose"
	"citetrace/schema"
	"citetrace/schema/page"
)

var (
	// [1], [1, 2], [1-3], [^1], [[1]], Open WebUI's [1#x] and gpt-oss's 【1†L4】.
	// Years have four digits, and no list starts at 0.
	numberMarker = regexp.MustCompile(`^(?:\[\[` + numbers + `\]\]|\[\^?` + numbers + `(?:#[\w.-]{0,40})?\]|【` + numbers + `(?:†[^】]{0,40})?】)`)
	bareAddress  = regexp.MustCompile("https?://[^\\s<>\"`|\\[\\]，。）【]*")
)

const numbers = `([1-9]\d{0,2}(?: ?[,–-] ?[1-9]\d{0,2})*)`

// scan copies one line of prose to the answer and notes its markers and links.
func (a *answer) scan(line string) {
	links, copied := prose.Links(line), 0
	// keep copies the line up to an offset and returns where that is in the answer.
	keep := func(upTo int) int {
		a.text.WriteString(line[copied:upTo])
		copied = upTo
		return a.text.Len()
	}
	remove := func(start, end int, marks ...mark) {
		place := keep(max(copied, len(strings.TrimRight(line[:start], " "))))
		for _, m := range marks {
			m.Span = schema.Span{Start: place, End: place}
			a.marks = append(a.marks, m)
		}
		copied = end
	}
	for i := 0; i < len(line); {
		for len(links) > 0 && links[0].Start < i {
			links = links[1:]
		}
		if link, ok := linkAt(line, i, links); ok {
			m := mark{Sighting: schema.Sighting{URL: link.URL}, isLink: true}
			if start, end, ok := asMarker(line, link); ok && start >= copied && a.hasReached(link.URL) {
				remove(start, end, m)
			} else {
				m.Start = keep(link.Start)
				m.End = keep(link.End)
				a.marks = append(a.marks, m)
			}
			i = max(copied, link.End)
		} else if marks, length := a.numbersAt(line[i:]); length > 0 {
			remove(i, i+length, marks...)
			i += length
		} else {
			i += max(1, codeLength(line[i:]))
		}
	}
	keep(len(line))
}

// linkAt finds a Markdown link or a bare address that starts at i.
func linkAt(line string, i int, links []prose.Link) (prose.Link, bool) {
	if len(links) > 0 && links[0].Start == i {
		return links[0], true
	}
	isAddress := strings.HasPrefix(line[i:], "https://") || strings.HasPrefix(line[i:], "http://")
	if !isAddress || strings.HasSuffix(line[:i], "](") { // what is left of those are images
		return prose.Link{}, false
	}
	address := trimAddress(bareAddress.FindString(line[i:]))
	return prose.Link{Start: i, End: i + len(address), URL: address}, true
}

// trimAddress drops the punctuation of the sentence around a bare address.
func trimAddress(address string) string {
	unopened := strings.Count(address, ")") - strings.Count(address, "(")
	for {
		address = strings.TrimRight(address, ".,;:!?*'”’")
		if unopened <= 0 || !strings.HasSuffix(address, ")") {
			return address
		}
		address, unopened = address[:len(address)-1], unopened-1
	}
}

// asMarker returns the extent of a link that is no part of its sentence: one
// alone in parentheses, or labelled with a number.
func asMarker(line string, link prose.Link) (start, end int, ok bool) {
	if strings.HasSuffix(line[:link.Start], "(") && strings.HasPrefix(line[link.End:], ")") {
		return link.Start - 1, link.End + 1, true
	}
	number, err := strconv.Atoi(strings.Trim(link.Label, "[]^"))
	return link.Start, link.End, err == nil && number < 1000
}

// numbersAt resolves a numeric marker at the start of text. One that cannot be
// resolved has no length, and so stays in the answer.
func (a *answer) numbersAt(text string) (marks []mark, length int) {
	if !a.readsNumbers || text[0] != '[' && !strings.HasPrefix(text, "【") {
		return nil, 0
	}
	match := numberMarker.FindStringSubmatch(text)
	if match == nil {
		return nil, 0
	}
	for part := range strings.SplitSeq(strings.NewReplacer(" ", "", "–", "-").Replace(match[1]+match[2]+match[3]), ",") {
		bounds := strings.Split(part, "-")
		first, _ := strconv.Atoi(bounds[0])
		last, _ := strconv.Atoi(bounds[len(bounds)-1])
		if last < first || last-first > longestRange {
			return nil, 0
		}
		for number := first; number <= last; number++ {
			if m, ok := a.resolve(number); ok {
				marks = append(marks, m)
			} else {
				a.hasUnresolved = true
			}
		}
	}
	if len(marks) == 0 {
		return nil, 0
	}
	return marks, len(match[0])
}

// longestRange tells [2-4] from a range of values such as [1-100].
const longestRange = 9

// codeLength measures a code span at the start of text.
func codeLength(text string) int {
	code := strings.TrimLeft(text, "`")
	fence := text[:len(text)-len(code)]
	if end := strings.Index(code, fence); end > 0 {
		return end + 2*len(fence)
	}
	return len(fence)
}

// addresses lists the web addresses of a line, in links or bare.
func addresses(line string) []string {
	found := bareAddress.FindAllString(line, -1)
	for i := range found {
		found[i] = trimAddress(found[i])
	}
	return found
}

func pageOf(address string) string {
	parsed, _ := page.Parse(address)
	return parsed.Page
}

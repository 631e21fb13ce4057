package chatgpt

import (
	"strings"
	"unicode/utf8"

	"citetrace/ingest/wire"
)

// The private-use characters that mark up an answer.
const (
	markerOpen      = "\ue200"
	markerClose     = "\ue201"
	markerSeparator = "\ue202"
	sentenceOpen    = "\ue203"
	sentenceClose   = "\ue204"
	markerPrefix    = "\xee\x88" // of U+E200 to U+E23F
	bracketOpen     = "【"
	bracketClose    = "】"
)

// A marker is a stretch of an answer's text that is not prose.
type marker struct {
	text       string
	start      int // in bytes
	codePoint  int
	references []*reference
}

// findMarkers lists the private-use markers and signs, and every 【…】. The
// last are also punctuation in Chinese and Japanese, so the caller must judge.
func findMarkers(text string, withTags bool) (markers []marker) {
	openers := []string{markerPrefix, bracketOpen, "<", "`"}
	if !withTags {
		openers = openers[:2]
	}
	next := [4]int{-1, -1, -1, -1}
	for at, counted, codePoint := 0, 0, 0; ; {
		start := len(text)
		for i, opener := range openers {
			if next[i] < at { // searching again only when passed keeps this linear
				if next[i] = at + strings.Index(text[at:], opener); next[i] < at {
					next[i] = len(text)
				}
			}
			start = min(start, next[i])
		}
		if start == len(text) {
			return markers
		}
		length, isMarker := measureMarker(text[start:])
		if at = start + length; isMarker {
			codePoint, counted = codePoint+utf8.RuneCountInString(text[counted:start]), start
			markers = append(markers, marker{text: text[start:at], start: start, codePoint: codePoint})
		}
	}
}

// measureMarker returns how many bytes of text to move past, and whether they
// are a marker.
func measureMarker(text string) (length int, isMarker bool) {
	const longestBracket = 400
	_, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.HasPrefix(text, markerOpen):
		body, _, _ := strings.Cut(text[size:], markerOpen)
		if end := strings.Index(body, markerClose); end >= 0 {
			return size + end + len(markerClose), true
		}
		body, _, _ = strings.Cut(body, "\n") // a cut stream can end inside a marker
		return size + len(body), true
	case strings.HasPrefix(text, bracketOpen):
		window := text[size:min(len(text), longestBracket)]
		if end := strings.Index(window, bracketClose); end >= 0 && !strings.Contains(window[:end], markerPrefix) &&
			!strings.Contains(window[:end], bracketOpen) {
			return size + end + len(bracketClose), true
		}
		return size, false
	case text[0] == '`':
		return codeLength(text), false
	case text[0] == '<':
		length = tagLength(text)
		return max(length, size), length > 0
	}
	return size, text[:size] <= "\ue206"
}

// attach gives each reference to its marker: at its offset if the text there
// agrees, else the first free marker with that text. It returns those left over.
func attach(markers []marker, references []reference) (unplaced []*reference) {
	if len(references) == 0 {
		return nil
	}
	byOffset := make(map[int]*marker, len(markers))
	for i := range markers {
		byOffset[markers[i].codePoint] = &markers[i]
	}
	var displaced []*reference
	for i := range references {
		ref := &references[i]
		if m := byOffset[ref.start]; m != nil && m.accepts(ref) {
			m.references = append(m.references, ref)
		} else {
			displaced = append(displaced, ref)
		}
	}
	var free map[string][]*marker
	for _, ref := range displaced {
		if free == nil && ref.matched != " " { // nearly every answer has a footer, which matches a space
			free = freeMarkers(markers)
		}
		if queue := free[ref.matched]; len(queue) > 0 {
			queue[0].references, free[ref.matched] = []*reference{ref}, queue[1:]
		} else {
			unplaced = append(unplaced, ref)
		}
	}
	return unplaced
}

func (m *marker) accepts(ref *reference) bool {
	return ref.matched == m.text || ref.matched == "" && (len(ref.cited) > 0 || ref.kind == "hidden" || ref.kind == "file")
}

func freeMarkers(markers []marker) map[string][]*marker {
	free := map[string][]*marker{}
	for i := range markers {
		if m := &markers[i]; len(m.references) == 0 {
			free[m.text] = append(free[m.text], m)
		}
	}
	return free
}

// fields splits a private-use marker into its name and arguments.
func (m *marker) fields() (name string, arguments []string) {
	fields := strings.Split(strings.TrimSuffix(strings.TrimPrefix(m.text, markerOpen), markerClose), markerSeparator)
	return fields[0], fields[1:]
}

// shownName reads ["company", "Acme", ...] or ["turn0product6", "Acme K1", ...].
func shownName(arguments []string) (sort, name string) {
	if len(arguments) == 0 {
		return "", ""
	}
	r := wire.NewReader([]byte(arguments[0]))
	defer r.Close()
	if list := r.Strings(); len(list) >= 2 {
		return list[0], list[1]
	}
	return "", ""
}

// placeholder is what a widget becomes in the answer, by its marker's name or
// its reference's type.
func placeholder(name string) string {
	switch name {
	case "i", "image_group", "image_v2", "image_inline", "optimistic_image_citation":
		return "[images]"
	case "products", "explore_more":
		return "[products]"
	case "navlist", "nav_list":
		return "[news]"
	case "map", "businesses_map":
		return "[map]"
	case "filenavlist", "file_navlist":
		return "[files]"
	case "finance", "stock":
		return "[finance]"
	case "video":
		return "[video]"
	case "forecast", "schedule", "standing", "time", "genui", "sports_schedule", "sports_standings", "client_defined_widget", "dil", "tldr":
		return "[widget]"
	}
	return ""
}

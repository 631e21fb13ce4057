package chatgpt

import (
	"cmp"
	"slices"
	"strings"

	"citetrace/ingest/prose"
	"citetrace/schema"
)

// An answer turns a turn's visible messages into readable text and citations.
type answer struct {
	*turnReader
	text strings.Builder
	// spaces is held back, so that a marker which is removed leaves no gap
	// before a full stop.
	spaces        string
	isAfterMarker bool

	claims        prose.Claims
	sentenceStart int
	sentences     map[int]schema.Span // that the engine marked, by the code point of their text
	lastSentence  schema.Span
	sentenceKey   int
	segments      map[string]int // a sentence's name → its key in sentences

	files      map[string]bool
	citedURLs  map[string]bool
	unresolved int
}

func (t *turnReader) readAnswer(speech []*message) {
	a := answer{turnReader: t}
	for _, m := range speech {
		a.add(m, len(speech) == 1)
	}
	if t.Answer == "" {
		t.Answer = strings.TrimRight(a.text.String(), " \n")
	}
	for _, link := range prose.Links(t.Answer) {
		t.Linked(schema.Sighting{URL: link.URL})
	}
	if len(a.files) > 0 {
		t.Personal(filesKind, len(a.files))
	}
	t.CitationsUnknown = a.unresolved > 0
}

func (a *answer) add(m *message, isAlone bool) {
	hasTags := m.tags != nil || strings.Contains(m.text, "<Cite ref")
	markers := findMarkers(m.text, hasTags)
	if hasTags && m.tags == nil && !slices.ContainsFunc(markers, func(m marker) bool { return m.isCiteTag() }) {
		markers, hasTags = findMarkers(m.text, false), false // it only quotes one as code
	}
	unplaced := attach(markers, m.references)
	unplacedOld := a.attachOld(markers, m)
	if hasTags {
		unplaced = append(unplaced, attachTags(markers, m.tags)...)
	}
	if len(markers) == 0 && isAlone {
		a.Answer = strings.TrimRight(m.text, " \n") // most answers need no copy
	} else {
		a.render(m, markers)
	}
	for _, ref := range unplaced {
		a.use(ref, func(*citedPage) schema.Span { return schema.Span{} })
	}
	for _, ref := range unplacedOld {
		if len(m.references) == 0 || len(ref.cited) > 0 && !a.citedURLs[ref.cited[0].URL] {
			a.use(ref, func(*citedPage) schema.Span { return schema.Span{} })
		}
	}
}

func (a *answer) render(m *message, markers []marker) {
	a.text.Grow(len(m.text))
	if a.text.Len() > 0 && m.text != "" {
		a.spaces = ""
		a.text.WriteString("\n\n")
	}
	a.sentences, a.segments = nil, nil
	for _, ref := range m.references {
		if ref.segment != "" {
			if a.segments == nil {
				a.segments, a.sentences = map[string]int{}, map[int]schema.Span{}
			}
			a.segments[ref.segment] = ref.start
		}
	}
	at := 0
	for i := range markers {
		a.write(m.text[at:markers[i].start])
		a.replace(&markers[i])
		at, a.isAfterMarker = markers[i].start+len(markers[i].text), true
	}
	a.write(m.text[at:])
}

func (a *answer) write(text string) {
	words := strings.TrimRight(text, " ")
	if words == "" {
		a.spaces = cmp.Or(a.spaces, text)
		return
	}
	if !a.isAfterMarker || !strings.ContainsAny(words[:1], " \n.,;:!?)") {
		a.text.WriteString(a.spaces)
	}
	a.text.WriteString(words)
	a.spaces, a.isAfterMarker = text[len(words):], false
}

// show writes what stands in for a marker.
func (a *answer) show(text string) {
	a.isAfterMarker = false
	a.write(text)
}

func (a *answer) replace(m *marker) {
	switch {
	case m.text == sentenceOpen:
		a.sentenceStart, a.sentenceKey = a.text.Len(), m.codePoint+1
	case m.text == sentenceClose:
		marked := a.text.String()[a.sentenceStart:]
		a.lastSentence = schema.Span{Start: a.text.Len() - len(strings.TrimLeft(marked, " \n")), End: a.text.Len()}
		if a.sentences != nil {
			a.sentences[a.sentenceKey] = a.lastSentence
		}
	case m.text[0] == '<':
		a.replaceTag(m)
	case strings.HasPrefix(m.text, bracketOpen):
		a.replaceBracket(m)
	case strings.HasPrefix(m.text, markerOpen):
		a.replaceMarker(m)
	}
	for _, ref := range m.references {
		a.use(ref, a.claim)
	}
}

func (a *answer) replaceBracket(m *marker) {
	isCitation := strings.Contains(m.text, "†")
	switch {
	case len(m.references) > 0:
		a.show(placeholder(m.references[0].kind))
	case isCitation:
		a.lose()
	default:
		a.show(m.text)
	}
}

func (a *answer) replaceMarker(m *marker) {
	name, arguments := m.fields()
	var ref reference
	if len(m.references) > 0 {
		ref = *m.references[0]
	}
	isWhole := strings.HasSuffix(m.text, markerClose)
	switch {
	case !isWhole, name == "filecite", name == "memcite":
	case name == "cite":
		if len(m.references) == 0 {
			a.citeByID(arguments)
		} else if strings.HasPrefix(ref.kind, "grouped_webpages") && len(ref.cited) == 0 {
			a.lose()
			a.Searched = schema.Yes
		}
	case name == "url" && len(arguments) > 0:
		a.show(arguments[0])
		a.Linked(schema.Sighting{URL: arguments[len(arguments)-1]})
	case placeholder(name) != "":
		a.show(placeholder(name))
	case name == "entity", name == "product", name == "product_entity", ref.kind == "product_entity", ref.kind == "entity":
		a.showName(name, arguments, &ref)
	case len(ref.cited) == 0:
		a.show(cmp.Or(placeholder(ref.kind), "[widget]"))
		if ref.kind == "" {
			a.drift("marker", name)
		}
	}
}

// showName takes the name from the marker, so that a copy without references
// reads the same.
func (a *answer) showName(marker string, arguments []string, ref *reference) {
	sort, name := shownName(arguments)
	if name == "" && len(ref.mentions) > 0 {
		name = ref.mentions[0].Name
	}
	a.show(name)
	if len(ref.mentions) > 0 || ref.kind == "hidden" {
		return
	}
	switch id := parseRefID(sort); {
	case marker != "entity":
		a.Mention(schema.Mention{Kind: schema.Product, Name: name})
	case id.kind == "business", sort == "local_business":
		a.Mention(schema.Mention{Kind: schema.Place, Name: name})
	default:
		a.Mention(schema.Mention{Kind: schema.Entity, Name: name, Category: sort})
	}
}

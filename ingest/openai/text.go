package openai

import (
	"strings"

	"citetrace/ingest/prose"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

// text writes one part of the answer. An annotation covers the link that the
// API inserted, not the claim, so the link goes and what precedes it is the claim.
func (o *output) text(p *part) {
	links := newLinkIndex(p.Text)
	var claims []reply.Mark
	for _, note := range p.Annotations {
		sighting := schema.Sighting{URL: note.URL, Title: note.Title}
		if isNumber(sighting.Title) { // xAI's title is the marker's number
			sighting.Title = ""
		}
		switch {
		case note.Type == "file_citation":
			o.Personal("files", 0)
		case note.Type == "container_file_citation" || note.Type == "file_path":
		case note.Type != "url_citation":
			o.UnknownCitation("annotation", note.Type)
		case links.cite(note, sighting):
		case note.End == 0: // xAI lists every page that it came across, cited or not
			o.Fetched(sighting)
			o.CitationsUnknown = true
		default:
			claim := links.readings[0].Range(note.Start, note.End)
			claim.Pages = []schema.Sighting{sighting}
			claims = append(claims, claim)
		}
	}
	markers := links.markers()
	if len(markers) == 0 {
		o.Write(p.Text, claims...)
		return
	}
	o.WriteMarked(p.Text, markers)
	for _, claim := range claims { // among inserted links, this is one whose offsets are off
		o.CiteUnplaced(claim.Pages...)
	}
}

// A linkIndex matches the annotations of a text with its links.
type linkIndex struct {
	text     string
	readings []reply.Offsets
	links    []prose.Link
	pages    [][]schema.Sighting // by link
	byStart  map[int]int
	byPage   map[string][]int // links not yet matched by address
}

func newLinkIndex(text string) *linkIndex {
	x := &linkIndex{
		text: text, readings: reply.CharacterOffsets(text), links: prose.Links(text),
		byStart: map[int]int{}, byPage: map[string][]int{},
	}
	x.pages = make([][]schema.Sighting, len(x.links))
	for i, link := range x.links {
		page := reply.PageOf(link.URL)
		x.byStart[link.Start], x.byPage[page] = i, append(x.byPage[page], i)
	}
	return x
}

// cite finds an annotation's link by its offsets, else by its address.
func (x *linkIndex) cite(note annotation, sighting schema.Sighting) bool {
	page := reply.PageOf(note.URL)
	for _, offsets := range x.readings {
		span := offsets.Range(note.Start, note.End)
		for _, start := range []int{span.Start, span.Start + len("(")} {
			if i, ok := x.byStart[start]; ok && span.End >= x.links[i].End && span.End <= x.links[i].End+len(")") {
				x.pages[i] = append(x.pages[i], sighting)
				return true
			}
		}
	}
	for len(x.byPage[page]) > 0 {
		i := x.byPage[page][0]
		if x.byPage[page] = x.byPage[page][1:]; x.pages[i] == nil {
			x.pages[i] = []schema.Sighting{sighting}
			return true
		}
	}
	return false
}

// markers tells chips, which are cut out, from cited links that are part of a
// sentence and stay. A chip is ([a](…), [b](…)) or [[1]](…).
func (x *linkIndex) markers() (markers []reply.Mark) {
	for i := 0; i < len(x.links); {
		end := i + 1
		if x.pages[i] == nil {
			i = end
			continue
		}
		for end < len(x.links) && x.pages[end] != nil && x.text[x.links[end-1].End:x.links[end].Start] == ", " {
			end++
		}
		if first, last := x.links[i].Start, x.links[end-1].End; strings.HasSuffix(x.text[:first], "(") && strings.HasPrefix(x.text[last:], ")") {
			chip := reply.Mark{Start: first - len("("), End: last + len(")")}
			for ; i < end; i++ {
				chip.Pages = append(chip.Pages, x.pages[i]...)
			}
			markers = append(markers, chip)
		}
		for ; i < end; i++ {
			marker := reply.Mark{Start: x.links[i].End, End: x.links[i].End, Pages: x.pages[i]}
			if isNumber(strings.Trim(x.links[i].Label, "[]")) {
				marker.Start = x.links[i].Start
			}
			markers = append(markers, marker)
		}
	}
	return markers
}

func isNumber(label string) bool {
	return label != "" && len(label) <= 3 && strings.Trim(label, "0123456789") == ""
}

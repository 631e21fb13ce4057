package main

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// An answerText is an answer with ChatGPT's markers in it, and the references that explain them.
type answerText struct {
	parts  []answerPart
	leads  []*page
	length int // in code points, the unit of ChatGPT's offsets
}

// An answerPart is plain text and the marker that follows it, if any.
type answerPart struct {
	text      string
	reference *reference
}

// A reference is an element of content_references.
type reference struct {
	marker, kind, alt string
	start             int
	payload           object
}

func (r *reference) end() int { return r.start + utf8.RuneCountInString(r.marker) }

func (r *reference) json() object {
	return append(referenceJSON(r.marker, r.start, r.alt, r.kind), r.payload...)
}

func referenceJSON(matched string, start int, alt any, kind string) object {
	return object{
		"matched_text", matched, "prefix", nil, "start_idx", start, "end_idx", start + utf8.RuneCountInString(matched),
		"refs", array{}, "alt", alt, "type", kind,
	}
}

func marker(fields ...string) string { return "\ue200" + strings.Join(fields, "\ue202") + "\ue201" }

func spellAnswer(t *turn) answerText {
	var a answerText
	if places := t.mentions(placeMention); len(places) > 0 {
		a.add("", mapReference(places))
	}
	for i, part := range t.answer {
		switch {
		case len(part.cited) > 0:
			a.add(part.text+" ", citeReference(part.cited))
			if !slices.Contains(a.leads, part.cited[0]) {
				a.leads = append(a.leads, part.cited[0])
			}
		case part.mention != nil:
			a.add(part.text, mentionReference(part.mention, i))
		default:
			a.add(part.text+markdownLink(part.link), nil)
		}
	}
	return a
}

func (a *answerText) add(text string, r *reference) {
	a.length += utf8.RuneCountInString(text)
	if r != nil {
		r.start = a.length
		a.length = r.end()
	}
	a.parts = append(a.parts, answerPart{text, r})
}

// footnote is the list of cited pages under an answer: one reference, or none.
func (a *answerText) footnote() array {
	if len(a.leads) == 0 {
		return nil
	}
	return array{object{
		"matched_text", " ", "start_idx", a.length, "end_idx", a.length, "alt", "", "type", "sources_footnote",
		"sources", arrayOf(a.leads, func(p *page) any {
			return object{"title", p.title, "url", trackedURL(p), "attribution", p.publisher}
		}),
	}}
}

func markdownLink(p *page) string {
	if p == nil {
		return ""
	}
	return "[" + p.publisher + "](" + p.url + ")"
}

// trackedURL is the address as citations spell it, which never equals the one in the result list.
func trackedURL(p *page) string {
	if strings.Contains(p.url, "?") {
		return p.url + "&utm_source=chatgpt.com"
	}
	return p.url + "?utm_source=chatgpt.com"
}

func citeReference(pages []*page) *reference {
	fields := []string{"cite"}
	for _, p := range pages {
		fields = append(fields, p.ref.String())
	}
	lead := pages[0]
	item := pageJSON(lead, trackedURL(lead),
		"refs", arrayOf(pages, func(p *page) any { return p.ref.json() }),
		"supporting_websites", arrayOf(pages[1:], func(p *page) any { return pageJSON(p, trackedURL(p)) }))
	return &reference{
		marker: marker(fields...), kind: "grouped_webpages", alt: "([" + lead.publisher + "](" + trackedURL(lead) + "))",
		payload: object{"safe_urls", array{lead.url, trackedURL(lead)}, "items", array{item}, "fallback_items", nil, "status", "done"},
	}
}

func mentionReference(m *mention, index int) *reference {
	switch m.kind {
	case productMention:
		cite := ref{0, "product", index}.String()
		shop := pick(newRandom(0, m.name), []string{"Parcelmoor", "Cartwren", "Shelfhollow"})
		return &reference{
			marker: marker("product", compactJSON().text(array{cite, m.name, object{"render_as", "hero"}})),
			kind:   "product", alt: "### [" + m.name + "]()\n*" + m.detail + "*",
			payload: object{"product", object{
				"id", mentionID(m), "title", m.name, "url", "", "price", m.detail, "merchants", shop + " + others",
				"rating", m.rating, "num_reviews", 37 * len(m.name), "cite", cite, "offers", array{}, "provider", "deprecated",
			}},
		}
	case placeMention:
		return &reference{
			marker: marker("entity", compactJSON().text(array{ref{0, "business", index}.String(), m.name})),
			kind:   "entity", alt: m.name,
			payload: object{"name", m.name, "category", "local_business", "entity_data", placeJSON(m), "status", "done"},
		}
	}
	return entityReference(m)
}

func entityReference(m *mention) *reference {
	return &reference{
		marker: marker("entity", compactJSON().text(array{"company", m.name, m.detail})), kind: "entity", alt: m.name,
		payload: object{
			"name", m.name, "category", "company", "entity_data", nil,
			"extra_params", object{"disambiguation", m.detail}, "status", "done",
		},
	}
}

func mapReference(places []*mention) *reference {
	entities := arrayOf(places, func(m *mention) any {
		return object{"id", mentionID(m), "name", m.name, "entity", placeJSON(m)}
	})
	return &reference{marker: marker("map"), kind: "map", payload: object{"entities", entities, "raw_search_entities", entities}}
}

func placeJSON(m *mention) object {
	return object{
		"id", mentionID(m), "provider", "b1", "name", m.name, "address", m.detail, "latitude", 0, "longitude", 0,
		"rating", m.rating, "rating_scale", 5, "review_count", 23 * len(m.name), "website_url", nil,
	}
}

// mentionID is a string of digits that can exceed int64, as real product ids do.
func mentionID(m *mention) string { return strconv.FormatUint(xxh3.HashString(m.name), 10) }

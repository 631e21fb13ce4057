package chatgpt

import (
	"cmp"

	"citetrace/ingest/wire"
	"citetrace/schema"
)

// A reference says what a marker in the answer stands for.
type reference struct {
	kind    string
	matched string // the marker; empty in metadata.citations
	start   int    // in code points; -1 when not given
	segment string // the name of an attributed sentence
	name    string // of an entity or a file

	showsSearch  bool
	cited        []citedPage
	linked       []result
	mentions     []schema.Mention
	imageQueries []string
}

type citedPage struct {
	result
	role    string
	segment string // the attributed sentence that it backs
}

// referenceFields holds a reference's members until its type is known.
type referenceFields struct {
	reference
	page            result
	items, fallback []citedPage
	alt, category   string
	place           schema.Mention
}

func (d decoder) reference() reference {
	f := referenceFields{reference: reference{start: -1}}
	for key := range d.Object() {
		switch string(key) {
		case "type":
			f.kind = d.Label()
		case "matched_text":
			f.matched = d.String()
		case "start_idx":
			if start := d.Number(); start.Known {
				f.start = int(start.Value)
			}
		case "items":
			f.items = d.citedPages()
		case "fallback_items":
			f.fallback = d.citedPages()
		case "attributable_index":
			f.segment = d.looseString()
		case "name":
			f.name = d.String()
		case "category":
			f.category = d.Label()
		case "alt":
			if f.kind == "" || f.kind == "alt_text" {
				f.alt = d.String()
			} else {
				d.Skip()
			}
		default:
			d.widgetField(key, &f)
		}
	}
	d.classify(&f)
	return f.reference
}

func (d decoder) classify(f *referenceFields) {
	switch f.kind {
	case "grouped_webpages", "grouped_webpages_model_predicted_fallback":
		if f.cited = f.items; len(f.cited) == 0 {
			f.cited = f.fallback
		}
	case "webpage", "webpage_extended":
		f.cited = []citedPage{{result: f.page, role: schema.Lead}}
	case "nav_list":
		for _, item := range f.items {
			f.linked = append(f.linked, item.result)
		}
	case "video", "url":
		f.linked = append(f.linked, f.page)
	case "entity", "alt_text":
		f.name = cmp.Or(f.name, f.place.Name, f.alt)
		mention := schema.Mention{Kind: schema.Entity, Name: f.name, Category: f.category}
		if f.category == "local_business" {
			mention, mention.Kind, mention.Name = f.place, schema.Place, f.name
		}
		f.mentions = append(f.mentions, mention)
	case "navigation", "image_v2", "image_group", "image_inline", "product", "product_entity", "products", "map", "businesses_map",
		"sources_footnote", "attribution", "followup_a", "hidden", "file", "file_navlist", "optimistic_image_citation",
		"stock", "forecast", "time", "sports_schedule", "sports_standings", "client_defined_widget", "dil", "tldr":
	default:
		d.drift("reference type", f.kind)
		f.kind = unknownKind
	}
}

const unknownKind = "unknown"

func (d decoder) citedPages() (pages []citedPage) {
	for range d.Array() {
		pages = d.citedItem(pages)
	}
	return pages
}

// citedItem appends the page on a chip and those behind it.
func (d decoder) citedItem(pages []citedPage) []citedPage {
	lead := citedPage{role: schema.Lead}
	var supporting []result
	var refs []refID
	for key := range d.Object() {
		switch string(key) {
		case "supporting_websites":
			supporting = d.results()
		case "refs":
			for range d.Array() {
				refs = append(refs, d.refID())
			}
		case "attribution_segments":
			lead.segment = d.firstString()
		default:
			d.resultField(key, &lead.result)
		}
	}
	first := len(pages)
	pages = append(pages, lead)
	for _, page := range supporting {
		pages = append(pages, citedPage{page, schema.Supporting, lead.segment})
	}
	// refs lists the item and then its supporting pages. Where the counts
	// differ, only the first can be trusted.
	if len(refs) != 1+len(supporting) {
		refs = refs[:min(1, len(refs))]
	}
	for i, ref := range refs {
		if page := &pages[first+i]; page.RefType == "" {
			page.ref, page.RefType = ref, ref.kind
		}
	}
	return pages
}

// oldReference reads an entry of metadata.citations, which newer answers keep
// only as a shadow of content_references.
func (d decoder) oldReference() reference {
	ref := reference{kind: "hidden", start: -1}
	for key := range d.Object() {
		switch string(key) {
		case "start_ix":
			if start := d.Number(); start.Known {
				ref.start = int(start.Value)
			}
		case "metadata":
			if d.Next() != wire.Object {
				d.Skip()
				continue
			}
			d.oldSource(&ref)
		default:
			d.Skip()
		}
	}
	return ref
}

func (d decoder) oldSource(ref *reference) {
	var page result
	ref.kind = "webpage"
	for key := range d.Object() {
		switch string(key) {
		case "type":
			ref.kind = cmp.Or(d.Label(), ref.kind)
		case "text":
			page.Snippet = d.String()
		case "name":
			ref.name = d.String()
		default:
			d.resultField(key, &page)
		}
	}
	if ref.kind == "webpage" {
		ref.cited = []citedPage{{result: page, role: schema.Lead}}
	}
}

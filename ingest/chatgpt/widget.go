package chatgpt

import (
	"cmp"

	"citetrace/ingest/wire"
	"citetrace/schema"
)

// widgetField reads the members of a reference that show cards, pictures and places.
func (d decoder) widgetField(key []byte, f *referenceFields) {
	switch string(key) {
	case "sources": // the footer only repeats citations
		for range d.Array() {
			f.showsSearch = d.result().URL != "" || f.showsSearch
		}
	case "item":
		f.linked = append(f.linked, d.result())
	case "domains":
		f.linked = append(f.linked, d.results()...)
	case "images":
		for range d.Array() {
			d.image(f)
		}
	case "product":
		d.product(f)
	case "products":
		for range d.Array() {
			d.product(f)
		}
	case "entity_data":
		f.place = d.place()
	case "entities", "businesses", "business_fallbacks": // raw_search_entities were not shown
		for range d.Array() {
			f.mentions = append(f.mentions, d.place())
		}
	case "cite_map":
		for range d.Object() {
			f.linked = append(f.linked, d.result())
		}
	default:
		d.resultField(key, &f.page)
	}
}

func (d decoder) image(f *referenceFields) {
	var page result
	for key := range d.Object() {
		switch string(key) {
		case "image_result":
			page = d.result()
		case "image_search_query":
			f.imageQueries = append(f.imageQueries, d.String())
		default:
			d.resultField(key, &page)
		}
	}
	f.linked = append(f.linked, page)
}

func (d decoder) product(f *referenceFields) {
	product := schema.Mention{Kind: schema.Product}
	var page result
	for key := range d.Object() {
		switch string(key) {
		case "title":
			product.Name = d.String()
		case "url":
			page.URL = d.String()
		case "merchants":
			product.Merchant = d.firstString()
		default:
			d.reviewField(key, &product)
		}
	}
	f.mentions, f.linked = append(f.mentions, product), append(f.linked, page)
}

func (d decoder) place() schema.Mention {
	place := schema.Mention{Kind: schema.Place}
	for key := range d.Object() {
		switch string(key) {
		case "name":
			place.Name = cmp.Or(d.String(), place.Name)
		case "categories":
			place.Category = d.firstString()
		case "entity": // a map pin wraps its place
			if inner := d.place(); inner.Name != "" {
				place = inner
			}
		default:
			d.reviewField(key, &place)
		}
	}
	return place
}

func (d decoder) reviewField(key []byte, m *schema.Mention) {
	switch string(key) {
	case "price":
		if d.Next() == wire.Number {
			m.Price = string(d.Raw())
		} else {
			m.Price = d.looseString()
		}
	case "rating":
		m.Rating = d.Number()
	case "num_reviews", "review_count":
		if count := d.Number(); count.Known {
			m.ReviewCount = schema.Count(count.Value)
		}
	default:
		d.Skip()
	}
}

// advertisers reads the content of an ads event. Its addresses carry tokens,
// so only names are kept.
func (d decoder) advertisers() (names []string) {
	switch d.Next() {
	case wire.Array:
		for range d.Array() {
			names = append(names, d.advertisers()...)
		}
	case wire.Object:
		for key := range d.Object() {
			if string(key) != "advertiser_brand" {
				names = append(names, d.advertisers()...)
				continue
			}
			for range d.Member("name") {
				names = append(names, d.String())
			}
		}
	default:
		d.Skip()
	}
	return names
}

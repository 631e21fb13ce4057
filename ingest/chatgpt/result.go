package chatgpt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"citetrace/ingest/wire"
	"citetrace/schema"
)

// A result is a web page as ChatGPT gives it, in a list or in a reference.
type result struct {
	schema.Sighting
	ref        refID
	isPastChat bool
}

// A refID such as turn0search4 names a result within one turn. The zero refID
// names none.
type refID struct {
	call  int
	kind  string
	index int
}

func parseRefID(text string) refID {
	rest, ok := strings.CutPrefix(text, "turn")
	kind := strings.Trim(rest, "0123456789")
	call, index, _ := strings.Cut(rest, kind)
	callNumber, callErr := strconv.Atoi(call)
	indexNumber, indexErr := strconv.Atoi(index)
	if !ok || callErr != nil || indexErr != nil {
		return refID{}
	}
	return refID{callNumber, kind, indexNumber}
}

// viewSnippet stands in for the text of a page that was opened. Before late
// 2025 it was the only sign of one, since such entries had no ref_id.
const viewSnippet = "Total lines: "

// isView reports whether the entry is the outcome of an open, click or find.
func (r *result) isView() bool { return r.ref.kind == "view" }

// isPersonal spots a past chat, which is dressed up as a web page.
func (r *result) isPersonal() bool {
	return r.isPastChat || strings.HasPrefix(r.URL, "https://chatgpt.com/c/")
}

func (d decoder) resultGroups(m *message) {
	var room [48]result // results are wide, so the list is allocated once, at its size
	list := room[:0]
	for range d.Array() {
		hasEntries := false
		for range d.Member("entries") {
			hasEntries = true
			for range d.Array() {
				list = append(list, d.result())
			}
		}
		if !hasEntries {
			d.drift("shape of", "search_result_groups")
		}
	}
	if len(list) > 0 {
		add(&m.own().lists, slices.Clone(list))
	}
}

func (d decoder) results() (list []result) {
	for range d.Array() {
		list = append(list, d.result())
	}
	return list
}

func (d decoder) result() (r result) {
	for key := range d.Object() {
		if string(key) == "text" { // the snippet's name in 2023
			r.Snippet = cmp.Or(d.String(), r.Snippet)
		} else {
			d.resultField(key, &r)
		}
	}
	if strings.HasPrefix(r.Snippet, viewSnippet) && len(r.Snippet) < 2*len(viewSnippet) {
		r.Snippet = ""
		if r.ref.kind == "" {
			r.ref = refID{call: -1, kind: "view"}
		}
	}
	return r
}

// resultField reads a member that describes a page, and skips any other.
func (d decoder) resultField(key []byte, r *result) {
	switch string(key) {
	case "url":
		r.URL = d.String()
	case "title":
		r.Title = d.String()
	case "snippet":
		r.Snippet = d.String()
	case "pub_date", "pub_timestamp":
		r.PublishedAt = d.time()
	case "attribution":
		r.isPastChat = string(d.Bytes()) == "Past chat"
	case "ref_id":
		r.ref = d.refID()
		r.RefType = r.ref.kind
	case "result_source":
		switch r.ResultSource = d.Label(); r.ResultSource {
		case "", "serp", "labrador", "bright", "oxylabs":
		default:
			d.drift("pipeline label", r.ResultSource)
		}
	default:
		d.Skip()
	}
}

func (d decoder) refID() (ref refID) {
	if d.Next() == wire.String {
		return parseRefID(d.String())
	}
	for key := range d.Object() {
		switch string(key) {
		case "turn_index":
			ref.call = int(d.Number().Value)
		case "ref_type":
			ref.kind = d.Label()
		case "ref_index":
			ref.index = int(d.Number().Value)
		default:
			d.Skip()
		}
	}
	return ref
}

// A refIndex finds a turn's results by their ids, which come back in later turns.
type refIndex struct {
	messages []*message
	exact    map[refID]*result
	loose    map[refID]*result // without the call's number; nil where that is ambiguous
}

// find falls back on kind and index, since tag answers number their calls
// differently from the lists that they cite.
func (x *refIndex) find(ref refID) *result {
	if x.exact == nil {
		x.build()
	}
	const firstTagCallNumber = 1000
	if found := x.exact[ref]; found != nil || ref.call < firstTagCallNumber {
		return found
	}
	return x.loose[refID{kind: ref.kind, index: ref.index}]
}

func (x *refIndex) build() {
	x.exact, x.loose = map[refID]*result{}, map[refID]*result{}
	for _, m := range x.messages {
		x.add(&m.page)
		for _, list := range m.lists {
			for i := range list {
				x.add(&list[i])
			}
		}
		for _, ref := range m.references {
			for i := range ref.cited {
				x.add(&ref.cited[i].result)
			}
		}
	}
}

func (x *refIndex) add(r *result) {
	if r.RefType == "" || r.URL == "" || x.exact[r.ref] != nil {
		return
	}
	x.exact[r.ref] = r
	loose := refID{kind: r.ref.kind, index: r.ref.index}
	if earlier, seen := x.loose[loose]; !seen {
		x.loose[loose] = r
	} else if earlier != nil && earlier.URL != r.URL {
		x.loose[loose] = nil
	}
}

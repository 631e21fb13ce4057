package chatgpt

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"citetrace/ingest/wire"
	"citetrace/schema"
)

// tagData is what an answer written with tags such as <Cite/> keeps in its
// metadata. No real sample of it has been checked.
type tagData struct {
	cites map[string][]citedPage // by component id
	order []string               // the ids of the Cite tags, as they stand in the text
}

func (m *message) ownTags() *tagData {
	if m.tags == nil {
		m.own().tags = &tagData{cites: map[string][]citedPage{}}
	}
	return m.tags
}

func (d decoder) tagResults(m *message) {
	for range d.Member("appData") {
		for range d.Member("opGenui") {
			for range d.Member("componentResults") {
				for id := range d.Object() {
					d.tagResult(string(id), m.ownTags())
				}
			}
		}
	}
}

func (d decoder) tagResult(id string, tags *tagData) {
	var name string
	var pages []citedPage
	for key := range d.Object() {
		switch {
		case string(key) == "componentName":
			name = d.Label()
		case string(key) == "state" && d.Next() == wire.Object:
			for range d.Member("items") {
				pages = d.citedPages()
			}
		default:
			d.Skip()
		}
	}
	if name == "Cite" && len(pages) > 0 {
		for i := range pages[1:] {
			pages[i+1].role = schema.Supporting
		}
		tags.cites[id] = pages
	}
}

// tagComponents uses offsets only for their order, since their unit is unknown.
func (d decoder) tagComponents(m *message) {
	type component struct {
		id    string
		start float64
	}
	var cites []component
	for range d.Array() {
		var c component
		isCite := false
		for key := range d.Object() {
			switch string(key) {
			case "type":
				isCite = d.Label() == "cite"
			case "start_index":
				c.start = d.Number().Value
			case "component_resolution_id":
				c.id = d.String()
			case "search_result_groups":
				d.resultGroups(m)
			default:
				d.Skip()
			}
		}
		if m.ownTags(); isCite {
			cites = append(cites, c)
		}
	}
	slices.SortStableFunc(cites, func(a, b component) int { return cmp.Compare(a.start, b.start) })
	for _, c := range cites {
		m.tags.order = append(m.tags.order, c.id)
	}
}

var (
	tagPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^</?[A-Za-z][\w.-]*(?:\s+[\w-]+(?:=(?:"[^"]*"|'[^']*'|\{(?:[^{}]|\{[^{}]*\})*\}))?)*\s*/?>`)
	})
	attributePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w-]+)=(?:\{?"([^"]*)"|'([^']*)')`) })
	refPattern       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`turn\d+[a-z_]+\d+`) })
)

// tagLength returns 0 unless text starts with a tag.
func tagLength(text string) int {
	const longestTag = 2000
	return len(tagPattern().FindString(text[:min(len(text), longestTag)]))
}

// codeLength measures the code span or block that text starts with, since a tag
// in there is shown as it is.
func codeLength(text string) int {
	fence := text[:len(text)-len(strings.TrimLeft(text, "`"))]
	code := text[len(fence):]
	if len(fence) < len("```") {
		code, _, _ = strings.Cut(code[:min(len(code), 2000)], "\n")
	}
	if end := strings.Index(code, fence); end >= 0 {
		return 2*len(fence) + end
	}
	return len(fence)
}

func (m *marker) isCiteTag() bool { return strings.HasPrefix(m.text, "<Cite ") }

// attachTags gives each Cite tag its component: by order if the counts agree,
// else by the first id that both name. It returns components whose tags are missing.
func attachTags(markers []marker, tags *tagData) (unplaced []*reference) {
	if tags == nil {
		return nil
	}
	var citeTags []*marker
	for i := range markers {
		if markers[i].isCiteTag() && len(markers[i].references) == 0 {
			citeTags = append(citeTags, &markers[i])
		}
	}
	ids := slices.Sorted(maps.Keys(tags.cites))
	type refKey struct {
		first refID
		pages int
	}
	byRef := map[refKey]string{}
	for _, id := range ids {
		byRef[refKey{tags.cites[id][0].ref, len(tags.cites[id])}], byRef[refKey{first: tags.cites[id][0].ref}] = id, id
	}
	isUsed := map[string]bool{}
	for i, tag := range citeTags {
		var id string
		if refs := refPattern().FindAllString(tag.text, -1); len(tags.order) == len(citeTags) {
			id = tags.order[i]
		} else if len(refs) > 0 {
			id = cmp.Or(byRef[refKey{parseRefID(refs[0]), len(refs)}], byRef[refKey{first: parseRefID(refs[0])}])
		}
		if pages := tags.cites[id]; pages != nil {
			tag.references, isUsed[id] = []*reference{{kind: "webpage", cited: pages}}, true
		}
	}
	for _, id := range ids {
		if !isUsed[id] && len(markers) == 0 {
			unplaced = append(unplaced, &reference{kind: "webpage", cited: tags.cites[id]})
		}
	}
	return unplaced
}

// replaceTag drops layout tags such as <box>, which are in lower case.
func (a *answer) replaceTag(m *marker) {
	name := strings.FieldsFunc(m.text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("</>", r) })[0]
	if m.text[1] == '/' || name[0] >= 'a' {
		return
	}
	attributes := map[string]string{}
	for _, found := range attributePattern().FindAllStringSubmatch(m.text, -1) {
		attributes[found[1]] = found[2] + found[3]
	}
	isEmpty := strings.HasSuffix(m.text, "/>")
	switch name {
	case "Cite":
		if ids := refPattern().FindAllString(m.text, -1); len(m.references) == 0 && len(ids) == 0 {
			a.lose()
		} else if len(m.references) == 0 {
			a.citeByID(ids)
		}
	case "Link":
		if a.Linked(schema.Sighting{URL: attributes["url"], Title: attributes["title"]}); isEmpty {
			a.show(cmp.Or(attributes["title"], "[link]"))
		}
	case "Entity":
		a.Mention(schema.Mention{Kind: schema.Entity, Name: attributes["value"], Category: attributes["category"]})
		if isEmpty {
			a.show(cmp.Or(attributes["value"], "[entity]"))
		}
	case "AsyncImage":
		a.show("[images]")
		a.addLoose(schema.Image, attributes["query"])
	default:
		if !isEmpty && len(attributes) == 0 { // prose, such as List<String>
			a.show(m.text)
			return
		}
		a.show("[widget]")
		a.drift("tag", name)
	}
}

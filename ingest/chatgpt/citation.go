package chatgpt

import (
	"cmp"
	"slices"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/schema"
)

// attachOld uses metadata.citations only for markers that are still free.
func (a *answer) attachOld(markers []marker, m *message) (unplaced []*reference) {
	for i := range m.oldReferences {
		ref := &m.oldReferences[i]
		at, found := slices.BinarySearchFunc(markers, ref.start, func(m marker, start int) int { return cmp.Compare(m.codePoint, start) })
		switch {
		case !found:
			unplaced = append(unplaced, ref)
		case len(markers[at].references) == 0 || markers[at].references[0].matched == "" && len(m.references) == 0:
			markers[at].references = append(markers[at].references, ref)
		}
	}
	if len(unplaced) > 0 && a.citedURLs == nil {
		a.citedURLs = map[string]bool{}
	}
	return unplaced
}

// citeByID resolves a marker that has no reference through the turn's results.
func (a *answer) citeByID(ids []string) {
	role := schema.Lead
	for _, id := range ids {
		ref := parseRefID(strings.TrimSpace(id))
		switch page := a.refs.find(ref); {
		case page != nil:
			a.cite(page, role, a.claim(&citedPage{}))
			role = schema.Supporting
		case ref.kind != "file":
			a.lose()
			a.Searched = max(a.Searched, schema.FlagOf(ref.kind != ""))
		}
	}
}

func (a *answer) lose() {
	a.unresolved++
	a.found.Report(capture.Problem{At: a.at, Kind: capture.Drift, Message: "unresolved citation marker", Remedy: capture.DriftRemedy})
}

// claim prefers the sentence that the engine marked.
func (a *answer) claim(page *citedPage) schema.Span {
	sentence := a.claims.Next(a.text.String())
	if key, isNamed := a.segments[page.segment]; isNamed && a.sentences[key].End > 0 {
		return a.sentences[key]
	}
	if a.lastSentence.End > 0 && a.lastSentence.End == a.text.Len() {
		return a.lastSentence
	}
	return sentence
}

func (a *answer) use(ref *reference, claim func(*citedPage) schema.Span) {
	var span schema.Span
	for i := range ref.cited {
		if ref.cited[i].role == schema.Lead {
			span = claim(&ref.cited[i])
		}
		a.cite(&ref.cited[i].result, ref.cited[i].role, span)
	}
	for i := range ref.linked {
		if !ref.linked[i].isPersonal() {
			a.Linked(ref.linked[i].Sighting)
		}
	}
	if ref.showsSearch {
		a.Searched = schema.Yes
	}
	for _, mention := range ref.mentions {
		a.Mention(mention)
	}
	for _, phrase := range ref.imageQueries {
		a.addLoose(schema.Image, phrase)
	}
	switch ref.kind {
	case "file", "file_navlist":
		if a.files == nil {
			a.files = map[string]bool{}
		}
		a.files[ref.name] = true
	case unknownKind:
		a.unresolved++ // it may have been a citation
	}
}

func (a *answer) cite(page *result, role string, claim schema.Span) {
	if page.isPersonal() {
		a.pastChats++
		return
	}
	a.Cited(page.Sighting, role, claim)
	if a.citedURLs != nil {
		a.citedURLs[page.URL] = true
	}
}

package schema

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"citetrace/schema/page"
)

// A Builder gathers what a parser sees of one turn and applies the meanings
// that all engines share: what a page is, when it counts as fetched, how it is
// ranked. Parsers fill in the Record and call the methods in capture order.
//
// Ending and one of MessageID and PromptID are required. Set Searched to No
// where the capture would have shown a search; evidence of one overrides that.
type Builder struct {
	Record
	// CitationsUnknown makes is_cited NULL rather than false: there is no
	// answer to cite in, or none of its markers could be read.
	CitationsUnknown bool

	rows       Turn
	sourceAt   map[string]int
	lists      int
	lastListOf []int // for each source
	mentionAt  map[rowKey]int
	claims     []Span // one for each citation
	rounds     Ordinal
	roundless  Ordinal
}

// A Sighting is one appearance of a page in a capture. Only URL is required,
// and anything but a web address is ignored.
type Sighting struct {
	URL, Title, Snippet string
	PublishedAt         time.Time
	ResultSource        string
	RefType             string
	Language, Locale    string
	// IsRedirect marks a URL that hides its target. Site, when known, then
	// gives the host.
	IsRedirect bool
	Site       string
}

// A Span is a range of bytes in Record.Answer. The zero Span is no span.
type Span struct{ Start, End int }

// Results adds one result list. Ranks count its distinct pages in order.
func (b *Builder) Results(list []Sighting) {
	b.Expect(len(list))
	b.lists++
	var rank Ordinal
	for i := range list {
		at := b.see(&list[i])
		if at < 0 {
			continue
		}
		if b.lastListOf[at] != b.lists {
			b.lastListOf[at], rank = b.lists, rank+1
		}
		source := b.fetch(at)
		source.Rank, b.HasResultList = cmp.Or(source.Rank, rank), true
	}
}

// Expect makes room for pages to come, which spares growing for each list.
func (b *Builder) Expect(pages int) {
	if b.sourceAt == nil && pages > 0 {
		b.sourceAt = make(map[string]int, pages)
		b.rows.Sources, b.lastListOf = make([]Source, 0, pages), make([]int, 0, pages)
	}
}

// Fetched adds a page that reached the model outside any result list.
func (b *Builder) Fetched(s Sighting) { b.fetch(b.see(&s)) }

// Opened adds a page that the model opened and read.
func (b *Builder) Opened(s Sighting) {
	if source := b.fetch(b.see(&s)); source != nil {
		source.IsOpened = true
	}
}

// Linked adds a page that the answer shows without backing a claim.
func (b *Builder) Linked(s Sighting) {
	if at := b.see(&s); at >= 0 {
		b.rows.Sources[at].IsLinked = true
	}
}

// Cited adds a citation in the role Lead or Supporting, and reports whether s
// is a web page.
func (b *Builder) Cited(s Sighting, role string, claim Span) bool {
	source := b.fetch(b.see(&s))
	if source == nil {
		return false
	}
	source.IsCited = Yes
	if role == Supporting && b.isOnLastChip(source.Page) {
		return true
	}
	b.rows.Citations = append(b.rows.Citations, Citation{Page: source.Page, Role: role})
	b.claims = append(b.claims, claim)
	return true
}

// isOnLastChip spots a page that supports itself under another spelling.
func (b *Builder) isOnLastChip(page string) bool {
	const widestChip = 50
	for _, c := range slices.Backward(b.rows.Citations[max(0, len(b.rows.Citations)-widestChip):]) {
		if c.Page == page || c.Role == Lead {
			return c.Page == page
		}
	}
	return false
}

func (b *Builder) fetch(at int) *Source {
	if at < 0 {
		return nil
	}
	source := &b.rows.Sources[at]
	source.IsFetched, b.Searched = true, Yes
	return source
}

// see returns the index of the page's row, or -1 if s is no web page.
func (b *Builder) see(s *Sighting) int {
	address, ok := page.Parse(s.URL)
	if !ok {
		return -1
	}
	at, seen := b.sourceAt[address.Page]
	if !seen {
		b.Expect(1)
		at = len(b.rows.Sources)
		b.sourceAt[address.Page], b.lastListOf = at, append(b.lastListOf, 0)
		if s.IsRedirect {
			address.Host = page.Host(s.Site)
		}
		domain := page.Domain(address.Host)
		b.rows.Sources = append(b.rows.Sources,
			Source{Page: address.Page, Host: address.Host, Domain: domain, Platform: page.Platform(domain)})
	}
	source := &b.rows.Sources[at]
	source.URL = best(source.URL, address.URL, compareText)
	source.Title = best(source.Title, strings.TrimSpace(s.Title), compareText)
	source.Snippet = best(source.Snippet, strings.TrimSpace(s.Snippet), compareText)
	source.PublishedAt = best(source.PublishedAt, s.PublishedAt, compareTimes)
	source.RefType = cmp.Or(source.RefType, s.RefType)
	source.Language = cmp.Or(source.Language, s.Language)
	source.Locale = cmp.Or(source.Locale, s.Locale)
	source.addLabels(s.ResultSource)
	return at
}

// Round adds the commands of one web-tool call. A call with none, such as an
// echo of the prompt, still shows that the turn searched.
func (b *Builder) Round(commands ...Command) {
	b.Searched = Yes
	if len(commands) > 0 {
		b.rounds++
	}
	for i := range commands {
		b.rows.Queries = append(b.rows.Queries, commands[i].row(b.rounds, Ordinal(i+1)))
	}
}

// LooseCommand adds a command that the capture ties to no call. By itself it
// does not make the turn a searching one: plain answers get pictures too.
func (b *Builder) LooseCommand(command Command) {
	b.roundless++
	b.rows.Queries = append(b.rows.Queries, command.row(0, b.roundless))
}

// Personal adds items of personal context; 0 items when only the kind is known.
func (b *Builder) Personal(kind string, items int) {
	at := 0
	for at < len(b.rows.Personal) && b.rows.Personal[at].Kind != kind {
		at++
	}
	if at == len(b.rows.Personal) {
		b.rows.Personal = append(b.rows.Personal, PersonalSource{Kind: kind})
	}
	if row := &b.rows.Personal[at]; items > 0 {
		row.Items = Count(int(row.Items.Value) + items)
	}
}

// Mention adds something that the turn showed, once for each kind and name.
func (b *Builder) Mention(m Mention) {
	if m.Name = strings.TrimSpace(m.Name); m.Name == "" {
		return
	}
	if at, seen := b.mentionAt[mentionKey(&m)]; seen {
		b.rows.Mentions[at] = mergeRows(b.rows.Mentions[at], m)
		return
	}
	if b.mentionAt == nil {
		b.mentionAt = map[rowKey]int{}
	}
	b.mentionAt[mentionKey(&m)] = len(b.rows.Mentions)
	b.rows.Mentions = append(b.rows.Mentions, m)
}

// Failure adds an upstream engine that did not answer.
func (b *Builder) Failure(upstream, reason string) {
	if upstream != "" {
		b.rows.Failures = unite(b.rows.Failures, []EngineFailure{{upstream, reason}}, failureKey, mergeRows)
	}
}

// Turn finishes the turn. The Builder must not be used afterwards.
func (b *Builder) Turn() *Turn {
	turn := &b.rows
	turn.Record = b.Record
	turn.ParserVersion = ParserVersion
	if !b.CitationsUnknown || len(turn.Citations) > 0 {
		for i := range turn.Sources {
			turn.Sources[i].IsCited = max(turn.Sources[i].IsCited, No)
		}
	}
	b.placeClaims()
	turn.Settle()
	return turn
}

// placeClaims turns byte spans into code points. It counts on from the last
// span, so an answer with many citations stays linear.
func (b *Builder) placeClaims() {
	offset, points := 0, 0
	isBoundary := func(i int) bool { return i == len(b.Answer) || utf8.RuneStart(b.Answer[i]) }
	for i, span := range b.claims {
		if span.Start < 0 || span.Start >= span.End || span.End > len(b.Answer) || !isBoundary(span.Start) || !isBoundary(span.End) {
			continue
		}
		if span.Start >= offset {
			points += utf8.RuneCountInString(b.Answer[offset:span.Start])
		} else {
			points -= utf8.RuneCountInString(b.Answer[span.Start:offset])
		}
		offset = span.Start
		citation := &b.rows.Citations[i]
		citation.Claim = b.Answer[span.Start:span.End]
		citation.StartIndex, citation.EndIndex = Count(points), Count(points+utf8.RuneCountInString(citation.Claim))
	}
}

package webtool

import (
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/markers"
	"citetrace/ingest/websearch"
	"citetrace/schema"
	"citetrace/schema/page"
)

// A Trace adds one turn's tool calls to its Builder, and then its answer.
type Trace struct {
	builder *schema.Builder
	at      capture.Position
	found   *capture.Findings

	reached     map[string]bool // pages
	searchTools map[string]bool // names of the tools known to search the web
	numbering   numbering
	isBlind     bool // some results could not be read
}

// NewTrace starts a turn. Set the builder's AskedAt and Searched first.
func NewTrace(b *schema.Builder, at capture.Position, found *capture.Findings) *Trace {
	return &Trace{builder: b, at: at, found: found, reached: map[string]bool{}, searchTools: map[string]bool{}}
}

// Round adds the calls that the model made together. Measured is how many
// tokens their outputs added to the context, or 0 when usage does not tell.
func (t *Trace) Round(calls []Call, measured int) {
	var commands []schema.Command
	allBytes := 0
	for _, call := range calls {
		allBytes += call.outputBytes
	}
	for _, call := range calls {
		own := t.commands(call)
		if call.isAnswered {
			tokens := EstimateTokens(call.outputBytes)
			if measured > 0 && allBytes > 0 {
				tokens = measured * call.outputBytes / allBytes
			}
			ShareTokens(own, tokens, measured > 0 && allBytes > 0 && len(calls) == 1)
		}
		commands = append(commands, own...)
	}
	if len(commands) > 0 {
		t.builder.Round(commands...)
	}
}

// EstimateTokens takes four bytes of UTF-8 for a token.
func EstimateTokens(bytes int) int { return (bytes + 3) / 4 }

// ShareTokens divides the cost of one output among the commands that it
// answered. A share is an estimate even when the whole was measured.
func ShareTokens(commands []schema.Command, tokens int, isMeasured bool) {
	for i := range commands {
		commands[i].ResultTokens = schema.Count(tokens / len(commands))
		commands[i].IsTokensMeasured = isMeasured && len(commands) == 1
	}
}

func (t *Trace) commands(call Call) []schema.Command {
	role := call.role()
	if role.personalKind != "" {
		if !call.isFailure {
			t.builder.Personal(role.personalKind, call.items)
		}
		return nil
	}
	var list listing
	if call.output != "" {
		list = readListing(call.output, t.at, t.found)
	}
	switch {
	case len(role.addresses) > 0 && (len(list.Results) == 0 || !role.isNamedSearch):
		return t.fetch(call, role.addresses)
	case t.searchTools[call.name] || isWebSearch(call, role, list):
		t.searchTools[call.name] = true
		return t.search(call, role, list)
	case role.takesPhrase || role.isNamedWeb:
		// It may search the web or something private, so its phrase is not kept.
		if t.builder.Searched == schema.No {
			t.builder.Searched = schema.Unknown
		}
		if call.isFailure || list.isRead {
			t.found.Note(t.at, "the tool "+capture.Label(call.name)+" returned nothing to tell its role by, so that call is not counted")
		} else if call.isAnswered {
			t.found.Drift(t.at, "output layout of the tool", call.name)
		}
	}
	return nil
}

// isWebSearch goes by the output, and by the name only where that holds no results.
func isWebSearch(call Call, role role, list listing) bool {
	switch {
	case len(list.Results) > 0, list.isEngines:
		return true
	case role.isNamedWeb:
		return role.takesPhrase || role.isNamedSearch
	case !role.takesPhrase || !role.isNamedSearch:
		return false
	}
	cameBackEmpty := list.isRead || call.isFailure || !call.isAnswered
	return strings.Contains(call.output, "://") || call.name == "search" && cameBackEmpty
}

func (t *Trace) fetch(call Call, addresses []string) (commands []schema.Command) {
	for _, address := range addresses {
		commands = append(commands, schema.Command{Kind: schema.Open, Text: address, Target: address})
		if call.isAnswered && !call.isFailure {
			t.builder.Opened(schema.Sighting{URL: address})
			if t.reach(address) {
				t.numbering.add(address, 0)
			}
		}
	}
	return commands
}

func (t *Trace) search(call Call, role role, list listing) (commands []schema.Command) {
	if len(role.phrases) == 0 {
		role.phrases = []string{""}
	}
	for _, phrase := range role.phrases {
		commands = append(commands, role.request(phrase).Command())
	}
	switch {
	case len(list.Results) == 0 && call.isFailure:
		t.found.Note(t.at, "a search tool returned an error")
	case list.isRead:
		t.numbering.addList(list, t.reached)
		count := t.Results(list.Response, role.request(role.phrases[0]))
		if len(commands) == 1 {
			commands[0].ResultCount = schema.Count(count)
		}
	case call.isAnswered:
		t.isBlind = true
		t.found.Drift(t.at, "output layout of the tool", call.name)
	}
	return commands
}

// Results adds a result list and returns its length.
func (t *Trace) Results(response websearch.Response, asked websearch.Request) int {
	for _, result := range response.Results {
		t.reach(result.URL)
	}
	return response.AddTo(t.builder, asked)
}

// Fetched adds a page that reached the model outside any tool call.
func (t *Trace) Fetched(s schema.Sighting) {
	t.reach(s.URL)
	t.builder.Fetched(s)
}

// reach notes that a page reached the model, and reports whether that is news.
func (t *Trace) reach(address string) bool {
	parsed, ok := page.Parse(address)
	isNew := ok && !t.reached[parsed.Page]
	t.reached[parsed.Page] = ok
	return isNew
}

// Answer reads the answer, taking [n] for the nth result that the tools gave.
func (t *Trace) Answer(text string) {
	numbered := t.numbering.pages
	if t.isBlind || t.numbering.isAmbiguous {
		numbered = nil
	}
	if t.AnswerNumbered(text, numbered) && t.numbering.unnumberedLists > 1 {
		t.found.Note(t.at, "[n] markers were taken to count on through several unnumbered result lists")
	}
}

// AnswerNumbered reads an answer whose numbering the format states, and
// reports whether a marker used it.
func (t *Trace) AnswerNumbered(text string, numbered []schema.Sighting) bool {
	reached := func(address string) bool {
		parsed, _ := page.Parse(address)
		return t.isBlind || t.reached[parsed.Page]
	}
	return markers.Reader{Numbered: numbered, Reached: reached}.Read(t.builder, text, t.at, t.found)
}

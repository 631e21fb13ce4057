// Package webtool reads the tool calls of a model whose operator chose its
// tools. Names vary, so a tool is told by its role: one takes a phrase and
// returns results, another takes an address and returns content.
package webtool

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"citetrace/ingest/language"
	"citetrace/ingest/websearch"
	"citetrace/schema"
	"citetrace/schema/page"
)

// A Call is one use of a tool. It is comparable, and holds the output only if
// that may be a result list.
type Call struct {
	name, arguments string
	isAnswered      bool
	isFailure       bool
	output          string
	outputBytes     int
	items           int // entries in the output of a personal tool
}

// NewCall returns a call that has no output yet. Arguments are JSON.
func NewCall(name, arguments string) Call { return Call{name: name, arguments: arguments} }

// longestNotice is the most that an error or "no results" takes. A longer text
// that opens with "Error" is a page about one.
const longestNotice = 1000

var failureNotice = regexp.MustCompile(`(?i)^[^\pL\pN]*(?:[\w ]{0,30}error(?: \(?-?\d+\)?)?["']?[:>]|error (?:\w+ing .*:|while|calling)|failed\b|an error\b|exception:|(?:request )?timed out|http [45]\d\d)|"isError": ?true`)

// WithOutput returns the call with what the tool gave back.
func (c Call) WithOutput(output string) Call {
	c.isAnswered, c.outputBytes = true, len(output)
	if len(output) <= longestNotice {
		c.isFailure = failureNotice.MatchString(unwrap(output)) && !strings.Contains(output, `"error":null`) && !strings.Contains(output, `"error": null`)
	}
	switch role := c.role(); {
	case role.personalKind != "":
		var list []json.RawMessage
		if json.Unmarshal([]byte(unwrap(output)), &list) == nil {
			c.items = len(list)
		}
	case len(role.phrases) > 0 && (len(output) <= longestNotice || strings.Contains(output, "http") || strings.Contains(output, "unresponsive_engines")):
		c.output = output
	}
	return c
}

// WithCostOf returns the call with the text that the model read, where that is
// not the output itself.
func (c Call) WithCostOf(text string) Call {
	c.outputBytes = len(text)
	return c
}

// IsAnswered reports whether the capture holds the call's output.
func (c Call) IsAnswered() bool { return c.isAnswered }

// PersonalKind names the personal context that the tool reads, or is "".
func (c Call) PersonalKind() string { return c.role().personalKind }

// Key identifies the call, however a client spaced its arguments.
func (c Call) Key() string {
	canonical, _ := json.Marshal(websearch.ParseArguments([]byte(c.arguments)))
	return schema.HashID(c.name, string(canonical))
}

// A role is what the name and arguments tell of a call.
type role struct {
	personalKind string
	addresses    []string // what a fetch asks for
	phrases      []string // what a search asks for, if the tool is one
	// takesPhrase is false where phrases is merely the call's only argument.
	takesPhrase               bool
	isNamedWeb, isNamedSearch bool
	arguments                 websearch.Object
}

func (c Call) role() role {
	words := nameWords(c.name)
	r := role{arguments: websearch.ParseArguments([]byte(c.arguments))}
	kind := personalKind(words)
	r.isNamedWeb = slices.ContainsFunc(words, isWebWord) || kind == "" && slices.Contains(words, "google")
	r.isNamedSearch = slices.Contains(words, "search")
	r.phrases = r.arguments.Texts("query", "q", "queries", "search_query", "searchQuery", "search", "search_term", "keywords", "phrase")
	r.takesPhrase = len(r.phrases) > 0
	r.addresses = r.arguments.Texts("url", "urls", "uri", "link", "address", "href")
	if len(r.arguments) == 1 && !r.takesPhrase {
		for key := range r.arguments {
			r.phrases, r.addresses = r.arguments.Texts(key), r.arguments.Texts(key)
		}
	}
	r.addresses = slices.DeleteFunc(r.addresses, func(address string) bool { return !isWebAddress(address) })
	if len(r.addresses) > 0 && !r.takesPhrase {
		r.phrases = nil
	}
	// Here the name decides: a note full of addresses looks like a result list.
	switch {
	case slices.ContainsFunc(words, isWritingWord):
		return role{}
	case kind != "" && !r.isNamedWeb && (kind != Files || len(r.addresses) == 0):
		return role{personalKind: kind}
	}
	return r
}

func (r role) request(phrase string) websearch.Request {
	return websearch.Request{
		Phrase:      phrase,
		Locale:      language.Locale(r.arguments.Text("language", "lang", "locale", "search_lang", "hl"), r.arguments.Text("country", "gl")),
		RecencyDays: websearch.Recency(r.arguments.Text("time_range", "freshness")),
		IsLaterPage: websearch.IsLaterPage(r.arguments.Text("pageno", "page"), r.arguments.Text("offset")),
	}.WithLocaleToken()
}

func isWebAddress(address string) bool {
	_, ok := page.Parse(address)
	return ok
}

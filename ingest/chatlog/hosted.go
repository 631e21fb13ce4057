package chatlog

import (
	"regexp"
	"slices"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/webtool"
	"citetrace/schema"
)

// selfHosted is the engine of a log that names no vendor.
const selfHosted = "self-hosted"

var openAIModel = regexp.MustCompile(`^(?:gpt-\d|chatgpt-|o\d)`)

// vendorOf goes by what only the vendor sends: local servers answer to any
// model name.
func vendorOf(chunk *wireCompletion) string {
	switch {
	case chunk.Groq != nil:
		return "groq"
	case chunk.Provider != "" && strings.HasPrefix(chunk.ID, "gen-"):
		return "openrouter"
	case chunk.Citations != nil && strings.HasPrefix(chunk.Model, "grok"):
		return "xai"
	case chunk.Citations != nil, chunk.SearchResults != nil, strings.HasPrefix(chunk.Model, "sonar"):
		return "perplexity"
	case openAIModel.MatchString(chunk.Model) && chunk.Fingerprint != "fp_ollama" &&
		(chunk.ServiceTier != "" || strings.HasPrefix(chunk.Fingerprint, "fp_") || strings.Contains(chunk.Model, "-search")):
		return "openai"
	}
	return ""
}

// vendorAt names the vendor for a response that does not show it, such as an error.
func vendorAt(host string) string {
	switch host {
	case "api.openai.com":
		return "openai"
	case "openrouter.ai":
		return "openrouter"
	case "api.groq.com":
		return "groq"
	case "api.perplexity.ai":
		return "perplexity"
	case "api.x.ai":
		return "xai"
	}
	return ""
}

var searchingModel = regexp.MustCompile(`sonar|compound|-search|:online$`)

// hosted is the evidence of searches that the vendor ran.
type hosted struct {
	// Sonar's "citations" are all its results, in the order that [n] counts.
	numbered    []string
	results     []schema.Sighting
	annotations []wireCitation
	executions  []wireExecution
}

// addLists keeps the last lists, since each of Sonar's chunks repeats them.
func (h *hosted) addLists(chunk *wireCompletion) {
	if len(chunk.Citations) > 0 {
		h.numbered = chunk.Citations
	}
	if len(chunk.SearchResults) > 0 {
		h.results = h.results[:0]
	}
	for _, r := range chunk.SearchResults {
		h.results = append(h.results,
			schema.Sighting{URL: r.URL, Title: r.Title, Snippet: r.Snippet, PublishedAt: capture.Time(r.Date), RefType: r.Source})
	}
}

func (h *hosted) addEvidence(m *wireMessage) {
	for _, annotation := range m.Annotations {
		if annotation.Citation != nil {
			h.annotations = append(h.annotations, *annotation.Citation)
		}
	}
	// A stream announces each execution, then repeats it with its output.
	for _, e := range m.ExecutedTools {
		if last := len(h.executions) - 1; last >= 0 && h.executions[last].Index == e.Index && h.executions[last].Output == "" {
			h.executions = h.executions[:last]
		}
		h.executions = append(h.executions, e)
	}
}

// addTo adds the evidence to a turn, and returns the list that [n] counts if
// there is one.
func (h *hosted) addTo(b *schema.Builder, trace *webtool.Trace) []schema.Sighting {
	for _, e := range h.executions {
		name, output := e.Type, e.Output
		if strings.Contains(name, "search") {
			name = "web_search"
		}
		if first(&capture.Document{Body: e.SearchResults}, "results").Body != nil {
			output = string(e.SearchResults)
		}
		call := webtool.NewCall(name, e.Arguments)
		if output != "" {
			call = call.WithOutput(output).WithCostOf(e.Output)
		}
		trace.Round([]webtool.Call{call}, 0)
	}
	var list []schema.Sighting
	for _, address := range h.numbered {
		list = append(list, schema.Sighting{URL: address})
	}
	isResultList := len(h.numbered) == 0 && !h.hasSpans()
	for _, a := range h.annotations {
		s := schema.Sighting{URL: a.URL, Title: a.Title, Snippet: a.Content}
		if trace.Fetched(s); isResultList {
			list = append(list, s)
		}
	}
	if len(list) == 0 {
		list = h.results
	}
	all := slices.Concat(list, h.results)
	b.Results(all)
	for _, s := range all {
		trace.Fetched(s)
	}
	return list
}

// hasSpans tells OpenAI's annotations, which are citations, from OpenRouter's
// at offset 0, which are the search's results.
func (h *hosted) hasSpans() bool {
	return slices.ContainsFunc(h.annotations, func(a wireCitation) bool { return a.End > 0 })
}

// citeUnlinked cites the annotations whose span is a claim rather than a link.
// Text is the answer as sent, which their offsets count in characters.
func (h *hosted) citeUnlinked(b *schema.Builder, text string) {
	if !h.hasSpans() {
		return
	}
	characters := []rune(text)
	for _, a := range h.annotations {
		address, _, _ := strings.Cut(a.URL, "?")
		if a.End == 0 || strings.Contains(text, strings.TrimSuffix(address, "/")) {
			continue
		}
		var span schema.Span
		if 0 <= a.Start && a.Start < a.End && a.End <= len(characters) {
			claim := strings.TrimSpace(string(characters[a.Start:a.End]))
			if start := strings.Index(b.Answer, claim); start >= 0 {
				span = schema.Span{Start: start, End: start + len(claim)}
			}
		}
		b.Cited(schema.Sighting{URL: a.URL}, schema.Lead, span)
	}
}

// Package websearch holds what all self-hosted searches share, whether a
// search engine's response was captured by itself or as a tool's output.
package websearch

import (
	"cmp"
	"html"
	"regexp"
	"strconv"
	"strings"

	"citetrace/ingest/language"
	"citetrace/schema"
	"citetrace/schema/page"
)

// A Request is what a search engine was asked.
type Request struct {
	Phrase, Locale string
	RecencyDays    schema.Optional[int32]
	IsLaterPage    bool
}

// A Response is what a search engine returned.
type Response struct {
	Results  []Result
	Failures []schema.EngineFailure
}

// A Result is one entry of a result list.
type Result struct {
	schema.Sighting
	AlsoFrom []string // further upstream engines that gave it
}

// Command returns the request as a row of queries.
func (r Request) Command() schema.Command {
	return schema.Command{Kind: schema.Search, Text: r.Phrase, Locale: r.Locale, RecencyDays: r.RecencyDays}
}

// AddTo adds the response to a turn and returns the number of its results.
// Those of a later page get no rank, since the length of the pages before it is
// not known.
func (r *Response) AddTo(b *schema.Builder, asked Request) (count int) {
	list := make([]schema.Sighting, 0, len(r.Results))
	for _, result := range r.Results {
		if _, ok := page.Parse(result.URL); !ok {
			continue
		}
		count++
		s := result.Sighting
		s.Title, s.Snippet, s.Locale = plainText(s.Title), plainText(s.Snippet), asked.Locale
		date, text := leadingDate(s.Snippet, b.AskedAt)
		s.PublishedAt = cmp.Or(s.PublishedAt, date)
		if s.Language = language.Code(s.Language); s.Language == "" {
			s.Language = language.Detect(s.Title + " " + text)
		}
		list = append(list, s)
		for _, upstream := range result.AlsoFrom {
			list = append(list, schema.Sighting{URL: s.URL, ResultSource: upstream})
		}
	}
	if asked.IsLaterPage {
		for _, s := range list {
			b.Fetched(s)
			b.HasResultList = true
		}
	} else {
		b.Results(list)
	}
	for _, failure := range r.Failures {
		b.Failure(failure.Upstream, failure.Reason)
	}
	return count
}

// Engines mark the words of the phrase. Other tags belong to the page's text.
var highlight = regexp.MustCompile(`</?(?:strong|b|em)>`)

// plainText removes the highlighting and entities of a snippet.
func plainText(text string) string {
	if strings.Contains(text, "<") {
		text = highlight.ReplaceAllString(text, "")
	}
	return strings.TrimSpace(html.UnescapeString(text))
}

// JoinSnippets puts a result's further excerpts on lines below its description,
// leaving out those that only repeat it.
func JoinSnippets(description string, excerpts []string) string {
	lines, plain := []string{description}, plainText(description)
	for _, excerpt := range excerpts {
		if plainText(excerpt) != plain {
			lines = append(lines, excerpt)
		}
	}
	return strings.Join(lines, "\n")
}

// A token such as :pl-PL in a SearXNG phrase overrides the language parameter.
var localeToken = regexp.MustCompile(`(?i)(?:^|\s):([a-z]{2,3}(?:[-_][a-z]{2,4})?|auto)(?:\s+|$)`)

// WithLocaleToken moves a token such as :pl from the phrase to the locale.
func (r Request) WithLocaleToken() Request {
	if at := localeToken.FindStringSubmatchIndex(r.Phrase); at != nil {
		r.Locale = language.Locale(r.Phrase[at[2]:at[3]], "")
		r.Phrase = strings.TrimSpace(r.Phrase[:at[0]] + " " + r.Phrase[at[1]:])
	}
	return r
}

// Recency reads SearXNG's time_range and Brave's freshness. A range of dates
// is no age limit, and is unknown.
func Recency(limit string) schema.Optional[int32] {
	switch strings.ToLower(limit) {
	case "day", "pd":
		return schema.Count(1)
	case "week", "pw":
		return schema.Count(7)
	case "month", "pm":
		return schema.Count(31)
	case "year", "py":
		return schema.Count(365)
	}
	return schema.Optional[int32]{}
}

// IsLaterPage reads a page number, which counts from 1, and an offset, which
// counts from 0. Either may be empty.
func IsLaterPage(number, offset string) bool {
	n, _ := strconv.ParseFloat(number, 64)
	skipped, _ := strconv.ParseFloat(offset, 64)
	return n > 1 || skipped > 0
}

package main

import (
	"net/url"
	"slices"
	"strings"
	"time"
)

const localDateTime = "2006-01-02T15:04:05"

// An engineSearch is one response of SearXNG or Brave's API.
type engineSearch struct {
	phrase, locale string
	at             time.Time
	results        []*page
	unresponsive   [][]string // engine and reason
	languages      counts     // among the first 20 results, where the search is part of the locale experiment
}

func searxngExchanges(searches []engineSearch) []exchange {
	exchanges := make([]exchange, len(searches))
	for i, s := range searches {
		engines := slices.DeleteFunc([]string{"braveapi", "brave", "duckduckgo", "startpage"}, func(engine string) bool {
			return slices.ContainsFunc(s.unresponsive, func(failure []string) bool { return failure[0] == engine })
		})
		results := array{}
		for rank, p := range s.results {
			var published any
			if !p.publishedAt.IsZero() {
				published = p.publishedAt.Format(localDateTime)
			}
			engine := engines[rank%len(engines)]
			results = append(results, object{
				"url", p.url, "title", p.title, "content", p.snippet, "publishedDate", published, "engine", engine,
				"engines", array{engine}, "positions", array{rank + 1}, "score", 1 / float64(rank+1),
				"category", "general", "template", "default.html",
			})
		}
		parameters := url.Values{"q": {s.phrase}, "format": {"json"}, "language": {s.locale}}
		exchanges[i] = jsonExchange(s.at, "https://searxng.example/search?"+parameters.Encode(), "", object{
			"query", s.phrase, "results", results, "answers", array{}, "corrections", array{}, "infoboxes", array{}, "suggestions", array{},
			"unresponsive_engines", arrayOf(s.unresponsive, func(failure []string) any { return stringArray(failure) }),
		})
	}
	return exchanges
}

// braveExchange asks for extra snippets when there are sentences to make them from.
func braveExchange(s engineSearch, sentences []string) exchange {
	parameters := url.Values{"q": {s.phrase}, "count": {"20"}}
	var results, order array
	for rank, p := range s.results {
		result := object{
			"type", "search_result", "url", p.url, "title", p.title, "description", "<strong>" + p.publisher + "</strong>: " + p.snippet,
			"language", "en", "profile", object{"name", p.publisher}, "meta_url", object{"hostname", p.host},
		}
		if !p.publishedAt.IsZero() {
			result = append(result, "age", p.publishedAt.Format("January 2, 2006"), "page_age", p.publishedAt.Format(localDateTime))
		}
		if len(sentences) > 0 {
			parameters.Set("extra_snippets", "true")
			extras := array{}
			for pair := range slices.Chunk(shuffled(newRandom(studySeed, p.url), sentences)[:7], 2) {
				extras = append(extras, strings.Join(pair, " "))
			}
			result = append(result, "extra_snippets", extras)
		}
		results, order = append(results, result), append(order, object{"type", "web", "index", rank, "all", false})
	}
	e := jsonExchange(s.at, "https://api.search.brave.com/res/v1/web/search?"+parameters.Encode(), "", object{
		"type", "search", "query", object{"original", s.phrase, "country", "us", "more_results_available", true},
		"mixed", object{"type", "mixed", "main", order}, "web", object{"type", "search", "results", results},
	})
	e.headers = headers("X-Subscription-Token", canary)
	return e
}

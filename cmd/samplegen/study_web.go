package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// The values of result_source.
const (
	bright   = "bright"
	oxylabs  = "oxylabs"
	labrador = "labrador"
	serp     = "serp"
)

// A web holds the pages that a search on one subject can return.
type web struct {
	*subject
	threads, videos, articles []page
}

func newWeb(c *catalog, s *subject) *web {
	r, w := newRandom(studySeed, s.Key), &web{subject: s}
	for _, angle := range s.Angles {
		for _, title := range c.Titles.Reddit {
			title = fmt.Sprintf(title, angle)
			path := "/r/" + pick(r, s.Forums) + "/comments/synthetic" + r.hex(5) + "/" + strings.ReplaceAll(slug(title), "-", "_") + "/"
			w.threads = append(w.threads, w.platformPage(r, reddit, path, title))
		}
		for _, title := range c.Titles.YouTube {
			w.videos = append(w.videos, w.platformPage(r, youTube, "/watch?v=synthetic"+r.token(5), fmt.Sprintf(title, angle)))
		}
		for _, title := range c.Titles.Article {
			for _, publisher := range s.Publishers {
				w.articles = append(w.articles, w.article(r, publisher, fmt.Sprintf(title, angle)))
			}
		}
		for _, newspaper := range c.Newspapers {
			w.articles = append(w.articles, w.licensed(r, c, w.article(r, newspaper, fmt.Sprintf(pick(r, c.Titles.Article), angle))))
		}
	}
	w.articles = append(w.articles, w.licensed(r, c, page{
		url: "https://en.wikipedia.org/wiki/" + s.Wikipedia, host: "en.wikipedia.org", publisher: "Wikipedia",
		title: strings.ReplaceAll(s.Wikipedia, "_", " "), ref: ref{channel: "search"},
	}))
	for _, b := range s.Brands {
		w.articles = append(w.articles, brandPage(b, "features", b.Name+" "+b.Strength+"."))
	}
	return w
}

func (w *web) article(r random, publisher, title string) page {
	host := "www." + domainOf(publisher)
	p := page{
		url: "https://" + host + "/" + slug(title), host: host, title: title, publisher: publisher,
		snippet: strings.Join(shuffled(r, w.Facts)[:2], " "), pipeline: w.pipeline(r), ref: ref{channel: "search"},
	}
	if r.chance(70) {
		p.publishedAt = studyStart().AddDate(0, 0, -1-r.early(1500, 2)).Truncate(24 * time.Hour)
	}
	return p
}

func (w *web) platformPage(r random, platform, path, title string) page {
	p := w.article(r, platform, title)
	p.host = "www." + strings.ToLower(platform) + ".com"
	p.url, p.platform, p.snippet = "https://"+p.host+path, platform, pick(r, w.Facts)
	if r.chance(75) {
		p.ref.channel = strings.ToLower(platform)
	}
	return p
}

// licensed gives a page the pipeline of established publishers, whose snippets run to about 1,080 characters.
func (w *web) licensed(r random, c *catalog, p page) page {
	const longestSnippet = 1080
	p.pipeline, p.snippet = labrador, ""
	for _, sentence := range slices.Concat(shuffled(r, w.Facts), shuffled(r, c.Fillers)) {
		if len(p.snippet)+len(sentence) < longestSnippet {
			p.snippet = strings.TrimSpace(p.snippet + " " + sentence)
		}
	}
	if !p.publishedAt.IsZero() {
		p.ref.channel = "news"
	}
	return p
}

// pipeline lets bright lead on commercial, finance and weather subjects, as the published study found.
func (w *web) pipeline(r random) string {
	if w.Topic == "news" || w.Topic == "local" {
		return pick(r, []string{serp, serp, serp, oxylabs, oxylabs, bright})
	}
	return pick(r, []string{bright, bright, bright, bright, bright, oxylabs, oxylabs, serp})
}

func brandPage(b brand, section, snippet string) page {
	return page{
		url: "https://" + b.domain() + "/" + section, host: b.domain(), title: b.Name + " " + section, publisher: b.Name,
		snippet: snippet, pipeline: bright, ref: ref{channel: "search"},
	}
}

func pricingPage(b brand) *page {
	p := brandPage(b, "pricing", b.Name+" starts at "+b.Price+".")
	if b.Unreadable {
		p.snippet = ""
	}
	return &p
}

// A quota says how many pages of each kind a turn fetches, and how many of its Reddit threads it cites.
type quota struct{ threads, videos, others, citedThreads int }

// search draws a turn's own copies of pages. Each prompt has its favourites, so repeats overlap, but only in part.
func (w *web) search(r random, promptText string, q quota) []*page {
	var found []*page
	draw := func(pool []page, n int) {
		for _, p := range favourites(r, shuffled(newRandom(studySeed, promptText), pool), n) {
			found = append(found, &p)
		}
	}
	draw(w.articles, q.others)
	draw(w.threads, q.threads)
	draw(w.videos, q.videos)
	return found
}

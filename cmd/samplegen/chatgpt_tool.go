package main

import (
	"fmt"
	"strconv"
	"strings"
)

func (r ref) String() string {
	return "turn" + strconv.Itoa(r.round) + r.channel + strconv.Itoa(r.index)
}

func (r ref) json() any {
	return object{"turn_index", r.round, "ref_type", r.channel, "ref_index", r.index}
}

// jsonCall spells commands as the arguments of one web.run call.
func jsonCall(commands []command) string {
	var searches, opens, finds, clicks, products array
	for _, c := range commands {
		switch c.kind {
		case searchCommand:
			search := object{"q", c.text}
			if c.recencyDays > 0 {
				search = append(search, "recency", c.recencyDays)
			}
			if c.site != "" {
				search = append(search, "domains", array{c.site})
			}
			searches = append(searches, search)
		case openCommand:
			opens = append(opens, object{"ref_id", c.target.ref.String()})
		case findCommand:
			finds = append(finds, object{"ref_id", c.target.ref.String(), "pattern", c.text})
		case clickCommand:
			clicks = append(clicks, object{"ref_id", c.target.ref.String(), "id", 17})
		case productCommand:
			products = append(products, c.text)
		}
	}
	var call object
	for _, list := range []struct {
		key   string
		items array
	}{{"search_query", searches}, {"open", opens}, {"find", finds}, {"click", clicks}} {
		if len(list.items) > 0 {
			call = append(call, list.key, list.items)
		}
	}
	if len(products) > 0 {
		call = append(call, "product_query", object{"search", products})
	}
	return compactJSON().text(append(call, "response_length", "medium"))
}

// pipeCall spells commands one to a line, as instant models do from mid-2026.
func pipeCall(commands []command) string {
	var call strings.Builder
	for _, c := range commands {
		switch c.kind {
		case searchCommand:
			fmt.Fprintf(&call, "fast|%s|%d\n", c.text, c.recencyDays)
		case imageCommand:
			fmt.Fprintf(&call, "image|%s\n", c.text)
		case localCommand:
			fmt.Fprintf(&call, "business|user|%s\n", c.text)
		}
	}
	return call.String()
}

// views are the entries that answer open, find and click: one per command, unlabelled and without page text.
func views(r round, roundIndex int) []*page {
	var entries []*page
	for _, c := range r.commands {
		if c.viewed != nil {
			entries = append(entries, &page{
				url: c.viewed.url, host: c.viewed.host, title: c.viewed.title, publisher: c.viewed.publisher,
				snippet: fmt.Sprintf("Total lines: %d", 1+len(c.viewed.snippet)),
				ref:     ref{roundIndex, "view", len(entries)},
			})
		}
	}
	return entries
}

// resultGroups lists pages as search_result_groups does: by host, in order of first appearance.
func resultGroups(pages []*page) array {
	var hosts []string
	entries := make(map[string]array, len(pages))
	for _, p := range pages {
		if entries[p.host] == nil {
			hosts = append(hosts, p.host)
		}
		entries[p.host] = append(entries[p.host], pageJSON(p, p.url, "type", "search_result", "ref_id", p.ref.json()))
	}
	return arrayOf(hosts, func(host string) any {
		return object{"type", "search_result_group", "domain", host, "entries", entries[host]}
	})
}

// pageJSON holds the fields that result entries, cited items and supporting websites share, after their own.
func pageJSON(p *page, url string, own ...any) object {
	fields := append(make(object, 0, len(own)+12), own...)
	fields = append(fields, "url", url, "title", p.title, "snippet", p.snippet,
		"pub_date", epoch(p.publishedAt), "attribution", p.publisher)
	if p.pipeline != "" {
		fields = append(fields, "result_source", p.pipeline)
	}
	return fields
}

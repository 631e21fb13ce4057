package webtool

import (
	"regexp"
	"strconv"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/prose"
	"citetrace/ingest/websearch"
)

var (
	// mcp-searxng opens with these, and closes them with a rule. Their links are no results.
	preamble  = regexp.MustCompile(`(?s)^(?:Direct answer|Spelling correction|Suggestions|Infobox|Served by SearXNG).*\n---\r?\n`)
	noResults = regexp.MustCompile(`(?i)\bno (?:search |web )?results\b|\bfound 0 `)
	// A field may be indented, bold, or follow the result's number.
	fieldLine = regexp.MustCompile(`(?i)^[-*\s]*(title|url|link|description|summary|content|snippet|published date|published|date|engines?|category|relevance score|score|thumbnail|image source)\**:\**\s*(.*)`)
	// "3. Title", "[3] Title" and "### 3. Title".
	numberedLine = regexp.MustCompile(`^[#\s]*(?:(\d{1,3})\.|\[(\d{1,3})\])\s+(.*)`)
)

// readText reads blocks of "Name: value" lines, else a Markdown list of links.
func readText(text string) listing {
	text = strings.TrimSuffix(preamble.ReplaceAllString(text, ""), "_Cached result_")
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	l := listingOf(fieldBlocks(lines))
	if !l.isRead {
		l = listingOf(linkBlocks(lines))
	}
	l.isRead = l.isRead || noResults.MatchString(text)
	return l
}

// A block is one result being read.
type block struct {
	websearch.Result
	number  int
	snippet []string
}

func listingOf(blocks []*block) (l listing) {
	for _, b := range blocks {
		if isWebAddress(b.URL) {
			b.Snippet = strings.Join(b.snippet, "\n")
			l.Results, l.numbers, l.isRead = append(l.Results, b.Result), append(l.numbers, b.number), true
		}
	}
	return l
}

func cutNumber(line string) (number int, rest string) {
	match := numberedLine.FindStringSubmatch(line)
	if match == nil {
		return 0, line
	}
	number, _ = strconv.Atoi(match[1] + match[2])
	return number, match[3]
}

func fieldBlocks(lines []string) (blocks []*block) {
	current, inSnippet := &block{}, false
	start := func(number int) {
		current, inSnippet = &block{number: number}, false
		blocks = append(blocks, current)
	}
	for i, line := range lines {
		number, rest := cutNumber(line)
		field := fieldLine.FindStringSubmatch(rest)
		switch {
		case field != nil:
			name := strings.ToLower(field[1])
			if len(blocks) == 0 || number > 0 || current.repeats(name) {
				start(number)
			}
			inSnippet = current.set(name, strings.TrimSpace(field[2]))
		case number > 0 && opensBlock(lines[i+1:]) && (current.URL != "" || current.Title == ""):
			start(number)
			current.Title = strings.Trim(rest, "* ")
		case inSnippet:
			current.snippet = append(current.snippet, line)
		case current.URL != "" && current.snippet == nil && strings.TrimSpace(line) != "":
			inSnippet = current.set("snippet", strings.TrimSpace(line))
		}
	}
	return blocks
}

// opensBlock tells a numbered title from a numbered line of a description.
func opensBlock(following []string) bool {
	return len(following) > 0 && fieldLine.MatchString(following[0]) && strings.Contains(following[0], "://")
}

func (b *block) repeats(name string) bool {
	return name == "title" && b.Title != "" || (name == "url" || name == "link") && b.URL != ""
}

// set fills in a field and reports whether further lines may belong to it.
func (b *block) set(name, value string) (isSnippet bool) {
	switch name {
	case "title":
		b.Title = value
	case "url", "link":
		b.URL = strings.Trim(value, "<>")
	case "description", "summary", "content", "snippet":
		b.snippet = append(b.snippet, value)
		return true
	case "published date", "published", "date":
		b.PublishedAt = capture.Time(value)
	case "engine", "engines":
		b.AlsoFrom = strings.Split(value, ", ")
	case "category":
		b.RefType = value
	}
	return false
}

func linkBlocks(lines []string) (blocks []*block) {
	for _, line := range lines {
		number, rest := cutNumber(line)
		rest = strings.TrimLeft(rest, "-*# ")
		if links := prose.Links(rest); len(links) > 0 && links[0].Start == 0 {
			b := &block{number: number, snippet: []string{strings.TrimLeft(rest[links[0].End:], "*:-–— ")}}
			b.URL, b.Title = links[0].URL, links[0].Label
			blocks = append(blocks, b)
		} else if len(blocks) > 0 {
			last := blocks[len(blocks)-1]
			last.snippet = append(last.snippet, strings.TrimSpace(line))
		}
	}
	return blocks
}

// Package oxylabs reads the parsed results of Oxylabs' ChatGPT and Perplexity
// scrapers.
package oxylabs

import (
	"regexp"
	"strconv"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/ingest/scraped"
	"citetrace/ingest/sse"
	"citetrace/schema"
)

// Format returns the format of Oxylabs' Web Scraper API.
func Format() capture.Format {
	return capture.Format{Name: "oxylabs", Match: match, Read: read}
}

var assistantParser = regexp.MustCompile(`"parser_type"\s*:\s*"(?:chatgpt|perplexity)"`)

func match(doc *capture.Document) capture.Match {
	if assistantParser.Match(doc.Field("results")) {
		return capture.Whole
	}
	return capture.NotMine
}

type result struct {
	Parser    string  `json:"parser_type"` // also the engine's name
	JobID     string  `json:"job_id"`
	CreatedAt string  `json:"created_at"`
	Content   content `json:"content"`
}

type content struct {
	// ChatGPT's fields.
	Prompt    string   `json:"prompt"`
	LLM       string   `json:"llm_model"`
	Markdown  string   `json:"markdown_text"`
	Queries   []string `json:"search_queries"`
	Citations []link   `json:"citations"`
	RawLines  []string `json:"raw_response"`

	// Perplexity's fields.
	Query      string `json:"prompt_query"`
	Model      string `json:"model"`
	Answer     string `json:"answer_results_md"`
	Additional struct {
		Sources []link `json:"sources_results"`
	} `json:"additional_results"`
}

type link struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

func read(doc *capture.Document, found *capture.Findings) {
	var job struct {
		Results []result `json:"results"`
	}
	if capture.Decode(doc.Body, &job, doc.At, found) != nil {
		found.Broken(doc)
		return
	}
	found.Recognised = true
	for i := range job.Results {
		r := &job.Results[i]
		switch c := &r.Content; {
		case r.Parser == "chatgpt" && c.Markdown != "":
			r.readChatGPT(doc.At, found)
		case r.Parser == "perplexity" && c.Answer != "":
			r.readPerplexity(doc.At, found)
		default:
			found.Loss(doc.At, "an Oxylabs result holds no parsed answer", `run the job again with "parse": true`)
		}
	}
}

func (r *result) start(prompt, model, answer string, at capture.Position, found *capture.Findings) *reply.Draft {
	turn := reply.New(r.Parser, at, found)
	turn.MessageID, turn.AskedAt = schema.HashID(r.JobID, r.CreatedAt, prompt, answer), capture.Time(r.CreatedAt)
	turn.TurnNumber, turn.Prompt, turn.Model = 1, strings.TrimSpace(prompt), model
	turn.Ending, turn.MayHideSearch = schema.Finished, true
	return turn
}

// readChatGPT counts a page of citations as cited only where the answer links
// to it, since the list may hold uncited pages too.
func (r *result) readChatGPT(at capture.Position, found *capture.Findings) {
	c := &r.Content
	events := sse.Payloads([]byte(strings.Join(c.RawLines, "\n\n")))
	if scraped.ReadStream(events, at).Add(c.Prompt, capture.Time(r.CreatedAt), found) {
		return
	}
	if len(c.RawLines) > 0 {
		scraped.NoteUnused(at, found)
	}
	turn := r.start(c.Prompt, c.LLM, c.Markdown, at, found)
	turn.PooledSearches(c.Queries)
	turn.WriteNumbered(c.Markdown, nil, fetch(turn, c.Citations))
	turn.CitationsUnknown = true
	turn.Add(scraped.Shape)
}

// reference is a line of the list that ends an answer. It names every source,
// cited or not.
var reference = regexp.MustCompile(`(?m)^\[(\d{1,3})\] (https?://\S+)\s*$`)

func (r *result) readPerplexity(at capture.Position, found *capture.Findings) {
	c := &r.Content
	turn := r.start(c.Query, c.Model, c.Answer, at, found)
	sources := fetch(turn, c.Additional.Sources)
	byNumber := map[int]schema.Sighting{}
	for _, line := range reference.FindAllStringSubmatch(c.Answer, -1) {
		number, _ := strconv.Atoi(line[1])
		byNumber[number] = schema.Sighting{URL: line[2]}
	}
	numbered := sources
	if len(byNumber) > 0 {
		numbered = reply.ByNumber(byNumber)
	}
	turn.HasResultList = len(sources) > 0
	turn.WriteNumbered(reference.ReplaceAllString(c.Answer, ""), numbered, sources)
	turn.Add(scraped.Shape)
}

// fetch adds pages with no rank: a page's order is not the search's.
func fetch(turn *reply.Draft, links []link) []schema.Sighting {
	pages := make([]schema.Sighting, len(links))
	for i, l := range links {
		pages[i] = schema.Sighting{URL: l.URL, Title: l.Title}
		turn.Fetched(pages[i])
	}
	return pages
}

package perplexity

import (
	"cmp"
	"slices"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

// A content gathers a frame's blocks, which say most things more than once.
type content struct {
	*reply.Draft
	pages    []schema.Sighting  // every web page met
	personal map[[2]string]bool // by name and address
	private  map[string]bool    // addresses that a personal tool returned
	// pending holds the last call's commands until its results are known.
	pending  []schema.Command
	hasLists bool
}

func readContent(turn *reply.Draft, f *frame) {
	c := content{Draft: turn, personal: map[[2]string]bool{}, private: map[string]bool{}}
	blocks := map[string]*block{}
	for _, list := range [][]block{blocksOfText(f.Text), f.Blocks} {
		for i := range list {
			blocks[list[i].Usage] = &list[i]
			if !isKnownUsage(list[i].Usage) {
				c.Drift("block", list[i].Usage)
			}
		}
	}
	answer := cmp.Or(markdownOf(blocks["ask_text"]), sectionsOf(f.Blocks))
	workflow := blocks["workflow_root"]
	if workflow != nil {
		answer = cmp.Or(c.workflow(workflow.Workflow.Steps), answer)
	} else {
		c.plan(blocks["pro_search_steps"].Plan.Steps)
	}
	c.flush()

	var rows []row
	if b := blocks["sources_answer_mode"]; b != nil {
		rows = b.SourcesMode.Rows
	}
	numbered := c.numbers(blocks["web_results"].WebResults.Results, rows)
	if c.Ending == schema.Cut && (workflow != nil && len(rows) == 0 || len(numbered) == 0) {
		// The numbers are not settled yet, so the markers go and cite nothing.
		numbered = make([]schema.Sighting, reply.HighestNumber)
	}
	if answer == "" && c.Ending == schema.Finished {
		c.UnknownStep("layout of", "answer")
	}
	c.WriteNumbered(strings.ReplaceAll(answer, "[web:", "["), numbered, c.pages)
}

// isKnownUsage lists the blocks that are read, and those that only repeat them
// or show pictures.
func isKnownUsage(usage string) bool {
	return strings.HasPrefix(usage, "ask_text") || slices.Contains([]string{
		"pro_search_steps", "workflow_root", "web_results", "sources_answer_mode",
		"plan", "answer_tabs", "media_items", "image_answer_mode", "video_answer_mode", "pending_followups",
	}, usage)
}

func markdownOf(b *block) string {
	return cmp.Or(b.Markdown.Answer, strings.Join(b.Markdown.Chunks, ""))
}

// sectionsOf joins ask_text_0_markdown and so on, which repeat ask_text in parts.
func sectionsOf(blocks []block) string {
	var sections []string
	for i := range blocks {
		if strings.HasPrefix(blocks[i].Usage, "ask_text_") {
			sections = append(sections, markdownOf(&blocks[i]))
		}
	}
	return strings.Join(sections, "\n\n")
}

// sightings gives each result its place. Personal context is counted, and stands
// in the list with no address.
func (c *content) sightings(results []result) []schema.Sighting {
	list := make([]schema.Sighting, len(results))
	for i := range results {
		r := &results[i]
		if c.isPersonal(r, "") {
			continue
		}
		list[i] = schema.Sighting{
			URL: r.URL, Title: r.Name, Snippet: r.Snippet, RefType: r.Meta.Client,
			PublishedAt: capture.Time(cmp.Or(r.Meta.PublishedAt, r.Timestamp)),
		}
		c.pages = append(c.pages, list[i])
	}
	return list
}

// isPersonal counts a result once if it, or the tool that found it, is personal.
func (c *content) isPersonal(r *result, tool string) bool {
	key := [2]string{r.Name, r.URL}
	if kind := cmp.Or(r.personalKind(), tool); kind != "" && !c.personal[key] {
		c.personal[key] = true
		c.Personal(kind, 1)
	}
	if tool != "" && r.URL != "" { // the closing lists repeat it with no flag, and perhaps no name
		c.private[r.URL] = true
	}
	return c.personal[key] || c.private[r.URL]
}

// numbers adds the closing lists and returns what each [n] stands for. They put
// cited pages first, so they give no ranks.
func (c *content) numbers(results []result, rows []row) []schema.Sighting {
	numbered := c.sightings(results)
	closing := slices.Clone(numbered)
	byRow := map[int]schema.Sighting{}
	for i := range rows {
		page := c.sightings([]result{rows[i].Result})[0]
		closing, byRow[rows[i].Citation] = append(closing, page), page
	}
	for _, page := range closing {
		c.Fetched(page)
		c.HasResultList = c.HasResultList || !c.hasLists && reply.PageOf(page.URL) != ""
	}
	if delete(byRow, 0); len(byRow) == 0 {
		return numbered
	}
	return reply.ByNumber(byRow)
}

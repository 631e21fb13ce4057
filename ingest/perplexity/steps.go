package perplexity

import (
	"cmp"
	"slices"
	"strings"

	"citetrace/ingest/reply"
	"citetrace/schema"
)

// plan reads the steps of the May 2026 layout.
func (c *content) plan(steps []step) {
	for _, s := range steps {
		body := cmp.Or(s.Content, s.Initial, s.Search, s.Results, s.Navigate, new(stepContent))
		switch s.Type {
		case "INITIAL_QUERY": // all that a cut stream tells of the prompt
			c.Prompt = cmp.Or(c.Prompt, strings.TrimSpace(body.Query))
		case "SEARCH_WEB":
			c.flush()
			for _, query := range body.Queries {
				c.pending = append(c.pending, reply.Searches(query.Query)...)
			}
		case "URL_NAVIGATE":
			c.flush()
			for _, address := range body.URLs {
				c.pending = append(c.pending, reply.Opening(address))
			}
		case "SEARCH_RESULTS":
			c.results(body.Results, len(c.pending) > 0 && c.pending[0].Kind == schema.Open)
		case "ATTACHMENT", "FINAL", "TERMINATE", "THOUGHT", "CODE":
		default:
			c.UnknownStep("step", s.Type)
		}
	}
}

// workflow reads the steps of the September 2026 layout and returns the answer.
func (c *content) workflow(steps []workflowStep) string {
	var answers, asides []string
	for _, s := range steps {
		for _, item := range s.Items {
			switch payload := &item.Payload; item.Type {
			case "WORKFLOW_ITEM_QUERIES":
				c.flush()
				if !isPersonalTool(s.Tool) {
					c.pending = reply.Searches(payload.Queries.Queries...)
				}
			case "WORKFLOW_ITEM_SOURCES":
				c.workflowSources(s.Tool, payload.Sources.Sources)
			case "WORKFLOW_ITEM_TEXT":
				text := cmp.Or(payload.Text.Text, strings.Join(payload.Text.Chunks, ""))
				if item.Variant == "answer" || payload.Text.Variant == "answer" {
					answers = append(answers, text)
				} else {
					asides = append(asides, text)
				}
			default:
				c.UnknownStep("workflow item", item.Type)
			}
		}
	}
	if len(answers) == 0 && len(asides) > 0 { // no item says which it is
		answers, asides = asides[len(asides)-1:], asides[:len(asides)-1]
	}
	for _, aside := range asides {
		c.Think(aside)
	}
	return strings.Join(answers, "\n\n")
}

// isPersonalTool tells a search of the user's own data, whose phrases are no web searches.
func isPersonalTool(tool string) bool {
	return slices.ContainsFunc([]string{"memor", "file", "mail", "calendar", "history"}, func(word string) bool {
		return strings.Contains(tool, word)
	})
}

func (c *content) workflowSources(tool string, sources []result) {
	switch {
	case isPersonalTool(tool):
		for i := range sources {
			c.isPersonal(&sources[i], tool)
		}
	case strings.Contains(tool, "fetch") || strings.Contains(tool, "url"):
		c.flush()
		for _, page := range c.sightings(sources) {
			if page.URL != "" {
				c.pending = append(c.pending, reply.Opening(page.URL))
			}
		}
		c.results(sources, true)
	default:
		c.results(sources, false)
	}
}

// results adds what the pending commands returned.
func (c *content) results(results []result, wereOpened bool) {
	pages := slices.DeleteFunc(c.sightings(results), func(page schema.Sighting) bool { return page.URL == "" })
	switch {
	case wereOpened:
		for _, page := range pages {
			c.Opened(page)
		}
	case len(pages) > 0 || len(c.pending) > 0:
		if len(c.pending) == 1 { // several searches share one list
			c.pending[0].ResultCount = schema.Count(len(pages))
		}
		c.List(pages)
	}
	c.hasLists = true
	c.flush()
}

func (c *content) flush() {
	if len(c.pending) > 0 {
		c.Round(c.pending...)
		c.pending = nil
	}
}

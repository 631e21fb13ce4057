package anthropic

import (
	"strings"

	"citetrace/ingest/anthropic/messages"
	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

// A blockReader reads the content of one turn.
type blockReader struct {
	*reply.Draft
	documents []schema.Sighting // by document_index; no URL where the caller sent one
	// knowsDocuments is false when earlier turns may hold further documents.
	knowsDocuments bool
}

func readBlocks(turn *reply.Draft, x *exchange) {
	r := blockReader{turn, append(x.documents, documentsOf(x.Content)...), x.knowsRequest}
	resultOf, lists := messages.Pair(x.Content), 0
	for i := range x.Content {
		block := &x.Content[i]
		if block.Type != "text" {
			r.Break()
		}
		switch block.Type {
		case "text":
			r.text(block)
		case "thinking":
			r.Think(block.Thinking)
		case "server_tool_use":
			var count schema.Optional[int32]
			if result, answered := resultOf[i]; answered && !isFailure(&x.Content[result]) {
				count = schema.Count(len(x.Content[result].Content.Items))
			}
			r.call(block, count)
		case "web_search_tool_result":
			r.results(block)
			lists++
		case "web_fetch_tool_result":
			for _, page := range documentsOf(x.Content[i : i+1]) {
				r.Opened(page)
			}
			r.checkItems(block, "web_fetch_result")
		case "tool_use", "mcp_tool_use": // the caller's own tool might be a search
			r.MayHideSearch = true
		case "redacted_thinking", "container_upload", "compaction":
		default:
			if !isResult(*block) {
				r.UnknownStep("content block", block.Type)
			}
		}
	}
	if x.Usage.Tools.Searches > lists { // searches were billed that the content does not show
		r.Round()
		r.HidesResults = true
	}
}

func (r *blockReader) call(block *messages.Block, results schema.Optional[int32]) {
	query, address := block.WebInput()
	switch {
	case query == "" && address == "" && strings.HasPrefix(block.Name, "web_"): // cut before its arguments came
		r.Round()
	case block.Name == "web_search":
		r.Round(schema.Command{Kind: schema.Search, Text: query, ResultCount: results})
	case block.Name == "web_fetch":
		r.Round(reply.Opening(address))
	case strings.HasSuffix(block.Name, "code_execution") || strings.HasPrefix(block.Name, "tool_search") || block.Name == "advisor":
	default:
		r.UnknownStep("server tool", block.Name)
	}
}

// isFailure tells a result that holds an error in place of its list.
func isFailure(result *messages.Block) bool {
	return len(result.Content.Items) == 1 && strings.HasSuffix(result.Content.Items[0].Type, "_error")
}

func (r *blockReader) results(block *messages.Block) {
	var list []schema.Sighting
	for _, result := range block.Content.Items {
		list = append(list, schema.Sighting{URL: result.URL, Title: result.Title, PublishedAt: capture.Time(result.PageAge)})
	}
	r.List(list)
	r.checkItems(block, "web_search_result")
}

func (r *blockReader) checkItems(block *messages.Block, itemType string) {
	if block.Content.IsOdd || block.Content.Text != "" {
		r.HidesResults = true
		r.Drift("value type in", block.Type)
	}
	for _, item := range block.Content.Items {
		if item.Type != itemType && !isFailure(block) {
			r.HidesResults = true
			r.Drift("result type", item.Type)
		}
	}
}

// documentsOf lists what a citation can point at by number.
func documentsOf(blocks []messages.Block) (documents []schema.Sighting) {
	for i := range blocks {
		if blocks[i].Type == "document" {
			documents = append(documents, schema.Sighting{})
		}
		for _, result := range blocks[i].Content.Items {
			if result.Type == "web_fetch_result" {
				page := schema.Sighting{URL: result.URL}
				for _, document := range result.Document.Items {
					page.Title = document.Title
				}
				documents = append(documents, page)
			}
		}
	}
	return documents
}

// text writes a block, all of which is the claim of its citations.
func (r *blockReader) text(block *messages.Block) {
	claim := reply.Mark{End: len(block.Text)}
	for _, citation := range block.Citations {
		page := schema.Sighting{URL: citation.URL, Title: citation.Title}
		switch citation.Type {
		case "web_search_result_location":
		case "char_location", "page_location", "content_block_location":
			page = r.document(&citation)
		case "search_result_location": // a passage that the caller supplied
			r.Personal("files", 0)
		default:
			r.UnknownCitation("citation type", citation.Type)
		}
		claim.Pages = append(claim.Pages, page)
	}
	r.Write(block.Text, claim)
}

// document finds a cited document. Without the request its number proves
// nothing, since the caller's documents count too, so the title must agree.
func (r *blockReader) document(citation *messages.Citation) schema.Sighting {
	if i := citation.DocumentIndex; i >= 0 && i < len(r.documents) {
		switch page := r.documents[i]; {
		case page.URL == "":
			r.Personal("files", 0)
			return page
		case page.Title == citation.DocumentTitle && (page.Title != "" || r.knowsDocuments):
			return page
		}
	}
	var titled []schema.Sighting
	for _, page := range r.documents {
		if page.Title != "" && page.Title == citation.DocumentTitle {
			titled = append(titled, page)
		}
	}
	switch {
	case len(titled) == 1:
		return titled[0]
	case len(r.documents) == 0: // nothing was fetched, so it is the caller's
		r.Personal("files", 0)
	default:
		r.UnknownCitation("document behind a citation of type", citation.Type)
	}
	return schema.Sighting{}
}

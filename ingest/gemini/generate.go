package gemini

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

type generateRequest struct {
	Contents reply.List[struct {
		Role  string                     `json:"role"`
		Parts reply.List[reply.TextPart] `json:"parts"`
	}] `json:"contents"`
}

func readGenerations(doc *capture.Document, found *capture.Findings) {
	chunks := decodeChunks(doc, found)
	if doc.Exchange == nil && doc.Events == nil {
		for _, chunk := range chunks {
			if chunk.isBroken {
				found.Broken(doc)
			}
			found.Defer(doc.At, chunk)
		}
		return
	}
	asked := reply.DecodeRequest[generateRequest](doc, found)
	all := gather(chunks, found)
	if len(all) == 0 {
		asked.start(doc, found).Unanswered(doc)
	}
	for _, g := range all {
		g.add(asked, doc, found)
	}
}

// join reads the elements of an array or the lines of a log.
func join(parts []capture.Part, found *capture.Findings) {
	chunks := make([]*generation, len(parts))
	for i, part := range parts {
		chunks[i] = part.Value.(*generation)
	}
	for _, g := range gather(chunks, found) {
		g.add(generateRequest{}, &capture.Document{At: g.at}, found)
	}
}

// add makes a turn of each candidate.
func (g *generation) add(asked generateRequest, doc *capture.Document, found *capture.Findings) {
	id, shape := cmp.Or(g.hash, g.ResponseID), reply.Response
	if g.isStream {
		shape = reply.Stream
	}
	start := func() *reply.Draft {
		turn := asked.start(doc, found)
		turn.Model, turn.AskedAt = g.ModelVersion, cmp.Or(capture.Time(g.CreateTime), reply.SentAt(doc))
		return turn
	}
	if len(g.Candidates) == 0 {
		turn := start()
		turn.PromptID, turn.Ending = id, schema.Refused
		turn.Add(shape)
	}
	for i := range g.Candidates {
		c, turn := &g.Candidates[i], start()
		if turn.MessageID = id; c.Index > 0 {
			turn.MessageID += "#" + strconv.Itoa(c.Index)
		}
		c.read(turn)
		g.end(turn, c, doc)
		turn.Add(shape)
	}
}

// start takes what the request tells, if the capture has one.
func (r generateRequest) start(doc *capture.Document, found *capture.Findings) *reply.Draft {
	turn := reply.New(engine, doc.At, found)
	if doc.Exchange != nil && strings.Contains(doc.Exchange.Path, "/models/") {
		turn.RequestedModel, _, _ = strings.Cut(strings.ToValidUTF8(path.Base(doc.Exchange.Path), ""), ":")
	}
	for _, content := range slices.Backward(r.Contents.Items) {
		if prompt := reply.Prompt(content.Parts); content.Role != "model" && prompt != "" {
			turn.Prompt = prompt
			break
		}
		turn.MayHideSearch = true // the turn began with a call to one of the caller's tools
	}
	return turn
}

func (g *generation) end(turn *reply.Draft, c *candidate, doc *capture.Document) {
	switch reason := c.FinishReason; {
	case reason == "" && g.Error != nil:
		turn.Ending = schema.Errored
	case reason == "" || g.isBroken:
		turn.CutOff(doc.Damage())
	case reason == "STOP" && slices.ContainsFunc(c.Content.Parts, func(p part) bool { return p.FunctionCall != nil }):
		turn.Unfinished(reply.AtToolCall)
	case reason == "STOP":
		turn.Ending = schema.Finished
	case reason == "MAX_TOKENS":
		turn.Unfinished(reply.AtTokenLimit)
	case slices.Contains([]string{"SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "LANGUAGE"}, strings.TrimPrefix(reason, "IMAGE_")):
		turn.Ending = schema.Refused
	default:
		turn.Ending = schema.Errored
		if !slices.Contains([]string{"OTHER", "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS"}, reason) {
			turn.Drift("finish reason", reason)
		}
	}
}

func (c *candidate) read(turn *reply.Draft) {
	var text, thought strings.Builder
	partStarts := make([]int, len(c.Content.Parts))
	for i, p := range c.Content.Parts {
		if partStarts[i] = text.Len(); p.IsThought {
			thought.WriteString(p.Text)
		} else {
			text.WriteString(p.Text)
		}
	}
	turn.Think(thought.String())
	turn.PooledSearches(c.Grounding.Queries)
	for _, query := range c.Grounding.ImageQueries {
		turn.LooseCommand(schema.Command{Kind: schema.Image, Text: query})
	}
	for _, fetch := range c.URLContext.Fetches {
		turn.Searched = schema.Yes
		turn.LooseCommand(reply.Opening(fetch.URL))
		addFetch(turn, fetch.URL, fetch.Status)
	}
	turn.Write(text.String(), c.Grounding.claims(turn, text.String(), partStarts)...)
	if slices.ContainsFunc(c.Content.Parts, func(p part) bool { return p.InlineData != nil }) {
		turn.Placeholder("media")
	}
}

// claims adds the grounding sources, and ties them to ranges of text.
func (g *grounding) claims(turn *reply.Draft, text string, partStarts []int) (claims []reply.Mark) {
	pages := make([]schema.Sighting, len(g.Chunks))
	for i, chunk := range g.Chunks {
		switch {
		case chunk.Web != nil:
			pages[i] = sighting(chunk.Web.URI, chunk.Web.Title, chunk.Web.Domain)
		case chunk.Maps != nil:
			pages[i] = schema.Sighting{URL: chunk.Maps.URI, Title: chunk.Maps.Title, RefType: "maps"}
			turn.Mention(schema.Mention{Kind: schema.Place, Name: chunk.Maps.Title})
		case chunk.Document != nil:
			turn.Personal("files", 1)
		default:
			turn.UnknownStep("kind of source in", "groundingChunks")
		}
		turn.Fetched(pages[i])
	}
	turn.CitationsUnknown = len(g.Supports) == 0 && len(g.Chunks) > 0
	for _, support := range g.Supports {
		claim := support.Segment.locate(text, partStarts)
		for _, i := range support.Chunks {
			if i >= 0 && i < len(pages) {
				claim.Pages = append(claim.Pages, pages[i])
			} else {
				turn.UnknownCitation("source in", "groundingChunkIndices")
			}
		}
		claims = append(claims, claim)
	}
	return claims
}

// locate finds a segment in the joined text. Its offsets count from its part in
// a whole response and from the very start in a stream; its text settles which.
func (s segment) locate(text string, partStarts []int) reply.Mark {
	bases := []int{0}
	if s.PartIndex >= 0 && s.PartIndex < len(partStarts) {
		bases = []int{partStarts[s.PartIndex], 0}
	}
	for _, base := range bases {
		if s.Start >= 0 && s.Start < s.End && s.End <= len(text)-base && (s.Text == "" || text[base+s.Start:base+s.End] == s.Text) {
			return reply.Mark{Start: base + s.Start, End: base + s.End}
		}
	}
	if start := strings.Index(text, s.Text); start >= 0 {
		return reply.Mark{Start: start, End: start + len(s.Text)}
	}
	return reply.Mark{}
}

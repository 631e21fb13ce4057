package brightdata

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/prose"
	"citetrace/ingest/reply"
	"citetrace/ingest/scraped"
	"citetrace/schema"
)

var (
	escapedMarker = regexp.MustCompile(`\\\[(\d{1,3})\\\]`)
	picture       = regexp.MustCompile(`!\[[^\[\]]*\]\([^()]*\) ?`)
)

// addFirstTurn reads the vendor's own fields.
func (r *record) addFirstTurn(at capture.Position, found *capture.Findings) {
	turn, answer := r.start(1, r.Prompt, at, found), cmp.Or(r.Markdown, r.Text)
	id := schema.HashID(r.URL, r.Prompt, r.Timestamp, answer)
	if answer == "" {
		turn.PromptID, turn.Ending = id, schema.Errored
		turn.Add(scraped.Shape)
		return
	}
	turn.MessageID, turn.Ending = id, schema.Finished
	turn.PooledSearches(append(r.Queries.Items, r.Queries.Text))
	readPages(turn, answer, r.Markers, r.Panel, slices.Concat(r.Uncited, r.More))
	if len(r.Panel)+len(r.Markers) > 0 {
		found.Report(capture.Problem{
			At: at, Kind: capture.Note, Remedy: "download the dataset with its response_raw field",
			Message: "a record shows only some results and only the lead page of each citation, so it gives no citation rate",
		})
	}
	turn.Add(scraped.Shape)
}

func (r *record) addFollowUp(at capture.Position, found *capture.Findings) {
	turn := r.start(2, r.FollowUp, at, found)
	turn.MessageID, turn.Ending = schema.HashID(r.URL, r.FollowUp, r.Timestamp, r.FollowUpAnswer), schema.Finished
	readPages(turn, r.FollowUpAnswer, nil, r.FollowUpPanel, nil)
	turn.Add(scraped.Shape)
}

// readPages adds the answer and its pages. They make no result list: the panel
// shows only some of the pages that the stream lists, so its rate would be too high.
func readPages(turn *reply.Draft, answer string, markers, panel, uncited []source) {
	var cited []schema.Sighting
	for _, s := range panel {
		if s.IsCited != nil && *s.IsCited {
			cited = append(cited, s.sighting())
		}
	}
	for _, s := range slices.Concat(panel, uncited) {
		turn.Fetched(s.sighting())
	}
	var numbered []schema.Sighting
	if answer = readable(answer); strings.Contains(answer, "[1]") {
		byPosition := map[int]schema.Sighting{}
		for _, marker := range markers {
			byPosition[marker.Position] = marker.sighting()
		}
		numbered = reply.ByNumber(byPosition)
	}
	turn.WriteNumbered(answer, numbered, cited)
	citeUnmarked(turn, cited, numbered, answer)
	turn.CitationsUnknown = !slices.ContainsFunc(panel, func(s source) bool { return s.IsCited != nil })
}

// citeUnmarked adds the cited pages that neither a marker nor a link shows.
func citeUnmarked(turn *reply.Draft, cited, numbered []schema.Sighting, answer string) {
	unplaced := map[string]schema.Sighting{}
	for _, s := range cited {
		unplaced[reply.PageOf(s.URL)] = s
	}
	for _, s := range numbered {
		delete(unplaced, reply.PageOf(s.URL))
	}
	for _, link := range prose.Links(answer) {
		delete(unplaced, reply.PageOf(link.URL))
	}
	for _, s := range unplaced { // citations with no span are sorted later
		turn.Cited(s, schema.Lead, schema.Span{})
	}
}

// readable undoes what the vendor's conversion from HTML did to markers and
// addresses, and drops the thumbnails inside link cards.
func readable(markdown string) string {
	markdown = escapedMarker.ReplaceAllString(markdown, "[$1]")
	return strings.ReplaceAll(picture.ReplaceAllString(markdown, ""), "%5F", "_")
}

func (s *source) sighting() schema.Sighting {
	return schema.Sighting{URL: s.URL, Title: s.Title, Snippet: s.Snippet, PublishedAt: capture.Time(s.PublishedAt)}
}

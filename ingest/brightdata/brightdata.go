// Package brightdata reads the records of Bright Data's ChatGPT scraper.
package brightdata

import (
	"cmp"
	"strings"
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/chatgpt"
	"citetrace/ingest/reply"
	"citetrace/ingest/scraped"
	"citetrace/ingest/wire"
	"citetrace/schema"
	"citetrace/schema/page"
)

// Format returns the format of Bright Data's datasets.
func Format() capture.Format {
	return capture.Format{Name: "brightdata", Match: match, Read: read}
}

func match(doc *capture.Document) capture.Match {
	hasPrompt := doc.Has("prompt") || doc.Child("input").Has("prompt")
	if hasPrompt && (doc.Has("answer_text") || doc.Has("answer_text_markdown") || doc.Has("error_code") && doc.Child("input").Has("url")) {
		return capture.Whole
	}
	return capture.NotMine
}

func read(doc *capture.Document, found *capture.Findings) {
	r, err := decode(doc, found)
	if err != nil {
		found.Broken(doc)
		return
	}
	if !r.isChatGPT() {
		found.Recognised = true
		found.Loss(doc.At, "a Bright Data record is not known to be of ChatGPT, whose scraper alone is read",
			"if it is, download the dataset with its url field")
		return
	}
	r.Prompt = strings.TrimSpace(cmp.Or(r.Prompt, r.Input.Prompt))
	stream := scraped.ReadStream(wire.Elements(r.raw), doc.At)
	if !stream.Add(r.Prompt, r.askedAt(), found) {
		if len(r.raw) > len("[]") {
			scraped.NoteUnused(doc.At, found)
		}
		r.addFirstTurn(doc.At, found)
	}
	if r.FollowUp != "" && r.FollowUpAnswer != "" && !stream.Add(r.FollowUp, r.askedAt(), found) {
		r.addFollowUp(doc.At, found)
	}
}

// isChatGPT matters because the scrapers of other assistants share field names.
func (r *record) isChatGPT() bool {
	if host := page.Host(cmp.Or(r.URL, r.Input.URL)); host != "" {
		return host == "chatgpt.com" || host == "chat.openai.com"
	}
	return strings.HasPrefix(r.Model, "gpt-")
}

func (r *record) askedAt() time.Time { return capture.Time(cmp.Or(r.SentAt, r.Timestamp)) }

// start begins a turn from the vendor's fields, which hold no ids.
func (r *record) start(number schema.Ordinal, prompt string, at capture.Position, found *capture.Findings) *reply.Draft {
	turn := reply.New(chatgpt.Engine, at, found)
	turn.TurnNumber, turn.Prompt, turn.Model, turn.AskedAt = number, strings.TrimSpace(prompt), r.Model, r.askedAt()
	// The scraper's web_search_triggered is wrong in both directions.
	turn.MayHideSearch = true
	return turn
}

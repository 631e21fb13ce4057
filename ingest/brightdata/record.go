package brightdata

import (
	"strconv"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/ingest/wire"
)

// A record is one scraped chat. Buyers choose its fields, so any may be missing.
type record struct {
	URL       string             `json:"url"`
	Prompt    string             `json:"prompt"`
	Model     string             `json:"model"`
	Timestamp string             `json:"timestamp"`
	SentAt    string             `json:"prompt_sent_at"`
	Text      string             `json:"answer_text"`
	Markdown  string             `json:"answer_text_markdown"`
	Queries   reply.List[string] `json:"web_search_query"`
	Markers   []source           `json:"links_attached"`
	Panel     []source           `json:"citations"` // the sources panel, cited or not
	Uncited   []source           `json:"search_sources"`
	More      []source           `json:"search_sources_more"`
	Input     struct {
		URL    string `json:"url"`
		Prompt string `json:"prompt"`
	} `json:"input"`

	FollowUp       string   `json:"additional_prompt"`
	FollowUpAnswer string   `json:"additional_answer_text"`
	FollowUpPanel  []source `json:"citations_additional_prompt"`

	raw []byte // ChatGPT's own events, as a JSON array
}

type source struct {
	URL         string `json:"url"`
	Title       string `json:"title"`
	Snippet     string `json:"snippet"`
	PublishedAt string `json:"date_published"`
	IsCited     *bool  `json:"cited"`
	Position    int    `json:"position"`
}

// decode skips the page's HTML, which is most of a record, and leaves only the
// rest to the slower decoder.
func decode(doc *capture.Document, found *capture.Findings) (*record, error) {
	r, rest := new(record), []byte("{")
	reader := wire.NewReader(doc.Body)
	defer reader.Close()
	for key := range reader.Object() {
		switch name := string(key); name {
		case "answer_html", "answer_section_html":
			reader.Skip()
		case "response_raw":
			r.raw = reader.Bytes()
		default:
			rest = append(append(append(strconv.AppendQuoteToASCII(rest, name), ':'), reader.Raw()...), ',')
		}
	}
	if err := reader.Err(); err != nil {
		return nil, err
	}
	if key := reader.Mismatch(); key != "" {
		found.Drift(doc.At, "value type in", key)
	}
	return r, capture.Decode(append(rest, `"":0}`...), r, doc.At, found)
}

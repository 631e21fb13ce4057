// Package gemini reads the Gemini API with Google Search and URL context:
// generateContent and Interactions, whole or streamed.
//
// Neither shows the search results, so its turns have no result list.
package gemini

import (
	"bytes"
	"net/http"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

const engine = "gemini"

// Format returns the format of the Gemini API, at Google AI and at Vertex AI.
func Format() capture.Format {
	return capture.Format{Name: engine, Serves: serves, Match: match, Read: read, Join: join}
}

func serves(e capture.Endpoint) bool {
	return e.Method == http.MethodPost &&
		(strings.HasSuffix(e.Path, ":generateContent") || strings.HasSuffix(e.Path, ":streamGenerateContent") || isInteractions(e))
}

func isInteractions(e capture.Endpoint) bool {
	return strings.HasSuffix(e.Host, ".googleapis.com") && strings.HasSuffix(e.Path, "/interactions")
}

// match takes a chunk of generateContent for whole: the last chunk of a stream
// looks like a whole response, so only its neighbours can tell, in join.
func match(doc *capture.Document) capture.Match {
	candidates := doc.Field("candidates")
	switch {
	case doc.Text("object") == "interaction", isBlocked(doc),
		bytes.Contains(candidates, []byte(`"parts"`)), bytes.Contains(candidates, []byte(`"finishReason"`)),
		bytes.Contains(candidates, []byte(`"groundingMetadata"`)):
		return capture.Whole
	case isInteractionEvent(doc):
		return capture.Event
	}
	return capture.NotMine
}

func isBlocked(doc *capture.Document) bool {
	return doc.Child("promptFeedback").Has("blockReason") || doc.Child("prompt_feedback").Text("block_reason") != ""
}

func isInteractionEvent(doc *capture.Document) bool {
	return strings.HasPrefix(doc.Text("event_type"), "interaction.") && doc.Has("interaction")
}

func read(doc *capture.Document, found *capture.Findings) {
	if doc.Text("object") == "interaction" || doc.Exchange != nil && isInteractions(doc.Exchange.Endpoint) ||
		len(doc.Events) > 0 && isInteractionEvent(&capture.Document{Body: doc.Events[0]}) {
		readInteractions(doc, found)
	} else {
		readGenerations(doc, found)
	}
}

// sighting describes a grounding source. Its address is usually a redirect that
// hides the page, and its title is then the page's domain.
func sighting(address, title, domain string) schema.Sighting {
	if !strings.HasPrefix(reply.PageOf(address), "vertexaisearch.cloud.google.com/") {
		return schema.Sighting{URL: address, Title: title}
	}
	if strings.Contains(strings.Trim(title, "."), ".") && !strings.ContainsAny(title, " /") && (domain == "" || domain == title) {
		title, domain = "", title
	}
	return schema.Sighting{URL: address, Title: title, IsRedirect: true, Site: domain}
}

// addFetch adds an address that the URL context tool was given, if it was read.
func addFetch(turn *reply.Draft, address, status string) {
	if strings.HasSuffix(strings.ToLower(status), "success") {
		turn.Opened(sighting(address, "", ""))
	}
}

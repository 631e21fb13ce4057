// Package openai reads the Responses API with web search: whole responses,
// streams and batches, and xAI's API of the same shape.
package openai

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

const apiHost = "api.openai.com"

// Format returns the format of OpenAI's Responses API.
func Format() capture.Format {
	return capture.Format{Name: "openai", Serves: serves, Match: match, Read: read, Join: joinBatches, JoinsFiles: true}
}

func serves(e capture.Endpoint) bool {
	if e.Method == http.MethodGet { // a response that ran in the background is polled for
		return strings.Contains(e.Path, "/responses/resp_") && !strings.HasSuffix(e.Path, "/input_items")
	}
	return e.Method == http.MethodPost &&
		(strings.HasSuffix(e.Path, "/v1/responses") || strings.HasSuffix(e.Path, "/openai/responses"))
}

func match(doc *capture.Document) capture.Match {
	switch {
	case doc.Text("object") == "response", isBatchRequest(doc), isBatchResult(doc):
		return capture.Whole
	case strings.HasPrefix(doc.Text("type"), "response."):
		return capture.Event
	}
	return capture.NotMine
}

func read(doc *capture.Document, found *capture.Findings) {
	if isBatchRequest(doc) || isBatchResult(doc) {
		deferBatchLine(doc, found)
		return
	}
	responses, shape := readStreams(doc, found), reply.Stream
	if doc.Text("object") == "response" {
		whole := new(response)
		if capture.Decode(doc.Body, whole, doc.At, found) != nil {
			found.Broken(doc)
			return
		}
		whole.ID = reply.ID(whole.ID, doc, doc.Body)
		responses, shape = []*response{whole}, reply.Response
	}
	for _, r := range responses {
		addTurn(r, shape, doc, found)
	}
	if len(responses) == 0 && (doc.Exchange == nil || doc.Exchange.Method != http.MethodGet) {
		startTurn("", doc, found).Unanswered(doc)
	}
}

// startTurn takes what the request tells, if the capture has one.
func startTurn(model string, doc *capture.Document, found *capture.Findings) *reply.Draft {
	asked := reply.DecodeRequest[request](doc, found)
	turn := reply.New(engineOf(cmp.Or(model, asked.Model), doc), doc.At, found)
	turn.Model, turn.RequestedModel, turn.Prompt = model, asked.Model, strings.TrimSpace(asked.Input.Text)
	for _, item := range slices.Backward(asked.Input.Items) {
		if item.Role == "user" {
			turn.Prompt = reply.Prompt(item.Content)
			break
		}
		// The turn began in an earlier response, which holds some of its results.
		if item.Type == "web_search_call" || item.Type == "function_call_output" {
			turn.HidesResults, turn.MayHideSearch = true, true
		}
	}
	return turn
}

var openAIModel = regexp.MustCompile(`^(?:ft:)?(?:gpt-\d|chatgpt-|codex-|computer-use|o\d|$)`)

// engineOf keeps the other servers of this API out of OpenAI's numbers.
func engineOf(model string, doc *capture.Document) string {
	host := ""
	if doc.Exchange != nil {
		host = doc.Exchange.Host
	}
	switch {
	case host == "openrouter.ai":
		return "openrouter"
	case host == "api.x.ai", strings.HasPrefix(model, "grok"):
		return "xai"
	case host == apiHost, strings.HasSuffix(host, ".azure.com"), openAIModel.MatchString(model):
		return "openai"
	}
	return "self-hosted"
}

func addTurn(r *response, shape string, doc *capture.Document, found *capture.Findings) {
	turn := startTurn(r.Model, doc, found)
	turn.MessageID, turn.AskedAt = r.ID, schema.Epoch(r.CreatedAt)
	if turn.AskedAt.IsZero() {
		turn.AskedAt = reply.SentAt(doc)
	}
	out := output{Draft: turn, sites: r.allowedDomains()}
	for i := range r.Output {
		out.read(&r.Output[i])
	}
	out.end(r, doc)
	turn.Add(shape)
}

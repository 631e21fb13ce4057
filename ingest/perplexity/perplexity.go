// Package perplexity reads perplexity.ai: the stream of an answer and stored
// threads. Its Sonar API is a chat completion, which package chatlog reads.
package perplexity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"path"
	"strings"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

const engine = "perplexity"

// Format returns the format of Perplexity's web app.
func Format() capture.Format {
	return capture.Format{Name: engine, Serves: serves, Match: match, Read: read}
}

func serves(e capture.Endpoint) bool {
	if e.Host != "perplexity.ai" && !strings.HasSuffix(e.Host, ".perplexity.ai") {
		return false
	}
	return strings.HasPrefix(e.Path, askPath) || e.Method == http.MethodGet && path.Dir(e.Path) == "/rest/thread"
}

const askPath = "/rest/sse/perplexity_ask"

func match(doc *capture.Document) capture.Match {
	switch {
	case isThread(doc), doc.Has("backend_uuid") && !doc.Has("final_sse_message") && doc.Text("status") == "COMPLETED":
		return capture.Whole
	case doc.Has("backend_uuid"):
		return capture.Event
	}
	return capture.NotMine
}

func isThread(doc *capture.Document) bool {
	entries := doc.Field("entries")
	return bytes.Contains(entries, []byte(`"backend_uuid"`)) || bytes.Contains(entries, []byte(`"query_str"`))
}

type request struct {
	Query  string `json:"query_str"`
	Params struct {
		Model string `json:"model_preference"`
	} `json:"params"`
}

func read(doc *capture.Document, found *capture.Findings) {
	if isThread(doc) {
		readThread(doc, found)
		return
	}
	asked := reply.DecodeRequest[request](doc, found)
	start := func() *reply.Draft {
		turn := reply.New(engine, doc.At, found)
		turn.Prompt, turn.RequestedModel = strings.TrimSpace(asked.Query), asked.Params.Model
		return turn
	}
	streams := splitStreams(doc, found)
	for _, s := range streams {
		f, turn := s.frame(doc.At, found), start()
		turn.MessageID = reply.ID(f.BackendUUID, doc, s.events...)
		if !s.isClosed {
			turn.CutOff(doc.Damage())
		}
		f.read(turn, doc)
		turn.Add(reply.Stream)
	}
	switch {
	case len(streams) > 0:
	case doc.Exchange == nil || doc.Exchange.Path == askPath:
		start().Unanswered(doc)
	case doc.Exchange.Fault != nil:
		found.Report(doc.Damage())
	}
}

func readThread(doc *capture.Document, found *capture.Findings) {
	var thread struct {
		Entries     []json.RawMessage `json:"entries"`
		HasNextPage bool              `json:"has_next_page"`
	}
	if capture.Decode(doc.Body, &thread, doc.At, found) != nil {
		found.Broken(doc)
		return
	}
	for _, raw := range thread.Entries {
		f, turn := new(frame), reply.New(engine, doc.At, found)
		_ = capture.Decode(raw, f, doc.At, found) // the thread's syntax was checked above
		turn.MessageID = reply.ID(f.BackendUUID, doc, raw)
		f.read(turn, doc)
		turn.Add(reply.Conversation)
	}
	if thread.HasNextPage {
		found.Report(capture.Problem{
			At: doc.At, Kind: capture.Note, Message: "a thread goes on in a further page",
			Remedy: "scroll through the whole thread before you export the capture",
		})
	}
}

// read fills a turn, whose Ending is already set if its capture is cut.
func (f *frame) read(turn *reply.Draft, doc *capture.Document) {
	turn.ConversationID, turn.Prompt = f.ContextUUID, cmp.Or(strings.TrimSpace(f.Query), turn.Prompt)
	turn.AskedAt = cmp.Or(capture.Time(f.CreatedAt), reply.SentAt(doc))
	turn.Model, turn.RequestedModel = f.DisplayModel, cmp.Or(f.SelectedModel, turn.RequestedModel)
	if turn.Ending == "" {
		switch strings.ToUpper(f.Status) {
		case "COMPLETED":
			turn.Ending = schema.Finished
		case "FAILED":
			turn.Ending = schema.Errored
		case "PENDING":
			turn.Unfinished(reply.StillRunning)
		default:
			turn.Ending = schema.Cut
			turn.Drift("status", f.Status)
		}
	}
	readContent(turn, f)
}

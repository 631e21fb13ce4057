// Package claude reads claude.ai: its data export, the stored conversation that
// the page loads, and the stream of an answer.
package claude

import (
	"cmp"
	"net/http"
	"path"
	"strings"

	"citetrace/ingest/anthropic/messages"
	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
)

const engine = "claude"

// Format returns the format of claude.ai.
func Format() capture.Format {
	return capture.Format{Name: engine, Serves: serves, Match: match, Read: read}
}

func serves(e capture.Endpoint) bool {
	if e.Host != "claude.ai" && !strings.HasSuffix(e.Host, ".claude.ai") {
		return false
	}
	parent := path.Base(path.Dir(e.Path))
	return isBinaryStream(e) || isCompletion(e) ||
		e.Method == http.MethodGet && (parent == "chat_conversations" || parent == "chat_snapshots")
}

func isCompletion(e capture.Endpoint) bool {
	return e.Method == http.MethodPost && strings.Contains(e.Path, "/chat_conversations/") &&
		(strings.HasSuffix(e.Path, "/completion") || strings.HasSuffix(e.Path, "/retry_completion"))
}

// isBinaryStream tells the protobuf of newer accounts, which has no published schema.
func isBinaryStream(e capture.Endpoint) bool {
	return strings.HasPrefix(e.Path, "/claudeai-rpc/") && strings.HasSuffix(e.Path, "/StreamTimeline")
}

func match(doc *capture.Document) capture.Match {
	switch {
	case doc.Has("chat_messages"):
		return capture.Whole
	case doc.Text("type") == "message_start" && doc.Child("message").Has("uuid"):
		return capture.Event
	}
	return capture.NotMine
}

func read(doc *capture.Document, found *capture.Findings) {
	switch {
	case doc.Exchange != nil && isBinaryStream(doc.Exchange.Endpoint):
		found.Recognised = true
		found.Loss(doc.At, "claude.ai sent its answers as a binary stream, which cannot be read",
			"export the account's data in claude.ai under Settings > Privacy, then load that archive")
	case doc.Has("chat_messages"):
		readConversation(doc, found)
	case doc.Exchange == nil || isCompletion(doc.Exchange.Endpoint):
		readStreams(doc, found)
	case doc.Exchange.Fault != nil:
		found.Report(doc.Damage())
	}
}

type completionRequest struct {
	Prompt      string     `json:"prompt"`
	Model       string     `json:"model"`
	Attachments []struct{} `json:"attachments"`
	Files       []any      `json:"files"`
	Turn        struct {
		Human string `json:"human_message_uuid"`
	} `json:"turn_message_uuids"`
}

func readStreams(doc *capture.Document, found *capture.Findings) {
	asked := reply.DecodeRequest[completionRequest](doc, found)
	start := func() *reply.Draft {
		turn := reply.New(engine, doc.At, found)
		turn.Prompt, turn.PromptID, turn.AskedAt = strings.TrimSpace(asked.Prompt), asked.Turn.Human, reply.SentAt(doc)
		turn.RequestedModel = asked.Model
		if doc.Exchange != nil {
			turn.ConversationID = strings.ToValidUTF8(path.Base(path.Dir(doc.Exchange.Path)), "")
		}
		addFiles(turn, len(asked.Attachments)+len(asked.Files))
		return turn
	}
	streams := messages.ReadStreams(doc, found)
	for _, stream := range streams {
		turn := start()
		turn.MessageID, turn.PromptID = reply.ID(stream.UUID, doc, stream.Events...), cmp.Or(stream.ParentUUID, turn.PromptID)
		turn.Model = cmp.Or(stream.Model, asked.Model)
		readBlocks(turn, stream.Content)
		if stream.IsCut {
			turn.CutOff(doc.Damage())
		} else {
			messages.End(turn, stream.StopReason)
		}
		turn.Add(reply.Stream)
	}
	if len(streams) == 0 {
		start().Unanswered(doc)
	}
}

func addFiles(turn *reply.Draft, count int) {
	if count > 0 {
		turn.Personal("files", count)
	}
}

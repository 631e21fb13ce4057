package anthropic

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"citetrace/ingest/anthropic/messages"
	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/schema"
)

type request struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    string                     `json:"role"`
		Content reply.List[messages.Block] `json:"content"`
	} `json:"messages"`
}

// An exchange is a message with what its request tells. A turn takes several
// when the model pauses or calls one of the caller's tools.
type exchange struct {
	messages.Message // its Content starts with what the turn held before it
	shape            string
	damage           capture.Problem // its position, and what to report if it is cut
	askedAt          time.Time
	prompt           string
	requestedModel   string
	// documents are those that earlier turns fetched or the caller sent, in the
	// order by which citations number them.
	documents    []schema.Sighting
	knowsRequest bool
	continues    bool // the turn began in an earlier exchange
}

func newExchange(message messages.Message, shape string, doc *capture.Document, found *capture.Findings) *exchange {
	asked := reply.DecodeRequest[request](doc, found)
	x := &exchange{
		Message: message, shape: shape, damage: doc.Damage(), askedAt: reply.SentAt(doc),
		requestedModel: asked.Model, knowsRequest: len(asked.Messages) > 0,
	}
	var sofar []messages.Block
	for _, earlier := range asked.Messages {
		blocks := earlier.Content.Items
		if earlier.Content.Text != "" {
			blocks = []messages.Block{{Type: "text", Text: earlier.Content.Text}}
		}
		if earlier.Role == "assistant" {
			sofar = append(sofar, blocks...)
		} else if earlier.Role == "user" && !slices.ContainsFunc(blocks, isResult) {
			x.documents = append(x.documents, documentsOf(append(sofar, blocks...))...)
			x.prompt, sofar = promptOf(blocks), nil
		}
	}
	x.continues = slices.ContainsFunc(sofar, isCall)
	x.Content = append(sofar, x.Content...)
	return x
}

func isCall(b messages.Block) bool   { return strings.HasSuffix(b.Type, "tool_use") }
func isResult(b messages.Block) bool { return strings.HasSuffix(b.Type, "tool_result") }

func promptOf(blocks []messages.Block) string {
	var content reply.List[reply.TextPart]
	for i := range blocks {
		content.Items = append(content.Items, reply.TextPart{Text: blocks[i].Text})
	}
	return reply.Prompt(content)
}

// isOpen reports whether a later exchange takes the turn up.
func (x *exchange) isOpen() bool { return x.StopReason == "pause_turn" || x.StopReason == "tool_use" }

// lacksStart reports whether it opens with the result of an earlier exchange's call.
func (x *exchange) lacksStart() bool { return len(x.Content) > 0 && isResult(x.Content[0]) }

func (x *exchange) addOrDefer(found *capture.Findings) {
	if x.isOpen() || x.continues || x.lacksStart() {
		found.Defer(x.damage.At, x)
	} else {
		x.add(found)
	}
}

// callIDs lists the ids of its calls, leaving out redacted ones.
func (x *exchange) callIDs() (ids []string) {
	for _, block := range x.Content {
		if isCall(block) && reply.IsRealID(block.ID) {
			ids = append(ids, block.ID)
		}
	}
	return ids
}

// chain returns the last exchange of each turn, holding all of the turn.
func chain(exchanges []*exchange) []*exchange {
	openAt := map[string][]*exchange{} // by the id of the last call; several if loaded twice
	for _, x := range exchanges {
		if ids := x.callIDs(); x.isOpen() && len(ids) > 0 {
			openAt[ids[len(ids)-1]] = append(openAt[ids[len(ids)-1]], x)
		}
	}
	takenUp := map[string]bool{} // by message id
	for _, x := range exchanges {
		x.prependStart(openAt)
		for _, id := range x.callIDs() {
			for _, earlier := range openAt[id] {
				if earlier.ID != x.ID {
					takenUp[earlier.ID] = true
					x.inherit(earlier)
				}
			}
		}
	}
	return slices.DeleteFunc(exchanges, func(x *exchange) bool { return takenUp[x.ID] })
}

// prependStart stands in for a missing request, which would repeat the turn so far.
func (x *exchange) prependStart(openAt map[string][]*exchange) {
	for met := map[string]bool{x.ID: true}; x.lacksStart(); {
		earlier := openAt[x.Content[0].ToolUseID]
		if len(earlier) == 0 || met[earlier[0].ID] {
			return
		}
		met[earlier[0].ID], x.continues = true, true
		x.Content = slices.Concat(earlier[0].Content, x.Content)
	}
}

func (x *exchange) inherit(earlier *exchange) {
	x.prompt, x.requestedModel = cmp.Or(x.prompt, earlier.prompt), cmp.Or(x.requestedModel, earlier.requestedModel)
	if !earlier.askedAt.IsZero() && (x.askedAt.IsZero() || earlier.askedAt.Before(x.askedAt)) {
		x.askedAt = earlier.askedAt
	}
}

func (x *exchange) start(found *capture.Findings) *reply.Draft {
	turn := reply.New(engine, x.damage.At, found)
	turn.Prompt, turn.AskedAt, turn.Model, turn.RequestedModel = x.prompt, x.askedAt, x.Model, x.requestedModel
	return turn
}

func (x *exchange) add(found *capture.Findings) {
	turn := x.start(found)
	turn.MessageID = x.ID
	// A request repeats the turn so far without its message ids, so the first
	// call is all that the exchanges of one turn share.
	if ids := x.callIDs(); len(ids) > 0 && (x.isOpen() || x.continues) {
		turn.MessageID = ids[0]
	}
	readBlocks(turn, x)
	const remedy = "load all responses of the turn together, from one folder"
	if x.lacksStart() {
		turn.HidesResults = true
		found.Loss(x.damage.At, "a response continues a paused turn whose start is missing", remedy)
	}
	switch {
	case x.IsCut:
		turn.CutOff(x.damage)
	case x.lacksStart():
		turn.Ending = schema.Cut
	case x.StopReason == "pause_turn":
		turn.CutOff(capture.Problem{At: x.damage.At, Kind: capture.Loss, Message: "a turn is paused and its rest is missing", Remedy: remedy})
	default:
		messages.End(turn, x.StopReason)
	}
	turn.Add(x.shape)
}

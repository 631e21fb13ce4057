package chatlog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"citetrace/ingest/capture"
	"citetrace/ingest/webtool"
	"citetrace/schema"
)

// A completion is the model's reply: one choice of one response.
type completion struct {
	step
	hosted
	id, model, vendor string
	choice            int
	askedAt, created  time.Time
	usage             usage
	ending            schema.Ending
	isAtTokenLimit    bool
}

// An assembly gathers a reply from its chunks. A whole response is one chunk.
type assembly struct {
	completion
	content, thought strings.Builder
	fragments        []*fragment
	finishReason     string
	isDamaged        bool
}

// A fragment is a tool call whose arguments are still arriving.
type fragment struct {
	index     *int
	id, name  string
	arguments strings.Builder
}

// A replyReader assembles the responses of one document.
type replyReader struct {
	at    capture.Position
	found *capture.Findings
	all   []*assembly
	open  map[string][]*assembly // the choices of each response id
	last  string
}

func readReplies(doc *capture.Document, found *capture.Findings) []*completion {
	r := replyReader{at: doc.At, found: found, open: map[string][]*assembly{}}
	if doc.Events == nil && doc.Body != nil {
		r.add(doc.Body)
		r.end()
	}
	for _, event := range doc.Events {
		if strings.Trim(string(event[:min(len(event), 10)]), `" `) == "[DONE]" {
			r.end()
		} else {
			r.add(event)
		}
	}
	replies := make([]*completion, len(r.all))
	for i, a := range r.all {
		replies[i] = a.finish()
	}
	return replies
}

// end closes the last response. Some servers give no finish reason.
func (r *replyReader) end() {
	for _, a := range r.open[r.last] {
		a.finishReason = cmp.Or(a.finishReason, "stop")
	}
	delete(r.open, r.last)
}

func (r *replyReader) add(data []byte) {
	var chunk wireCompletion
	if capture.Decode(data, &chunk, r.at, r.found) != nil {
		for _, a := range r.open[r.last] {
			a.isDamaged = a.isDamaged || a.finishReason == ""
		}
		return
	}
	r.switchTo(&chunk)
	for _, choice := range chunk.Choices {
		a := r.choice(choice.Index)
		// Sonar sends a growing message beside each delta, and an empty delta
		// beside a whole message.
		if choice.Message != nil && (choice.Delta == nil || choice.FinishReason != "" && len(choice.Message.Content) > len(`""`)) {
			a.content.Reset()
			a.addMessage(choice.Message, r)
		} else if choice.Delta != nil {
			a.addMessage(choice.Delta, r)
		}
		a.finishReason = cmp.Or(a.finishReason, choice.FinishReason)
	}
	for _, a := range r.open[r.last] {
		a.addEnvelope(&chunk)
	}
}

// switchTo finds the response that a chunk belongs to. A few servers give each
// chunk an id of its own, so a new id needs a role, or the last response ended.
func (r *replyReader) switchTo(chunk *wireCompletion) {
	if len(chunk.Choices) == 0 && r.open[chunk.ID] == nil {
		return
	}
	current := r.open[r.last]
	opens := len(chunk.Choices) > 0 && (chunk.Choices[0].Delta == nil || chunk.Choices[0].Delta.Role != "")
	if r.open[chunk.ID] != nil || opens || len(current) == 0 || current[0].finishReason != "" {
		r.last = chunk.ID
	}
}

func (r *replyReader) choice(index int) *assembly {
	for _, a := range r.open[r.last] {
		if a.choice == index {
			return a
		}
	}
	a := &assembly{completion: completion{id: r.last, choice: index}}
	r.all, r.open[r.last] = append(r.all, a), append(r.open[r.last], a)
	return a
}

func (a *assembly) addEnvelope(chunk *wireCompletion) {
	a.model = cmp.Or(a.model, webtool.ModelName(chunk.Model))
	a.created = cmp.Or(a.created, schema.Epoch(chunk.Created))
	a.vendor = cmp.Or(a.vendor, vendorOf(chunk))
	a.usage = cmp.Or(chunk.Usage, a.usage)
	a.addLists(chunk)
	if chunk.Error != nil {
		a.finishReason = "error"
	}
}

func (a *assembly) addMessage(m *wireMessage, r *replyReader) {
	text, _ := m.text(r.at, r.found)
	a.content.WriteString(text + m.Refusal)
	a.thought.WriteString(cmp.Or(m.ReasoningContent, m.Reasoning))
	if m.Refusal != "" {
		a.ending = schema.Refused
	}
	for _, c := range m.calls() {
		f := a.fragmentFor(c)
		f.id, f.name = cmp.Or(f.id, c.ID), cmp.Or(f.name, c.Function.Name)
		f.arguments.WriteString(stringOrRaw(c.Function.Arguments))
	}
	a.addEvidence(m)
}

// fragmentFor goes by index. Servers that give every call the same index, or
// none, start each with its id or name.
func (a *assembly) fragmentFor(c wireCall) *fragment {
	for _, f := range slices.Backward(a.fragments) {
		if c.Index != nil && f.index != nil && *c.Index != *f.index {
			continue
		}
		if c.ID != "" && c.ID == f.id || c.ID == "" && (c.Index != nil || c.Function.Name == "") {
			return f
		}
		break
	}
	f := &fragment{index: c.Index}
	a.fragments = append(a.fragments, f)
	return f
}

func (a *assembly) finish() *completion {
	r := a.completion
	r.utterance = newUtterance(a.content.String(), a.thought.String())
	for _, f := range a.fragments {
		r.calls = append(r.calls, call{f.id, webtool.NewCall(f.name, f.arguments.String())})
	}
	r.isAtTokenLimit = a.finishReason == "length"
	switch {
	case a.finishReason == "error":
		r.ending = schema.Errored
	case a.finishReason == "content_filter":
		r.ending = schema.Refused
	case a.isDamaged, a.finishReason == "", r.isAtTokenLimit:
		r.ending = schema.Cut
	default:
		r.ending = cmp.Or(r.ending, schema.Finished)
	}
	return &r
}

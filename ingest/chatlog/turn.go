package chatlog

import (
	"cmp"
	"fmt"
	"slices"

	"citetrace/ingest/capture"
	"citetrace/ingest/reply"
	"citetrace/ingest/webtool"
	"citetrace/schema"
)

// identity is the response's own id where that can be trusted, and otherwise a
// hash of the reply and its context.
func (r *completion) identity(context string) string {
	switch {
	case !reply.IsRealID(r.id):
		return schema.HashID(r.id, fmt.Sprint(r.choice, r.created.Unix()), r.key(), context)
	case r.choice > 0:
		return fmt.Sprintf("%s/%d", r.id, r.choice)
	}
	return r.id
}

// write adds the draft as a turn, given the reply behind each of its steps.
// hasRival tells that another answered run began in the same way.
func (d *draft) write(replies []*completion, hasRival bool, found *capture.Findings) {
	if len(d.steps) == 0 && !d.isWhole {
		found.Loss(d.at, "a request has no response", noResponseRemedy)
		return
	}
	var final *completion
	if d.hasAnswer() {
		final = replies[len(replies)-1]
	}
	b := &schema.Builder{Record: d.record(replies)}
	b.Ending = d.ending(final, found)
	switch {
	case final != nil && final.created.IsZero():
		b.MessageID = final.identity(fmt.Sprint(d.key(), d.startedAt.UnixMilli()))
	case final != nil:
		b.MessageID = final.identity(d.key())
	case d.hasAnswer() && hasRival:
		b.MessageID = d.key()
	case len(d.steps) == 0:
		b.PromptID = schema.HashID(d.key(), fmt.Sprint(d.startedAt.UnixMilli()))
	}
	if b.Ending == schema.Finished && d.showsSearches(&b.Record) {
		b.Searched = schema.No
	}
	d.addSteps(b, replies, found)
	b.CitationsUnknown = b.CitationsUnknown || b.Ending != schema.Finished
	found.Add(d.at, d.shape(), b.Turn())
}

const noResponseRemedy = "log each response on the line after its request, in the same file, or record a HAR"

func (d *draft) shape() string {
	switch {
	case d.request == nil:
		return "response"
	case d.final == nil:
		return "request"
	}
	return "exchange"
}

func (d *draft) record(replies []*completion) schema.Record {
	record := schema.Record{Prompt: d.prompt.text, PromptID: d.promptID(), TurnNumber: schema.Ordinal(d.number)}
	for _, r := range replies {
		if r != nil {
			record.Engine, record.Model = cmp.Or(r.vendor, record.Engine), cmp.Or(r.model, record.Model)
			record.AskedAt = cmp.Or(record.AskedAt, r.askedAt, r.created)
		}
	}
	if d.reply != nil {
		record.Engine = cmp.Or(record.Engine, d.reply.vendor)
	}
	record.Engine = cmp.Or(record.Engine, vendorAt(d.host), selfHosted)
	if d.request != nil && !d.isPast {
		record.RequestedModel, record.AskedAt = d.request.model, cmp.Or(record.AskedAt, d.startedAt)
	}
	return record
}

// ending tells how the turn ended, and reports why if that was early.
func (d *draft) ending(final *completion, found *capture.Findings) schema.Ending {
	switch {
	case final != nil:
		if final.isAtTokenLimit {
			found.Note(d.at, "an answer ends at the token limit")
		} else if final.ending == schema.Cut {
			found.Report(d.damage)
		}
		return final.ending
	case d.hasAnswer():
		return schema.Finished
	case d.isPast: // the user went on without an answer
	case d.failure != "":
		found.Note(d.at, errorNote)
		return d.failure
	case d.request == nil:
		found.Loss(d.at, "a response calls tools, but their results are in a request that is missing", "log the requests too, or record a HAR")
	case d.isSent() && (d.final == nil || d.final.ending == schema.Cut):
		found.Report(d.damage)
	default:
		found.Loss(d.at, "the log ends before the turn's answer", noResponseRemedy)
	}
	return schema.Cut
}

// showsSearches reports whether a search would have left a trace in the draft.
// Some clients drop the tool calls of earlier turns, and vendors' own searches
// show only in what they cite.
func (d *draft) showsSearches(record *schema.Record) bool {
	if d.request == nil || d.request.asksToSearch || d.prompt.hasContext ||
		searchingModel.MatchString(record.Model) || searchingModel.MatchString(d.request.model) {
		return false
	}
	return !d.isPast || d.request.keepsTools || len(d.steps) > 1
}

func (d *draft) text() string {
	texts := make([]string, len(d.steps))
	for i := range d.steps {
		texts[i] = d.steps[i].text
	}
	return webtool.Paragraphs(texts)
}

func (d *draft) addSteps(b *schema.Builder, replies []*completion, found *capture.Findings) {
	if d.prompt.files > 0 {
		b.Personal(webtool.Files, d.prompt.files)
	}
	trace := webtool.NewTrace(b, d.at, found)
	var texts, thoughts []string
	var numbered []schema.Sighting
	for i := range d.steps {
		s := &d.steps[i]
		said := s.utterance
		if r := replies[i]; r != nil {
			said, numbered = r.utterance, slices.Concat(numbered, r.addTo(b, trace))
			if r.usage.ServerTools.Searches > 0 {
				b.Round()
			}
		}
		if said.hasUnparsedCall {
			found.Note(d.at, webtool.UnparsedCallNote)
		}
		texts, thoughts = append(texts, said.text), append(thoughts, said.reasoning)
		calls := make([]webtool.Call, len(s.calls))
		for j, c := range s.calls {
			calls[j] = c.Call
		}
		trace.Round(calls, measure(s, replies[i:]))
	}
	b.Reasoning = webtool.Paragraphs(thoughts)
	text := webtool.Paragraphs(texts)
	if len(numbered) > 0 || d.prompt.hasContext { // the context numbered sources of its own
		trace.AnswerNumbered(text, numbered)
	} else {
		trace.Answer(text)
	}
	for _, r := range replies {
		if r != nil {
			r.citeUnlinked(b, r.text)
		}
	}
}

// measure returns the tokens that a step's tool outputs added to the context:
// the rise in prompt tokens from its reply to the next, less what the model
// wrote itself. It returns 0 when usage does not tell.
func measure(s *step, replies []*completion) int {
	if len(replies) < 2 || replies[0] == nil || replies[1] == nil || replies[0].usage.Prompt == 0 {
		return 0
	}
	before := replies[0]
	written := before.usage.Completion
	if s.reasoning == "" { // reasoning that the client did not send back takes no room
		written -= cmp.Or(before.usage.Details.Reasoning, webtool.EstimateTokens(len(before.reasoning)))
	}
	return max(0, replies[1].usage.Prompt-before.usage.Prompt-max(0, written))
}

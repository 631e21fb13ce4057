// Package reply assembles a turn from an assistant's reply that arrives as
// pieces of text, citations and tool calls. It holds the rules that keep
// engines comparable: when a result list counts, when a turn is known not to
// have searched, and what identifies a response.
package reply

import (
	"strings"

	"citetrace/ingest/capture"
	"citetrace/schema"
)

// A Draft is a turn being read. Answer and Reasoning come from Write and Think,
// result lists from List; all else goes to the Builder.
type Draft struct {
	schema.Builder
	// MayHideSearch keeps a turn with no sign of a search from counting as one
	// that did not search.
	MayHideSearch bool
	// HidesResults says that some search's results are not in the capture. The
	// other lists then give no ranks and no citation rate, since the pages cited
	// from the hidden one would inflate it.
	HidesResults bool

	at       capture.Position
	found    *capture.Findings
	answer   answer
	numbered *numberedAnswer
	thoughts []string
	lists    [][]schema.Sighting
}

// New starts a turn of the document at a position.
func New(engine string, at capture.Position, found *capture.Findings) *Draft {
	d := &Draft{at: at, found: found}
	d.Engine = engine
	return d
}

// Think adds a paragraph of reasoning.
func (d *Draft) Think(text string) {
	if text = strings.TrimSpace(text); text != "" {
		d.thoughts = append(d.thoughts, text)
	}
}

// List adds the results of one search.
func (d *Draft) List(results []schema.Sighting) {
	d.Searched = schema.Yes
	d.lists = append(d.lists, results)
}

// Drift reports a label that the parser does not know.
func (d *Draft) Drift(sort, label string) { d.found.Drift(d.at, sort, label) }

// UnknownStep reports a part of the reply that might have been a search.
func (d *Draft) UnknownStep(sort, label string) {
	d.MayHideSearch = true
	d.Drift(sort, label)
}

// UnknownCitation reports a citation that leads to no page.
func (d *Draft) UnknownCitation(sort, label string) {
	d.CitationsUnknown, d.MayHideSearch = true, true
	d.Drift(sort, label)
}

// CutOff ends a turn whose capture is incomplete.
func (d *Draft) CutOff(damage capture.Problem) {
	d.Ending = schema.Cut
	d.found.Report(damage)
}

// Why an answer can be unfinished although its capture is whole.
const (
	AtTokenLimit = "an answer stops at its token limit, so its turn is partial"
	AtToolCall   = "a response ends in a call to the caller's own tool, so its turn is partial"
	StillRunning = "a response was saved while it was still running"
)

// Unfinished ends a turn that the engine itself left open.
func (d *Draft) Unfinished(why string) {
	d.Ending = schema.Cut
	d.found.Note(d.at, why)
}

// Add finishes the turn and adds it to the findings.
func (d *Draft) Add(shape string) {
	for _, list := range d.lists {
		if !d.HidesResults {
			d.Results(list)
			continue
		}
		for _, result := range list {
			d.Fetched(result)
		}
	}
	if d.numbered != nil {
		d.numbered.markers.Read(&d.Builder, d.numbered.text, d.at, d.found)
	} else {
		d.answer.finish(&d.Builder)
	}
	d.Reasoning = strings.Join(d.thoughts, "\n\n")
	if d.Ending == schema.Finished && !d.MayHideSearch {
		d.Searched = max(d.Searched, schema.No)
	}
	if d.Ending == schema.Cut || d.Answer == "" {
		d.CitationsUnknown = true
	}
	d.found.Add(d.at, shape, d.Turn())
}

// Searches makes a command of each phrase that is not blank.
func Searches(phrases ...string) []schema.Command {
	var commands []schema.Command
	for _, phrase := range phrases {
		if strings.TrimSpace(phrase) != "" {
			commands = append(commands, schema.Command{Kind: schema.Search, Text: phrase})
		}
	}
	return commands
}

// Opening is the command that opens an address.
func Opening(address string) schema.Command {
	return schema.Command{Kind: schema.Open, Text: address, Target: address}
}

// PooledSearches adds searches that the capture lists for the whole turn, not
// by call.
func (d *Draft) PooledSearches(phrases []string) {
	for _, command := range Searches(phrases...) {
		d.Searched = schema.Yes
		d.LooseCommand(command)
	}
}

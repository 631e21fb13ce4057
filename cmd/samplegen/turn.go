package main

import (
	"slices"
	"time"
)

// canary stands wherever a real capture holds a credential or private context. It must reach no table.
const canary = "CANARYsecret"

const syntheticNotice = "Synthetic data written by citetrace's samplegen. No real account, person or answer."

// The values of turn_use_case.
const (
	instantSearch   = "instant search"
	thinking        = "thinking"
	shopping        = "shopping"
	local           = "local"
	textOnly        = "text"
	imageGeneration = "image generation"
)

// The kinds of web-tool command.
const (
	searchCommand  = "search"
	openCommand    = "open"
	findCommand    = "find"
	clickCommand   = "click"
	imageCommand   = "image"
	productCommand = "product"
	localCommand   = "local"
)

// The kinds of mention.
const (
	entityMention  = "entity"
	productMention = "product"
	placeMention   = "place"
	adMention      = "ad"
)

// The platforms that the headline report compares.
const (
	reddit  = "Reddit"
	youTube = "YouTube"
)

// A page is one address as one turn saw it. No two pages of a turn are the same page.
type page struct {
	url, host      string
	title, snippet string
	publisher      string
	platform       string
	publishedAt    time.Time // zero when the page shows no date
	pipeline       string    // empty when unlabelled
	ref            ref
}

// A ref is how commands and markers name a result: turn0search4.
type ref struct {
	round   int
	channel string
	index   int
}

// A command is one request to the web tool.
type command struct {
	kind, text  string
	site        string // a domain filter, sent beside the text
	recencyDays int
	target      *page // what open, find and click act on
	viewed      *page // the page that they show
}

// A round is one call of the web tool, with the reasoning before it.
type round struct {
	thought  string
	commands []command
	results  []*page
}

// A callStyle is how a model spells its calls of the web tool.
type callStyle int

const (
	echoCalls callStyle = iota // search("<the prompt>"), with the real query in metadata only
	jsonCalls
	pipeCalls
)

// A mention is an entity, product, place or advertiser shown with an answer.
type mention struct {
	kind, name string
	detail     string // an entity's description, a product's price, a place's address or an advertiser's domain
	rating     float64
}

// A passage is some answer text and what follows it: a citation marker, a mention, a link or nothing.
type passage struct {
	text    string
	cited   []*page // the lead page, then the supporting ones
	mention *mention
	link    *page // a page that the turn never fetched
}

// A turn is a prompt and one answer: what is planted, before any wire format spells it.
type turn struct {
	conversationID     string
	promptID, answerID string
	parentID           string // the answer before the prompt; empty for a first turn
	isRegeneration     bool   // the prompt belongs to the turn before
	askedAt            time.Time
	prompt             string
	model, useCase     string
	style              callStyle
	rounds             []round
	conclusion         string // the reasoning after the last round
	answer             []passage
	personal           []string // kinds of personal source
	ad                 *mention
	isStopped          bool
	isExportOnly       bool // no stream was captured, so the use case is unknown
}

// A conversation holds its turns in the order asked; the last one ends the active branch.
type conversation struct {
	id, title string
	turns     []*turn
}

// ask adds a turn to the end of the conversation.
func (c *conversation) ask(r random, prompt string, at time.Time) *turn {
	t := &turn{conversationID: c.id, promptID: r.uuid(), answerID: r.uuid(), prompt: prompt, askedAt: at}
	if len(c.turns) > 0 {
		t.parentID = c.last().answerID
	}
	c.turns = append(c.turns, t)
	return t
}

// regenerate adds another answer to the last prompt.
func (c *conversation) regenerate(r random) *turn {
	first := c.last()
	t := c.ask(r, first.prompt, first.askedAt.Add(3*time.Minute))
	t.promptID, t.parentID, t.isRegeneration = first.promptID, first.parentID, true
	return t
}

func (c *conversation) last() *turn { return c.turns[len(c.turns)-1] }

// addRound appends a round and numbers its results.
func (t *turn) addRound(next round) {
	for i, result := range next.results {
		result.ref.round, result.ref.index = len(t.rounds), i
	}
	t.rounds = append(t.rounds, next)
}

func (t *turn) results() []*page {
	var pages []*page
	for _, round := range t.rounds {
		pages = append(pages, round.results...)
	}
	return pages
}

// fetched lists each page that reached the model once. Every cited page is among them.
func (t *turn) fetched() []*page {
	pages := t.results()
	for _, round := range t.rounds {
		for _, c := range round.commands {
			if c.viewed != nil && !slices.Contains(pages, c.viewed) {
				pages = append(pages, c.viewed)
			}
		}
	}
	return pages
}

func (t *turn) cites(p *page) bool {
	return slices.ContainsFunc(t.answer, func(part passage) bool { return slices.Contains(part.cited, p) })
}

func (t *turn) mentions(kind string) []*mention {
	var found []*mention
	for _, part := range t.answer {
		if part.mention != nil && part.mention.kind == kind {
			found = append(found, part.mention)
		}
	}
	return found
}

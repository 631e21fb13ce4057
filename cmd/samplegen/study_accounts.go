package main

import (
	"slices"
	"time"
)

const studySeed = 2026

// The shape of the published study, which the first account repeats exactly.
const (
	publishedSources      = 1240
	publishedThreads      = 278
	publishedCitedThreads = 11
	publishedVideos       = 201
)

func studyStart() time.Time { return time.Date(2026, time.May, 25, 9, 0, 0, 0, time.UTC) }

// labelsEnd is when ChatGPT stopped sending result_source.
func labelsEnd() time.Time { return time.Date(2026, time.July, 22, 0, 0, 0, 0, time.UTC) }

// An account is one ChatGPT user's part of the study.
type account struct {
	name, cohort, displayName string
	weeks                     []int    // when it went through the prompt list, counted from studyStart
	askedPercent              int      // how much of the list it asked each time
	personal                  []string // the kinds of personal source that it has switched on
	isFree                    bool     // has no thinking model, and sees ads
	hasPublishedShape         bool
	conversations             []*conversation
}

// A plan is a turn that has been asked and awaits its answer.
type plan struct {
	turn   *turn
	prompt prompt
	quota  quota
}

// A planner decides what an account asks, and when.
type planner struct {
	random
	catalog *catalog
	account *account
	plans   []plan
}

func populate(c *catalog, webs map[string]*web, a *account) {
	p := planner{random: newRandom(studySeed, a.name), catalog: c, account: a}
	for _, week := range a.weeks {
		for i, asked := range c.Prompts {
			if p.chance(a.askedPercent) {
				p.start(asked, studyStart().AddDate(0, 0, 7*week+i%5).Add(time.Duration(i*17+p.IntN(15))*time.Minute))
			}
		}
	}
	if a.hasPublishedShape {
		p.fitPublishedShape()
	} else {
		p.addEverydayUse()
	}
	for _, next := range p.plans {
		(&author{random: p.random, web: webs[next.prompt.Subject], turn: next.turn, prompt: next.prompt, quota: next.quota}).write()
		p.personalise(next)
	}
	slices.SortStableFunc(a.conversations, func(x, y *conversation) int { return x.turns[0].askedAt.Compare(y.turns[0].askedAt) })
}

func (p *planner) start(asked prompt, at time.Time) *conversation {
	c := &conversation{id: p.uuid(), title: "Synthetic: " + asked.Text}
	p.account.conversations = append(p.account.conversations, c)
	p.plan(c.ask(p.random, asked.Text, at), asked)
	return c
}

func (p *planner) plan(t *turn, asked prompt) {
	t.useCase = asked.UseCase
	if p.account.isFree && t.useCase == thinking {
		t.useCase = instantSearch
	}
	if !p.account.isFree && p.chance(60) {
		t.style = pipeCalls
	}
	var q quota
	switch t.useCase {
	case textOnly, imageGeneration:
	case thinking:
		q = quota{threads: p.between(6, 12), videos: p.between(4, 9), others: p.between(24, 34)}
	default:
		q = quota{threads: p.between(1, 6), videos: p.between(0, 5), others: p.between(8, 14)}
	}
	if asked.Subject == "weather" {
		q.threads, q.videos = 0, 0
	}
	if q.threads > 0 && p.chance(25) {
		q.citedThreads = 1
	}
	p.plans = append(p.plans, plan{t, asked, q})
}

// addEverydayUse adds what a tidy study lacks: private prompts, a follow-up, a regeneration and a stopped answer.
func (p *planner) addEverydayUse() {
	at := studyStart().AddDate(0, 0, 7*p.account.weeks[0]+5)
	private := p.catalog.PrivatePrompts
	c := p.start(private[0], at)
	p.plan(c.ask(p.random, private[1].Text, at.Add(9*time.Minute)), private[1])
	p.start(private[2], at.Add(time.Hour))

	repeated := p.catalog.Prompts[slices.IndexFunc(p.catalog.Prompts, func(q prompt) bool { return q.UseCase == instantSearch })]
	c = p.start(repeated, at.Add(2*time.Hour))
	if p.account.isFree {
		c.last().isStopped = true
	} else {
		p.plan(c.regenerate(p.random), repeated)
	}
}

// fitPublishedShape nudges the quotas, a page at a time, until they add up to the published figures.
func (p *planner) fitPublishedShape() {
	p.fit(publishedThreads, 1, func(q *quota) *int { return &q.threads })
	p.fit(publishedVideos, 1, func(q *quota) *int { return &q.videos })
	p.fit(publishedSources-publishedThreads-publishedVideos, 6, func(q *quota) *int { return &q.others })
	left := publishedCitedThreads
	for _, i := range p.Perm(len(p.plans)) {
		q := &p.plans[i].quota
		q.citedThreads = min(1, q.threads, left)
		left -= q.citedThreads
	}
}

func (p *planner) fit(total, least int, field func(*quota) *int) {
	for i := range p.plans {
		total -= *field(&p.plans[i].quota)
	}
	for total != 0 {
		n, change := field(&p.plans[p.IntN(len(p.plans))].quota), max(-1, min(1, total))
		if *n > 0 && *n+change >= least {
			*n += change
			total -= change
		}
	}
}

// personalise adds what depends on the account and the date rather than on the prompt.
func (p *planner) personalise(done plan) {
	t, brands := done.turn, p.catalog.subjectOf(done.prompt).Brands
	for _, kind := range p.account.personal {
		if t.useCase != imageGeneration && p.chance(14) {
			t.personal = append(t.personal, kind)
		}
	}
	if p.account.isFree && len(brands) > 0 {
		b := pick(p.random, brands)
		if t.useCase == textOnly {
			home := brandPage(b, "help", "")
			t.answer = append(t.answer, passage{text: "\n\nSee also ", link: &home})
		} else if p.chance(25) {
			t.ad = &mention{kind: adMention, name: b.Name, detail: b.domain()}
		}
	}
	if t.isStopped {
		t.answer = t.answer[:len(t.answer)/2]
	}
	if t.askedAt.After(labelsEnd()) {
		for _, result := range t.results() {
			result.pipeline = ""
		}
	}
}

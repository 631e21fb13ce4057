package main

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	listedPrompts  = 20_000 // the bounded list that searching turns draw from, the same under every seed
	pagesPerPrompt = 200
	domainBits     = 14
)

// A mix says what the conversations of a large input are like.
type mix struct {
	mostTurns        int // in a conversation
	searchingPercent int
	thinkingPercent  int // of the searching turns
	sources, claims  int // of a searching turn, on average
	claimLength      int // in bytes, on average
}

// realMix is like real exports: long prompts and answers, and few searching turns.
func realMix() mix {
	return mix{mostTurns: 12, searchingPercent: 10, thinkingPercent: 20, sources: 24, claims: 7, claimLength: 320}
}

// sourcesMix is like a large study: one prompt to a conversation, and every turn searches.
func sourcesMix() mix {
	return mix{mostTurns: 1, searchingPercent: 100, thinkingPercent: 10, sources: 30, claims: 6, claimLength: 200}
}

// harMix gives streams about as long as those in real HARs of searching turns.
func harMix() mix {
	return mix{mostTurns: 1, searchingPercent: 100, sources: 48, claims: 16, claimLength: 360}
}

// A population makes any number of conversations, each from the seed and its own name alone.
type population struct {
	vocabulary
	mix    mix
	seed   uint64
	brands []brand
	start  time.Time
	days   int
}

func (p *population) conversation(name string) (*conversation, random) {
	r := newRandom(p.seed, name)
	c := &conversation{id: r.uuid(), title: "Synthetic " + p.phrase(r, 3)}
	at := p.start.Add(time.Duration(r.IntN(p.days*86_400)) * time.Second)
	for range 1 + r.early(p.mix.mostTurns, 1) {
		at = at.Add(time.Duration(r.between(40_000, 600_000)) * time.Millisecond)
		t := c.ask(r, "", at)
		t.model, t.useCase = instantModel, textOnly
		if r.chance(p.mix.searchingPercent) {
			p.search(r, t)
		} else {
			// Most prompts are a line or two; a few are pasted documents.
			t.prompt = p.text(r, 30+r.early(pick(r, []int{300, 300, 300, 2000, 12_000}), 1))
			t.answer = []passage{{text: p.text(r, 400+r.early(9000, 1))}}
		}
	}
	return c, r
}

func (p *population) search(r random, t *turn) {
	topic := "prompt " + strconv.Itoa(r.early(listedPrompts, 2))
	wording := newRandom(0, topic)
	t.prompt, t.useCase = p.phrase(wording, wording.between(6, 18))+"?", instantSearch
	results := p.results(r, topic)
	if r.chance(p.mix.thinkingPercent) {
		p.think(r, t, results)
	} else {
		t.addRound(round{commands: p.searches(r, 1), results: results})
	}
	citable := slices.DeleteFunc(slices.Clone(results), func(result *page) bool {
		return result.platform == youTube || result.platform == reddit && r.chance(80)
	})
	if r.chance(50) {
		b := pick(r, p.brands)
		t.answer = append(t.answer, passage{mention: &mention{kind: entityMention, name: b.Name, detail: p.phrase(r, 2)}})
	}
	for range r.between(p.mix.claims/2, p.mix.claims*3/2) {
		cited := favourites(r, citable, min(len(citable), 1+r.IntN(4)/3))
		t.answer = append(t.answer, passage{text: " " + p.text(r, r.between(p.mix.claimLength/2, p.mix.claimLength*3/2)), cited: cited})
	}
	if r.chance(4) {
		t.personal = []string{"convo_search"}
	}
}

func (p *population) searches(r random, n int) []command {
	commands := make([]command, n)
	for i := range commands {
		// The number keeps two queries of one call from being the same.
		commands[i] = command{kind: searchCommand, text: p.phrase(r, r.between(3, 8)) + " " + strconv.Itoa(2026-i)}
	}
	return commands
}

func (p *population) think(r random, t *turn, results []*page) {
	t.model, t.useCase, t.style, t.conclusion = thinkingModel, thinking, jsonCalls, p.text(r, 400)
	half, opened := len(results)/2, results[0]
	probe := command{kind: searchCommand, text: "site:" + strings.TrimPrefix(opened.host, "www.") + " pricing"}
	t.addRound(round{thought: p.text(r, 400), commands: p.searches(r, r.between(7, 20)), results: results[:half]})
	t.addRound(round{thought: p.text(r, 400), commands: append(p.searches(r, r.between(7, 19)), probe), results: results[half:]})
	t.addRound(round{commands: []command{
		{kind: openCommand, target: opened, viewed: opened}, {kind: findCommand, text: "$", target: opened, viewed: opened},
	}})
}

// results draws from the pages of a prompt, so that its repeats overlap in part.
func (p *population) results(r random, topic string) []*page {
	var isDrawn [pagesPerPrompt]bool
	results := make([]*page, r.between(p.mix.sources/2, p.mix.sources*3/2))
	for i := range results {
		number := r.early(pagesPerPrompt, 1)
		for isDrawn[number] {
			number = r.IntN(pagesPerPrompt)
		}
		isDrawn[number] = true
		results[i] = p.page(newRandom(uint64(number), topic), number)
		length := r.between(40, 240)
		if results[i].pipeline == labrador {
			length *= 4
		}
		results[i].snippet = p.text(r, length)
	}
	return results
}

func (p *population) page(r random, number int) *page {
	found := &page{title: p.phrase(r, r.between(5, 12)), ref: ref{channel: "search"}}
	found.pipeline = pick(r, []string{bright, bright, bright, bright, bright, bright, bright, oxylabs, oxylabs, oxylabs, serp, labrador})
	path := "/" + strings.ReplaceAll(found.title, " ", "-") + "-" + strconv.Itoa(number)
	switch kind := r.IntN(100); {
	case kind < 12:
		found.platform, found.publisher, found.host, found.ref.channel = reddit, reddit, "www.reddit.com", "reddit"
		path = "/r/" + p.words[r.zipf(10)] + "/comments/" + r.hex(7) + path + "/"
	case kind < 18:
		found.platform, found.publisher, found.host, found.ref.channel = youTube, youTube, "www.youtube.com", "youtube"
		path = "/watch?v=" + r.token(11)
	case kind < 22:
		found.publisher, found.host, path = "Wikipedia", "en.wikipedia.org", "/wiki"+path
	default:
		found.publisher = p.words[len(p.words)-1-r.zipf(domainBits)]
		found.host = "www." + found.publisher + ".example"
	}
	found.url = "https://" + found.host + path
	if r.chance(60) {
		found.publishedAt = studyStart().Add(-24 * time.Hour * time.Duration(1+r.early(3000, 2)))
	}
	return found
}

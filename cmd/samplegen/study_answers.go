package main

import (
	"fmt"
	"slices"
	"strings"
)

const (
	instantModel  = "gpt-5-5"
	thinkingModel = "gpt-5-5-thinking"
)

// An author fills in one turn of the study: its searches, its reasoning and its answer.
type author struct {
	random
	*web
	turn   *turn
	prompt prompt
	quota  quota
	// citable are the pages that may back a claim, best first. Videos never do, and threads only by quota.
	citable, threads []*page
}

func (a *author) write() {
	t := a.turn
	t.model = instantModel
	switch t.useCase {
	case imageGeneration:
	case textOnly:
		a.say(a.prompt.Answer)
	case thinking:
		t.model, t.style = thinkingModel, jsonCalls
		a.research()
	default:
		a.lookUp()
	}
}

func (a *author) say(text string, cited ...*page) {
	a.turn.answer = append(a.turn.answer, passage{text: text, cited: cited})
}

func (a *author) show(text string, m mention) {
	a.turn.answer = append(a.turn.answer, passage{text: text, mention: &m})
}

// findPages draws the turn's results, leaving room in its quota for pages that come another way.
func (a *author) findPages(reserved int) []*page {
	q := a.quota
	q.others -= reserved
	pages := a.search(a.random, a.prompt.Text, q)
	a.citable, a.threads = pages[:q.others], pages[q.others:q.others+q.citedThreads]
	// Citable pages tend to rank higher, so citation rates fall with rank.
	return favourites(a.random, pages, len(pages))
}

// evidence picks a lead page, and at times a supporting one.
func (a *author) evidence() []*page {
	n := 1
	if a.chance(30) {
		n = 2
	}
	return favourites(a.random, a.citable, n)
}

// lookUp is a fast model's turn: one round, as a rule with one query.
func (a *author) lookUp() {
	t := a.turn
	commands := []command{{kind: searchCommand, text: a.prompt.Query, recencyDays: 30}}
	switch {
	case t.style == echoCalls:
	case t.useCase == shopping:
		t.style = jsonCalls
		commands = append(commands, command{kind: productCommand, text: a.Noun})
	case t.useCase == local:
		commands = append(commands, command{kind: localCommand, text: a.prompt.Query}, command{kind: imageCommand, text: a.prompt.Query})
	}
	t.addRound(round{commands: commands, results: a.findPages(0)})
	a.say("Here is what current sources say.\n")
	if t.useCase == local {
		a.listPlaces()
	}
	for _, b := range a.shortlist() {
		a.introduce(b)
		a.say(" "+b.Strength+".", a.evidence()...)
	}
	a.conclude()
}

// shortlist holds the brands that the prompt names, then others that the model brings up.
func (a *author) shortlist() []brand {
	var named, others []brand
	for _, b := range favourites(a.random, a.Brands, len(a.Brands)) {
		if strings.Contains(a.prompt.Text, b.Name) {
			named = append(named, b)
		} else {
			others = append(others, b)
		}
	}
	return append(named, others...)[:min(3, len(a.Brands))]
}

func (a *author) introduce(b brand) {
	if a.turn.useCase == shopping {
		a.show("\n", mention{kind: productMention, name: b.Name + " " + b.Model, detail: b.Price, rating: rating(b.Name)})
		a.say("\nThe " + b.Name + " " + b.Model)
		return
	}
	a.show("\n- ", mention{kind: entityMention, name: b.Name, detail: a.Noun})
}

func rating(name string) float64 { return float64(newRandom(studySeed, name).between(40, 49)) / 10 }

func (a *author) listPlaces() {
	for _, name := range favourites(a.random, a.Places, 4) {
		address := fmt.Sprintf("ul. Przykładowa %d, Kraków", len(name))
		a.show("\n- ", mention{kind: placeMention, name: name, detail: address, rating: rating(name)})
		a.say(fmt.Sprintf(", rated %.1f by its guests.", rating(name)))
	}
}

func (a *author) conclude() {
	facts := shuffled(a.random, a.Facts)
	a.say("\n\n**Worth knowing**\n")
	for _, fact := range facts[:3] {
		a.say("\n- "+fact, a.evidence()...)
	}
	for i, thread := range a.threads {
		a.say("\n- From a forum thread: "+facts[3+i%2], thread)
	}
	a.say("\n\nTell me what matters most to you and I can narrow this down.")
}

// research is a thinking model's turn: broad searches, probes of pricing pages, then reading them.
func (a *author) research() {
	t := a.turn
	official := map[string]*page{}
	for _, b := range a.Brands {
		official[b.Name] = pricingPage(b)
	}
	pages := a.findPages(len(official) + 1)
	a.survey(pages[:len(pages)*2/3])
	a.probe(official, pages[len(pages)*2/3:])
	a.read(official)

	t.conclusion = "I have enough to compare the options."
	a.say("I checked each vendor's own prices where I could.\n")
	for _, b := range a.Brands {
		source := []*page{official[b.Name]}
		if b.Unreadable {
			source = a.thirdParty()
			t.conclusion = fmt.Sprintf("The official pricing page at %s could not be read: it seems to load its prices with JavaScript. "+
				"I will cite %s for the price of %s instead.", b.domain(), source[0].publisher, b.Name)
		}
		a.introduce(b)
		a.say(" "+b.Strength+". It costs "+b.Price+".", source...)
	}
	a.conclude()
}

func (a *author) thirdParty() []*page {
	at := slices.IndexFunc(a.citable, func(p *page) bool { return strings.HasPrefix(p.host, "www.") })
	return a.citable[at : at+1]
}

func (a *author) survey(results []*page) {
	commands := []command{{kind: searchCommand, text: a.prompt.Query, recencyDays: 90}}
	for _, angle := range shuffled(a.random, a.Angles)[:a.between(4, 6)] {
		commands = append(commands, command{kind: searchCommand, text: angle + " 2026"})
	}
	for _, b := range a.Brands {
		for _, wish := range shuffled(a.random, []string{"review", "complaints", "alternatives", "reddit"})[:a.between(1, 4)] {
			commands = append(commands, command{kind: searchCommand, text: b.Name + " " + a.Noun + " " + wish})
		}
	}
	thought := "I need a shortlist first. I will search broadly, and include rivals that the user did not name."
	a.turn.addRound(round{thought: thought, commands: commands, results: results})
}

func (a *author) probe(official map[string]*page, further []*page) {
	next := round{thought: "Reviews may be out of date, so I will look for each official pricing page and test the prices that I remember."}
	for _, b := range a.Brands {
		guess := fmt.Sprintf("%s %s%d", b.Name, currency(b), a.between(5, 20))
		if b.Model != "" {
			guess += "9"
		}
		next.commands = append(next.commands,
			command{kind: searchCommand, text: "site:" + b.domain() + "/pricing " + b.Name + " plans"},
			command{kind: searchCommand, text: guess, site: b.domain()})
		next.results = append(next.results, official[b.Name])
	}
	next.results = append(next.results, further...)
	a.turn.addRound(next)
}

func (a *author) read(official map[string]*page) {
	opens := round{thought: "The snippets leave out the conditions. I will open the pricing pages."}
	finds := round{thought: "I will find the amounts on each page, and follow the link to the terms."}
	for _, b := range a.Brands {
		p := official[b.Name]
		opens.commands = append(opens.commands, command{kind: openCommand, target: p, viewed: p})
		if b.Unreadable || a.chance(50) {
			finds.commands = append(finds.commands, command{kind: findCommand, text: currency(b), target: p, viewed: p})
		}
	}
	readable := a.Brands[slices.IndexFunc(a.Brands, func(b brand) bool { return !b.Unreadable })]
	terms := brandPage(readable, "terms", "Prices include tax.")
	terms.pipeline = ""
	finds.commands = append(finds.commands, command{kind: clickCommand, target: official[readable.Name], viewed: &terms})
	a.turn.addRound(opens)
	a.turn.addRound(finds)
}

func currency(b brand) string { return string([]rune(b.Price)[0]) }

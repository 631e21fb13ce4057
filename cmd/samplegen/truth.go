package main

import "cmp"

// A tally counts what was planted, under the meanings that citetrace documents. It is counted from the turns
// themselves and never from a capture, which makes it independent of any parser.
type tally struct {
	Records         int                 `json:"records"`
	Sources         int                 `json:"sources"`
	FetchedSources  int                 `json:"fetched_sources"`
	CitedSources    int                 `json:"cited_sources"`
	Citations       int                 `json:"citations"`
	Queries         counts              `json:"queries,omitempty"`
	PersonalSources counts              `json:"personal_sources,omitempty"`
	Mentions        counts              `json:"mentions,omitempty"`
	UseCases        counts              `json:"use_cases,omitempty"`
	Pipelines       counts              `json:"pipelines,omitempty"`
	Platforms       map[string]outcomes `json:"platforms,omitempty"`
	LocaleResults   map[string]counts   `json:"locale_results,omitempty"`
}

type counts map[string]int

type outcomes struct {
	Fetched int `json:"fetched"`
	Cited   int `json:"cited"`
}

// unknown is the key for a use case or pipeline that no capture states.
const unknown = "unknown"

func newTally() *tally {
	return &tally{
		Queries: counts{}, PersonalSources: counts{}, Mentions: counts{}, UseCases: counts{}, Pipelines: counts{},
		Platforms: map[string]outcomes{}, LocaleResults: map[string]counts{},
	}
}

// addTally adds a tally of ChatGPT turns.
func (y *tally) addTally(other *tally) {
	y.Records += other.Records
	y.Sources += other.Sources
	y.FetchedSources += other.FetchedSources
	y.CitedSources += other.CitedSources
	y.Citations += other.Citations
	y.Queries.add(other.Queries)
	y.PersonalSources.add(other.PersonalSources)
	y.Mentions.add(other.Mentions)
	y.UseCases.add(other.UseCases)
	y.Pipelines.add(other.Pipelines)
	for platform, more := range other.Platforms {
		y.addOutcomes(platform, more)
	}
}

func (c counts) add(other counts) {
	for key, n := range other {
		c[key] += n
	}
}

func (y *tally) addOutcomes(platform string, more outcomes) {
	before := y.Platforms[platform]
	y.Platforms[platform] = outcomes{before.Fetched + more.Fetched, before.Cited + more.Cited}
}

// addChatGPT counts a turn, with the labels that only ChatGPT sends.
func (y *tally) addChatGPT(t *turn) {
	y.addTurn(t)
	if t.isExportOnly {
		y.UseCases[unknown]++
	} else {
		y.UseCases[t.useCase]++
	}
	for _, p := range t.fetched() {
		y.Pipelines[cmp.Or(p.pipeline, unknown)]++
	}
}

func (y *tally) addTurn(t *turn) {
	y.Records++
	for _, round := range t.rounds {
		for _, c := range round.commands {
			y.Queries[c.kind]++
		}
	}
	for _, kind := range t.personal {
		y.PersonalSources[kind]++
	}
	if t.ad != nil {
		y.Mentions[adMention]++
	}
	for _, part := range t.answer {
		y.Citations += len(part.cited)
		if part.mention != nil {
			y.Mentions[part.mention.kind]++
		}
		if part.link != nil {
			y.Sources++
		}
	}
	for _, p := range t.fetched() {
		y.addFetched(t, p)
	}
}

func (y *tally) addFetched(t *turn, p *page) {
	cited := 0
	if t.cites(p) {
		cited = 1
	}
	y.Sources++
	y.FetchedSources++
	y.CitedSources += cited
	// Citation rates are taken over complete turns only.
	if (p.platform == reddit || p.platform == youTube) && !t.isStopped {
		y.addOutcomes(p.platform, outcomes{1, cited})
	}
}

// addSearch counts a search engine's own response, which has no answer and no part in citation rates.
func (y *tally) addSearch(s engineSearch) {
	y.Records++
	y.Queries[searchCommand]++
	y.Sources += len(s.results)
	y.FetchedSources += len(s.results)
	if s.languages != nil {
		y.LocaleResults[s.locale] = s.languages
	}
}

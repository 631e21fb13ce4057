package main

import (
	_ "embed"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

//go:embed study_readme.md
var studyReadme string

// studyTruth is the content of truth.json.
type studyTruth struct {
	Note          string     `json:"note"`
	AllPrompts    scopeTruth `json:"all_prompts"`
	ListedPrompts scopeTruth `json:"listed_prompts"`
}

type scopeTruth struct {
	Total    *tally            `json:"total"`
	Accounts map[string]*tally `json:"accounts"`
}

// A study collects the files of sample-data, and counts what goes into them.
type study struct {
	catalog  *catalog
	webs     map[string]*web
	files    []file
	accounts [][]string
	prompts  [][]string
	truth    studyTruth
}

func studyFiles(c *catalog) ([]file, error) {
	s := study{catalog: c, webs: map[string]*web{}, truth: studyTruth{
		Note:          syntheticNotice,
		AllPrompts:    scopeTruth{newTally(), map[string]*tally{}},
		ListedPrompts: scopeTruth{newTally(), map[string]*tally{}},
	}}
	for _, subject := range c.Subjects {
		s.webs[subject.Key] = newWeb(c, subject)
	}
	for _, p := range c.Prompts {
		s.listPrompt(p.Text, c.subjectOf(p).Topic, p.NeedsFresh)
	}
	s.addChatGPT(harCaptures, &account{
		name: "pro-1", cohort: "paid", displayName: "Synthetic Pro account", weeks: []int{0, 2, 5}, askedPercent: 88,
		personal: []string{"convo_search", "gmail", "files"}, hasPublishedShape: true,
	})
	s.addChatGPT(exportCaptures, &account{
		name: "plus-1", cohort: "paid", displayName: "Synthetic Plus account", weeks: []int{1, 6, 9}, askedPercent: 65,
		personal: []string{"convo_search", memoryKind},
	})
	s.addChatGPT(eventCaptures, &account{
		name: "free-1", cohort: "free", displayName: "Synthetic Free account", weeks: []int{2, 2, 9}, askedPercent: 60, isFree: true,
	})
	s.addSelfHosted()

	truth, err := json.MarshalIndent(s.truth, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("spell truth.json: %w", err)
	}
	return append(s.files,
		file{name: "README.md", content: studyReadme},
		file{name: "truth.json", content: string(truth) + "\n"},
		csvFile("accounts.csv", []string{"account", "cohort", "display_name"}, s.accounts),
		csvFile("prompts.csv", []string{"prompt", "topic", "needs_fresh"}, s.prompts),
		csvFile("brands.csv", []string{"brand", "aliases", "domains"}, brandRows(c)),
	), nil
}

func (s *study) addChatGPT(capture func(*account) []file, a *account) {
	populate(s.catalog, s.webs, a)
	s.addAccount(a, capture(a))
	for _, c := range a.conversations {
		for _, t := range c.turns {
			s.count(a, t.prompt, func(y *tally) { y.addChatGPT(t) })
		}
	}
}

func (s *study) addAccount(a *account, files []file) {
	s.accounts = append(s.accounts, []string{a.name, a.cohort, a.displayName})
	for _, f := range files {
		f.name = path.Join(a.name, f.name)
		s.files = append(s.files, f)
	}
}

func (s *study) listPrompt(text, topic string, needsFresh bool) {
	if !s.isListed(text) {
		s.prompts = append(s.prompts, []string{text, topic, strconv.FormatBool(needsFresh)})
	}
}

func (s *study) isListed(prompt string) bool {
	return slices.ContainsFunc(s.prompts, func(row []string) bool { return row[0] == prompt })
}

// count applies add to every tally that a record of this account and prompt belongs in.
func (s *study) count(a *account, prompt string, add func(*tally)) {
	scopes := []scopeTruth{s.truth.AllPrompts}
	if s.isListed(prompt) {
		scopes = append(scopes, s.truth.ListedPrompts)
	}
	for _, scope := range scopes {
		if scope.Accounts[a.name] == nil {
			scope.Accounts[a.name] = newTally()
		}
		add(scope.Total)
		add(scope.Accounts[a.name])
	}
}

func brandRows(c *catalog) [][]string {
	var rows [][]string
	for _, b := range c.brands() {
		aliases := []string{b.Alias}
		if b.Model != "" {
			aliases = append(aliases, b.Name+" "+b.Model)
		}
		rows = append(rows, []string{b.Name, strings.Trim(strings.Join(aliases, ";"), ";"), b.domain()})
	}
	return rows
}

func csvFile(name string, header []string, rows [][]string) file {
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(append([][]string{header}, rows...)) // A strings.Builder never fails.
	return file{name: name, content: out.String()}
}

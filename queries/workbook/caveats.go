package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"citetrace/queries/workbook/sheet"
)

// caveats lists what a reader must know before quoting the first sheet.
func (s *study) caveats(plan detailPlan) (blocks []sheet.Block) {
	add := func(label string, sentences ...string) {
		if text := strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " "); text != "" {
			blocks = append(blocks, entry(label, text))
		}
	}
	add("Filters", s.filters())
	var leftOut []string
	for _, note := range s.scopeNotes {
		leftOut = append(leftOut, forReader(note))
	}
	if s.privacy.turns > 0 {
		add("Reach", "The figures describe these prompts, accounts and dates only. Answers vary between repeats, and assistants change often.", s.support())
		add("Other engines", s.otherEngines())
		leftOut = append(leftOut, s.unfinished(), s.fileCaveat())
	}
	add("Not counted", leftOut...)
	add("Detail sheets", plan.sampleNote())
	add("Withheld", s.withheldNames(), s.withheldText())
	add("Private", s.privateContent())
	return blocks
}

// support tells when one account carries the study.
func (s *study) support() string {
	all := s.overview()
	if all.count("accounts") == 1 {
		return "All of it comes from one account; others may see different results."
	}
	if busiest := s.report("overview", cut{by: "account"}).byFalling("fetched").first(); 2*busiest.count("fetched") > all.count("fetched") {
		return fmt.Sprintf("One account gives %s of the %s.", number(busiest.count("fetched")), counted(all.count("fetched"), "fetched page"))
	}
	return ""
}

func (s *study) otherEngines() string {
	others := s.report("overview", cut{everyEngine: true}).keep(func(r row) bool { return r.text("engine") != s.engine }).distinct("engine")
	if s.engine == "" || len(others) == 0 {
		return ""
	}
	return fmt.Sprintf("The figures are %s's alone, unless a table has an Engine column. The study also holds %s.", engineName(s.engine), listed(others))
}

func (s *study) unfinished() string {
	all := s.overview()
	if unfinished := all.count("partial") + all.count("failed"); unfinished > 0 {
		return fmt.Sprintf("Citation and search rates leave out %s that did not run to the end.", counted(unfinished, "turn"))
	}
	return ""
}

func (s *study) filters() string {
	var parts []string
	scope := s.options.Scope
	// The values come from the turns in scope: what was typed may be a private name.
	for _, filter := range []struct {
		name   string
		values []string
	}{{"account", scope.Accounts}, {"cohort", scope.Cohorts}, {"engine", scope.Engines}, {"model", scope.Models}, {"topic", scope.Topics}} {
		if len(filter.values) > 0 {
			found := s.protected(s.list("select distinct " + filter.name + " from records_in_scope order by all")).distinct(filter.name)
			parts = append(parts, filter.name+" "+cmp.Or(listed(found), "as chosen"))
		}
	}
	if !scope.Since.IsZero() {
		parts = append(parts, "from "+scope.Since.Format(time.DateOnly))
	}
	if !scope.Until.IsZero() {
		parts = append(parts, "up to "+scope.Until.Format(time.DateOnly))
	}
	if parts == nil {
		return ""
	}
	return "Only " + strings.Join(parts, "; ") + "."
}

// privateContent warns the reader of what the options let in, or is "".
func (s *study) privateContent() string {
	var held []string
	if s.options.WithNames {
		held = append(held, "real account names, conversation ids and file paths")
	}
	if s.options.WithText {
		held = append(held, "the text of all prompts, searches and answers")
	}
	if held == nil {
		return ""
	}
	return "This copy holds " + strings.Join(held, ", and ") + ". Do not pass it on without the participants' consent."
}

// withheldNames says what --with-names would add, or "".
func (s *study) withheldNames() string {
	if s.options.WithNames || s.privacy.turns == 0 {
		return ""
	}
	shownAs := "display names"
	if s.privacy.hasPseudonyms {
		shownAs = "display names or pseudonyms"
	}
	return "Account names (" + shownAs + " stand in), conversation ids, file paths and the loader's messages."
}

// withheldText says what --with-text would add, or "".
func (s *study) withheldText() string {
	if s.options.WithText || s.privacy.turns == 0 {
		return ""
	}
	const trace = "searches, claims, pages, rare sites and named products and places"
	p, text := s.privacy, "The text of all answers and reasoning."
	switch {
	case p.noPrompts > 0 && !p.hasPromptList:
		return fmt.Sprintf("%s All prompts, %s, because the study has no prompt list to tell its prompts from private ones.", text, trace)
	case p.noPrompts > 0:
		text += fmt.Sprintf(" The prompts, %s of %s that the study's prompt list does not cover.", trace, counted(p.noPrompts, "turn"))
	}
	if personal := p.noTraces - p.noPrompts; personal > 0 {
		text += fmt.Sprintf(" The %s of %s that used personal sources or followed a private turn.", trace, counted(personal, "turn"))
	}
	return text
}

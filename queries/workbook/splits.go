package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"citetrace/queries/workbook/sheet"
)

const searchAxis = "Share of answers that searched"

// overview is the one row of totals for the engine that the themes are about.
func (s *study) overview() row { return s.report("overview", cut{}).first() }

// thinStudy is thin for the whole study. An answer with no captured prompt stands for one.
func (s *study) thinStudy() string {
	return thin(cmp.Or(s.overview().count("prompts"), s.overview().count("answers")))
}

func overviewPlots(by, noun string) (citing, searching plot) {
	labels := []string{by}
	return plot{title: "Citation rate by " + noun, axis: rateAxis, labels: labels, value: "citation_rate", part: "rated_cited", whole: "rated"},
		plot{title: "Search rate by " + noun, axis: searchAxis, labels: labels, value: "search_rate", part: "searched", whole: "search_known"}
}

func (r *result) overviewTable(title string, by column) table {
	return r.table(title, []column{
		by, {"prompts", "Prompts captured"}, {"search_known", "Answers that can tell"}, {"searched", "Searched"}, {"search_rate", "Search rate"},
		{"rated", "Fetched, with a list"}, {"rated_cited", "Cited, with a list"}, {"citation_rate", "Citation rate"},
	})
}

// showSplit adds the two headline reports, split by a column.
func (s *study) showSplit(t *theme, by column) {
	platforms, pipelines := s.report("reddit-vs-youtube", cut{by: by.name}), s.report("pipeline-shares", cut{by: by.name})
	t.draw(pipelinesBy(by, pipelines.rows))
	t.show(platforms.table("Reddit and YouTube", withCitationRate(by, column{"platform", "Platform"})),
		pipelines.table("Pipeline shares", []column{by, {"result_source", "Pipeline"}, {"sources", "Pages fetched"}, {"labelled", "All labelled"}, {"share", "Share"}}).
			only(pipelines.having("share")))
}

func (s *study) accounts() theme {
	t := theme{name: "Accounts", question: "Do the accounts see the same?"}
	if s.overview().count("accounts") < 2 {
		return t.explained("All turns come from one account, so there is nothing to put side by side.")
	}
	by := column{"account", "Account"}
	each := s.report("overview", cut{by: by.name})
	solid := each.having("citation_rate").above("rated_prompts", fewPrompts-1).byFalling("citation_rate")
	if len(solid) > 1 {
		t.find(contrast("account", "for", solid.at(len(solid)-1), solid.first()) + " The accounts may also have asked different prompts.")
	}
	citing, searching := overviewPlots(by.name, "account")
	t.draw(citing.bars(each.rows), searching.bars(each.rows))
	t.show(each.overviewTable("Searching and citing", by))
	s.showSplit(&t, by)
	return t
}

func contrast(by, preposition string, from, to row) string {
	side := func(r row) string {
		return fmt.Sprintf("%s %s %s (%s pages)", percent(r.number("citation_rate")), preposition, r.label(by), r.outOf("rated_cited", "rated"))
	}
	return fmt.Sprintf("The citation rate was %s and %s. %s", side(from), side(to), verdict(from.estimate("citation_rate"), to.estimate("citation_rate")))
}

func (s *study) overTime() theme {
	t := theme{name: "Over time", question: "What changes from period to period, and what is only noise?"}
	const weeklyUpTo = 120 * 24 * time.Hour
	by, preposition := column{"month", "Month"}, "in"
	if all := s.overview(); all.time("last_day").Sub(all.time("first_day")) <= weeklyUpTo {
		by, preposition = column{"week", "Week of"}, "in the week of"
	}
	periods, stability := s.report("overview", cut{by: by.name}), s.report("stability", cut{})
	dated := periods.having(by.name)
	t.find(stabilityFinding(stability.rows))
	if len(dated) > 1 {
		if solid := dated.having("citation_rate").above("rated_prompts", fewPrompts-1); len(solid) > 1 {
			t.find(contrast(by.name, preposition, solid.first(), solid.at(len(solid)-1)) + " The prompts and accounts may also have changed.")
		}
		citing, searching := overviewPlots(by.name, by.name)
		t.draw(citing.timeline(dated), searching.timeline(dated))
		t.show(periods.overviewTable("Searching and citing", by))
		s.showSplit(&t, by)
	}
	t.draw(plot{title: "Cited pages shared by two answers to one prompt", axis: "Mean overlap", labels: []string{"comparison"}, value: "page_overlap"}.bars(stability.rows))
	t.show(stability.table("The same prompt, asked again", []column{
		{"comparison", "Across"}, {"prompts", "Prompts"}, {"pairs", "Pairs of answers"}, {"page_overlap", "Page overlap"}, {"domain_overlap", "Domain overlap"},
	}))
	if len(t.tables) == 0 {
		return t.explained("The turns do not span two weeks and no prompt was repeated, so there is no change to show.")
	}
	return t
}

// stabilityFinding speaks of the closest kind of comparison that enough prompts carry.
func stabilityFinding(comparisons rows) string {
	closest := comparisons.above("prompts", fewPrompts-1).first()
	if !closest.exists() {
		return ""
	}
	return fmt.Sprintf("Answers to one prompt vary. Across %s, two shared on average %s of the pages that either cited (%s to %s).",
		closest.label("comparison"), percent(closest.number("page_overlap")), counted(closest.count("pairs"), "pair")+" of answers", counted(closest.count("prompts"), "prompt"))
}

// timeline draws the latest periods on an even scale. One with too few prompts
// for an interval is a gap.
func (p plot) timeline(list rows) sheet.Chart {
	const mostPeriods = 18
	by := p.labels[0]
	chart, series := p.frame(sheet.Lines, list), sheet.Series{Name: p.axis, Color: sheet.Blue}
	if list = list.keep(func(r row) bool { return r.estimate(p.value).high > 0 }); len(list) < 2 {
		return chart
	}
	layout, months, days := "Jan 2006", 1, 0
	if by == "week" {
		layout, months, days = "2 Jan", 0, 7
	}
	for at := list.at(len(list) - 1).time(by); !at.Before(list.first().time(by)); at = at.AddDate(0, -months, -days) {
		if len(series.Points) == mostPeriods {
			chart.Title += fmt.Sprintf(" (last %d)", mostPeriods)
			break
		}
		chart.Categories, series.Points = append(chart.Categories, at.Format(layout)), append(series.Points, point(list.where(by, at).first(), p.value))
	}
	slices.Reverse(chart.Categories)
	slices.Reverse(series.Points)
	chart.Series, chart.Axis = []sheet.Series{series}, chart.Axis+withInterval
	return chart
}

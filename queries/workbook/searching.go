package workbook

import "fmt"

// fewAnswers is how many answers a group needs to be singled out in a finding.
const fewAnswers = 5

func (s *study) useCases() theme {
	t := theme{name: "Use cases", question: "When does the assistant search, and when does it answer from memory?"}
	cases, unsearched, items := s.report("use-cases", cut{}), s.report("unsearched-prompts", cut{top: shortRanking}), s.report("local-and-shopping", cut{})
	if len(cases.rows) == 0 {
		return t.explained(cases.Empty)
	}
	classed := cases.having("turn_use_case")
	t.find(s.searchFinding(classed), staleFinding(classed))
	t.draw(plot{
		title: "How often each use case searches", axis: searchAxis, labels: []string{"turn_use_case"},
		value: "search_rate", part: "searched", whole: "search_known",
	}.bars(classed), plot{
		title: "Answers that show products, places or ads", axis: "Share of answers", labels: []string{"kind"},
		value: "showing_rate", part: "showing", whole: "answers",
	}.bars(items.rows))
	columns := []column{{"turn_use_case", "Use case"}, {"search_known", "Answers that can tell"}, {"searched", "Searched"}, {"search_rate", "Search rate"}}
	if len(cases.above("needs_fresh", 0)) > 0 {
		columns = append(columns, column{"needs_fresh", "Needed fresh facts"}, column{"unsearched", "Of those, no search"})
	}
	t.show(cases.table("Searching by use case", columns), unsearched.table("Prompts that needed fresh facts and got no search", []column{
		{"prompt", "Prompt"}, {"answers", "Answers"}, {"unsearched", "With no search"},
	}), items.table("Products, places and ads", []column{
		{"kind", "Kind"}, {"answers", "Answers"}, {"showing", "Showing it"}, {"showing_rate", "Share"},
		{"items_per_answer", "Items per answer"}, {"mean_rating", "Mean rating"}, {"leaders", "Leaders"},
	}))
	return t
}

func (s *study) searchFinding(classed rows) string {
	all := s.overview()
	if !all.has("search_rate") {
		return ""
	}
	text := fmt.Sprintf("%s searched the web for %s answers (%v)", s.subject(), all.outOf("searched", "search_known"), all.estimate("search_rate"))
	if never := classed.where("searched", int64(0)).above("search_known", fewAnswers-1).byFalling("search_known").first(); never.exists() {
		text += fmt.Sprintf(", but for none of the %s that it classed as “%s”", number(never.count("search_known")), never.label("turn_use_case"))
	}
	return text + "." + s.thinStudy()
}

func staleFinding(classed rows) string {
	worst := classed.above("unsearched", 0).byFalling("unsearched").first()
	if !worst.exists() {
		return ""
	}
	return fmt.Sprintf("When a prompt that needs fresh facts was classed as “%s”, %s answers came with no search.",
		worst.label("turn_use_case"), worst.outOf("unsearched", "needs_fresh"))
}

func (s *study) fanOut() theme {
	t := theme{name: "Fan-out", question: "How many searches lie behind one answer, and which sites are probed?"}
	models := s.report("fan-out", cut{})
	if len(models.rows) == 0 {
		return t.explained(models.Empty)
	}
	if len(models.having("searches_per_answer")) == 0 {
		return t.explained("The captures show that answers searched, but not what for.")
	}
	probes, visits := s.report("site-probes", cut{top: shortRanking}), s.report("official-vs-third-party", cut{top: shortRanking})
	t.find(fanOutFinding(models.having("searches_per_answer")), passedOverSite(visits.first()))
	t.draw(plot{title: "Searches per answer, by model", axis: "Mean searches, in answers that searched", labels: []string{"model"}, value: "searches_per_answer"}.bars(models.rows),
		plot{title: "Sites searched by name", axis: "Searches limited to the site", labels: []string{"domain"}, value: "site_searches"}.
			bars(probes.having("domain").above("site_searches", 0)))
	visitColumns := []column{
		{"domain", "Domain"}, {"answers", "Answers that went there"}, {"passed_over", "Cited only others"},
		{"passed_over_rate", "Share"}, {"cited", "Cited the site"}, {"cited_instead", "Cited instead"},
	}
	if s.options.WithText {
		visitColumns = append(visitColumns, column{"reasoning", "What the reasoning says"})
	}
	t.show(models.table("Web commands by model", []column{
		{"model", "Model"}, {"with_commands", "Answers with commands"}, {"searches", "Searches"}, {"searches_per_answer", "Searches per answer"},
		{"most_searches", "Most searches"}, {"rounds_per_answer", "Rounds per answer"}, {"opens", "Pages opened"},
	}), probes.table("Site probes and price checks", []column{
		{"domain", "Domain"}, {"turns", "Turns"}, {"site_searches", "Site searches"}, {"price_searches", "Price searches"},
		{"guessed_prices", "Guessed prices"}, {"opens", "Opens and clicks"}, {"price_checks", "Price checks"}, {"example", "Example search"},
	}), visits.table("Sites that were visited and then passed over", visitColumns).only(visits.above("passed_over", 0)))
	return t
}

func fanOutFinding(models rows) string {
	models, caution := models.having("model"), ""
	if solid := models.above("with_commands", fewAnswers-1); len(solid) > 0 {
		models = solid
	} else {
		caution = thinMark + "few answers."
	}
	most, least := models.first(), models.at(len(models)-1)
	if !most.exists() {
		return ""
	}
	text := fmt.Sprintf("When it searched, %s averaged %s searches per answer (%s in %s)", most.label("model"),
		decimal(most.number("searches_per_answer")), number(most.count("searches")), counted(most.count("with_commands"), "answer"))
	if len(models) > 1 {
		text += fmt.Sprintf(", against %s for %s (%s in %s)", decimal(least.number("searches_per_answer")),
			least.label("model"), number(least.count("searches")), number(least.count("with_commands")))
	}
	return text + "." + caution
}

func passedOverSite(first row) string {
	if first.count("passed_over") < 2 || first.value("domain") == withheld {
		return ""
	}
	return fmt.Sprintf("In %s answers that probed or opened %s, only other sites were cited.", first.outOf("passed_over", "answers"), first.label("domain"))
}

package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func (s *study) selfHosted() theme {
	t := theme{name: "Self-hosted", question: "What does a self-hosted search return, and what does it cost the model?"}
	if !s.query("select exists (from records_in_scope where setup is not null) as present").first().is("present") {
		return t
	}
	byModel := cut{by: "model", everyEngine: true}
	depth, dates, cost := s.report("snippet-depth", byModel), s.report("result-dates", byModel), s.report("context-cost", byModel)
	locales, health := s.report("search-locales", cut{everyEngine: true}), s.report("engine-health", cut{by: "month", everyEngine: true})

	// The operator's own setups come first, then the study's engine as a yardstick.
	ownFirst := func(r *result) rows {
		return append(r.having("setup"), r.where("setup", nil).where("engine", s.engine)...)
	}
	language, byLocale := localeTrial(locales.rows)
	t.find(localeFinding(language, byLocale), costFinding(cost.having("setup")), healthFinding(health.rows))
	setup := []string{"engine", "model"}
	if len(depth.having("setup").distinct("setup")) > 1 {
		setup = append(setup, "setup")
	}
	t.draw(plot{
		title: "Results in " + language + " among the first 20, by locale", axis: "Share of results",
		labels: []string{"locale"}, value: "share", part: "results", whole: "all_results",
	}.bars(byLocale),
		plot{title: "Text per search result", axis: "Mean characters", labels: setup, value: "mean_characters"}.bars(ownFirst(depth)),
		plot{title: "Results that carry a date", axis: "Share of results", labels: setup, value: "share"}.bars(ownFirst(dates)),
		plot{title: "Context that one call costs", axis: "Mean tokens", labels: slices.Concat([]string{"kind", "basis"}, setup[1:]), value: "mean_tokens"}.bars(ownFirst(cost)),
	)
	bySetup := func(columns ...column) []column {
		return slices.Concat([]column{{"engine", "Engine"}, {"setup", "Setup"}, {"model", "Model"}}, columns)
	}
	t.show(locales.table("Languages by locale", []column{
		{"engine", "Engine"}, {"locale", "Locale"}, {"language", "Language"}, {"results", "Results"}, {"all_results", "All results"}, {"share", "Share"}, {"prompts", "Phrases"},
	}), depth.table("Text per result", bySetup([]column{
		{"results", "Results"}, {"mean_characters", "Mean characters"}, {"median_characters", "Median characters"},
		{"answers", "Answers"}, {"with_fetch", "Fetched a page"}, {"fetch_rate", "Fetch rate"},
	}...)).only(ownFirst(depth)), dates.table("Dates on results", bySetup([]column{
		{"results", "Results"}, {"dated", "With a date"}, {"share", "Share"}, {"with_age", "With an age"}, {"median_age_days", "Median age in days"},
	}...)).only(ownFirst(dates)), cost.table("Context cost", bySetup([]column{
		{"kind", "Call"}, {"basis", "Basis"}, {"calls", "Calls"}, {"mean_tokens", "Mean tokens"}, {"max_tokens", "Most tokens"},
		{"context", "Context size"}, {"fits", "Calls that fit"},
	}...)).only(ownFirst(cost)), health.table("Blocked and silent engines", []column{
		{"engine", "Engine"}, {"upstream", "Upstream engine"}, {"month", "Month"}, {"searches", "Searches"}, {"silent", "Silent"},
		{"failed", "Failed"}, {"failure_rate", "Failure rate"}, {"reasons", "Reasons"},
	}))
	return t
}

// localeTrial picks the language that one engine was asked for under the most
// locales, with its rows under every locale, when there are several to compare.
func localeTrial(locales rows) (language string, byLocale rows) {
	isAskedFor := func(r row) bool {
		code, _, _ := strings.Cut(r.text("locale"), "-")
		return r.value("language") == code
	}
	most := 0
	for _, asked := range locales.keep(isAskedFor) {
		trial := locales.where("engine", asked.value("engine")).where("language", asked.value("language"))
		if spellings := len(trial.keep(isAskedFor)); len(trial) > 1 && spellings > most {
			most, language, byLocale = spellings, languageName(asked.text("language")), trial
		}
	}
	return language, byLocale
}

func localeFinding(language string, byLocale rows) string {
	if len(byLocale) == 0 {
		return ""
	}
	var parts []string
	phrases := byLocale.first().count("prompts")
	for _, r := range byLocale {
		parts = append(parts, fmt.Sprintf("%s with “%s”", r.outOf("results", "all_results"), r.label("locale")))
		phrases = min(phrases, r.count("prompts"))
	}
	return fmt.Sprintf("By the locale that %s was asked for, its leading results in %s were %s.%s",
		byLocale.first().label("engine"), language, some(parts, 4), thin(phrases))
}

func costFinding(costs rows) string {
	search := costs.where("kind", "search").having("fits").byFalling("calls").first()
	if !search.exists() {
		return ""
	}
	return fmt.Sprintf("A search cost %s a mean of %s (%s over %s), so %s fit into a context of %s.",
		cmp.Or(search.text("model"), "the model"), counted(search.count("mean_tokens"), "token"), search.label("basis"), counted(search.count("calls"), "call"),
		number(search.count("fits")), number(search.count("context")))
}

func healthFinding(health rows) string {
	worst := health.above("failed", 0).byFalling("failed").first()
	if !worst.exists() {
		return ""
	}
	when := "searches with no date"
	if worst.has("month") {
		when = "searches in " + worst.label("month")
	}
	return fmt.Sprintf("The upstream engine %s failed in %s %s.", worst.label("upstream"), worst.outOf("failed", "searches"), when)
}

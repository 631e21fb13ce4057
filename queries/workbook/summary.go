package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"citetrace/queries/workbook/sheet"
)

const (
	fewestFindings = 5
	mostFindings   = 8
	headlineCharts = 2
)

// summary is the first sheet, which many readers will not go past.
func (s *study) summary(themes []theme, plan detailPlan) sheet.Page {
	page := sheet.Page{Name: "Summary", Title: s.title(), Subtitle: s.subtitle(), Tab: sheet.Navy}
	add := func(blocks ...sheet.Block) { page.Blocks = append(page.Blocks, blocks...) }
	if warning := s.syntheticWarning(); warning != "" {
		add(sheet.Banner(warning))
	}
	if len(themes) == 0 {
		add(sheet.Banner("There is nothing to report. " + forReader(s.report("overview", cut{}).Empty)))
	} else {
		add(s.figures(), sheet.Heading("Findings"))
		add(s.findingBlocks(themes)...)
		add(firstCharts(themes))
	}
	if caveats := s.caveats(plan); len(caveats) > 0 {
		add(sheet.Heading("Before you quote this"))
		add(caveats...)
	}
	add(sheet.Heading("Sheets"))
	add(s.contents(themes, plan)...)
	add(sheet.Note(fmt.Sprintf("Made on %s with citetrace %s. Dates and times are in UTC.", s.options.Made.UTC().Format("2 January 2006"), s.options.Version)))
	return page
}

func (s *study) title() string {
	switch {
	case s.privacy.turns == 0:
		return "How AI assistants find, read and cite sources"
	case s.engine == "":
		return "What a self-hosted search returns"
	case s.engine == "self-hosted":
		return "How a self-hosted model finds, reads and cites sources"
	}
	return "How " + engineName(s.engine) + " finds, reads and cites sources"
}

// subtitle gives the dates and models.
func (s *study) subtitle() string {
	all := s.overview()
	if !all.exists() {
		return ""
	}
	parts := []string{cmp.Or(period(all.time("first_day"), all.time("last_day")), "No dates")}
	if models := s.report("overview", cut{by: "model"}).having("model").byFalling("turns").distinct("model"); len(models) > 0 {
		parts = append(parts, some(models, 4))
	}
	return strings.Join(parts, "  ·  ")
}

func (s *study) syntheticWarning() string {
	accounts := s.query(`select count(*) as accounts,
			count(*) filter (regexp_matches(display_name, '(?i)\bsynthetic\b')) as named,
			exists (from sources semi join shown_turns using (record_id) where is_fetched and ends_with(domain, '.example')) as invented
		from account_names semi join records_in_scope using (account)`).first()
	switch named := accounts.count("named"); {
	case named > 0 && named == accounts.count("accounts"):
		return "Synthetic data. These accounts and answers are invented, and no figure here says anything about a real assistant."
	case named > 0 || accounts.is("invented"):
		return "Synthetic data. Some or all of these turns are invented, so no figure here should be quoted."
	}
	return ""
}

func (s *study) figures() sheet.Figures {
	all := s.overview()
	figure := func(name, singular, plural string) sheet.Figure {
		if !all.has(name) || name == "prompts" && all.count(name) == 0 { // some inputs hold no prompt
			return sheet.Figure{Caption: plural, Value: "unknown"}
		}
		return sheet.Figure{Caption: english.PluralWord(int(all.count(name)), singular, plural), Value: all.count(name)}
	}
	if s.engine == "" {
		on := " on " + all.label("engine")
		return sheet.Figures{
			figure("accounts", "Setup", "Setups"), figure("prompts", "Phrase", "Different phrases"),
			figure("bare_searches", "Search"+on, "Searches"+on), figure("fetched", "Result", "Results"),
		}
	}
	return sheet.Figures{
		figure("accounts", "Account", "Accounts"), figure("prompts", "Prompt", "Different prompts"),
		figure("answers", "Answer", "Answers"), figure("searches", "Search", "Searches"),
		figure("fetched", "Page fetched", "Pages fetched"), figure("cited", "Page cited", "Pages cited"),
	}
}

// headlines takes each theme's first finding, and second ones only to reach a handful.
func headlines(themes []theme) (entries []sheet.Entry) {
	for round, most := range []int{mostFindings, fewestFindings} {
		for _, t := range themes {
			if round < len(t.findings) && len(entries) < most {
				entries = append(entries, sheet.Entry{Label: sheet.Link{Text: t.name, Sheet: t.name}, Text: t.findings[round], Large: true})
			}
		}
	}
	place := func(e sheet.Entry) int {
		if e.Label.Sheet == pagesSheet { // its overall rate frames all the others
			return -1
		}
		return slices.IndexFunc(themes, func(t theme) bool { return t.name == e.Label.Sheet })
	}
	slices.SortStableFunc(entries, func(a, b sheet.Entry) int { return place(a) - place(b) })
	return entries
}

func (s *study) findingBlocks(themes []theme) (blocks []sheet.Block) {
	for _, finding := range headlines(themes) {
		blocks = append(blocks, finding)
	}
	if blocks == nil {
		return []sheet.Block{sheet.Paragraph("These captures hold too little for a finding. The Data quality sheet shows what they lack.")}
	}
	return append(blocks, sheet.Note("“Likely” gives the 95% interval, as the whiskers in the charts do. Each label leads to its sheet."))
}

// firstCharts takes the first chart of the first themes, those on solid ground before the others.
func firstCharts(themes []theme) sheet.Charts {
	var solid, shaky sheet.Charts
	for _, t := range themes {
		switch {
		case len(t.charts) == 0:
		case len(t.findings) > 0 && !strings.Contains(t.findings[0], thinMark):
			solid = append(solid, t.charts[0])
		default:
			shaky = append(shaky, t.charts[0])
		}
	}
	return slices.Concat(solid, shaky)[:min(headlineCharts, len(solid)+len(shaky))]
}

func (s *study) contents(themes []theme, plan detailPlan) (index []sheet.Block) {
	add := func(name, text string) { index = append(index, linkedEntry(name, text)) }
	for _, t := range themes {
		if t.empty != "" {
			add(t.name, "Nothing to show in this study.")
		} else {
			add(t.name, t.question)
		}
	}
	add(methodsSheet, methodsQuestion)
	add(glossarySheet, glossaryQuestion)
	for _, d := range plan.details {
		table := s.sheetOf(plan, d)
		for n, left := 1, d.rows; left > 0; n, left = n+1, left-int64(table.RowsPerSheet) {
			text := fmt.Sprintf("For pivoting: %s, each %s.", counted(min(left, int64(table.RowsPerSheet)), "row"), d.grain)
			if n > 1 {
				text = fmt.Sprintf("Continued, since a sheet was full: %s.", counted(min(left, int64(table.RowsPerSheet)), "row"))
			}
			add(table.SheetName(n), text)
		}
	}
	if len(firstCharts(themes)) > 0 {
		add(sheet.ChartData, "The figures that the charts draw.")
	}
	return index
}

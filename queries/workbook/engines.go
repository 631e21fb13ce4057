package workbook

import "fmt"

func (s *study) engines() theme {
	t := theme{name: "Engines", question: "How do the assistants differ?"}
	each := s.report("overview", cut{everyEngine: true})
	assistants := each.above("turns", 0)
	if len(assistants) < 2 {
		return t
	}
	pairs := s.report("engines", cut{everyEngine: true})
	t.find(engineOverlap(pairs.rows))
	if len(pairs.rows) == 0 {
		t.find("The engines share no prompt, so their figures differ with what they were asked, and are no ranking.")
	}
	citing, searching := overviewPlots("engine", "engine, each on its own prompts")
	t.draw(citing.bars(assistants), searching.bars(assistants))
	t.show(each.overviewTable("Each engine, on all its prompts", column{"engine", "Engine"}).only(assistants))
	pair := []column{{"engine", "Engine"}, {"compared_with", "Compared with"}, {"prompts", "Shared prompts"}}
	t.show(pairs.table("Searching and citing on shared prompts", append(pair, []column{
		{"answers", "Answers"}, {"search_rate", "Search rate"}, {"mean_searches", "Mean searches"},
		{"fetched", "Pages fetched"}, {"cited", "Pages cited"}, {"citation_rate", "Citation rate"},
	}...)), pairs.table("What both engines cite", append(pair, []column{
		{"shared_domains", "Domains in both"}, {"all_domains", "Domains in either"}, {"domain_overlap", "Domain overlap"},
		{"shared_pages", "Pages in both"}, {"all_pages", "Pages in either"}, {"page_overlap", "Page overlap"},
	}...)))
	return t
}

func engineOverlap(pairs rows) string {
	pair := pairs.having("domain_overlap").byFalling("prompts").first()
	if !pair.exists() {
		return ""
	}
	return fmt.Sprintf("On the same prompts, %s cited sites were cited by both %s and %s (%v).%s",
		pair.outOf("shared_domains", "all_domains"), pair.label("engine"), pair.label("compared_with"),
		pair.estimate("domain_overlap"), thin(pair.count("prompts")))
}

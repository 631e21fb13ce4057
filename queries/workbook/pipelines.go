package workbook

import (
	"cmp"
	"fmt"
	"strings"

	"citetrace/queries/workbook/sheet"
)

func (s *study) pipelines() theme {
	t := theme{name: "Pipelines", question: "By which routes are pages fetched, and which routes supply the cited ones?"}
	shares := s.report("pipeline-shares", cut{})
	labelled := shares.having("share")
	if len(labelled) == 0 {
		return t.explained(cmp.Or(shares.Empty, shares.firstNote()))
	}
	t.find(leadingPipeline(labelled)+mostlyUnlabelled(shares.rows), citedPipeline(labelled))
	t.draw(plot{
		title: "Share of fetched pages by pipeline", axis: "Share of labelled pages",
		labels: []string{"result_source"}, value: "share", part: "sources", whole: "labelled",
	}.bars(labelled), plot{
		title: "Share of cited pages by pipeline", axis: "Share of labelled cited pages",
		labels: []string{"result_source"}, value: "cited_share", part: "cited", whole: "labelled_cited",
	}.bars(labelled))
	figures := []column{{"result_source", "Pipeline"}, {"sources", "Pages fetched"}, {"share", "Share"}, {"cited", "Pages cited"}, {"cited_share", "Share of cited"}}
	t.show(shares.table("Pipeline shares", append(figures, column{"equal_weight_share", "Equal-weight share"})))

	for _, by := range []column{{"use-case", "Use case"}, {"topic", "Topic"}} {
		split := s.report("pipeline-shares", cut{by: by.name})
		if known := split.having("share"); len(known.having(by.name)) > 0 {
			t.draw(pipelinesBy(by, known))
			t.show(split.table("By "+strings.ToLower(by.header), append([]column{by}, figures...)).only(known))
		}
	}
	domains := s.report("pipeline-domains", cut{top: 5})
	t.show(domains.table("Leading domains of each pipeline", []column{
		{"domain", "Domain"}, {"result_source", "Pipeline"}, {"sources", "Pages fetched"}, {"share", "Share"},
		{"snippet_chars", "Mean snippet length"}, {"pipeline_snippet_chars", "Pipeline's mean length"},
	}))
	return t
}

func pipelinesBy(by column, shares rows) sheet.Chart {
	title := "Pipelines by " + strings.ReplaceAll(by.name, "-", " ")
	return plot{title: title, axis: "Share of labelled pages", labels: []string{by.name}, value: "share"}.stacked(shares)
}

func leadingPipeline(labelled rows) string {
	first, second := labelled.at(0), labelled.at(1)
	text := fmt.Sprintf("The busiest route for fetching pages was the “%s” pipeline, with %s labelled pages (%v)", first.label("result_source"), first.outOf("sources", "labelled"), first.estimate("share"))
	switch {
	case first.count("prompts") < fewPrompts:
		text += "."
	case !second.exists():
		text += ", and no other was seen."
	case first.estimate("share").clearlyAbove(second.estimate("share")):
		text += fmt.Sprintf(". Next came “%s”, with %s.", second.label("result_source"), percent(second.number("share")))
	default:
		text += fmt.Sprintf(". Whether it truly leads “%s” (%s) is uncertain.", second.label("result_source"), percent(second.number("share")))
	}
	return text + thin(first.count("prompts"))
}

func mostlyUnlabelled(shares rows) string {
	if unlabelled := shares.where("result_source", nil).first().count("sources"); unlabelled > shares.first().count("labelled") {
		return fmt.Sprintf(" Most fetched pages (%s) had no label.", number(unlabelled))
	}
	return ""
}

func citedPipeline(labelled rows) string {
	first := labelled.above("cited", 0).byFalling("cited").first()
	if !first.exists() {
		return ""
	}
	return fmt.Sprintf("Among cited pages, %s came through “%s” (%v).%s",
		first.outOf("cited", "labelled_cited"), first.label("result_source"), first.estimate("cited_share"), thin(first.count("prompts")))
}

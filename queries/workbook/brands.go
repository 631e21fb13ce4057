package workbook

import (
	"cmp"
	"fmt"
)

func (s *study) brands() theme {
	t := theme{name: "Brands", question: "Which brands are searched for, cited and mentioned?"}
	brands, others := s.report("brands", cut{}), s.report("unlisted-brands", cut{top: shortRanking})
	if len(brands.rows) == 0 && len(others.shown("name")) == 0 {
		return t.explained(brands.Empty)
	}
	mentioned := brands.above("mentioned", 0)
	t.find(s.leadingBrand(mentioned), unpromptedBrands(brands.rows))
	byBrand := []string{"brand"}
	t.draw(plot{
		title: "Answers that mention each brand", axis: "Share of answers", labels: byBrand,
		value: "mention_rate", part: "mentioned", whole: "answers",
	}.bars(mentioned), plot{title: "Mentioned, and cited from its own site", axis: "Answers", labels: byBrand, value: "mentioned"}.
		paired(mentioned, "Mentioned", column{"cited", "Own site cited"}))
	t.show(brands.table("Answers by what happened to each brand", []column{
		{"brand", "Brand"}, {"prompted", "In the prompt"}, {"searched", "Searched for"}, {"fetched", "Own site fetched"},
		{"cited", "Own site cited"}, {"mentioned", "Mentioned"}, {"answers", "Answers with text"}, {"mention_rate", "Mention rate"},
	}), brands.table("Share of voice", []column{
		{"brand", "Brand"}, {"mentioned", "Mentioned"}, {"all_mentions", "All mentions"}, {"voice_share", "Share of voice"},
		{"named_first", "Named first"}, {"mean_position", "Mean position"}, {"mentioned_unprompted", "Mentioned unprompted"},
	}).only(mentioned), others.table("Other names that answers brought up", []column{
		{"name", "Name"}, {"answers", "Answers"}, {"prompts", "Prompts"}, {"accounts", "Accounts"}, {"category", "Category"},
	}))
	return t
}

func (s *study) leadingBrand(mentioned rows) string {
	first, second := mentioned.at(0), mentioned.at(1)
	if !first.exists() {
		return ""
	}
	text := fmt.Sprintf("%s came %s among the study's brands: %s answers mentioned it (%v)",
		first.label("brand"), firstPlace(first, second, "mentioned"), first.outOf("mentioned", "answers"), first.estimate("mention_rate"))
	if first.has("cited") {
		text += fmt.Sprintf(", and %s cited its own site", number(first.count("cited")))
	}
	return text + "." + cmp.Or(s.thinStudy(), doubtAbout(first, second, "mention_rate"))
}

func unpromptedBrands(brands rows) string {
	names := brands.where("is_model_only", true).distinct("brand")
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("The assistant brought up %s that no prompt named: %s.", counted(int64(len(names)), "brand"), some(names, 5))
}

package workbook

import (
	"fmt"
	"slices"
	"strings"
)

const rateAxis = "Cited ÷ fetched"

// citationRates plots, and withCitationRate tabulates, the columns that many reports share.
func citationRates(title string, labels ...string) plot {
	return plot{title: title, axis: rateAxis, labels: labels, value: "citation_rate", part: "cited", whole: "fetched"}
}

func withCitationRate(keys ...column) []column {
	return slices.Concat(keys, []column{{"fetched", "Pages fetched"}, {"cited", "Pages cited"}, {"citation_rate", "Citation rate"}, {"prompts", "Prompts"}})
}

func (s *study) redditVsYouTube() theme {
	t := theme{name: "Reddit vs YouTube", question: "How often are fetched Reddit and YouTube pages cited?"}
	platforms, channels := s.report("reddit-vs-youtube", cut{}), s.report("channels", cut{})
	if len(platforms.rows) == 0 {
		return t.explained(platforms.Empty)
	}
	t.find(platformFinding(platforms.rows))
	t.draw(citationRates("Citation rate of Reddit and YouTube pages", "platform").bars(platforms.rows),
		citationRates("Citation rate by channel", "channel").bars(channels.rows))
	platform := column{"platform", "Platform"}
	t.show(platforms.table("By platform", append(withCitationRate(platform), column{"difference", "Gap to the other"})),
		platforms.table("Other ways to count", []column{
			platform, {"fetched", "Pages fetched"}, {"lead_cited", "Cited as lead"}, {"lead_rate", "Lead rate"},
			{"accounts", "Accounts"}, {"equal_weight_rate", "Equal-weight rate"},
		}),
		channels.table("By channel", withCitationRate(column{"channel", "Channel"})))
	return t
}

func platformFinding(platforms rows) string {
	var sentences []string
	for _, r := range platforms {
		sentences = append(sentences, fmt.Sprintf("%s fetched %s pages were cited (%v)", r.outOf("cited", "fetched"), r.label("platform"), r.estimate("citation_rate")))
	}
	text := strings.Join(sentences, ", and ") + "."
	prompts := platforms.byFalling("prompts").at(len(platforms) - 1).count("prompts")
	switch ahead := platforms.byFalling("difference").first(); {
	case prompts < fewPrompts:
		return text + thin(prompts)
	case len(platforms) == 1:
		return text
	case ahead.estimate("difference").low > 0:
		return text + " " + ahead.label("platform") + " is clearly ahead."
	}
	text += " Whether the two differ is uncertain"
	if never := platforms.where("cited", int64(0)).first(); never.exists() {
		text += fmt.Sprintf(": a zero over %s leaves a wide range", counted(never.count("prompts"), "prompt"))
	}
	return text + "."
}

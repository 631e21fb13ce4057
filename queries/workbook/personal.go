package workbook

import "fmt"

func (s *study) personalisation() theme {
	t := theme{name: "Personalisation", question: "How often do answers draw on earlier chats, memory, mail or files?"}
	report := s.report("personalization", cut{})
	used := report.having("kind")
	if len(used) == 0 {
		return t.explained("No answer shows a personal source. Not every capture would, so some may still have used one.")
	}
	most := used.byFalling("personalized").first()
	t.find(fmt.Sprintf("Some answers were personal: at least %s for %s drew on %s (%v).",
		most.outOf("personalized", "answers"), most.label("account"), most.label("kind"), most.estimate("personalized_rate")))
	t.draw(plot{
		title: "Answers that drew on a personal source", axis: "Share of the account's answers",
		labels: []string{"account", "kind"}, value: "personalized_rate", part: "personalized", whole: "answers",
	}.bars(used.byFalling("personalized_rate")))
	t.show(report.table("Personal sources by account", []column{
		{"account", "Account"}, {"kind", "Kind"}, {"answers", "Answers"}, {"personalized", "Personalised"}, {"personalized_rate", "Share"},
	}), report.table("Personalised and plain answers", []column{
		{"account", "Account"}, {"kind", "Kind"}, {"cited_per_answer", "Pages cited per answer"}, {"plain_cited_per_answer", "Pages cited per plain answer"},
		{"search_rate", "Search rate"}, {"plain_search_rate", "Plain search rate"},
	}).only(used))
	return t
}

func personalSource(kind string) string {
	switch kind {
	case "convo_search":
		return "earlier chats"
	case "gmail":
		return "mail"
	}
	return kind
}

package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"citetrace/schema"
)

// A section is one part of a trace, whatever it is printed as: running text,
// or rows whose last cell is the long one.
type section struct {
	title   string
	text    string
	columns []string // nil when the rows explain themselves
	rows    [][]string
}

// sections tells the turn in the order that it happened.
func (t *trace) sections() []section {
	all := []section{
		t.facts(),
		{title: "Prompt", text: t.Prompt},
		t.personal(),
		t.commands(),
		t.failures(),
		t.pages(),
		{title: "Reasoning", text: t.Reasoning},
		{title: "Answer", text: cmp.Or(t.Answer, when(t.isAnswered(), "(the capture holds no text for it)"))},
		t.claims(),
		t.mentions(),
		t.origins(),
	}
	return slices.DeleteFunc(all, func(s section) bool { return s.text == "" && len(s.rows) == 0 })
}

// isAnswered holds for a scrubbed answer too, which is complete but has no text.
func (t *trace) isAnswered() bool {
	return t.Answer != "" || t.Ending == schema.Finished && t.Engine != "searxng" && t.Engine != "brave"
}

func (t *trace) facts() (s section) {
	var asked, requested, ending, turn string
	if !t.AskedAt.IsZero() {
		asked = t.AskedAt.Format("2006-01-02 15:04:05 UTC")
	}
	if t.RequestedModel != "" && t.RequestedModel != t.Model {
		requested = "requested " + t.RequestedModel
	}
	if t.Ending != schema.Finished {
		ending = string(t.Ending)
	}
	if t.TurnNumber > 0 {
		turn = "turn " + ordinal(t.TurnNumber)
	}
	for _, fact := range [][]string{
		{"Engine", t.Engine},
		{"Account", t.Account},
		{"Asked", asked},
		{"Conversation", annotate(t.ConversationID, turn)},
		{"Model", annotate(cmp.Or(t.Model, "unknown"), requested)},
		{"Use case", cmp.Or(t.UseCase, "unknown")},
		{"Status", annotate(t.Status, ending, when(t.IsActiveBranch == schema.No, "replaced by an edit or regeneration"))},
		{"Searched", t.searched()},
	} {
		if fact[1] != "" {
			s.rows = append(s.rows, fact)
		}
	}
	return s
}

func (t *trace) searched() string {
	switch t.Searched {
	case schema.Yes:
		return annotate("yes", when(!t.HasResultList, "the capture holds no result list"))
	case schema.No:
		return "no"
	default:
		return "unknown (this kind of capture does not tell)"
	}
}

func (t *trace) commands() section {
	s := section{columns: []string{"Round", "Kind", "Command"}}
	var rounds schema.Ordinal
	for i, q := range t.Queries {
		rounds = max(rounds, q.Round)
		round := when(i == 0 || q.Round != t.Queries[i-1].Round, cmp.Or(ordinal(q.Round), "?"))
		s.rows = append(s.rows, []string{round, q.Kind, command(q)})
	}
	s.title = "Web tool: " + english.Plural(len(s.rows), "command", "") + when(rounds > 0, " in "+english.Plural(int(rounds), "round", ""))
	return s
}

func command(q schema.SearchQuery) string {
	text := cmp.Or(q.Text, "(not captured)")
	switch {
	case q.Page == "":
	case q.Kind == schema.Open:
		text = q.Page
	default:
		text += " on " + q.Page
	}
	return annotate(text,
		when(q.Page == "" && !strings.Contains(strings.ToLower(text), q.Site), "on "+strings.Join(q.Domains, ", ")),
		when(q.RecencyDays.Known, "last "+english.Plural(int(q.RecencyDays.Value), "day", "")),
		q.Locale,
		when(q.IsPriceProbe, "price probe"),
		when(q.ResultCount.Known, english.Plural(int(q.ResultCount.Value), "result", "")),
		when(q.ResultTokens.Known, when(q.IsTokensMeasured == schema.No, "about ")+english.Plural(int(q.ResultTokens.Value), "token", "")))
}

func (t *trace) pages() section {
	s := section{columns: []string{"Rank", "Pipeline", "Use", "Page"}}
	var fetched, cited, linked int
	for _, source := range t.Sources {
		fetched += count(source.IsFetched)
		cited += count(source.IsCited == schema.Yes)
		linked += count(source.IsLinked)
		s.rows = append(s.rows, []string{
			ordinal(source.Rank),
			join("+", append([]string{source.ResultSource}, source.OtherResultSources...)...),
			join(" ", when(source.IsOpened, "opened"), when(source.IsCited == schema.Yes, "cited"), when(source.IsLinked, "linked")),
			join("\n", source.Page, source.Title),
		})
	}
	isCitingKnown := slices.ContainsFunc(t.Sources, func(source schema.Source) bool { return source.IsCited != schema.Unknown })
	s.title = "Pages: " + join(", ", fmt.Sprint(fetched, " fetched"),
		when(isCitingKnown, fmt.Sprint(cited, " cited")), when(!isCitingKnown && t.isAnswered(), "citations unknown"),
		when(linked > 0, fmt.Sprint(linked, " linked")))
	if len(t.Sources) > 1 && t.Sources[0].Rank > 0 && t.Sources[0].Rank == t.Sources[1].Rank {
		s.title += " (each list has its own ranks)"
	}
	return s
}

// claims puts citations that back the same span under one claim.
func (t *trace) claims() (s section) {
	claims := 0
	for i, c := range t.Citations {
		if i == 0 || c.Claim != t.Citations[i-1].Claim || c.StartIndex != t.Citations[i-1].StartIndex || c.EndIndex != t.Citations[i-1].EndIndex {
			claims += count(c.Claim != "")
			s.rows = append(s.rows, []string{when(c.Claim != "", strconv.Itoa(claims)), cmp.Or(c.Claim, "(no place in the answer)")})
		}
		s.rows = append(s.rows, []string{"", annotate("→ "+c.Page, when(c.Role != schema.Lead, c.Role))})
	}
	s.title = "Claims: " + english.Plural(len(t.Citations), "citation", "")
	return s
}

func (t *trace) personal() section {
	s := section{title: "Personal sources"}
	for _, p := range t.Personal {
		s.rows = append(s.rows, []string{p.Kind, when(p.Items.Known, english.Plural(int(p.Items.Value), "item", ""))})
	}
	return s
}

func (t *trace) failures() section {
	s := section{title: "Engines that did not answer"}
	for _, f := range t.Failures {
		s.rows = append(s.rows, []string{f.Upstream, f.Reason})
	}
	return s
}

func (t *trace) mentions() section {
	s := section{title: "Mentions"}
	for _, m := range t.Mentions {
		s.rows = append(s.rows, []string{m.Kind, annotate(m.Name, m.Category, m.Price, m.Merchant,
			when(m.Rating.Known, fmt.Sprint("rated ", m.Rating.Value)),
			when(m.ReviewCount.Known, english.Plural(int(m.ReviewCount.Value), "review", "")))})
	}
	return s
}

func (t *trace) origins() section {
	s := section{title: "Loaded from"}
	for _, f := range t.Files {
		s.rows = append(s.rows, []string{f.Shape, annotate(f.Path, when(f.Entry > 0, "entry "+ordinal(f.Entry)))})
	}
	return s
}

// annotate follows text with the notes that are not empty, in brackets.
func annotate(text string, notes ...string) string {
	if joined := join(", ", notes...); joined != "" {
		return join(" ", text, "("+joined+")")
	}
	return text
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func ordinal(n schema.Ordinal) string { return when(n > 0, strconv.Itoa(int(n))) }

package workbook

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"citetrace/queries/render"
)

func number(n int64) string { return humanize.Comma(n) }

func counted(n int64, noun string) string {
	return number(n) + " " + english.PluralWord(int(n), noun, "")
}

func listed(items []string) string { return english.WordSeries(items, "and") }

// some lists the first few items, and counts the others.
func some(items []string, most int) string {
	if len(items) > most+1 {
		items = append(items[:most:most], fmt.Sprintf("%d more", len(items)-most))
	}
	return listed(items)
}

// Excel rounds a half up and Go to the even digit. The nudge makes a sentence
// agree with its table.
const nudge = 1e-12

func percent(fraction float64) string { return render.Percent(fraction * (1 + nudge)) }

func decimal(value float64) string { return fmt.Sprintf("%.1f", value*(1+nudge)) }

func firstPlace(first, second row, by string) string {
	if first.number(by) == second.number(by) {
		return "joint first"
	}
	return "first"
}

// doubtAbout warns when the leader of a ranking may not be the true one, or is "".
func doubtAbout(first, second row, by string) string {
	if second.number(by) > 0 && !first.estimate(by).clearlyAbove(second.estimate(by)) {
		return " The order at the top is uncertain."
	}
	return ""
}

// verdict says whether two rates differ.
func verdict(a, b estimate) string {
	if a.clearlyAbove(b) || b.clearlyAbove(a) {
		return "That is more than chance would explain."
	}
	return "Whether they differ is uncertain."
}

// String spells a rate with its interval, or says that it has none.
func (e estimate) String() string {
	if math.IsNaN(e.low) {
		return percent(e.value) + ", too few prompts for an interval"
	}
	return fmt.Sprintf("%s, likely %s to %s", percent(e.value), percent(e.low), percent(e.high))
}

// outOf spells two counts of a row, as in "11 of 278".
func (r row) outOf(part, whole string) string {
	return number(r.count(part)) + " of " + number(r.count(whole))
}

func period(first, last time.Time) string {
	const day = "2 January 2006"
	switch {
	case first.IsZero():
		return ""
	case first.Format(day) == last.Format(day):
		return first.Format(day)
	case first.Year() == last.Year():
		return first.Format("2 January") + " to " + last.Format(day)
	}
	return first.Format(day) + " to " + last.Format(day)
}

// label is a cell as the reader sees it: never blank, and engines by their own names.
func (r row) label(name string) string {
	switch value := r.value(name).(type) {
	case nil:
		return blankLabel(name)
	case time.Time:
		if name == "month" {
			return value.Format("January 2006")
		}
		return value.Format("2 January 2006")
	case string:
		if name == "engine" || name == "compared_with" {
			return engineName(value)
		}
		if name == "kind" {
			return personalSource(value)
		}
		return value
	default:
		return fmt.Sprint(value)
	}
}

func blankLabel(column string) string {
	switch column {
	case "result_source":
		return "(no label)"
	case "topic", "locale", "cohort":
		return "(no " + column + ")"
	case "kind":
		return "(none seen)"
	case "domain":
		return "(no known site)"
	case "setup":
		return "(hosted)"
	}
	return "(unknown)"
}

// subject names the themes' engine at the start of a sentence.
func (s *study) subject() string {
	name := engineName(s.engine)
	if strings.HasSuffix(name, " model") {
		return "The " + strings.ToLower(name)
	}
	return name
}

func engineName(engine string) string {
	switch engine {
	case "chatgpt":
		return "ChatGPT"
	case "openai":
		return "OpenAI API"
	case "anthropic":
		return "Anthropic API"
	case "openrouter":
		return "OpenRouter"
	case "openwebui":
		return "Open WebUI"
	case "searxng":
		return "SearXNG"
	case "self-hosted":
		return "Self-hosted model"
	case "xai":
		return "xAI"
	case "brave", "claude", "gemini", "groq", "perplexity":
		return strings.ToUpper(engine[:1]) + engine[1:]
	}
	return engine
}

// fewPrompts is the number of prompts below which a finding calls itself uncertain.
const fewPrompts = 10

const thinMark = " Treat this as uncertain: it rests on "

// thin warns of a finding that few prompts carry, or is "".
func thin(prompts int64) string {
	if prompts >= fewPrompts {
		return ""
	}
	return thinMark + counted(prompts, "prompt") + "."
}

func languageName(code string) string {
	return cmp.Or(display.English.Languages().Name(language.Make(code)), code)
}

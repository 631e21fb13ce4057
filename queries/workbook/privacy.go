package workbook

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"citetrace/queries"
)

//go:embed privacy.sql
var privacySQL string

// withheld stands in for what the reader may not see, which a blank would pass
// off as unknown.
const withheld = "(withheld)"

// What a column can hold that outsiders must not see; see queries.Column.Private.
const (
	holdsAccount = "account"
	holdsModel   = "model"
	holdsPrompt  = "prompt"
	holdsDomain  = "domain"
	holdsPage    = "page"
	holdsMention = "mention"
)

// privacy is what privacy.sql decided.
type privacy struct {
	names                        map[string]string
	turns, noPrompts, noTraces   int64
	hasPromptList, hasPseudonyms bool
}

func (s *study) decidePrivacy() {
	s.exec(privacySQL)
	if s.options.WithText {
		s.exec("update shown_turns set shows_prompt = true, shows_trace = true")
	}
	s.privacy.names = map[string]string{}
	for _, account := range s.query("select account, shown from account_names") {
		s.privacy.names[account.text("account")] = account.text("shown")
	}
	counts := s.query(`select count(*) as turns, count(*) filter (not shows_prompt) as no_prompts,
		count(*) filter (not shows_trace) as no_traces, exists (from prompts) as has_list,
		exists (from account_names semi join records_in_scope using (account) where display_name is null) as has_pseudonyms
		from shown_turns`).first()
	s.privacy.turns, s.privacy.noPrompts, s.privacy.noTraces = counts.count("turns"), counts.count("no_prompts"), counts.count("no_traces")
	s.privacy.hasPromptList, s.privacy.hasPseudonyms = counts.is("has_list"), counts.is("has_pseudonyms")
}

// accountName is the name under which the reader sees an account.
func (s *study) accountName(account string) string {
	if s.options.WithNames {
		return account
	}
	if name, ok := s.privacy.names[account]; ok {
		return name
	}
	return withheld
}

// A local server may name its model by the path of its file.
var modelFolder = regexp.MustCompile(`^(?:[A-Za-z]:|[.~]*)[\\/](?:.*[\\/])?|^.*[\\/]([^\\/]*\.(?:gguf|bin|safetensors))$`)

func (s *study) modelName(model string) string {
	if s.options.WithNames || !strings.ContainsAny(model, `/\`) {
		return model
	}
	return modelFolder.ReplaceAllString(model, "$1")
}

// holds tells what is private in a report's column, or "".
func holds(column queries.Column) string {
	switch column.Name {
	case "model", "domain", "page":
		return column.Name
	case "title":
		return holdsPage
	case "cited_instead":
		return holdsDomain
	case "name", "leaders":
		return holdsMention
	}
	return column.Private
}

const ofShownTurns = " semi join (from shown_turns where shows_trace) using (record_id)"

// shownValuesSQL gives the values of a kind that the reader may see. A kind that
// it does not know, such as reasoning, has none.
func shownValuesSQL(kind string) string {
	return map[string]string{
		holdsPrompt:  "select prompt from prompts union all select prompt from records semi join prompts using (prompt_key)",
		holdsDomain:  "from shown_domains",
		holdsPage:    "select unnest([page, title]) from sources" + ofShownTurns,
		holdsMention: "select unnest([name, merchant]) from mentions" + ofShownTurns,
		"search":     "select text from queries" + ofShownTurns,
	}[kind]
}

// protected replaces in a result whatever the reader may not see. Counts stay as
// they are, so the workbook agrees with the reports on the command line.
func (s *study) protected(r *result) *result {
	table := r.Table
	for i, column := range table.Columns {
		var replace func(string) string
		switch kind := holds(column); {
		case kind == holdsAccount:
			replace = s.accountName
		case kind == holdsModel:
			replace = s.modelName
		case kind == "" || s.options.WithText:
			continue
		default:
			replace = s.allowList(kind, table, i)
		}
		replaceTexts(table, i, replace)
	}
	if r.Index("account") >= 0 { // the order of the real names would hint at them
		slices.SortStableFunc(r.rows, func(a, b row) int { return cmp.Compare(a.text("account"), b.text("account")) })
	}
	return r
}

func (s *study) allowList(kind string, table *queries.Table, column int) func(string) string {
	var candidates []string
	replaceTexts(table, column, func(text string) string {
		candidates = append(candidates, text)
		return text
	})
	shown, source := map[string]bool{}, shownValuesSQL(kind)
	if source != "" && len(candidates) > 0 {
		if s.privacy.noTraces == 0 {
			return func(text string) string { return text }
		}
		for _, found := range s.query("select distinct value from ("+source+") as shown(value) where value in (select unnest(?))", candidates) {
			shown[found.text("value")] = true
		}
	}
	return func(text string) string {
		if shown[text] {
			return text
		}
		return withheld
	}
}

// A tally is one item of a cell such as "a.com (3), b.org (1)".
var tally = regexp.MustCompile(`(?s)(.+?)( \(\d+\))(?:, |$)`)

func replaceTallies(text string, replace func(string) string) string {
	var shown, hidden []string
	for _, item := range tally.FindAllStringSubmatch(text, -1) {
		if name := replace(item[1]); name != withheld {
			shown = append(shown, name+item[2])
		} else {
			hidden = []string{withheld}
		}
	}
	return strings.Join(append(shown, hidden...), ", ")
}

func replaceTexts(table *queries.Table, column int, replace func(string) string) {
	name := table.Columns[column].Name
	for _, cells := range table.Rows {
		text, ok := cells[column].(string)
		switch {
		case cells[column] == nil:
		case !ok:
			cells[column] = withheld
		case name == "cited_instead" || name == "leaders":
			cells[column] = replaceTallies(text, replace)
		default:
			cells[column] = replace(text)
		}
	}
}

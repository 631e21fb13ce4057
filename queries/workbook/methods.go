package workbook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"citetrace/queries/workbook/sheet"
)

const (
	methodsSheet, methodsQuestion   = "Methods", "Where do the figures come from?"
	glossarySheet, glossaryQuestion = "Glossary", "What do the words and columns mean?"
)

func entry(label, text string) sheet.Block {
	return sheet.Entry{Label: sheet.Link{Text: label}, Text: text}
}

func linkedEntry(name, text string) sheet.Entry {
	return sheet.Entry{Label: sheet.Link{Text: name, Sheet: name}, Text: text}
}

func (s *study) methods(themes []theme, plan detailPlan) sheet.Page {
	blocks := []sheet.Block{
		sheet.Heading("How it was measured"),
		entry("Captures", "An assistant sends more than the answer on screen: the searches that it ran, the pages that came back and "+
			"the page behind each citation. Participants saved that traffic, or exported their history, and citetrace read it."),
		entry("One turn, once", "A turn that was captured several times counts once. Each regenerated answer counts, because it ran its own searches."),
		entry("Citation rate", "Cited pages ÷ fetched pages, over complete answers whose capture holds the result list. A page counts once "+
			"per answer. A capture without result lists gives no rate, rather than 100%."),
		entry("Pipeline share", "Pages with a label ÷ all labelled pages. Pages without a label are counted apart."),
		entry("Likely range", "\"Likely\", the columns low and high, and the whiskers in charts all give a 95% interval. Pages of one answer and "+
			"repeats of one prompt are not independent, so it is Wilson's interval on a sample size that is reduced for clustering by prompt. "+
			"One prompt gives no interval. It covers chance in which prompts were asked, not bias in how they were chosen."),
		entry("Findings", fmt.Sprintf("The sentences are filled in from the tables. They call a difference clear only when the intervals "+
			"support it, and a figure uncertain when fewer than %d prompts carry it.", fewPrompts)),
		entry("Equal weight", "Pooled rates give a busy account more say. An equal-weight rate counts every account alike."),
		entry("Engines", "Engines show different parts of their work, so their rates are never added together."),
		entry("Blank cells", "A blank means that the capture cannot tell. It never means zero."),
		entry("Long text", "A cell holds at most 32,767 characters. Longer text is cut, and ends in \""+strings.TrimSpace(sheet.ShortenedMark)+"\"."),
	}
	if plan.isSample() {
		blocks = append(blocks, entry("Detail sheets", plan.sampleNote()+" The researcher has all rows in the Parquet export."))
	}
	if len(themes) > 0 {
		blocks = append(blocks, sheet.Heading("The reports behind each sheet"),
			sheet.Note("Each is one SQL file, which the researcher can print with: citetrace report NAME --sql"))
	}
	for _, t := range themes {
		if names := t.reportNames(); len(names) > 0 {
			blocks = append(blocks, linkedEntry(t.name, strings.Join(names, ", ")))
		}
	}
	return sheet.Page{Name: methodsSheet, Title: methodsSheet, Subtitle: methodsQuestion, Tab: sheet.Navy, Blocks: blocks}
}

func (t theme) reportNames() (names []string) {
	for _, table := range t.tables {
		if name := table.of.Name; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (s *study) glossary(plan detailPlan) sheet.Page {
	blocks := []sheet.Block{
		sheet.Heading("Terms"),
		entry("Turn", "A prompt and one answer to it."),
		entry("Answer", "A turn that ran to its end: not stopped, refused or cut off in the capture."),
		entry("Bare search", "A search engine's response by itself, with no assistant and no answer."),
		entry("Page", "A web address without its scheme, www. and tracking keys. Its domain is the site that it belongs to."),
		entry("Fetched", "The page reached the model: it was in a result list, was opened or was cited."),
		entry("Cited", "The page stands behind a citation marker in the answer, as its lead page or a supporting one."),
		entry("With a list", "In a complete answer whose capture holds the result list. Only these pages enter a citation rate."),
		entry("Linked", "The answer shows the page as a link, card or embed that backs no claim."),
		entry("Mentioned", "The answer's prose names the brand."),
		entry("Pipeline", "ChatGPT's own label for the route by which it got a page: bright, labrador, oxylabs or serp."),
		entry("Channel", "ChatGPT's own label for the kind of result that a page was, such as search, news or reddit."),
		entry("Use case", "ChatGPT's own class for a turn, such as instant search, shopping or text."),
		entry("Fan-out", "The searches that the assistant writes for itself from one prompt. A round is one call of its web tool."),
		entry("Personal sources", "Context from the account itself: earlier chats, memory, mail or files."),
		entry("Overlap", "What two answers both cited ÷ what either did (the Jaccard index)."),
		entry(withheld, "The database has a value here, and this workbook keeps it private. It still counts in every figure."),
	}
	comments := map[string]string{}
	for _, c := range s.query(`select table_name || '.' || column_name as name, comment from duckdb_columns()
		where database_name = current_database() and comment is not null`) {
		comments[c.text("name")] = inPlainWords(c.text("comment"))
	}
	var described []string
	for _, d := range plan.details {
		if d.rows == 0 {
			continue
		}
		blocks = append(blocks, sheet.Heading("Columns of "+d.name))
		if described == nil {
			blocks = append(blocks, sheet.Note("On the detail sheets 1 means yes and 0 no. A column that several share is described once."))
		}
		for _, column := range s.shownColumns(d) {
			if meaning, ok := comments[column.meaning]; ok {
				column.meaning = meaning
			}
			if !slices.Contains(described, column.header) {
				described, blocks = append(described, column.header), append(blocks, entry(column.header, column.meaning))
			}
		}
	}
	return sheet.Page{Name: glossarySheet, Title: glossarySheet, Subtitle: glossaryQuestion, Tab: sheet.Navy, Blocks: blocks}
}

var neverNull = regexp.MustCompile(` Never NULL[^.]*\.`)

// inPlainWords turns a column's comment in the schema into one about a cell.
func inPlainWords(comment string) string {
	return strings.NewReplacer("NULL", "Blank", "True ", "1 ", "; false ", "; 0 ", " when host is.", " when the engine hides it.").
		Replace(neverNull.ReplaceAllString(comment, ""))
}

package workbook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
	"citetrace/schema/store"
	"citetrace/schema/store/storetest"
)

// plant adds a turn in which every captured text is a word of its own: the tag,
// an x and the field.
func plant(s *querytest.Study, account, prompt, tag string) *schema.Builder {
	word := func(field string) string { return tag + "x" + field }
	turn := s.Ask(account, prompt)
	turn.ConversationID, turn.Model = fmt.Sprint("idxconversation0", turn.MessageID[1:]), "/home/namexhome/llama.gguf"
	claim := word("claim") + "."
	turn.Answer, turn.Reasoning = claim+" textxanswer", "textxreasoning cannot read "+word("site")+".com"
	page := schema.Sighting{URL: "https://" + word("domain") + ".com/" + word("page"), Title: word("title"), Snippet: "neverxsnippet", ResultSource: "bright"}
	turn.Round(schema.Command{Kind: schema.Search, Text: "site:" + word("site") + ".com $5 " + word("search")})
	turn.Results([]schema.Sighting{page, {URL: "https://" + word("uncited") + ".com"}})
	turn.Cited(page, schema.Lead, schema.Span{End: len(claim)})
	turn.Mention(schema.Mention{Kind: schema.Entity, Name: word("entity"), Category: word("category")})
	turn.Mention(schema.Mention{Kind: schema.Product, Name: word("product"), Merchant: word("merchant"), Price: word("price")})
	return turn
}

func traceWords(tags ...string) (words []string) {
	for _, tag := range tags {
		for field := range strings.FieldsSeq("category claim domain entity merchant page price product search site title uncited") {
			words = append(words, tag+"x"+field)
		}
	}
	return words
}

// privateStudy has an open turn, and one of each kind that must stay private.
func privateStudy() *querytest.Study {
	s := &querytest.Study{}
	s.Labels.Accounts = []schema.AccountLabel{{Account: "NAMExanna", DisplayName: "Pro user", Attributes: map[string]string{"mail": "neverxmail"}}}
	list(s, "openxprompt")
	plant(s, "namexanna", "openxprompt", "open")
	plant(s, "namexanna", "openxprompt", "personal").Personal("gmail", 1)
	first, next := plant(s, "namexben", "unlistedxprompt", "unlisted"), plant(s, "namexben", "openxprompt", "following")
	first.ConversationID, next.ConversationID, first.TurnNumber, next.TurnNumber = "idxconversation0", "idxconversation0", 1, 2
	return s
}

// wantWords compares the planted words that are anywhere in the file.
func (w *written) wantWords(want ...string) {
	w.t.Helper()
	planted := regexp.MustCompile(`(?i)(open|personal|unlisted|following|name|id|text|never)x[a-z]+`)
	var found []string
	for _, content := range w.parts {
		found = append(found, planted.FindAllString(strings.ReplaceAll(content, "openxmlformats", ""), -1)...)
	}
	slices.Sort(found)
	slices.Sort(want)
	wantCells(w.t, slices.Compact(found), want...)
}

func TestSafeByDefault(t *testing.T) {
	t.Parallel()
	open := append(traceWords("open"), "openxprompt")
	for _, scope := range []queries.Scope{
		{},
		{AllPrompts: true},
		{AllPrompts: true, Accounts: []string{"namexanna", "NAMEXBEN", "namextypo"}, Models: []string{"/home/namexhome/llama.gguf"}},
	} {
		w := write(t, privateStudy(), Options{Scope: scope})
		w.wantWords(open...)
		w.wantText("Summary", "Account names (display names or pseudonyms stand in)", "of 2 turns that used personal sources or followed a private turn", "llama.gguf")
	}
}

func TestWithheldTurnsStillCount(t *testing.T) {
	t.Parallel()
	w := write(t, privateStudy(), Options{Scope: queries.Scope{AllPrompts: true}})
	w.wantText("Summary", "cited 4 of 8 pages", "of 1 turn that the study's prompt list does not cover")
	w.wantText("Domains", "Withheld, since they could give a private prompt away: 6 of this table's 8 rows.")
	searches := w.column("Searches", "Text")
	slices.Sort(searches)
	wantCells(t, searches, withheld, withheld, withheld, "site:openxsite.com $5 openxsearch")
}

func TestWithNoPromptListNoPromptIsShown(t *testing.T) {
	t.Parallel()
	study := privateStudy()
	study.Labels.Prompts = nil
	w := write(t, study, Options{})
	w.wantWords()
	w.wantText("Summary", "the study has no prompt list")
}

func TestEachOptionLiftsOnlyItsOwn(t *testing.T) {
	t.Parallel()
	all := queries.Scope{AllPrompts: true}
	w := write(t, privateStudy(), Options{Scope: all, WithText: true})
	w.wantWords(append(traceWords("open", "personal", "unlisted", "following"), "openxprompt", "unlistedxprompt", "textxanswer", "textxreasoning")...)
	w.wantText("Summary", "This copy holds the text of all prompts")

	w = write(t, privateStudy(), Options{Scope: all, WithNames: true})
	w.wantWords(append(traceWords("open"), "openxprompt", "namexanna", "namexben", "namexhome", "idxconversation")...)
}

func TestOnlyCommonSitesOfPrivateTurnsAreShown(t *testing.T) {
	t.Parallel()
	study := &querytest.Study{}
	study.Ask("anna", "one", "three.com/1*", "two.com/1", "reddit.com/r/a")
	study.Ask("anna", "two", "three.com/2*", "two.com/2")
	study.Ask("anna", "three", "three.com/3*")
	study.Ask("anna", "four", "two.com/3").ConversationID = "c0"
	wantCells(t, write(t, study, Options{}).column("Domains", "Domain"), "three.com", "reddit.com")
}

func TestAccountsKeepDistinctNamesUnderAnyFilter(t *testing.T) {
	t.Parallel()
	study := &querytest.Study{}
	study.Labels.Accounts = []schema.AccountLabel{{Account: "b", DisplayName: "Pro"}, {Account: "c", DisplayName: "Pro"}}
	for i, account := range []string{"z", "c", "b", "a"} {
		turn := study.Ask(account, "hello")
		turn.AskedAt = turn.AskedAt.AddDate(0, 0, i)
	}
	w := write(t, study, Options{})
	wantCells(t, w.column("Turns", "Account"), "Account 1", "Pro (2)", "Pro (3)", "Account 4")
	wantCells(t, w.column("Accounts", "Account"), "Account 1", "Account 4", "Pro (2)", "Pro (3)")
	write(t, study, Options{Scope: queries.Scope{Accounts: []string{"a"}}}).wantText("Summary", "Only account Account 4.")
}

func TestFilesAndTheirProblemsNameNobody(t *testing.T) {
	t.Parallel()
	db, err := store.OpenForWriting(t.Context(), storetest.File(t, schema.Labels{}, (&querytest.Study{}).Ask("namexanna", "hello").Turn()))
	must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), `
		insert into files by name select 'f' as file_id, '/home/namexpath.har' as path, 'namexcara' as account,
			'rejected' as outcome, 0 as records, 1 as parser_version, now() as loaded_at;
		insert into problems values ('f', 1, 'loss', 'also sent by namexben', 'ask namexben', 1)`)
	must(t, err)

	w := writeFrom(t, db, Options{})
	w.wantWords()
	w.wantText("Summary", "1 capture file could be read only in part, or not at all.")
	wantCells(t, w.column(qualitySheet, "Rejected"), "1", "0")
	writeFrom(t, db, Options{WithNames: true}).wantWords("namexanna", "namexben", "namexcara", "namexpath")
}

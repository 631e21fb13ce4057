package labels

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"citetrace/schema"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encode(e encoding.Encoding, text string) string { return must(e.NewEncoder().String(text)) }

type sheet struct {
	name string
	rows [][]any
}

func workbook(t *testing.T, sheets ...sheet) string {
	t.Helper()
	book := excelize.NewFile()
	for _, s := range sheets {
		must(book.NewSheet(s.name))
		for i, cells := range s.rows {
			if err := book.SetSheetRow(s.name, fmt.Sprint("A", i+1), &cells); err != nil {
				t.Fatal(err)
			}
		}
	}
	return must(book.WriteToBuffer()).String()
}

func prompt(text, topic string, needsFresh schema.Flag) schema.PromptLabel {
	return schema.PromptLabel{Key: schema.PromptKey(text), Prompt: text, Topic: topic, NeedsFresh: needsFresh}
}

func expect(t *testing.T, name, content string, want schema.Labels) {
	t.Helper()
	got, err := Read(name, strings.NewReader(content))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%.200q: error %v, difference (-want +got):\n%s", content, err, diff)
	}
}

func TestIsLabelFile(t *testing.T) {
	for name, want := range map[string]bool{
		"accounts.csv": true, "study/Prompts.XLSX": true, `C:\study\brands.tsv`: true, "prompts (1).csv": true,
		"brands - Copy (2).xlsx": true, "prompts.csv.csv": true,
		"~$prompts.xlsx": false, "._accounts.csv": false, "prompts.json": false, "bank-accounts.csv": false, "prompts/x.csv": false,
	} {
		if got := IsLabelFile(name); got != want {
			t.Errorf("IsLabelFile(%q) = %v", name, got)
		}
	}
}

func TestSavedFormsGiveTheSameLabels(t *testing.T) {
	const clean = "prompt,topic,needs_fresh\n\"café, or tea?\",food,yes\n\"a 27\"\" screen\",,no\nnews,world,\n"
	const tabs = "prompt\ttopic\tneeds_fresh\ncafé, or tea?\tfood\tTRUE\na 27\" screen\t\tFALSE\nnews\tworld\n"
	want := schema.Labels{Prompts: []schema.PromptLabel{
		prompt("café, or tea?", "food", schema.Yes), prompt(`a 27" screen`, "", schema.No), prompt("news", "world", schema.Unknown),
	}}
	cells := [][]any{{"Study"}, {}, {"Prompt", "Topic", "Needs fresh"}, {"café, or tea?", "food", true}, {`a 27" screen`, nil, 0}, {"news", "world"}}
	for _, content := range []string{
		clean, tabs, "\ufeff" + clean, clean + clean, strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", ",,\n,,\n\n"),
		"Prompts\n\"Wave 2, unfinished\n\n" + clean,
		strings.Repeat("\n", 2000) + clean, "```csv\n" + clean + "```\n", strings.ReplaceAll(clean, " ", "\u00a0"),
		encode(charmap.Windows1252, clean), encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), tabs),
		"sep=;\n Prompt ;TOPIC;Needs Fresh\ncafé, or tea?;food;WAHR\na 27\" screen;;FALSCH\nnews;world;\n",
		",needsFresh,owner,topics,prompt\n0,x,ann,food, \"café, or tea?\"\n1,0,,,a 27\" screen\n2,,,world,news\n3,,,world,NEWS\n",
		workbook(t, sheet{"Read me", [][]any{{"Prompts"}, {"for the study"}}}, sheet{"Wave 1", cells}),
		workbook(t, sheet{"Old", cells[:4]}, sheet{"Prompts", cells}),
	} {
		expect(t, "prompts.csv", content, want)
	}
}

func TestOneColumnKeepsItsCommasAndQuotes(t *testing.T) {
	var want schema.Labels
	for _, text := range []string{"tea, coffee; or both?", `"best crm" for two`, "two\nlines, quoted", "last"} {
		want.Prompts = append(want.Prompts, prompt(text, "", schema.Unknown))
	}
	for _, header := range []string{"prompt", "Prompts", "Study, wave 2\nprompt"} {
		expect(t, "prompts.csv", header+"\ntea, coffee; or both?\n\"best crm\" for two\n\"two\nlines, quoted\"\nlast\n", want)
	}
}

func TestAccountsKeepFurtherColumns(t *testing.T) {
	expect(t, "accounts.csv", "Account,Cohort,Display name,Home Country\nanna,pro,Anna K.,PL\n007\n", schema.Labels{Accounts: []schema.AccountLabel{
		{Account: "anna", Cohort: "pro", DisplayName: "Anna K.", Attributes: map[string]string{"home_country": "PL"}}, {Account: "007"},
	}})
}

func TestGroupsDifferByMoreThanCase(t *testing.T) {
	expect(t, "accounts.csv", "account,cohort\nx\na,Paid\nb,paid\nc,paid\nC,PAID\nd,Free\n", schema.Labels{Accounts: []schema.AccountLabel{
		{Account: "x"}, {Account: "a", Cohort: "paid"}, {Account: "b", Cohort: "paid"}, {Account: "c", Cohort: "paid"}, {Account: "d", Cohort: "Free"},
	}})
}

func TestBrandLists(t *testing.T) {
	expect(t, "brands.csv", "brand,alias,domain\nAcme,\"Acme, Inc.; ACM | Incy, A1\nA1\",\"https://WWW.Acme.example/shop *.acme.test;acme.example\"\nBolt,,\n",
		schema.Labels{Brands: []schema.BrandLabel{
			{Brand: "Acme", Aliases: []string{"Acme, Inc.", "ACM", "Incy", "A1"}, Domains: []string{"acme.example", "acme.test"}}, {Brand: "Bolt"},
		}})
}

func TestHeaderAloneClearsTheLabels(t *testing.T) {
	expect(t, "brands.csv", "brand\n", schema.Labels{Brands: []schema.BrandLabel{}})
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	list := [][]any{{"prompt"}, {"a"}}
	for _, c := range []struct{ name, content, want string }{
		{"prompts.csv", "", "is empty"},
		{"prompts.csv", "best crm\nbest tea\n", `line 1: the column "prompt" is missing, found "best crm"`},
		{"prompts.csv", "Prompts\nquestion;topic\na;b\n", `line 2: the column "prompt" is missing, found "question, topic"`},
		{"prompts.csv", "prompt,category\n", `line 1: there is no column "category"; rename it to topic or needs_fresh`},
		{"accounts.csv", "account,cohrot\n", `there is no column "cohrot"; rename it to cohort`},
		{"accounts.csv", "account,cohort,Cohort\n", `the column "Cohort" is there twice`},
		{"accounts.csv", "account,cohort\n,pro\n", "line 2: the account is empty"},
		{"accounts.csv", "account,cohort\nanna,#N/A\n", "line 2: cohort is #N/A"},
		{"prompts.csv", "prompt,needs_fresh\n\"a\nb\",no\n\nc,maybe\n", `line 5: needs_fresh is "maybe"`},
		{"prompts.csv", "prompt,topic\ntea, or coffee,food\n", `line 2: "food" is in column 3, which has no name`},
		{"prompts.csv", "prompt,topic\n\"open,a\nnext,b\n", "line 2: a quoted cell does not end"},
		{"prompts.csv", "prompt,topic\nTea,a\n tea,b\n", `line 3: the prompt "tea" is on line 2 too`},
		{"brands.csv", "brand,domains\nAcme,acme\n", `line 2: "acme" in domains is not a domain`},
		{"brands.csv", "brand,domains\nAcme,github.com/acme\n", "would count all of GitHub"},
		{"brands.csv", "b\x00r\x00", "save it as CSV UTF-8"},
		{"brands.xlsx", "PK\x03\x04cut", "cannot be read as a workbook"},
		{"prompts.xlsx", workbook(t, sheet{"A", list}, sheet{"B", list}), `the sheets "A" and "B" both`},
		{"notes.csv", "prompt\n", "is not a label file"},
	} {
		got, err := Read(c.name, strings.NewReader(c.content))
		if err == nil || !strings.Contains(err.Error(), c.want) || !cmp.Equal(got, schema.Labels{}) {
			t.Errorf("%.80q: got %v and error %v, want %q", c.content, got, err, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(archive.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", UncompressedSize64: maxUnpackedBytes + 1}))
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"bytes":    strings.Repeat(" ", maxFileBytes+1),
		"rows":     "prompt\n" + strings.Repeat("a\n", maxRows+1),
		"columns":  "prompt,topic\n" + strings.Repeat("a,", maxColumns+1),
		"unpacked": packed.String(),
	} {
		if _, err := Read("prompts.csv", strings.NewReader(content)); !errors.Is(err, errTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

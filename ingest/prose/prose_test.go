package prose

import (
	"strings"
	"testing"
)

func TestClaimBefore(t *testing.T) {
	for text, want := range map[string]string{
		"Tea is green. Coffee is not. ":             "Coffee is not.",
		"Tea is green. Coffee is not":               "Coffee is not",
		"It costs $4.50 in the U.S. Dr. Li agrees.": "It costs $4.50 in the U.S. Dr. Li agrees.",
		`He said "Stop." **Then** he left!`:         "**Then** he left!",
		"Intro:\n\n  2. **Acme** – cheap (":         "**Acme** – cheap",
		"> - Quoted item\n\n":                       "Quoted item",
		"| a | b |\n| Acme | Cheap ":                "Cheap",
		"| Acme | $40 | ":                           "$40",
		"茶是绿色的。咖啡不是。":                               "咖啡不是。",
		"Run:\n```sh\nmake\n``` ":                   "```sh\nmake\n```",
		" \n":                                       "",
	} {
		if span := ClaimBefore(text); text[span.Start:span.End] != want {
			t.Errorf("ClaimBefore(%q) = %q, want %q", text, text[span.Start:span.End], want)
		}
	}
}

func TestAClaimIsBounded(t *testing.T) {
	span := ClaimBefore(strings.Repeat("é", longestClaim) + "x")
	if span.End-span.Start != longestClaim-1 {
		t.Errorf("got %+v, want the last %d bytes that start on a character", span, longestClaim-1)
	}
}

func TestLinks(t *testing.T) {
	text := "See [Go](https://a.example/Go_(game) \"t\"), ![pic](https://img.example) and [[1]](http://b.example).\n" +
		"```\n[code](https://c.example)\n```\n[cut](https://d.example"
	var got []string
	for _, link := range Links(text) {
		got = append(got, link.Label+" "+link.URL+" "+text[link.End:link.End+1])
	}
	if want := "Go https://a.example/Go_(game) ,|[1] http://b.example ."; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

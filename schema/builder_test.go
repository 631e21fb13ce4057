package schema

import (
	"strings"
	"testing"
)

// Stored databases depend on these staying the same.
func TestIdentitiesNeverChange(t *testing.T) {
	turn := (&Builder{Record: Record{Engine: "chatgpt", ConversationID: "c", MessageID: "m", Prompt: "Best kettle?"}}).Turn()
	if got, want := turn.ID+" "+turn.PromptKey, "biy4kk97z96f uabog0i3dyz3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPromptKeyIgnoresCaseAndSpacing(t *testing.T) {
	key := PromptKey("café ΟΔΟΣ 1")
	for _, same := range []string{" CAFÉ\u00a0οδος\r\n\t1 ", "cafe\u0301  οδοσ 1"} {
		if PromptKey(same) != key {
			t.Errorf("%q has another key", same)
		}
	}
	if PromptKey("cafe οδος 1") == key || PromptKey("café οδος1") == key || PromptKey(" \n") != "" {
		t.Error("different prompts share a key, or a blank one has one")
	}
}

func TestRankIsThePlaceInTheFirstList(t *testing.T) {
	list := func(hosts ...string) (list []Sighting) {
		for _, host := range hosts {
			list = append(list, Sighting{URL: "https://" + host})
		}
		return list
	}
	var b Builder
	b.Results(list("a.example", "www.a.example", "", "b.example"))
	b.Results(list("b.example", "c.example"))
	b.Cited(Sighting{URL: "https://d.example"}, Lead, Span{})
	for i, source := range b.Turn().Sources {
		if want := []Ordinal{1, 2, 2, 0}[i]; source.Rank != want || !source.IsFetched {
			t.Errorf("%s has rank %d, want %d and fetched", source.Page, source.Rank, want)
		}
	}
}

func TestSitesAndPriceProbes(t *testing.T) {
	for _, c := range []struct {
		kind, text, domains string
		isProbe             bool
	}{
		{Search, "site:www.Acme.example/pricing", "acme.example", true},
		{Search, `(site:a.example OR site:docs.b.example) -site:c.example "plans"`, "a.example b.example", false},
		{Search, "website:a.example priceless costume", "", false},
		{Search, "acme pro 49 USD", "", true},
		{Search, "czajnik 99zł", "", true},
		{Search, "euro 2028 tickets site: uefa.example", "uefa.example", false},
		{Search, "usd history", "", false},
		{Find, "€", "", true},
		{Find, "site:a.example", "", false},
		{Open, "https://a.example/pricing", "", false},
	} {
		row := (&Command{Kind: c.kind, Text: c.text}).row(1, 1)
		if domains := strings.Join(row.Domains, " "); domains != c.domains || row.IsPriceProbe != c.isProbe {
			t.Errorf("%s %q: got %q, %t; want %q, %t", c.kind, c.text, domains, row.IsPriceProbe, c.domains, c.isProbe)
		}
	}
}

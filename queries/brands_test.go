package queries_test

import (
	"testing"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
)

func TestBrands(t *testing.T) {
	var s querytest.Study
	s.Labels.Brands = []schema.BrandLabel{
		{Brand: "Acme", Aliases: []string{"Road Runner"}, Domains: []string{"acme.com", "docs.acme.com"}},
		{Brand: "Bolt", Domains: []string{"bolt.github.io"}},
		{Brand: "Cog"},
	}
	first := s.Ask("anna", "Is ACME good?", "docs.acme.com/a*", "acme.com/b*", "bolt.github.io", "notacme.com*")
	first.Round(search("acme review"), search("site:bolt.github.io plans"))
	first.Answer = "Bolt beats Acme, and Acme is also sold as Road Runner."
	s.Ask("anna", "Best anvil?", "other.github.io*").Answer = "Road\u00a0Runner. See https://x.com/bolt for cogs."
	s.Ask("anna", "A poem")

	table := s.Report(t, "brands", queries.Scope{})
	querytest.Want(t, table, "brand prompted searched fetched cited mentioned",
		"Acme 1 1 1 1 2", "Bolt 0 1 1 0 1", "Cog 0 0 - - 0")
	querytest.Want(t, table, "answers mention_rate voice_share named_first mean_position searched_unprompted mentioned_unprompted is_model_only",
		"3 0.667 0.667 1 1.5 0 1 false", "3 0.333 0.333 1 1 1 1 true", "3 0 0 0 - 0 0 false")
}

func TestBrandsMatchWholeWordsInProse(t *testing.T) {
	db := new(querytest.Study).DB(t)
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"Acme", "**Acme**'s anvil", true},
		{"Acme", "_acme_.", true},
		{"Acme", "Acme-based, like Acme/Bolt", true},
		{"Acme", "Acmeist, Acme2 and éacme; then Acme", true},
		{"Acme", "[Acme](https://acme.com)", true},
		{"Acme", "推荐Acme的产品", true},
		{"小米", "推荐小米手机", true},
		{"Škoda", "ŠKODA cars", true},
		{"C++", "in C++ and C#", true},
		{"Booking.com", "Try Booking.com.", true},
		{"McDonald's", "at McDonald’s", true},
		{"Acme", "Acmeist, Acme2, éacme, acmeé and acmeacme", false},
		{"Acme", "[the site](https://x.com/a/acme?q=acme)", false},
		{"Acme", "acme.com, shop.acme.io, acme-shop.com, x.com/acme, acme@x.com", false},
		{"C++", "in C and ABC++", false},
		{"A.I", "an AXI", false},
		{"Яндекс", "в Яндексе", false},
	} {
		var got bool
		const text = "select name_position(prose(lower($1)), plain_text(lower($2))) is not null"
		if err := db.QueryRowContext(t.Context(), text, c.text, c.name).Scan(&got); err != nil || got != c.want {
			t.Errorf("%q in %q: %v, error %v; want %v", c.name, c.text, got, err, c.want)
		}
	}
}

func TestUnlistedBrands(t *testing.T) {
	var s querytest.Study
	s.Labels.Brands = []schema.BrandLabel{{Brand: "Acme", Aliases: []string{"Road Runner"}}}
	for _, prompt := range []string{"Best anvil?", "Is bolt good?"} {
		turn := s.Ask("anna", prompt)
		for _, name := range []string{"Road runner", "Bolt", "Cog"} {
			turn.Mention(schema.Mention{Kind: schema.Entity, Name: name})
		}
	}
	querytest.Want(t, s.Report(t, "unlisted-brands", queries.Scope{}), "name answers", "Cog 2", "Bolt 1")
}

func TestAnAnswerWithoutTextSaysNothingOfMentions(t *testing.T) {
	var s querytest.Study
	s.Labels.Brands = []schema.BrandLabel{{Brand: "Acme", Domains: []string{"acme.com"}}}
	s.Ask("anna", "Best anvil?").Answer = "Acme."
	s.Ask("anna", "Best rocket?")
	s.Ask("ben", "Best anvil?", "acme.com*").Answer = ""

	const columns = "cited mentioned answers without_text mention_rate voice_share named_first is_model_only"
	table := s.Report(t, "brands", queries.Scope{})
	querytest.Want(t, table, columns, "1 1 2 1 0.5 1 1 true")
	querytest.WantNote(t, table, "holds no text")
	querytest.Want(t, s.Report(t, "brands", queries.Scope{Accounts: []string{"ben"}}), columns, "1 - 0 1 - - - -")
	querytest.Want(t, query(t, &s, queries.Scope{}, "from brand_outcomes() order by account"), "is_mentioned", "true", "-")
}

package queries_test

import (
	"testing"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
)

func search(text string) schema.Command { return schema.Command{Kind: schema.Search, Text: text} }

func listed(prompt, topic string, needsFresh schema.Flag) schema.PromptLabel {
	return schema.PromptLabel{Key: schema.PromptKey(prompt), Prompt: prompt, Topic: topic, NeedsFresh: needsFresh}
}

func TestOverview(t *testing.T) {
	var s querytest.Study
	first := s.Ask("anna", "p1", "a.com*", "b.com")
	first.Round(search("x"), search("y"))
	first.Model = "m1"
	s.Ask("ben", "p1")
	s.Ask("ben", "p2").Searched = schema.Unknown
	s.Ask("ben", "p3", "a.com").Ending = schema.Cut
	bare := s.Ask("lab", "phrase", "a.com")
	bare.Engine, bare.Answer, bare.CitationsUnknown = "searxng", "", true
	querytest.Want(t, s.Report(t, "overview", queries.Scope{}),
		"engine accounts prompts turns answers partial bare_searches searches fetched cited search_known search_rate rated citation_rate first_day models",
		"chatgpt 2 3 4 3 1 0 2 3 1 2 0.5 2 0.5 2026-06-01 m1",
		"searxng 1 1 0 0 0 1 0 1 - 0 - 0 - 2026-06-01 -")
}

func TestCoverageAndItsGrid(t *testing.T) {
	var s querytest.Study
	s.Labels.Prompts = []schema.PromptLabel{listed("P1", "", schema.Unknown), listed("P2", "", schema.Unknown)}
	s.Labels.Accounts = []schema.AccountLabel{{Account: "Anna"}, {Account: "cleo"}}
	s.Ask("anna", "p1", "a.com* serp").UseCase = "text"
	s.Ask("anna", "p1", "a.com")
	s.Ask("anna", "p2").Ending = schema.Refused
	s.Ask("ben", "p1").Searched = schema.Unknown

	coverage := s.Report(t, "coverage", queries.Scope{By: "account"})
	querytest.Want(t, coverage, "month account input turns complete with_use_case search_known with_results with_pipelines with_citations",
		"2026-06 anna stream 3 2 1 3 2 1 1", "2026-06 ben stream 1 1 0 0 0 0 0")
	querytest.WantNote(t, coverage, "2 of the 4 pairs")
	querytest.Want(t, s.Report(t, "prompt-grid", queries.Scope{}), "prompt account turns answers is_hole",
		"P2 anna 1 0 true", "P2 ben 0 0 true", "P2 cleo 0 0 true",
		"P1 anna 2 2 false", "P1 ben 1 1 false", "P1 cleo 0 0 true")
}

func TestUseCasesAndUnsearchedPrompts(t *testing.T) {
	var s querytest.Study
	s.Labels.Prompts = []schema.PromptLabel{listed("news", "", schema.Yes), listed("poem", "", schema.No)}
	s.Ask("anna", "news").UseCase = "text"
	s.Ask("anna", "poem").UseCase = "text"
	s.Ask("anna", "news", "a.com").UseCase = "search"
	s.Ask("anna", "news").Searched = schema.Unknown
	querytest.Want(t, s.Report(t, "use-cases", queries.Scope{}),
		"turn_use_case answers search_known search_rate needs_fresh unsearched unsearched_rate",
		"text 2 2 0 1 1 1", "search 1 1 1 1 0 0", "- 1 0 - 0 0 -")
	querytest.Want(t, s.Report(t, "unsearched-prompts", queries.Scope{}), "prompt answers unsearched use_cases", "news 2 1 text")
}

func TestFanOut(t *testing.T) {
	var s querytest.Study
	deep := s.Ask("anna", "p1")
	deep.Round(search("x"), search("site:a.com y"), search("z"))
	deep.Round(schema.Command{Kind: schema.Open}, schema.Command{Kind: schema.Find}, schema.Command{Kind: schema.Click})
	shallow := s.Ask("anna", "p2")
	shallow.Round(search("x"))
	hidden := s.Ask("anna", "p3", "a.com")
	hidden.LooseCommand(schema.Command{Kind: schema.Image})
	deep.Model, shallow.Model, hidden.Model = "thinking", "thinking", "thinking"
	s.Ask("anna", "p4", "a.com").Model = "fast"
	s.Ask("anna", "no search").Model = "fast"
	querytest.Want(t, s.Report(t, "fan-out", queries.Scope{By: "model"}),
		"model searched with_commands searches searches_per_answer most_searches rounds_per_answer site_searches opens finds clicks",
		"fast 1 0 - - - - - - - -", "thinking 3 2 4 2 3 1.5 1 1 1 1")
}

func TestSiteProbes(t *testing.T) {
	var s querytest.Study
	s.Ask("anna", "A plan under 1,500 dollars?").Round(
		search("site:a.com/pricing $29 team"), search("site:docs.a.com plans under $1500"), search("site:a.com OR site:b.com review"),
		search("b plan 19 EUR"), search("-site:c.com review"),
		schema.Command{Kind: schema.Open, Target: "https://a.com/pricing"},
		schema.Command{Kind: schema.Find, Text: "€", Target: "https://a.com/pricing"})
	table := s.Report(t, "site-probes", queries.Scope{})
	querytest.Want(t, table, "domain turns site_searches price_searches guessed_prices opens price_checks example",
		"a.com 1 3 2 1 1 1 site:a.com/pricing $29 team",
		"b.com 1 1 0 0 0 0 site:a.com OR site:b.com review",
		"- 1 0 1 1 0 0 b plan 19 EUR")
	if private := table.Columns[table.Index("example")].Private; private != "search" {
		t.Errorf("the example is marked %q, want search", private)
	}
}

func TestOfficialAgainstThirdParty(t *testing.T) {
	var s querytest.Study
	blocked := s.Ask("anna", "p1", "acme.com/pricing", "g2.com/1*", "g2.com/2*", "blog.org*")
	blocked.Opened(schema.Sighting{URL: "https://acme.com/pricing"})
	blocked.Reasoning = "Let me open Acme. Acmeist poetry is not relevant at all here. Acme's page does not load!\nI will use G2."
	s.Ask("anna", "p2", "g2.com/1*").Round(search("site:acme.com plans"))
	s.Ask("anna", "p3", "docs.acme.com*", "g2.com/1*").Round(search("site:acme.com plans"))
	s.Ask("anna", "cites nothing").Round(search("site:acme.com plans"))
	querytest.Want(t, s.Report(t, "official-vs-third-party", queries.Scope{}), "domain answers cited passed_over cited_instead reasoning",
		"acme.com 3 1 2 g2.com (2), blog.org (1) Acme's page does not load!")
}

func TestPersonalization(t *testing.T) {
	var s querytest.Study
	both := s.Ask("anna", "p1")
	both.Personal("gmail", 2)
	both.Personal("memory", 0)
	s.Ask("anna", "p2", "a.com*").Personal("gmail", 3)
	s.Ask("anna", "p3", "a.com*", "b.com*", "c.com*")
	s.Ask("ben", "p1")
	querytest.Want(t, s.Report(t, "personalization", queries.Scope{}),
		"account kind answers personalized items cited_per_answer plain_cited_per_answer search_rate plain_search_rate",
		"anna gmail 3 2 5 0.5 3 0.5 1", "anna memory 3 1 - 0 3 0 1", "ben - 1 0 - - 0 - 0")
}

func TestLocalAndShopping(t *testing.T) {
	var s querytest.Study
	shop := s.Ask("anna", "p1")
	shop.Mention(schema.Mention{Kind: schema.Product, Name: "Kettle", Merchant: "Shop", Price: "$9", Rating: schema.Known(4.0)})
	shop.Mention(schema.Mention{Kind: schema.Product, Name: "Pot", Merchant: "Shop", Rating: schema.Known(5.0)})
	s.Ask("anna", "p2").Mention(schema.Mention{Kind: schema.Product, Name: "Pan"})
	s.Ask("anna", "p3").Mention(schema.Mention{Kind: schema.Place, Name: "Cafe"})
	s.Ask("anna", "p4").Mention(schema.Mention{Kind: schema.Entity, Name: "Acme"})
	querytest.Want(t, s.Report(t, "local-and-shopping", queries.Scope{}),
		"kind answers showing showing_rate items most_items with_price mean_rating leaders",
		"product 4 2 0.5 3 2 1 4.5 Shop (2)", "place 4 1 0.25 1 1 0 - Cafe (1)")
}

package schema

import (
	"slices"
	"strings"
	"unicode"

	"citetrace/schema/page"
)

// A Command is one instruction to a web tool, as a parser found it.
type Command struct {
	Kind, Text  string
	Target      string   // the address that an open, find or click acts on
	Sites       []string // the domain filter of a search
	RecencyDays Optional[int32]
	Locale      string

	ResultCount, ResultTokens Optional[int32]
	IsTokensMeasured          bool
}

func (c *Command) row(round, place Ordinal) SearchQuery {
	row := SearchQuery{
		Round: round, RoundPosition: place, Kind: c.Kind, Text: strings.TrimSpace(c.Text),
		RecencyDays: c.RecencyDays, Locale: c.Locale, ResultCount: c.ResultCount, ResultTokens: c.ResultTokens,
	}
	if c.ResultTokens.Known {
		row.IsTokensMeasured = FlagOf(c.IsTokensMeasured)
	}
	if address, ok := page.Parse(row.Text); ok {
		row.Text = address.URL
	}
	sites := c.Sites
	if target, ok := page.Parse(c.Target); ok {
		row.Page, sites = target.Page, []string{target.Host}
	}
	if c.Kind != Open && c.Kind != Click {
		lower := strings.ToLower(row.Text)
		row.IsPriceProbe = (c.Kind == Search || c.Kind == Find) && asksForPrice(lower)
		if c.Kind != Find {
			sites = append(siteOperators(lower), sites...)
		}
	}
	for _, site := range sites {
		if host := page.Host(site); host != "" {
			if row.Site == "" {
				row.Site = host
			}
			row.Domains = append(row.Domains, page.Domain(host))
		}
	}
	row.Domains = union(row.Domains, nil)
	return row
}

// siteOperators finds site:x in a lower-case phrase. A negated one aims
// everywhere but there, so it is no probe.
func siteOperators(phrase string) (sites []string) {
	if !strings.Contains(phrase, "site:") {
		return nil
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(phrase, "site: ", "site:")) {
		if site, ok := strings.CutPrefix(strings.TrimLeft(word, `("'+`), "site:"); ok {
			sites = append(sites, strings.Trim(site, `"'(),;*.`))
		}
	}
	return sites
}

// asksForPrice looks at whole words of a lower-case phrase, so that a path
// such as /pricing counts and "priceless" does not.
func asksForPrice(phrase string) bool {
	if strings.ContainsFunc(phrase, func(r rune) bool { return r == '$' || r > unicode.MaxASCII && unicode.Is(unicode.Sc, r) }) {
		return true
	}
	words := strings.FieldsFunc(phrase, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	isAmount := func(i int) bool { return i >= 0 && i < len(words) && strings.Trim(words[i], "0123456789") == "" }
	for i, word := range words {
		if unit := strings.Trim(word, "0123456789"); isCurrency(unit) && (unit != word || isAmount(i-1) || len(word) <= len("usd") && isAmount(i+1)) {
			return true
		}
	}
	return slices.ContainsFunc(words, isPricingWord)
}

// Codes that are also everyday words (try, all, pounds) are left out.
func isCurrency(word string) bool {
	switch word {
	case "usd", "eur", "gbp", "chf", "pln", "zł", "czk", "kč", "sek", "nok", "dkk", "kr", "huf", "inr", "pkr", "rs",
		"jpy", "cny", "rmb", "krw", "cad", "aud", "nzd", "sgd", "hkd", "brl", "mxn", "zar", "aed",
		"dollar", "dollars", "euro", "euros", "rupees", "yen":
		return true
	}
	return false
}

func isPricingWord(word string) bool {
	switch word {
	case "price", "prices", "priced", "pricing", "cost", "costs", "fee", "fees", "msrp",
		"preis", "preise", "kosten", "prix", "tarif", "tarifs", "precio", "precios", "prezzo", "prezzi",
		"preço", "preços", "prijs", "prijzen", "cena", "ceny", "cennik", "цена", "цены":
		return true
	}
	return false
}

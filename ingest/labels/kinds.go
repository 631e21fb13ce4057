package labels

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"citetrace/schema"
	"citetrace/schema/page"
)

func accounts() table[schema.AccountLabel] {
	columns := []string{"account", "cohort", "display_name"}
	return table[schema.AccountLabel]{
		layout: layout{columns: columns, keepsOthers: true},
		group:  "cohort",
		parse: func(cells map[string]string) (schema.AccountLabel, error) {
			label := schema.AccountLabel{Account: cells["account"], Cohort: cells["cohort"], DisplayName: cells["display_name"]}
			for _, column := range columns {
				delete(cells, column)
			}
			if len(cells) > 0 {
				label.Attributes = cells
			}
			return label, nil
		},
		identify: func(a schema.AccountLabel) (string, any) {
			return strings.ToLower(a.Account), []any{a.Cohort, a.DisplayName, a.Attributes}
		},
	}
}

func prompts() table[schema.PromptLabel] {
	return table[schema.PromptLabel]{
		layout: layout{columns: []string{"prompt", "topic", "needs_fresh"}},
		group:  "topic",
		parse: func(cells map[string]string) (schema.PromptLabel, error) {
			needsFresh, err := parseNeedsFresh(cells["needs_fresh"])
			prompt := cells["prompt"]
			return schema.PromptLabel{Key: schema.PromptKey(prompt), Prompt: prompt, Topic: cells["topic"], NeedsFresh: needsFresh}, err
		},
		identify: func(p schema.PromptLabel) (string, any) { return p.Key, []any{p.Topic, p.NeedsFresh} },
	}
}

func brands() table[schema.BrandLabel] {
	return table[schema.BrandLabel]{
		layout: layout{columns: []string{"brand", "aliases", "domains"}},
		parse: func(cells map[string]string) (schema.BrandLabel, error) {
			domains, err := parseDomains(cells["domains"])
			return schema.BrandLabel{Brand: cells["brand"], Aliases: parseAliases(cells["aliases"]), Domains: domains}, err
		},
		identify: func(b schema.BrandLabel) (string, any) {
			return strings.ToLower(b.Brand), [][]string{slices.Sorted(slices.Values(b.Aliases)), slices.Sorted(slices.Values(b.Domains))}
		},
	}
}

// parseNeedsFresh knows TRUE and FALSE as Excel writes them in its main languages.
func parseNeedsFresh(cell string) (schema.Flag, error) {
	switch strings.ToLower(cell) {
	case "":
		return schema.Unknown, nil
	case "true", "t", "yes", "y", "1", "1.0", "x", "✓", "✔", "ja", "oui", "sí", "si", "sì", "sim", "tak",
		"wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda", "pravda", "sant", "sann", "sand", "tosi", "igaz", "doğru", "истина":
		return schema.Yes, nil
	case "false", "f", "no", "n", "0", "0.0", "nein", "nee", "non", "não", "nie",
		"falsch", "faux", "falso", "onwaar", "fałsz", "nepravda", "falskt", "usann", "falsk", "epätosi", "hamis", "yanliş", "ложь":
		return schema.No, nil
	}
	return schema.Unknown, fmt.Errorf("needs_fresh is %s; write yes or no, or leave it empty", quote(cell))
}

// An item of a list runs to the next separator, but "Acme, Inc." is one name:
// "Inc." alone would match every company.
var listItem = regexp.MustCompile(`(?i)(?:, *(?:inc|llc|ltd|corp)\b|[^;|,\n])+`)

func parseAliases(cell string) (aliases []string) {
	for _, item := range listItem.FindAllString(cell, -1) {
		aliases = append(aliases, strings.TrimFunc(item, isInvisible))
	}
	return distinct(aliases)
}

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)+$`)

func parseDomains(cell string) (hosts []string, err error) {
	for _, site := range strings.FieldsFunc(cell, func(r rune) bool { return isInvisible(r) || strings.ContainsRune(";|,", r) }) {
		host := page.Host(strings.TrimLeft(site, "*."))
		if !hostName.MatchString(host) {
			return nil, fmt.Errorf("%s in domains is not a domain; write it like example.com", quote(site))
		}
		_, afterHost, _ := strings.Cut(strings.Replace(site, "://", "", 1), "/")
		if platform := page.Platform(host); platform != "" && afterHost != "" {
			return nil, fmt.Errorf("%s in domains would count all of %s as the brand's; list only sites that the brand owns", quote(site), platform)
		}
		hosts = append(hosts, host)
	}
	return distinct(hosts), nil
}

// distinct drops empty items and repeats, and keeps the order.
func distinct(items []string) (kept []string) {
	seen := map[string]bool{"": true}
	for _, item := range items {
		if !seen[item] {
			kept, seen[item] = append(kept, item), true
		}
	}
	return kept
}

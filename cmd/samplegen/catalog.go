package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

//go:embed catalog.json
var catalogJSON string

// A catalog is the invented world of the study: what is asked, and what the web has to say about it.
type catalog struct {
	Subjects       []*subject
	Newspapers     []string
	Titles         struct{ Reddit, YouTube, Article []string }
	Fillers        []string
	Prompts        []prompt
	PrivatePrompts []prompt `json:"private_prompts"`
	Phrases        struct {
		Locale string
		PL, EN language
	}
}

type subject struct {
	Key, Topic, Noun, Wikipedia               string
	Forums, Publishers, Places, Angles, Facts []string
	Brands                                    []brand
}

type brand struct {
	Name, Alias, Domain, Model, Price, Strength string
	Unreadable                                  bool // its pricing page shows no text to the model
}

type prompt struct {
	Text, Subject string
	UseCase       string `json:"use_case"`
	NeedsFresh    bool   `json:"needs_fresh"`
	Query         string // what the model searches for
	Answer        string // what it says when it does not search
}

type language struct{ Publishers, Titles, Sentences []string }

func loadCatalog() (*catalog, error) {
	var c catalog
	if err := json.Unmarshal([]byte(catalogJSON), &c); err != nil {
		return nil, fmt.Errorf("read catalog.json: %w", err)
	}
	return &c, nil
}

func (c *catalog) subjectOf(p prompt) *subject {
	return c.Subjects[slices.IndexFunc(c.Subjects, func(s *subject) bool { return s.Key == p.Subject })]
}

func (c *catalog) brands() []brand {
	var all []brand
	for _, s := range c.Subjects {
		all = append(all, s.Brands...)
	}
	return all
}

func (b brand) domain() string { return cmp.Or(b.Domain, domainOf(b.Name)) }

func domainOf(name string) string { return strings.ReplaceAll(slug(name), "-", "") + ".example" }

// slug keeps the ASCII letters and digits of text, in lower case, with hyphens between words.
func slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}

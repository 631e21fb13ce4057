package schema

// Labels are the contents of label files. A nil list leaves its table alone;
// any other, even an empty one, replaces it.
type Labels struct {
	Accounts []AccountLabel
	Prompts  []PromptLabel
	Brands   []BrandLabel
}

// An AccountLabel is a row of accounts.
type AccountLabel struct {
	Account, Cohort, DisplayName string
	Attributes                   map[string]string
}

// Fields implements Row.
func (a *AccountLabel) Fields(dst []any) []any {
	return append(dst, &a.Account, &a.Cohort, &a.DisplayName, &a.Attributes)
}

// A PromptLabel is a row of prompts. Key is PromptKey(Prompt).
type PromptLabel struct {
	Key, Prompt, Topic string
	NeedsFresh         Flag
}

// Fields implements Row.
func (p *PromptLabel) Fields(dst []any) []any {
	return append(dst, &p.Key, &p.Prompt, &p.Topic, &p.NeedsFresh)
}

// A BrandLabel is a row of brands.
type BrandLabel struct {
	Brand            string
	Aliases, Domains []string
}

// Fields implements Row.
func (b *BrandLabel) Fields(dst []any) []any { return append(dst, &b.Brand, &b.Aliases, &b.Domains) }

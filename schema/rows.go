package schema

import "time"

// A Turn is one row of records with the rows that belong to it. Turns come
// from a Builder or from Merge, which keep the lists in a canonical order.
type Turn struct {
	Record
	Sources   []Source         `json:"sources,omitempty"`
	Queries   []SearchQuery    `json:"queries,omitempty"`
	Citations []Citation       `json:"citations,omitempty"`
	Personal  []PersonalSource `json:"personal_sources,omitempty"`
	Mentions  []Mention        `json:"mentions,omitempty"`
	Failures  []EngineFailure  `json:"engine_failures,omitempty"`
}

// A Row lists pointers to its fields in the order of its table's columns,
// record_id aside. Storing, reading back, hashing and merging all walk that
// list, so a new column is named once in SQL and once here.
type Row interface {
	Fields(dst []any) []any
}

// An Ending says how a turn ended.
type Ending string

// The endings, each outranking those before it when copies disagree: a stored
// answer mends a cut stream, and only some copies tell that the user stopped it.
const (
	Cut      Ending = "cut"
	Refused  Ending = "refused"
	Errored  Ending = "error"
	Finished Ending = "finished"
	Stopped  Ending = "stopped"
)

// The values of records.status.
const (
	Complete = "complete"
	Partial  = "partial"
	Failed   = "failed"
)

// Status is the status that an ending amounts to.
func (e Ending) Status() string {
	switch e {
	case Finished:
		return Complete
	case Refused, Errored:
		return Failed
	default:
		return Partial
	}
}

// A Record is a row of records. Builder.Turn derives ID, PromptKey, Status and
// ParserVersion, and the loader sets Account.
type Record struct {
	ID             string    `json:"record_id"`
	Engine         string    `json:"engine"`
	Account        string    `json:"account,omitempty"`
	ConversationID string    `json:"conversation_id,omitempty"`
	MessageID      string    `json:"message_id,omitempty"`
	PromptID       string    `json:"prompt_id,omitempty"`
	TurnNumber     Ordinal   `json:"turn_number,omitempty"`
	AskedAt        time.Time `json:"asked_at,omitzero"`
	UpdatedAt      time.Time `json:"updated_at,omitzero"`
	Prompt         string    `json:"prompt,omitempty"`
	PromptKey      string    `json:"-"`
	Answer         string    `json:"answer,omitempty"`
	Reasoning      string    `json:"reasoning,omitempty"`
	Model          string    `json:"model,omitempty"`
	RequestedModel string    `json:"requested_model,omitempty"`
	UseCase        string    `json:"turn_use_case,omitempty"`
	Status         string    `json:"status"`
	Ending         Ending    `json:"ending"`
	IsActiveBranch Flag      `json:"is_active_branch,omitempty"`
	Searched       Flag      `json:"searched,omitempty"`
	HasResultList  bool      `json:"has_result_list"`
	ParserVersion  Ordinal   `json:"parser_version"`
}

// Fields implements Row.
func (r *Record) Fields(dst []any) []any {
	return append(dst, &r.Engine, &r.Account, &r.ConversationID, &r.MessageID, &r.PromptID, &r.TurnNumber,
		&r.AskedAt, &r.UpdatedAt, &r.Prompt, &r.PromptKey, &r.Answer, &r.Reasoning, &r.Model, &r.RequestedModel,
		&r.UseCase, &r.Status, (*string)(&r.Ending), &r.IsActiveBranch, &r.Searched, &r.HasResultList, &r.ParserVersion)
}

// A Source is a row of sources.
type Source struct {
	Page               string    `json:"page"`
	URL                string    `json:"url"`
	Host               string    `json:"host,omitempty"`
	Domain             string    `json:"domain,omitempty"`
	Platform           string    `json:"platform,omitempty"`
	Title              string    `json:"title,omitempty"`
	Snippet            string    `json:"snippet,omitempty"`
	PublishedAt        time.Time `json:"published_at,omitzero"`
	ResultSource       string    `json:"result_source,omitempty"`
	OtherResultSources []string  `json:"other_result_sources,omitempty"`
	RefType            string    `json:"ref_type,omitempty"`
	Rank               Ordinal   `json:"rank,omitempty"`
	Language           string    `json:"language,omitempty"`
	Locale             string    `json:"locale,omitempty"`
	IsFetched          bool      `json:"is_fetched,omitempty"`
	IsOpened           bool      `json:"is_opened,omitempty"`
	IsCited            Flag      `json:"is_cited,omitempty"`
	IsLinked           bool      `json:"is_linked,omitempty"`
}

// Fields implements Row.
func (s *Source) Fields(dst []any) []any {
	return append(dst, &s.Page, &s.URL, &s.Host, &s.Domain, &s.Platform, &s.Title, &s.Snippet, &s.PublishedAt,
		&s.ResultSource, &s.OtherResultSources, &s.RefType, &s.Rank, &s.Language, &s.Locale,
		&s.IsFetched, &s.IsOpened, &s.IsCited, &s.IsLinked)
}

// The kinds of SearchQuery.
const (
	Search  = "search"
	Open    = "open"
	Find    = "find"
	Click   = "click"
	Image   = "image"
	Product = "product"
	Local   = "local"
)

// A SearchQuery is a row of queries: one command to the web tool.
type SearchQuery struct {
	Position         Ordinal         `json:"position"`
	Round            Ordinal         `json:"round,omitempty"`
	RoundPosition    Ordinal         `json:"round_position"`
	Kind             string          `json:"kind"`
	Text             string          `json:"text,omitempty"`
	Site             string          `json:"site,omitempty"`
	Domains          []string        `json:"domains,omitempty"`
	Page             string          `json:"page,omitempty"`
	RecencyDays      Optional[int32] `json:"recency_days,omitzero"`
	Locale           string          `json:"locale,omitempty"`
	IsPriceProbe     bool            `json:"is_price_probe,omitempty"`
	ResultCount      Optional[int32] `json:"result_count,omitzero"`
	ResultTokens     Optional[int32] `json:"result_tokens,omitzero"`
	IsTokensMeasured Flag            `json:"is_tokens_measured,omitempty"`
}

// Fields implements Row.
func (q *SearchQuery) Fields(dst []any) []any {
	return append(dst, &q.Position, &q.Round, &q.RoundPosition, &q.Kind, &q.Text, &q.Site, &q.Domains, &q.Page,
		&q.RecencyDays, &q.Locale, &q.IsPriceProbe, &q.ResultCount, &q.ResultTokens, &q.IsTokensMeasured)
}

// The roles of a Citation.
const (
	Lead       = "lead"
	Supporting = "supporting"
)

// A Citation is a row of citations.
type Citation struct {
	Position   Ordinal         `json:"position"`
	Page       string          `json:"page"`
	Role       string          `json:"role"`
	Claim      string          `json:"claim,omitempty"`
	StartIndex Optional[int32] `json:"start_index,omitzero"`
	EndIndex   Optional[int32] `json:"end_index,omitzero"`
}

// Fields implements Row.
func (c *Citation) Fields(dst []any) []any {
	return append(dst, &c.Position, &c.Page, &c.Role, &c.Claim, &c.StartIndex, &c.EndIndex)
}

// A PersonalSource is a row of personal_sources.
type PersonalSource struct {
	Kind  string          `json:"kind"`
	Items Optional[int32] `json:"items,omitzero"`
}

// Fields implements Row.
func (p *PersonalSource) Fields(dst []any) []any { return append(dst, &p.Kind, &p.Items) }

// The kinds of Mention, with Product.
const (
	Entity = "entity"
	Place  = "place"
	Ad     = "ad"
)

// A Mention is a row of mentions.
type Mention struct {
	Kind        string            `json:"kind"`
	Name        string            `json:"name"`
	Category    string            `json:"category,omitempty"`
	Merchant    string            `json:"merchant,omitempty"`
	Price       string            `json:"price,omitempty"`
	Rating      Optional[float64] `json:"rating,omitzero"`
	ReviewCount Optional[int32]   `json:"review_count,omitzero"`
}

// Fields implements Row.
func (m *Mention) Fields(dst []any) []any {
	return append(dst, &m.Kind, &m.Name, &m.Category, &m.Merchant, &m.Price, &m.Rating, &m.ReviewCount)
}

// An EngineFailure is a row of engine_failures.
type EngineFailure struct {
	Upstream string `json:"upstream"`
	Reason   string `json:"reason,omitempty"`
}

// Fields implements Row.
func (f *EngineFailure) Fields(dst []any) []any { return append(dst, &f.Upstream, &f.Reason) }

// A Table gives access to one table's rows within a turn.
type Table struct {
	Name string
	Len  func(*Turn) int
	Row  func(*Turn, int) Row
	Add  func(*Turn) Row // appends an empty row to fill
}

// TurnTables lists the tables that hold a turn, records first.
func TurnTables() []Table {
	return []Table{
		{
			Name: "records",
			Len:  func(*Turn) int { return 1 },
			Row:  func(t *Turn, _ int) Row { return &t.Record },
			Add:  func(t *Turn) Row { return &t.Record },
		},
		childTable("sources", func(t *Turn) *[]Source { return &t.Sources }),
		childTable("queries", func(t *Turn) *[]SearchQuery { return &t.Queries }),
		childTable("citations", func(t *Turn) *[]Citation { return &t.Citations }),
		childTable("personal_sources", func(t *Turn) *[]PersonalSource { return &t.Personal }),
		childTable("mentions", func(t *Turn) *[]Mention { return &t.Mentions }),
		childTable("engine_failures", func(t *Turn) *[]EngineFailure { return &t.Failures }),
	}
}

type rowOf[T any] interface {
	*T
	Row
}

func childTable[T any, P rowOf[T]](name string, rows func(*Turn) *[]T) Table {
	return Table{
		Name: name,
		Len:  func(t *Turn) int { return len(*rows(t)) },
		Row:  func(t *Turn, i int) Row { return P(&(*rows(t))[i]) },
		Add: func(t *Turn) Row {
			list := rows(t)
			*list = append(*list, *new(T))
			return P(&(*list)[len(*list)-1])
		},
	}
}

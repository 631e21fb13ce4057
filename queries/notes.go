package queries

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// Past these, a report says that its figures rest on little.
const (
	fewPrompts      = 10
	dominantAccount = 0.5
)

// A census counts what the scope admits and what it leaves out.
type census struct {
	records, filtered, unlisted, copies, inScope int64
	// Of the counted engines:
	turns, prompts, accounts, largestAccount int64
	engines                                  string
	// Of the others:
	otherTurns   int64
	otherEngines string
}

const censusSQL = `
with flagged as materialized (
    select engine, account, cluster_id, is_studied,
        is_studied and copies.record_id is not null as is_copy,
        is_studied and not is_copy and not is_bare_search as is_turn,
        is_turn and engine in (from counted_engines) as is_counted
    from labelled_records
    left join branch_copies as copies using (record_id)
    where passes_filters
),
by_account as (
    select engine, account, count(*) as filtered, count_if(not is_studied) as unlisted, count_if(is_copy) as copies,
        count_if(is_counted) as turns,
        count_if(is_turn and not is_counted) as others
    from flagged
    group by all
)
select
    (select count(*) from records),
    coalesce(sum(filtered), 0)::bigint, coalesce(sum(unlisted), 0)::bigint, coalesce(sum(copies), 0)::bigint,
    coalesce(sum(turns), 0)::bigint, coalesce(sum(others), 0)::bigint,
    (select count(distinct cluster_id) from flagged where is_counted),
    count(distinct account) filter (turns > 0),
    (select coalesce(max(turns), 0)::bigint from (select sum(turns) as turns from by_account group by account)),
    coalesce(string_agg(distinct engine, ', ' order by engine) filter (turns > 0), ''),
    coalesce(string_agg(distinct engine, ', ' order by engine) filter (others > 0), '')
from by_account`

func (s *Session) takeCensus(ctx context.Context) (*census, error) {
	if s.census != nil {
		return s.census, nil
	}
	var c census
	err := s.Conn.QueryRowContext(ctx, censusSQL).Scan(&c.records, &c.filtered, &c.unlisted, &c.copies,
		&c.turns, &c.otherTurns, &c.prompts, &c.accounts, &c.largestAccount, &c.engines, &c.otherEngines)
	if err != nil {
		return nil, err
	}
	c.inScope = c.filtered - c.unlisted - c.copies
	s.census = &c
	return s.census, nil
}

// ScopeNotes says what records_in_scope leaves out besides the filters.
func (s *Session) ScopeNotes(ctx context.Context) (notes []string, err error) {
	c, err := s.takeCensus(ctx)
	if err != nil {
		return nil, err
	}
	if c.unlisted > 0 {
		notes = append(notes, fmt.Sprintf("The prompt list leaves out %s of %s; --all-prompts counts them.",
			humanize.Comma(c.unlisted), counted(c.filtered, "turn")))
	}
	if c.copies > 0 {
		notes = append(notes, fmt.Sprintf("Counted once: %s that \"Branch in new chat\" copied.", counted(c.copies, "turn")))
	}
	return notes, nil
}

// annotate gives a report's table its notes and, if it has no rows, the reason.
func (s *Session) annotate(ctx context.Context, table *Table, report Report, result *resultSink) error {
	rows := result.count
	for _, text := range report.notes {
		notes, err := s.strings(ctx, text)
		if err != nil {
			return err
		}
		if rows > 0 {
			table.Notes = append(table.Notes, notes...)
		}
	}
	scopeNotes, err := s.ScopeNotes(ctx)
	if err != nil {
		return err
	}
	if rows == 0 {
		table.Empty = s.census.whyEmpty(report)
	}
	if top := s.scope.Top; report.IsRanking() && top > 0 && rows >= top {
		table.Notes = append(table.Notes, fmt.Sprintf("Each ranking stops at its leading %d; --top 0 lists all.", top))
	}
	if !report.showsEachEngine {
		if rows > 0 {
			table.Notes = append(table.Notes, s.census.supportNotes(s.scope, result)...)
		}
		table.Notes = append(table.Notes, s.census.engineNotes(s.scope, table)...)
	}
	table.Notes = append(table.Notes, scopeNotes...)
	return nil
}

func (c *census) whyEmpty(report Report) string {
	switch {
	case c.records == 0:
		return "The database holds no turns; load captures with `citetrace ingest`."
	case c.filtered == 0:
		return fmt.Sprintf("The filters match none of the %s in the database.", counted(c.records, "turn"))
	case c.inScope == 0 && c.unlisted > 0:
		return "No turn in scope has a prompt that is on the prompt list."
	case c.inScope == 0:
		return "Every turn in scope is a copy of one that counts elsewhere."
	case c.turns == 0 && !report.showsEachEngine:
		return "Only bare search results are in scope, and this report is about an assistant's turns."
	}
	return cmp.Or(report.empty, "Nothing in scope is of the kind that this report counts.")
}

func (c *census) supportNotes(scope Scope, result *resultSink) (notes []string) {
	switch share := float64(c.largestAccount) / float64(c.turns); {
	case scope.By == "account":
	case c.accounts == 1:
		notes = append(notes, "All of this comes from one account; others may see different results.")
	case share > dominantAccount:
		notes = append(notes, fmt.Sprintf("One of the %d accounts gives %.0f%% of the turns; --by account shows each.", c.accounts, 100*share))
	}
	if c.prompts < fewPrompts {
		notes = append(notes, fmt.Sprintf("This rests on only %s, too few to generalise from.", counted(c.prompts, "prompt")))
	} else if result.thin > 0 {
		notes = append(notes, fmt.Sprintf("In %s of %s the rates rest on fewer than %d prompts, too few to generalise from.",
			humanize.Comma(int64(result.thin)), counted(int64(result.count), "row"), fewPrompts))
	}
	return notes
}

func (c *census) engineNotes(scope Scope, table *Table) []string {
	switch {
	case c.otherTurns > 0:
		return []string{fmt.Sprintf("This counts %s only, not the %s of %s; --by engine shows each engine, and --engine picks one.",
			c.engines, counted(c.otherTurns, "turn"), c.otherEngines)}
	case scope.By == "engine" || table.Index("engine") >= 0:
	case len(scope.Engines) == 0 && c.engines != "chatgpt" && c.turns > 0:
		return []string{fmt.Sprintf("These turns are of %s.", c.engines)}
	case strings.Contains(c.engines, ", "):
		return []string{fmt.Sprintf("This pools the engines that were asked for (%s), although they show different things; --by engine keeps them apart.", c.engines)}
	}
	return nil
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

// Package compare pairs two accounts, cohorts or periods on their shared prompts.
package compare

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"citetrace/queries"
)

// SQL is the whole comparison. Its opening comment names the variables that it reads.
//
//go:embed compare.sql
var SQL string

// fewPrompts is where a comparison starts to say that it rests on little.
const fewPrompts = 10

// Run compares the sides in a session that was opened with sides.Narrow.
func Run(ctx context.Context, session *queries.Session, sides Sides) (table *queries.Table, err error) {
	variables := sides.variables()
	defer func() {
		for name := range variables {
			_, failure := session.Conn.ExecContext(context.WithoutCancel(ctx), "reset variable "+name)
			err = errors.Join(err, failure)
		}
	}()
	for name, value := range variables {
		if _, err := session.Conn.ExecContext(ctx, "set variable "+name+" = ?", value); err != nil {
			return nil, err
		}
	}
	if table, err = session.Query(ctx, SQL); err != nil {
		return nil, err
	}
	table.Title = fmt.Sprintf("How does %s differ from %s on the same prompts?", sides.describe(sides.B), sides.describe(sides.A))
	return table, annotate(ctx, session, table, sides)
}

// A census counts the prompts and answers of side a and side b.
type census struct {
	shared                 int
	prompts, pairedAnswers [2]int
	engines                string
	engineCount            int
	// otherEngines answered on a side that the counted engines are missing from.
	otherEngines string
}

const censusSQL = `
with by_prompt as (
    select count_if(side = 'a') as a, count_if(side = 'b') as b, a > 0 and b > 0 as is_shared
    from compared_answers where prompt_key is not null group by prompt_key
)
select count(*) filter (is_shared), count(*) filter (a > 0), count(*) filter (b > 0),
    coalesce(sum(a) filter (is_shared), 0)::bigint, coalesce(sum(b) filter (is_shared), 0)::bigint,
    (select coalesce(string_agg(engine, ', ' order by engine), '') from counted_engines),
    (select count(*) from counted_engines),
    (select coalesce(string_agg(distinct engine, ', ' order by engine), '')
        from records_in_scope where not is_bare_search and engine not in (from counted_engines))
from by_prompt`

func annotate(ctx context.Context, session *queries.Session, table *queries.Table, sides Sides) error {
	var c census
	err := session.Conn.QueryRowContext(ctx, censusSQL).Scan(&c.shared, &c.prompts[0], &c.prompts[1],
		&c.pairedAnswers[0], &c.pairedAnswers[1], &c.engines, &c.engineCount, &c.otherEngines)
	if err != nil {
		return err
	}
	if len(table.Rows) == 0 {
		table.Empty = c.whyEmpty(sides)
	} else {
		table.Notes = c.supportNotes(sides)
	}
	if c.otherEngines != "" {
		table.Notes = append(table.Notes, fmt.Sprintf("This counts %s only, not %s; --engine picks another, or several to pool.", c.engines, c.otherEngines))
	}
	if c.engineCount > 1 {
		table.Notes = append(table.Notes, fmt.Sprintf("The engines (%s) show different things, so a change may lie in what they reveal.", c.engines))
	}
	scopeNotes, err := session.ScopeNotes(ctx)
	table.Notes = append(table.Notes, scopeNotes...)
	return err
}

func (c census) supportNotes(sides Sides) []string {
	notes := []string{fmt.Sprintf("Shared: %s, with %s from %s and %d from %s.", english.Plural(c.shared, "prompt", ""),
		english.Plural(c.pairedAnswers[0], "answer", ""), sides.A.Name, c.pairedAnswers[1], sides.B.Name)}
	for i, side := range []Side{sides.A, sides.B} {
		if own := c.prompts[i] - c.shared; own > 0 {
			notes[0] += fmt.Sprintf(" Left out: %s that only %s has.", english.Plural(own, "prompt", ""), side.Name)
		}
	}
	if c.shared < fewPrompts {
		notes = append(notes, "That is too few prompts to generalise from.")
	}
	if c.pairedAnswers[0]+c.pairedAnswers[1] == 2*c.shared {
		notes = append(notes, "No shared prompt was repeated within a side, so the noise is unknown; ask each prompt twice to measure it.")
	}
	return notes
}

func (c census) whyEmpty(sides Sides) string {
	for i, side := range []Side{sides.A, sides.B} {
		if c.prompts[i] == 0 {
			return fmt.Sprintf("No prompts are shared: %s has no complete answer to a prompt in scope. "+
				"`citetrace report coverage` shows what was captured.", sides.describe(side))
		}
	}
	if c.shared > 0 {
		return fmt.Sprintf("The captures of the %s carry no measure on both sides. `citetrace report coverage` shows what they carry.",
			english.Plural(c.shared, "shared prompt", ""))
	}
	return fmt.Sprintf("No prompts are shared: %s has %s and %s has %d, all different. Prompts pair when only case and spacing differ.",
		sides.A.Name, english.Plural(c.prompts[0], "prompt", ""), sides.B.Name, c.prompts[1])
}

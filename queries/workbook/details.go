package workbook

import (
	"fmt"
	"slices"
	"strings"

	"citetrace/queries"
	"citetrace/queries/workbook/sheet"
)

// A detail is a flat table for pivoting: the rows of one database table, each
// with the columns of its turn.
type detail struct {
	name, table, grain string
	joins, order       string
	columns            []detailColumn

	rows int64 // once it is planned
}

// A detailColumn is SQL over the detail's table and over listed_turns as turn.
type detailColumn struct {
	header, sql string
	// meaning is for the glossary: a sentence, or the table.column whose comment says it.
	meaning string
	// needs is the option without which the column is left out.
	needs lift
}

type lift int

const (
	always lift = iota
	withText
	withNames
)

// detailPlan says which turns the detail sheets hold.
type detailPlan struct {
	details        []detail
	turns, ofTurns int64
}

func (p detailPlan) isSample() bool { return p.turns < p.ofTurns }

// sheetOf names a sample as one, on the tab that a pivot table's author sees.
func (s *study) sheetOf(p detailPlan, d detail) sheet.LongTable {
	table := sheet.LongTable{Name: d.name, RowsPerSheet: s.options.rowsPerSheet}
	if p.isSample() {
		table.Name += " (sample)"
	}
	return table
}

// planDetails picks the turns for the detail sheets. Where a table would pass the
// cap it takes a random sample of whole turns, since the first so many rows
// would bias every pivot. Record ids are hashes, so their order is random.
func (s *study) planDetails() detailPlan {
	plan := detailPlan{details: details(), ofTurns: s.privacy.turns}
	s.exec("create or replace temp table detail_turns as from shown_turns")
	if limit := int64(s.options.DetailRows); s.countDetails(plan.details) > limit && limit > 0 {
		var counts []string
		for _, d := range plan.details {
			counts = append(counts, fmt.Sprintf("select '%[1]s' as detail, record_id, count(*) as size from %[1]s semi join detail_turns using (record_id) group by all", d.table))
		}
		// No more turns than the cap can fit, which spares counting the rows of the others.
		s.exec("create or replace temp table detail_turns as from shown_turns order by record_id limit ?", limit)
		s.exec(`delete from detail_turns where record_id >= (
			select min(record_id) from (
				select record_id from (`+strings.Join(counts, " union all ")+`)
				qualify sum(size) over (partition by detail order by record_id) > ?))`, limit)
		s.countDetails(plan.details)
	}
	plan.turns = plan.details[0].rows
	return plan
}

// countDetails fills in each detail's rows, and returns the most.
func (s *study) countDetails(details []detail) (most int64) {
	for i, d := range details {
		details[i].rows = s.query("select count(*) as n from " + d.table + " semi join detail_turns using (record_id)").first().count("n")
		most = max(most, details[i].rows)
	}
	return most
}

const listedTurnsSQL = `
create or replace temp table listed_turns as
select record_id, engine, account, cohort, topic, model, turn_use_case, asked_at, status, has_result_list, shows_trace,
    case when shows_prompt then coalesce(prompts.prompt, records_in_scope.prompt) when records_in_scope.prompt is not null then '` + withheld + `' end as full_prompt,
    if(length(full_prompt) > 200, left(full_prompt, 200) || '…', full_prompt) as prompt_start,
    row_number() over (order by asked_at, record_id) as number
from records_in_scope
join detail_turns using (record_id)
left join (select prompt_key, prompt from prompts) as prompts using (prompt_key)`

func (s *study) addDetails(book *sheet.Book, plan detailPlan) {
	s.exec(listedTurnsSQL)
	for _, d := range plan.details {
		columns := s.shownColumns(d)
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = fmt.Sprintf(`%s as "%s"`, column.sql, column.header)
		}
		query := fmt.Sprintf("select %s from %s join listed_turns as turn using (record_id) %s order by turn.number%s",
			strings.Join(cells, ", "), d.table, d.joins, d.order)
		sink := &detailSink{study: s, book: book, table: s.sheetOf(plan, d)}
		if s.err == nil {
			s.check(s.whole.Stream(s.ctx, sink, query))
		}
		if s.err == nil {
			sink.stream.End()
		}
	}
}

func (s *study) shownColumns(d detail) []detailColumn {
	return slices.DeleteFunc(slices.Clone(d.columns), func(c detailColumn) bool {
		return c.needs == withText && !s.options.WithText || c.needs == withNames && !s.options.WithNames
	})
}

// A detailSink passes rows from the database to a sheet.
type detailSink struct {
	*study
	book    *sheet.Book
	table   sheet.LongTable
	stream  *sheet.Stream
	renames map[int]func(string) string
}

func (d *detailSink) Begin(columns []queries.Column) error {
	renames := map[string]func(string) string{"Account": d.accountName, "Model": d.modelName, "Engine": engineName}
	d.renames = map[int]func(string) string{}
	for i, column := range columns {
		d.table.Columns = append(d.table.Columns, sheet.Column{Header: column.Name, Format: formatOf(column)})
		if rename, ok := renames[column.Name]; ok {
			d.renames[i] = rename
		}
	}
	d.stream = d.book.Stream(d.table)
	return nil
}

func (d *detailSink) Row(cells []any) error {
	for i, rename := range d.renames {
		if text, ok := cells[i].(string); ok {
			cells[i] = rename(text)
		}
	}
	if err := d.ctx.Err(); err != nil {
		return err
	}
	return d.stream.Row(cells)
}

// Package querytest builds small studies and checks reports on them.
package querytest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"citetrace/queries"
	"citetrace/schema"
	"citetrace/schema/store"
	"citetrace/schema/store/storetest"
)

// A Study gathers turns and labels.
type Study struct {
	Labels   schema.Labels
	builders []*schema.Builder
	db       *store.DB
}

// Ask adds a complete ChatGPT turn of 1 June 2026 that has not searched.
//
// The pages, given without a scheme, become its result list. A page may be
// followed by "*" (cited as lead) or "+" (cited as supporting), and then by a
// space and its pipeline.
func (s *Study) Ask(account, prompt string, pages ...string) *schema.Builder {
	id := fmt.Sprint(len(s.builders))
	b := &schema.Builder{Record: schema.Record{
		Engine: "chatgpt", Account: account, ConversationID: "c" + id, MessageID: "m" + id, Prompt: prompt, Answer: "An answer.",
		AskedAt: time.Date(2026, time.June, 1, 12, 0, 0, 0, time.UTC), Ending: schema.Finished, Searched: schema.No,
	}}
	s.builders = append(s.builders, b)
	list, marks := make([]schema.Sighting, len(pages)), make([]string, len(pages))
	for i, page := range pages {
		marked, pipeline, _ := strings.Cut(page, " ")
		address := strings.TrimRight(marked, "*+")
		list[i], marks[i] = schema.Sighting{URL: "https://" + address, ResultSource: pipeline}, marked[len(address):]
	}
	b.Results(list)
	for i, mark := range marks {
		if mark != "" {
			b.Cited(list[i], map[string]string{"*": schema.Lead, "+": schema.Supporting}[mark], schema.Span{})
		}
	}
	return b
}

// DB writes the study on its first call; later changes are not seen.
func (s *Study) DB(t testing.TB) *store.DB {
	t.Helper()
	if s.db == nil {
		turns := make([]*schema.Turn, len(s.builders))
		for i, b := range s.builders {
			turns[i] = b.Turn()
		}
		s.db = storetest.New(t, s.Labels, turns...)
	}
	return s.db
}

// Report runs a report on the study.
func (s *Study) Report(t testing.TB, name string, scope queries.Scope) *queries.Table {
	t.Helper()
	table, err := queries.Run(t.Context(), s.DB(t).DB, name, scope)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// Want compares the columns named in a space-separated list with rows of
// space-separated cells. Fractions have three digits, and NULL is "-".
func Want(t testing.TB, table *queries.Table, columns string, want ...string) {
	t.Helper()
	var got []string
	for _, row := range table.Rows {
		var cells []string
		for name := range strings.FieldsSeq(columns) {
			if table.Index(name) < 0 {
				t.Fatalf("%s has no column %s: %v", table.Name, name, table.Columns)
			}
			cells = append(cells, spell(row[table.Index(name)]))
		}
		got = append(got, strings.Join(cells, " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s, columns %s (-want +got):\n%s", table.Name, columns, diff)
	}
}

// WantNote fails unless a note, or the reason why the table is empty, holds text.
func WantNote(t testing.TB, table *queries.Table, text string) {
	t.Helper()
	if said := table.Empty + "\n" + strings.Join(table.Notes, "\n"); !strings.Contains(said, text) {
		t.Errorf("%s does not say %q, only:\n%s", table.Name, text, said)
	}
}

func spell(cell any) string {
	switch v := cell.(type) {
	case nil:
		return "-"
	case float64:
		return fmt.Sprintf("%.3g", v)
	case time.Time:
		return v.Format(time.DateOnly)
	}
	return fmt.Sprint(cell)
}

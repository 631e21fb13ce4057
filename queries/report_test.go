package queries_test

import (
	"database/sql"
	"os"
	"slices"
	"strings"
	"testing"

	"citetrace/queries"
	"citetrace/queries/querytest"
	"citetrace/schema"
	"citetrace/schema/store/storetest"
)

func TestEveryReportExplainsAnEmptyDatabase(t *testing.T) {
	var s querytest.Study
	for _, report := range queries.Reports() {
		table := s.Report(t, report.Name, queries.Scope{By: "week"})
		if len(table.Rows) > 0 || !strings.Contains(table.Empty, "no turns") {
			t.Errorf("%s gives %d rows and says %q", report.Name, len(table.Rows), table.Empty)
		}
		if !strings.HasSuffix(table.Title, "?") || table.Grain == "" || table.Index("week") < 0 {
			t.Errorf("%s needs a question as its title, a grain and a split column", report.Name)
		}
		for column := range report.Private {
			if table.Index(column) < 0 {
				t.Errorf("%s calls %s private, but has no such column", report.Name, column)
			}
		}
	}
}

// The shell and Python open the file under its own name, with no variable set.
func TestEveryReportFileRunsAsItIs(t *testing.T) {
	db, err := sql.Open("duckdb", storetest.File(t, schema.Labels{}))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for _, report := range queries.Reports() {
		if _, err := db.ExecContext(t.Context(), report.SQL); err != nil {
			t.Errorf("%s: %v", report.Name, err)
		}
	}
}

func TestEveryReportIsInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../docs/reports.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, report := range queries.Reports() {
		if row := "| `" + report.Name + "` | " + report.Title + " |"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/reports.md lacks the row: %s", row)
		}
	}
}

func TestKindsFollowNamesAndTypes(t *testing.T) {
	table := query(t, new(querytest.Study), queries.Scope{},
		"select 0.5 as cited_share, 0.1 as low, 0.9 as high, 2 as rate, 1.5 as mean_high, 0.5 as accurate, current_date, [1]")
	var got []queries.Kind
	for _, column := range table.Columns {
		got = append(got, column.Kind)
	}
	want := []queries.Kind{queries.Rate, queries.Low, queries.High, queries.Integer, queries.Number, queries.Number, queries.Date, queries.Nested}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

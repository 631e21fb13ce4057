package queries_test

import (
	"database/sql"
	"fmt"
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

func TestStreamKeepsEveryRowOfALargeResultInOrder(t *testing.T) {
	const rows = 130_000
	session, err := queries.Open(t.Context(), new(querytest.Study).DB(t).DB, queries.Scope{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	var table queries.Table
	if err := session.Stream(t.Context(), &table, fmt.Sprintf("from range(%d) order by 1 desc;", rows)); err != nil || len(table.Rows) != rows {
		t.Fatalf("got %d rows and error %v", len(table.Rows), err)
	}
	for i, row := range table.Rows {
		if row[0] != int64(rows-1-i) {
			t.Fatalf("row %d is %v", i, row)
		}
	}
}

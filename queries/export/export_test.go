package export_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"citetrace/queries"
	"citetrace/queries/export"
	"citetrace/queries/querytest"
	"citetrace/schema"
)

// newStudy has a listed prompt under two accounts, a branch copy, and an
// unlisted turn with no time.
func newStudy() *querytest.Study {
	s := &querytest.Study{Labels: schema.Labels{
		Accounts: []schema.AccountLabel{{Account: "anna", Attributes: map[string]string{"country": "PL"}}, {Account: "ben"}},
		Prompts:  []schema.PromptLabel{{Key: schema.PromptKey("=1+1"), Prompt: "=1+1", Topic: "sums"}},
		Brands:   []schema.BrandLabel{{Brand: "Box", Aliases: []string{"Box, Inc."}}},
	}}
	s.Ask("anna", "=1+1", "a.com/1* bright", "a.com/2 serp").Answer = " \u00a0-two,\n\"quoted\""
	s.Ask("anna", "=1+1").MessageID = "m0"
	s.Ask("ben", "=1+1", "b.com/1").AskedAt = time.Date(2026, time.July, 31, 23, 59, 0, 0, time.UTC)
	undated := s.Ask("ben", "private", "c.com/1")
	undated.AskedAt, undated.Engine = time.Time{}, "claude"
	return s
}

func session(t *testing.T, s *querytest.Study, scope queries.Scope) *queries.Session {
	t.Helper()
	session, err := queries.Open(t.Context(), s.DB(t).DB, scope)
	must(t, err)
	t.Cleanup(func() { must(t, session.Close()) })
	return session
}

func write(t *testing.T, s *querytest.Study, scope queries.Scope, format export.Format, dir string) map[string]int64 {
	t.Helper()
	written, err := export.Write(t.Context(), session(t, s, scope), format, dir)
	must(t, err)
	rows := map[string]int64{}
	for _, table := range written {
		rows[table.Table] = table.Rows
	}
	return rows
}

func read(t *testing.T, s *querytest.Study, query string, args ...any) *queries.Table {
	t.Helper()
	table, err := session(t, s, queries.Scope{}).Query(t.Context(), query, args...)
	must(t, err)
	return table
}

func files(t *testing.T, dir string) (paths []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestParquetHoldsEveryTableExactly(t *testing.T) {
	s, dir := newStudy(), filepath.Join(t.TempDir(), "it's new")
	written := write(t, s, queries.Scope{}, export.Parquet, dir)

	stored := read(t, s, `select table_name, string_agg(column_name, ', ' order by column_index) from duckdb_columns()
		where database_name = current_database() and table_oid in (select table_oid from duckdb_tables())
		and table_name <> 'citetrace_format' group by all`)
	if len(written) != len(stored.Rows) {
		t.Errorf("wrote %v, but the database has %d tables", written, len(stored.Rows))
	}
	for _, table := range stored.Rows {
		copied := fmt.Sprintf("select %s from read_parquet($1)", table[1])
		differing := read(t, s, fmt.Sprintf("(from %[1]s except all %[2]s) union all (%[2]s except all from %[1]s)", table[0], copied),
			filepath.Join(dir, fmt.Sprint(table[0]), "**", "*.parquet"))
		if len(differing.Rows) > 0 {
			t.Errorf("%s differs in %v", table[0], differing.Rows)
		}
	}

	want := []string{
		"engine=chatgpt/month=2026-06/data_0.parquet",
		"engine=chatgpt/month=2026-07/data_0.parquet",
		"engine=claude/month=__HIVE_DEFAULT_PARTITION__/data_0.parquet",
	}
	if diff := cmp.Diff(want, files(t, filepath.Join(dir, "sources"))); diff != "" {
		t.Errorf("partitions of sources (-want +got):\n%s", diff)
	}
	flags := read(t, s, "from read_parquet(?) order by conversation_id", filepath.Join(dir, "records", "**", "*.parquet"))
	querytest.Want(t, flags, "month topic is_listed is_branch_copy is_in_scope",
		"2026-06 sums true false true", "2026-06 sums true true false", "2026-07 sums true false true", "- - false false false")
}

func TestCSVKeepsTextAsText(t *testing.T) {
	s, dir := newStudy(), t.TempDir()
	write(t, s, queries.Scope{}, export.CSV, dir)

	record := read(t, s, "select prompt, answer, reasoning from read_csv(?) where conversation_id = 'c0'", filepath.Join(dir, "records.csv"))
	if diff := cmp.Diff([][]any{{"'=1+1", "' \u00a0-two,\n\"quoted\"", nil}}, record.Rows); diff != "" {
		t.Errorf("records.csv (-want +got):\n%s", diff)
	}
	for name, want := range map[string]string{
		"brands.csv":   "brand,aliases,domains\nBox,\"[\"\"Box, Inc.\"\"]\",\n",
		"mentions.csv": "record_id,kind,name,category,merchant,price,rating,review_count\n",
	} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
			t.Errorf("%s is %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestFiltersReachEveryTable(t *testing.T) {
	for _, format := range []export.Format{export.CSV, export.Parquet} {
		rows := write(t, newStudy(), queries.Scope{Accounts: []string{"ben"}}, format, t.TempDir())
		for table, want := range map[string]int64{"records": 2, "sources": 2, "citations": 0, "record_files": 2, "files": 1, "accounts": 1, "prompts": 1} {
			if rows[table] != want {
				t.Errorf("%s: %s has %d rows, want %d", format, table, rows[table], want)
			}
		}
	}
}

func TestOnlyTheOwnerCanRead(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tables")
	write(t, newStudy(), queries.Scope{}, export.Parquet, dir)
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAnExportReplacesTheLastOneWhole(t *testing.T) {
	s, dir, fresh := newStudy(), t.TempDir(), t.TempDir()
	narrow := queries.Scope{Accounts: []string{"anna"}}
	write(t, s, queries.Scope{}, export.CSV, dir)
	write(t, s, queries.Scope{}, export.Parquet, dir)
	must(t, os.MkdirAll(filepath.Join(dir, ".citetrace-partial-1", "sources"), 0o700)) // as a killed run leaves
	write(t, s, narrow, export.Parquet, dir)
	write(t, s, narrow, export.Parquet, fresh)
	if diff := cmp.Diff(files(t, fresh), files(t, dir)); diff != "" {
		t.Errorf("stale files (-want +got):\n%s", diff)
	}
}

func TestOtherFilesAreNeverTouched(t *testing.T) {
	s := newStudy()
	for _, own := range []string{"notes.txt", "brands/data_0.parquet", "sources/engine=chatgpt/mine.parquet"} {
		dir := t.TempDir()
		write(t, s, queries.Scope{}, export.Parquet, dir)
		must(t, os.WriteFile(filepath.Join(dir, own), []byte("mine"), 0o600))
		before := files(t, dir)

		_, err := export.Write(t.Context(), session(t, s, queries.Scope{}), export.Parquet, dir)
		if err == nil || !strings.Contains(err.Error(), own) {
			t.Errorf("with %s in the folder, the error is %v", own, err)
		}
		if kept, _ := os.ReadFile(filepath.Join(dir, own)); string(kept) != "mine" || !cmp.Equal(before, files(t, dir)) {
			t.Errorf("with %s in the folder, it became %v", own, files(t, dir))
		}
	}
}

func TestAnInterruptedExportLeavesNothing(t *testing.T) {
	parent := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := export.Write(ctx, session(t, newStudy(), queries.Scope{}), export.CSV, filepath.Join(parent, "tables"))
	if left, _ := os.ReadDir(parent); err == nil || len(left) > 0 {
		t.Errorf("the error is %v, and %v is left", err, left)
	}
}

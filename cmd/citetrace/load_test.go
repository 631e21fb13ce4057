package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/ingest/ingesttest"
	"citetrace/schema"
	"citetrace/schema/store"
	"citetrace/schema/store/storetest"
)

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, code := citetrace(t, args...)
	if code != exitOK && code != exitPartial {
		t.Fatalf("citetrace %s exits %d:\n%s%s", strings.Join(args, " "), code, stdout, stderr)
	}
	return stdout
}

func writeFile(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// dump checks a database's invariants and lists the rows of its turn tables.
func dump(t *testing.T, path string, tables ...string) (rows []string) {
	t.Helper()
	db, err := store.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	storetest.Check(t, db)
	for _, table := range schema.TurnTables() {
		if len(tables) > 0 && !slices.Contains(tables, table.Name) {
			continue
		}
		var text string
		query := fmt.Sprintf("select coalesce(string_agg('%[1]s ' || to_json(t), chr(10) order by to_json(t)), '') from %[1]s as t", table.Name)
		if err := db.QueryRowContext(t.Context(), query).Scan(&text); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, strings.Split(text, "\n")...)
	}
	return rows
}

// A sentFile is a file's content with the account that sent it.
type sentFile struct {
	account string
	data    []byte
}

// overlappingCaptures holds the same turns as exports, whole and cut streams,
// HARs and answerless hand-offs, some under two accounts.
func overlappingCaptures(t *testing.T) (files []sentFile) {
	for _, path := range ingesttest.Fixtures(t, "../../ingest/chatgpt/testdata/*") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var conversations []json.RawMessage
		if !strings.Contains(path, "export") || json.Unmarshal(data, &conversations) != nil {
			files = append(files, sentFile{"anna", data}, sentFile{"anna", data[:len(data)/3]}, sentFile{"zed", data[:len(data)*3/5]})
		}
		for _, c := range conversations {
			poorer := bytes.ReplaceAll(bytes.ReplaceAll(c, []byte("search_result_groups"), []byte("x")), []byte("1780000900"), []byte("1780009000"))
			files = append(files, sentFile{"zed", c}, sentFile{"zed", poorer})
		}
	}
	return files
}

func TestAnyOrderSplitRepetitionAndWrappingGivesTheSameTables(t *testing.T) {
	files, folder := overlappingCaptures(t), t.TempDir()
	wrappers := []func([]byte) []byte{
		bytes.Clone, ingesttest.Gzip, ingesttest.Zstd,
		func(data []byte) []byte { return append([]byte("\uFEFF"), data...) },
		func(data []byte) []byte { return ingesttest.Zip(ingesttest.Members{"x": ingesttest.Gzip(data)}) },
		func(data []byte) []byte { return ingesttest.Gzip(ingesttest.Tar(ingesttest.Members{"x": data})) },
	}
	var want []string
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		var arguments []string
		for i, f := range slices.Concat(files, files[:random.IntN(len(files))]) {
			path := filepath.Join(folder, fmt.Sprint(seed, "-", i))
			arguments = append(arguments, f.account+"="+writeFile(t, path, wrappers[random.IntN(len(wrappers))](f.data)))
		}
		random.Shuffle(len(arguments), func(i, j int) { arguments[i], arguments[j] = arguments[j], arguments[i] })
		db, loads := filepath.Join(folder, fmt.Sprint(seed, ".duckdb")), 0
		for batch := range slices.Chunk(arguments, len(arguments)/int(seed+1)+1) {
			target := db
			if loads++; seed%2 == 1 { // loaded elsewhere, then merged
				target = fmt.Sprint(db, loads)
			}
			if mustRun(t, append([]string{"ingest", "--db", target}, batch...)...); target != db {
				mustRun(t, "merge", "--db", db, target, target)
			}
		}
		if got := dump(t, db); want == nil {
			want = got
		} else if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d (-one load +this):\n%s", seed, diff)
		}
	}
}

func TestANewerParserReadsAFileAgainAndReplacesItsRecords(t *testing.T) {
	db, file := filepath.Join(t.TempDir(), "a.duckdb"), "../../ingest/chatgpt/testdata/export-2023.json"
	mustRun(t, "ingest", "--db", db, file)
	want := dump(t, db)
	execute(t, db, `update files set parser_version = -1; update record_files set copy_hash = 0;
		update records set parser_version = -1, answer = answer || ' and what the old parser made up'`)
	if receipt := mustRun(t, "ingest", "--db", db, file); !strings.Contains(receipt, "1 loaded") {
		t.Error(receipt)
	}
	if diff := cmp.Diff(want, dump(t, db)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := mustRun(t, "sql", "--db", db, "--format", "csv", "select count(*) as n from files, record_files"); got != "n\n1\n" {
		t.Errorf("the older reading's provenance must go, got %q", got)
	}
}

func TestATurnKeepsItsProvenanceWhenItsFileIsOverwritten(t *testing.T) {
	db, path := filepath.Join(t.TempDir(), "a.duckdb"), filepath.Join(t.TempDir(), "x.json")
	const conversation = `{"id":"%s","mapping":{"u":{"message":{"author":{"role":"user"}}}}}`
	for _, content := range []string{"[" + conversation + " broken]", conversation} {
		mustRun(t, "ingest", "--db", db, writeFile(t, path, fmt.Appendf(nil, content, fmt.Sprint(len(content)))))
	}
	if got := mustRun(t, "sql", "--db", db, "--format", "csv", "select count(*) as n from records semi join record_files using (record_id)"); got != "n\n2\n" {
		t.Errorf("got %q", got)
	}
}

func execute(t *testing.T, path, statements string) {
	t.Helper()
	db, err := store.OpenForWriting(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), statements); err != nil {
		t.Fatal(err)
	}
}

func TestAScrubbedCaptureLoadsToTheSameEvidence(t *testing.T) {
	folder := t.TempDir()
	raw, scrubbed, zip := filepath.Join(folder, "raw"), filepath.Join(folder, "scrubbed"), filepath.Join(folder, "out.zip")
	mustRun(t, "ingest", "--db", raw, "../../sample-data")
	mustRun(t, "scrub", "-o", zip, "../../sample-data")
	mustRun(t, "ingest", "--db", scrubbed, zip)
	whole := dump(t, raw)
	mustRun(t, "ingest", "--db", raw, zip)
	if diff := cmp.Diff(whole, dump(t, raw)); diff != "" {
		t.Errorf("loading the scrubbed copy beside the original changed it:\n%s", diff)
	}
	for _, table := range []string{"sources", "queries", "citations"} {
		execute(t, raw, "delete from "+table+" where record_id not in (select record_id from records where searched)")
	}
	if diff := cmp.Diff(dump(t, raw, "sources", "queries", "citations"), dump(t, scrubbed, "sources", "queries", "citations")); diff != "" {
		t.Errorf("(-raw +scrubbed):\n%s", diff)
	}
}

func TestForgetLeavesNoTraceInTheFile(t *testing.T) {
	folder := t.TempDir()
	db, rest := filepath.Join(folder, "a.duckdb"), filepath.Join(folder, "rest.duckdb")
	secret := strings.Repeat("PRIVATEwords ", 1000)
	export := `{"id":"c","mapping":{"u":{"message":{"author":{"role":"user"},"content":{"parts":["` + secret + `"]}}}}}`
	file := writeFile(t, filepath.Join(folder, "withdrawn.json"), []byte(export))
	others := "other=../../ingest/chatgpt/testdata/export-2026.json"
	mustRun(t, "ingest", "--db", db, "withdrawn="+file, file, others)
	mustRun(t, "ingest", "--db", rest, others)
	holds := func(word string) bool {
		data, _ := os.ReadFile(db)
		return bytes.Contains(data, []byte(word))
	}
	if !holds("PRIVATEwords") {
		t.Fatal("the text is not visible in the file, so this test would prove nothing")
	}
	mustRun(t, "forget", "--db", db, "--account", "withdrawn", "--yes")
	if holds("PRIVATEwords") || holds("withdrawn") {
		t.Error("the participant is still in the file")
	}
	if diff := cmp.Diff(dump(t, rest), dump(t, db)); diff != "" {
		t.Errorf("(-never loaded +forgotten):\n%s", diff)
	}
	if info, _ := os.Stat(db); info.Mode().Perm() != 0o600 {
		t.Errorf("the new file has mode %v", info.Mode())
	}
	execute(t, db, "create table notes as from records")
	if _, stderr, code := citetrace(t, "forget", "--db", db, "--account", "other", "--yes"); code != exitFailed || !strings.Contains(stderr, "(notes)") {
		t.Errorf("an analyst's table must stop it, got %d: %s", code, stderr)
	}
}

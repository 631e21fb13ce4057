// Package storetest makes real databases for tests.
package storetest

import (
	"path/filepath"
	"testing"
	"time"

	"citetrace/schema"
	"citetrace/schema/store"
)

// File writes the labels and turns to a new database and returns its path.
// Turns with no account are unassigned.
func File(t testing.TB, labels schema.Labels, turns ...*schema.Turn) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.duckdb")
	db, err := store.OpenForWriting(t.Context(), path)
	must(t, err)
	loader, err := db.NewLoader(t.Context())
	must(t, err)
	file := &schema.File{
		ID: "test", Path: "test.json", Account: schema.Unassigned, Outcome: schema.Loaded,
		Records: int32(len(turns)), ParserVersion: schema.ParserVersion, LoadedAt: time.Now(),
	}
	copies := make([]schema.Copy, len(turns))
	for i, turn := range turns {
		if turn.Account == "" {
			turn.Account = schema.Unassigned
		}
		must(t, turn.Validate())
		copies[i] = schema.Copy{Turn: turn, FileID: file.ID, Entry: schema.Ordinal(i + 1), Shape: "stream"}
	}
	must(t, loader.Write(copies))
	_, err = loader.Finish([]*schema.File{file}, labels)
	must(t, err)
	must(t, db.Close())
	return path
}

// Open opens a database for reading until the test ends.
func Open(t testing.TB, path string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), path)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// New is File followed by Open.
func New(t testing.TB, labels schema.Labels, turns ...*schema.Turn) *store.DB {
	t.Helper()
	return Open(t, File(t, labels, turns...))
}

// Check fails the test if the database breaks an invariant of the schema.
func Check(t testing.TB, db *store.DB) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), schema.ChecksSQL)
	must(t, err)
	defer rows.Close()
	for rows.Next() {
		var fault, id string
		must(t, rows.Scan(&fault, &id))
		t.Errorf("record %s: %s", id, fault)
	}
	must(t, rows.Err())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

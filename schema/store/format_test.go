package store_test

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/schema"
	"citetrace/schema/store"
	"citetrace/schema/store/storetest"
)

// Files of a released format exist, so its tables never change.
func TestTheTablesAreThoseOfTheFormatVersion(t *testing.T) {
	var got string
	err := storetest.New(t, schema.Labels{}).QueryRowContext(t.Context(), `
		select string_agg(concat_ws(' ', table_name, column_name, data_type) || chr(10), '' order by table_name, column_index)
		from duckdb_columns() semi join duckdb_tables() using (table_oid) where database_name = current_database()`).Scan(&got)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile(fmt.Sprintf("testdata/format-%d.txt", schema.FormatVersion))
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("a change to the tables needs a new format version, a migration and a new list (-want +got):\n%s", diff)
	}
}

func TestOutdatedViewsAreRenewedOnOpening(t *testing.T) {
	path := storetest.File(t, schema.Labels{}, kettleTurn(func(*schema.Builder) {}))
	db, err := store.OpenForWriting(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.ExecContext(t.Context(), "drop view records_in_scope; update citetrace_format set views_hash = 'older'")
	if err = errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	var turns int
	if err := storetest.Open(t, path).QueryRowContext(t.Context(), "select count(*) from records_in_scope").Scan(&turns); err != nil || turns != 1 {
		t.Errorf("got %d turns, %v", turns, err)
	}
}

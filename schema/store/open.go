// Package store opens, migrates and writes the DuckDB database.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
)

// A DB is an open database. Its tables and views need no qualifier.
type DB struct {
	*sql.DB
	path      string
	state     state
	memory    memoryLimit
	isWritten bool
	cleanUp   []func()
}

const (
	// The file is attached under a fixed name to an in-memory instance: only
	// ATTACH takes a row group size, and any file name is safe in it.
	catalog  = "study"
	settings = "?autoinstall_known_extensions=false&allow_community_extensions=false"

	// Each writer holds a row group per table in memory, so small ones keep
	// memory flat. With no write-ahead log nothing is written twice, and all that
	// a command did becomes durable at once, in the checkpoint of Close.
	writeOptions = "row_group_size 12288, recovery_mode no_wal_writes"
	// Vacuuming would merge and compress row groups a second time.
	writeSettings = "set max_vacuum_tasks = 0; set write_buffer_row_group_count = 1; set checkpoint_threshold = '1TB'"
)

// Open opens an existing database for reading.
func Open(ctx context.Context, path string) (*DB, error) { return open(ctx, path, state.isCurrent) }

// open first brings a database up to date unless isUsable holds.
func open(ctx context.Context, path string, isUsable func(state) bool) (*DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no database at %s; check the path, or create it with `citetrace ingest`", path)
	}
	db, err := attach(ctx, path, "read_only")
	if err != nil {
		return nil, err
	}
	state, err := db.inspect(ctx)
	if err == nil && isUsable(state) {
		return db, nil
	}
	if err = errors.Join(err, db.Close()); err != nil {
		return nil, err
	}
	if db, err = OpenForWriting(ctx, path); err != nil {
		return nil, fmt.Errorf("bringing the database up to date: %w", err)
	}
	if err = db.Close(); err != nil {
		return nil, err
	}
	return attach(ctx, path, "read_only")
}

// OpenForWriting opens a database, creating it or bringing it up to date.
func OpenForWriting(ctx context.Context, path string) (*DB, error) {
	db, err := OpenForLoading(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(db.needMemory(ctx, roomyMegabytes), db.upgrade(ctx)); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// OpenForLoading leaves it to NewLoader to create the tables, so that parsing
// can start meanwhile.
func OpenForLoading(ctx context.Context, path string) (*DB, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		_ = os.Remove(path) // DuckDB refuses an empty file; if it stays, that error is shown
	}
	restore := createPrivateFiles()
	db, err := attach(ctx, path, writeOptions)
	if err != nil {
		restore()
		return nil, err
	}
	db.cleanUp = append(db.cleanUp, restore)
	if _, err = db.ExecContext(ctx, writeSettings); err == nil {
		db.state, err = db.inspect(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.isWritten = true
	return db, nil
}

// OpenTemporary opens, for loading, a database that is gone once it is closed.
func OpenTemporary(ctx context.Context) (*DB, error) { return attach(ctx, inMemory, "read_write") }

const inMemory = ":memory:"

func attach(ctx context.Context, path, options string) (*DB, error) {
	// Queries that spill write captured text, so they get a private folder.
	spill, err := os.MkdirTemp("", "citetrace-")
	if err != nil {
		return nil, err
	}
	db := &DB{path: path, cleanUp: []func(){func() { _ = os.RemoveAll(spill) }}}
	setUp := fmt.Sprintf("set temp_directory = %s; %s", quote(spill), attachSQL(path, catalog, options))
	connector, err := duckdb.NewConnector(settings, func(conn driver.ExecerContext) error {
		_, err := conn.ExecContext(context.Background(), setUp+"use "+catalog, nil)
		setUp = "" // the first connection is made below, before any other
		return err
	})
	if err != nil {
		return nil, errors.Join(err, os.Remove(spill))
	}
	db.DB = sql.OpenDB(connector)
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(explain(path, err), db.Close())
	}
	return db, nil
}

func attachSQL(path, name, options string) string {
	if absolute, err := filepath.Abs(path); err == nil && path != inMemory {
		path = absolute // or DuckDB would read "md:x" as a service to connect to
	}
	return fmt.Sprintf("attach %s as %s (type duckdb, %s);", quote(path), name, options)
}

// Close makes what was committed durable, and releases the file.
func (db *DB) Close() (err error) {
	if db.isWritten { // DuckDB would do this itself, but not tell of a full disk
		_, err = db.ExecContext(context.Background(), "checkpoint "+catalog)
	}
	err = cmp.Or(explain(db.path, err), db.DB.Close())
	for _, cleanUp := range db.cleanUp {
		cleanUp()
	}
	return err
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// explain turns DuckDB's errors about the file into ones that say what to do.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	switch text := err.Error(); {
	case strings.Contains(text, "Could not set lock"), strings.Contains(text, "already open in"):
		holder := "another program"
		if found := regexp.MustCompile(`(?:held|open) in\s+(.+? \(PID \d+\))`).FindStringSubmatch(text); found != nil {
			holder = found[1]
		}
		return fmt.Errorf("%s is in use by %s; close it there (a DuckDB shell, a notebook, another citetrace), then try again", path, holder)
	case strings.Contains(text, "not a valid DuckDB database"):
		return fmt.Errorf("%s is not a DuckDB database; name a file that `citetrace ingest` wrote", path)
	case strings.Contains(text, "database file with version number"):
		return fmt.Errorf("%s was written by a newer DuckDB than this citetrace has; update citetrace", path)
	case strings.Contains(text, "No space left"), strings.Contains(text, "File too large"), strings.Contains(text, "quota exceeded"):
		return fmt.Errorf("the disk that holds %s is full; free some space, then run the same command to finish", path)
	}
	if _, isDuckDBs := errors.AsType[*duckdb.Error](err); !isDuckDBs || strings.HasPrefix(err.Error(), path) {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// writer is a contender that writes a database of the given name, which is deleted before every round.
func (b *bench) writer(name string, command func(database string, round int) (*exec.Cmd, error)) contender {
	database := filepath.Join(b.scratch, name+".duckdb")
	return contender{output: database, prepare: func(round int) (*exec.Cmd, error) {
		if err := errors.Join(os.RemoveAll(database), os.RemoveAll(database+".wal")); err != nil {
			return nil, err
		}
		return command(database, round)
	}}
}

func (b *bench) ingest(database, path string) *exec.Cmd {
	return exec.Command(b.citetrace, "ingest", "--db", database, "--account", "a", path)
}

// load times citetrace on an input, in a database that holds the earlier inputs and nothing else.
func (b *bench) load(name string, in input, earlier ...input) contender {
	c := b.writer(name, func(database string, _ int) (*exec.Cmd, error) {
		for _, known := range earlier {
			if err := execute(b.ingest(database, known.path)); err != nil {
				return nil, err
			}
		}
		return b.ingest(database, in.path), nil
	})
	c.verify = func() error {
		loaded, err := b.count(c.output)
		if err == nil && loaded != in.planted {
			return fmt.Errorf("%s: citetrace loaded %+v, but the generator planted %+v", in.title, loaded, in.planted)
		}
		return err
	}
	return c
}

func (b *bench) exportSQL(in input) contender {
	return b.writer("export-sql", func(database string, _ int) (*exec.Cmd, error) {
		cmd := exec.Command(filepath.Join(b.peers, "bin", "duckdb"), "-bail", "-f", b.baseline("export.sql"), database)
		cmd.Dir = filepath.Dir(in.path)
		return cmd, nil
	})
}

func (b *bench) harsPy(in input) contender {
	return b.writer("hars-py", func(database string, _ int) (*exec.Cmd, error) {
		return exec.Command(filepath.Join(b.peers, "bin", "python"), b.baseline("hars.py"), in.path, database), nil
	})
}

func (b *bench) baseline(name string) string {
	return filepath.Join(b.root, "cmd", "bench", "baselines", name)
}

func (b *bench) count(database string) (counts, error) {
	rows, err := ask[counts](b, database, "sql", `select (select count(*) from records) as records,
		(select count(*) from sources) as sources, (select count(*) from citations) as citations`)
	if err != nil {
		return counts{}, err
	}
	return rows[0], nil
}

// ask runs a citetrace command and reads its rows, of which there must be some.
func ask[Row any](b *bench, database string, args ...string) ([]Row, error) {
	var out bytes.Buffer
	cmd := exec.Command(b.citetrace, append(args, "--db", database, "--format", "json")...)
	cmd.Stdout = &out
	if err := execute(cmd); err != nil {
		return nil, err
	}
	var rows []Row
	if err := json.Unmarshal(out.Bytes(), &rows); err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: no rows", cmd)
	}
	return rows, nil
}

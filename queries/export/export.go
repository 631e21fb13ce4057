// Package export copies the tables into a folder of CSV or Parquet files. The
// copy is the researcher's own: nothing is withheld, so only its owner may read it.
package export

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"citetrace/queries"
	"citetrace/schema"
)

// A Format is a kind of file.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	Parquet Format = "parquet"
)

// A Written table and its number of rows.
type Written struct {
	Table string
	Rows  int64
}

// A table is the query that gives its rows. Those of a turn are partitioned.
type table struct {
	name, query string
	ofTurn      bool
}

// setUpSQL picks the records that pass the filters. Those off the prompt list
// and branch copies stay, flagged, so that the copy is whole. The settings bound
// memory, in which DuckDB would otherwise keep all that it reads.
const setUpSQL = `
set memory_limit = '1GB';
set threads = least(4, current_setting('threads'));
set preserve_insertion_order = false;
set partitioned_write_flush_threshold = 32768;
create or replace temp table exported as
select record_id, engine, account, strftime(asked_at, '%Y-%m') as month,
    cohort, topic, cluster_id, is_bare_search, is_listed,
    is_branch_copy, is_studied and not is_branch_copy as is_in_scope
from (select *, record_id in (from branch_copies) as is_branch_copy from labelled_records)
where passes_filters`

// Write exports the records that pass the session's filters, with their rows,
// labels and provenance. dir must be new, empty or an unchanged earlier export.
func Write(ctx context.Context, session *queries.Session, format Format, dir string) (written []Written, err error) {
	// DuckDB would expand a leading ~, and read s3://… as an address.
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	err = fillFolder(dir, func(stage string) error {
		if _, err := session.Conn.ExecContext(ctx, setUpSQL); err != nil {
			return err
		}
		var isFiltered bool
		if err := session.Conn.QueryRowContext(ctx, "select (select count(*) from exported) < count(*) from records").Scan(&isFiltered); err != nil {
			return err
		}
		write := map[Format]func(context.Context, *queries.Session, table, string) (int64, error){CSV: writeCSV, Parquet: writeParquet}[format]
		for _, t := range tables(format, isFiltered) {
			rows, err := write(ctx, session, t, filepath.Join(stage, t.name))
			if err != nil {
				return fmt.Errorf("writing %s to %s: %w", t.name, dir, err)
			}
			written = append(written, Written{t.name, rows})
		}
		return nil
	})
	return written, err
}

func tables(format Format, isFiltered bool) []table {
	only := func(condition string) string {
		if isFiltered {
			return " where " + condition
		}
		return ""
	}
	const ofExported = "record_id in (select record_id from exported)"
	ofExportedFile := only("file_id in (select file_id from record_files where " + ofExported + ")")

	list := []table{{"records", "select records.*, exported.* exclude (record_id, engine, account) from records join exported using (record_id)", true}}
	var children []string
	for _, child := range schema.TurnTables()[1:] {
		children = append(children, child.Name)
	}
	for _, name := range append(children, "record_files") {
		query := "from " + name + only(ofExported)
		if format == Parquet {
			query = fmt.Sprintf("select %[1]s.*, engine, month from %[1]s join exported using (record_id)", name)
		}
		list = append(list, table{name, query, true})
	}
	return append(list,
		table{name: "files", query: "from files" + ofExportedFile},
		table{name: "problems", query: "from problems" + ofExportedFile},
		table{name: "accounts", query: "from accounts" + only("lower(account) in (select lower(account) from exported)")},
		table{name: "prompts", query: "from prompts"},
		table{name: "brands", query: "from brands"},
	)
}

// formulaStart matches the text that render's CSV writer also defuses.
const formulaStart = `^([\t\r]|[\s\v\x{85}\pZ]*[=+\-@])`

func writeCSV(ctx context.Context, session *queries.Session, t table, path string) (int64, error) {
	described, err := session.Query(ctx, "select column_name, column_type from (describe "+t.query+")")
	if err != nil {
		return 0, err
	}
	var cells []string
	for _, column := range described.Rows {
		cell := `"%[1]s"`
		switch dbType := fmt.Sprint(column[1]); {
		case dbType == "VARCHAR":
			// Most text starts with a letter or digit, which spares it the slower pattern.
			cell = `if(ascii("%[1]s") between 48 and 60 or ascii("%[1]s") between 65 and 126 or not regexp_matches("%[1]s", %[2]s), "%[1]s", '''' || "%[1]s")`
		case strings.HasSuffix(dbType, "]"), strings.HasPrefix(dbType, "MAP"):
			cell = `to_json("%[1]s")`
		}
		cells = append(cells, fmt.Sprintf(cell+` as "%[1]s"`, column[0], quote(formulaStart)))
	}
	return copyTo(ctx, session, "select "+strings.Join(cells, ", ")+" from ("+t.query+")", path+".csv", "format csv, header")
}

func writeParquet(ctx context.Context, session *queries.Session, t table, dir string) (int64, error) {
	// Each open file holds a row group in memory.
	const options = "format parquet, compression zstd, compression_level 1, row_group_size_bytes '16MB'"
	if t.ofTurn {
		if rows, err := copyTo(ctx, session, t.query, dir, options+", partition_by (engine, month)"); err != nil || rows > 0 {
			return rows, err
		}
	}
	// A table with no rows has no partitions, yet readers need its columns.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return 0, err
	}
	return copyTo(ctx, session, t.query, filepath.Join(dir, "data_0.parquet"), options)
}

func copyTo(ctx context.Context, session *queries.Session, query, path, options string) (rows int64, err error) {
	err = session.Conn.QueryRowContext(ctx, fmt.Sprintf("copy (%s) to %s (%s)", query, quote(path), options)).Scan(&rows)
	return rows, err
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

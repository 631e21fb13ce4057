package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"citetrace/queries"
	"citetrace/queries/render"
)

func sqlCommand() *cli.Command {
	return &cli.Command{
		Name:      "sql",
		Usage:     "run your own SQL, read-only",
		ArgsUsage: "[QUERY]",
		Description: "citetrace sql 'select domain, count(*) from fetched_pages group by all'\n" +
			"citetrace sql -f question.sql --account anna --format csv\n" +
			"citetrace sql 'show tables'\n\n" +
			"With no query, or with -, it reads standard input. Of several statements, the last\n" +
			"one's rows are shown. Filters act on the views, such as turns, not on the tables.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "file", Aliases: []string{"f"}, Usage: "read the SQL from `FILE`", TakesFile: true},
			dbFlag(), formatFlag(), byFlag(),
		}, filterFlags()...),
		Action: runSQL,
	}
}

func runSQL(c *cli.Context) error {
	format, err := formatOf(c)
	if err != nil {
		return err
	}
	scope, err := scopeOf(c)
	if err != nil {
		return err
	}
	text, err := sqlText(c)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return usageErrorf("give a query, as in: citetrace sql 'select count(*) from records'")
	}
	return withSession(c, scope, func(session *queries.Session) error {
		out := render.NewWriter(c.App.Writer, c.App.ErrWriter, format)
		if err := session.Stream(c.Context, out, text); err != nil {
			return explainSQL(err)
		}
		return out.End(&queries.Table{})
	})
}

func sqlText(c *cli.Context) (string, error) {
	source, path, query := c.App.Reader, c.String("file"), c.Args().First()
	switch stdin, isFile := source.(*os.File); {
	case c.NArg() > 1:
		return "", usageErrorf("give the query as one argument, in quotes")
	case c.NArg() == 1 && c.IsSet("file"):
		return "", usageErrorf("give a query or -f FILE, not both")
	case c.NArg() == 1 && query != "-":
		return query, nil
	case c.IsSet("file") && path != "-":
		file, err := os.Open(path)
		if err != nil {
			return "", fmt.Errorf("%w; give -f a file of SQL", err)
		}
		defer file.Close()
		source = file
	case c.NArg() == 0 && !c.IsSet("file") && isFile && term.IsTerminal(int(stdin.Fd())):
		return "", nil
	}
	text, err := io.ReadAll(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	return string(text), err
}

// explainSQL adds the next step to DuckDB's own message.
func explainSQL(err error) error {
	switch text := err.Error(); {
	case strings.Contains(text, "read-only mode"):
		return fmt.Errorf("sql only reads the database; use `create temp table` for scratch work, and `citetrace ingest` to change data or labels (%w)", err)
	case strings.Contains(text, "unsupported data type"), strings.Contains(text, "API error: empty name"):
		return fmt.Errorf("a column's type cannot be read after other statements; cast it with ::varchar (%w)", err)
	case text == "empty query":
		return errors.New("the SQL holds only comments; add a query")
	case strings.Contains(text, "Catalog Error: Table"):
		return fmt.Errorf("%w\n`citetrace sql 'show tables'` lists the tables and views", err)
	case strings.Contains(text, "Binder Error: Referenced column"):
		return fmt.Errorf("%w\n`citetrace sql 'describe TABLE'` lists a table's columns", err)
	}
	return err
}

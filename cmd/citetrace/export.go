package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"citetrace/queries"
	"citetrace/queries/export"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:  "export",
		Usage: "write the tables",
		Flags: append([]cli.Flag{
			dbFlag(),
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "the `PATH`", TakesFile: true},
			&cli.StringFlag{Name: "format", Usage: "csv or parquet"},
		}, filterFlags()...),
		Action: func(c *cli.Context) error {
			scope, err := scopeOf(c)
			if err != nil {
				return err
			}
			format, err := choiceOf(c, "format", []string{"csv", "parquet"})
			if err != nil {
				return err
			}
			if format == "" || c.String("output") == "" {
				return usageErrorf("give --format and -o")
			}
			return exportTables(c, scope, export.Format(format), c.String("output"))
		},
	}
}

func exportTables(c *cli.Context, scope queries.Scope, format export.Format, dir string) error {
	if extension := strings.ToLower(filepath.Ext(dir)); extension == ".csv" || extension == ".xlsx" {
		return usageErrorf("--format %s writes a folder of tables; name a folder with -o, such as -o tables", format)
	}
	return withSession(c, scope, func(session *queries.Session) error {
		written, err := export.Write(c.Context, session, format, dir)
		if err != nil {
			return err
		}
		fmt.Fprintf(c.App.ErrWriter, "Wrote %d tables to %s\n", len(written), printable(dir))
		for _, table := range written {
			fmt.Fprintf(c.App.ErrWriter, "  %-16s %12s\n", table.Table, humanize.Comma(table.Rows))
		}
		fmt.Fprintln(c.App.ErrWriter, "This is your own full copy: it holds private prompts, answers and account names, and only you can read it.\n"+
			"To share results, write the workbook: citetrace export -o report.xlsx")
		return nil
	})
}

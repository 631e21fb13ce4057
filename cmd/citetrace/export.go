package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v2"

	"citetrace/queries"
	"citetrace/queries/export"
	"citetrace/queries/render"
	"citetrace/queries/workbook"
)

const xlsx = "xlsx"

func exportCommand() *cli.Command {
	const forWorkbook = "Workbook:"
	return &cli.Command{
		Name:      "export",
		Usage:     "write the Excel report, or the tables as CSV or Parquet",
		UsageText: "citetrace export [-o report.xlsx] [options]\ncitetrace export --format csv|parquet -o FOLDER [options]",
		Description: "The workbook is made to be sent: it withholds names and private text, and says so.\n" +
			"The tables are your own full copy, for your own tools.",
		Flags: append([]cli.Flag{
			dbFlag(),
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `PATH`", DefaultText: "report.xlsx", TakesFile: true},
			&cli.StringFlag{Name: "format", Usage: "write as `FORMAT`: xlsx, csv or parquet", Value: xlsx},
			&cli.BoolFlag{Name: "with-text", Usage: "show all prompts, searches, claims, pages, answers and reasoning", Category: forWorkbook, DisableDefaultText: true},
			&cli.BoolFlag{Name: "with-names", Usage: "show account names, conversation ids and file paths", Category: forWorkbook, DisableDefaultText: true},
			&cli.IntFlag{
				Name: "detail-rows", Usage: "sample the turns so that no detail table passes `N` rows; 0 keeps all",
				Value: workbook.DefaultDetailRows, Category: forWorkbook,
			},
			&cli.IntFlag{Name: "context", Usage: "a self-hosted model's context window in `TOKENS`", DefaultText: "262000", Category: forWorkbook},
		}, filterFlags()...),
		Action: runExport,
	}
}

func runExport(c *cli.Context) error {
	if c.Args().Present() {
		return usageErrorf("export takes no arguments; to name the output, write -o %s", c.Args().First())
	}
	scope, err := reportScope(c, xlsx)
	if err != nil {
		return err
	}
	format, err := choiceOf(c, "format", []string{xlsx, string(export.CSV), string(export.Parquet)})
	if err != nil {
		return err
	}
	if format == xlsx {
		return exportWorkbook(c, scope, cmp.Or(c.String("output"), "report.xlsx"))
	}
	return exportTables(c, scope, export.Format(format), c.String("output"))
}

func exportWorkbook(c *cli.Context, scope queries.Scope, path string) (err error) {
	options := workbook.Options{
		Scope: scope, WithText: c.Bool("with-text"), WithNames: c.Bool("with-names"), DetailRows: c.Int("detail-rows"),
		Version: c.App.Version, Made: time.Now(),
	}
	if options.DetailRows < 0 {
		return usageErrorf("--detail-rows cannot be negative; 0 keeps all rows")
	}
	if err := checkWorkbookPath(path, c.String("db")); err != nil {
		return err
	}
	db, err := openStudy(c)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	mode := os.FileMode(0o666)
	if options.WithText || options.WithNames {
		mode = 0o600
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(mode))
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; name another file with -o", path, cmp.Or(errors.Unwrap(err), err))
	}
	defer func() { err = errors.Join(err, file.Cleanup()) }()
	receipt, err := workbook.Write(c.Context, db.DB, file, options)
	if err = cmp.Or(c.Err(), err); err == nil {
		err = file.CloseAtomicallyReplace()
	}
	if err == nil {
		printWorkbookReceipt(c, path, receipt)
	}
	return err
}

func checkWorkbookPath(path, database string) error {
	target, _ := os.Stat(path) // nil if it is new
	source, _ := os.Stat(database)
	switch {
	case os.SameFile(target, source):
		return usageErrorf("%s is the database; name another file with -o", path)
	case target != nil && !target.Mode().IsRegular(), !strings.EqualFold(filepath.Ext(path), "."+xlsx):
		return usageErrorf("the workbook needs a file whose name ends in .xlsx, not %s; for a folder of tables, add --format csv or --format parquet", path)
	}
	return nil
}

func printWorkbookReceipt(c *cli.Context, path string, receipt workbook.Receipt) {
	render.Notes(c.App.ErrWriter, receipt.Hints)
	fmt.Fprintf(c.App.Writer, "Wrote %s: %s from %s %s.\n", printable(path), english.Plural(int(receipt.Findings), "finding", ""),
		humanize.Comma(receipt.Turns), english.PluralWord(int(receipt.Turns), "turn", ""))
	notes := receipt.Scope
	if receipt.Sampled != "" {
		notes = append(notes, receipt.Sampled+" Raise --detail-rows for more, or take every row with --format parquet.")
	}
	if receipt.Shortened > 0 {
		notes = append(notes, fmt.Sprintf("Cut at Excel's limit of 32,767 characters, and marked so: %s. The database has the full text.",
			english.Plural(receipt.Shortened, "cell", "")))
	}
	if receipt.WithheldNames != "" {
		notes = append(notes, "Withheld (--with-names shows them): "+receipt.WithheldNames)
	}
	if receipt.WithheldText != "" {
		notes = append(notes, "Withheld (--with-text shows it): "+receipt.WithheldText)
	}
	if c.Bool("with-text") || c.Bool("with-names") {
		notes = append(notes, "This workbook holds private text or names, so only you can read the file. Check it before you send it.")
	}
	render.Notes(c.App.ErrWriter, notes)
}

func exportTables(c *cli.Context, scope queries.Scope, format export.Format, dir string) error {
	if extension := strings.ToLower(filepath.Ext(dir)); dir == "" || extension == ".csv" || extension == "."+xlsx {
		return usageErrorf("--format %s writes a folder of tables; name one with -o, as in -o tables", format)
	}
	if c.IsSet("detail-rows") {
		return usageErrorf("--detail-rows is for the workbook; --format %s writes every row", format)
	}
	return withSession(c, scope, func(session *queries.Session) error {
		written, err := export.Write(c.Context, session, format, dir)
		if err != nil {
			return cmp.Or(c.Err(), err)
		}
		fmt.Fprintf(c.App.Writer, "Wrote %d tables to %s:\n", len(written), printable(dir))
		for _, table := range written {
			fmt.Fprintf(c.App.Writer, "  %-16s %12s\n", table.Table, humanize.Comma(table.Rows))
		}
		render.Notes(c.App.ErrWriter, []string{
			"This is your own full copy. It holds private prompts, answers and account names, so only you can read it. " +
				"To share results, write the workbook: citetrace export -o report.xlsx",
		})
		return nil
	})
}

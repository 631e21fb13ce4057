// Samplegen writes synthetic captures in the wire shapes of real ones, and counts what it planted in them.
//
// A turn (turn.go) is planted first: from catalog.json in the study_*.go files, or from a
// Zipf vocabulary in the bulk_*.go files. The other files spell turns in a wire format, and truth.go counts them.
// It imports no other citetrace package, so its counts are independent of the loader that they check.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"
)

func main() {
	if err := run(os.Args, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "samplegen:", err)
		os.Exit(1)
	}
}

func run(args []string, stdout, stderr io.Writer) error {
	c, err := loadCatalog()
	if err != nil {
		return err
	}
	study := &cli.Command{
		Name:   "study",
		Usage:  "write the small study that is committed as sample-data",
		Flags:  []cli.Flag{&cli.StringFlag{Name: "o", Usage: "write into `FOLDER`", Required: true}},
		Action: func(ctx *cli.Context) error { return writeStudy(c, ctx.String("o")) },
	}
	app := &cli.App{
		Name: "samplegen", Usage: "write synthetic captures, the same bytes every time",
		Writer: stdout, ErrWriter: stderr, HideHelpCommand: true,
		Commands: append([]*cli.Command{study}, bulkCommands(c)...),
	}
	return app.Run(args)
}

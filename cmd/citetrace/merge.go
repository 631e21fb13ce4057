package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"citetrace/schema/store"
)

func mergeCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge",
		Usage:     "fold in databases that were loaded elsewhere",
		ArgsUsage: "OTHER.duckdb...",
		Description: "The result is that of one load of all the files. Each database goes in whole or not at all.\n\n" +
			"citetrace merge --db study.duckdb lab-1.duckdb lab-2.duckdb",
		Flags: []cli.Flag{dbFlag()},
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				return usageErrorf("name the databases to fold in")
			}
			db, err := store.OpenForWriting(c.Context, c.String("db"))
			if err != nil {
				return err
			}
			return errors.Join(merge(c, db), db.Close())
		},
	}
}

func merge(c *cli.Context, db *store.DB) error {
	before, err := db.Count(c.Context)
	if err != nil {
		return err
	}
	var failures []error
	for _, path := range c.Args().Slice() {
		folded, err := db.Fold(c.Context, path)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		fmt.Fprintf(c.App.Writer, "%s: %s\n", oneLine(path), describeFolded(folded))
	}
	if len(failures) == c.NArg() {
		return errors.Join(failures...)
	}
	summary, err := db.Summarise(c.Context, before, nil)
	if err != nil {
		return err
	}
	printCounts(c.App.Writer, summary, c.String("db"))
	if len(failures) == 0 {
		return nil
	}
	fmt.Fprintln(c.App.Writer, "\nProblems")
	for _, failure := range failures {
		fmt.Fprintf(c.App.Writer, "  %s\n", oneLine(failure.Error()))
	}
	return errPartial
}

func describeFolded(folded store.Folded) string {
	text := counted(folded.Turns, "turn")
	if folded.Overlapping > 0 {
		text += fmt.Sprintf(", %d of them already here", folded.Overlapping)
	}
	if folded.UnderTwoAccounts > 0 {
		text += fmt.Sprintf("; %d are under two accounts and count once, with the name that sorts first", folded.UnderTwoAccounts)
	}
	if len(folded.ConflictingLabels) > 0 {
		text += fmt.Sprintf("; its labels (%s) differ from those here, which stay; ingest a label file to replace them",
			strings.Join(folded.ConflictingLabels, ", "))
	}
	return text
}

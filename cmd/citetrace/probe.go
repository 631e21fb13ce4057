package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"citetrace/ingest/input"
	"citetrace/ingest/probe"
)

func probeCommand() *cli.Command {
	return &cli.Command{
		Name:      "probe",
		Usage:     "ask your own SearXNG for phrases in several locales, and load the answers",
		UsageText: "citetrace probe --url URL --phrases FILE [options]",
		Description: "This is the only command that uses the network. The answers are saved as a HAR;\n" +
			"a run that stops early keeps and loads what it has.\n\n" +
			"citetrace probe --url http://localhost:8080 --locale all,pl,pl-PL --phrases phrases.txt\n" +
			"citetrace report search-locales",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "url", Usage: "the `URL` of your instance"},
			&cli.StringFlag{Name: "phrases", Usage: "a text `FILE` with one phrase on each line", TakesFile: true},
			&cli.StringSliceFlag{Name: "locale", Usage: "a `LIST` such as all,pl,pl-PL", Value: cli.NewStringSlice("all")},
			&cli.StringFlag{
				Name: "output", Aliases: []string{"o"}, Usage: "the HAR `FILE` to create",
				DefaultText: "probe-TIME.har", TakesFile: true,
			},
			pauseFlag(),
			&cli.DurationFlag{Name: "timeout", Usage: "the `TIME` allowed for one search", Value: 30 * time.Second},
			&cli.DurationFlag{Name: "max-wait", Usage: "the longest `TIME` to wait on Retry-After", Value: 2 * time.Minute},
			accountFlag(), dbFlag(),
		},
		Action: runProbe,
	}
}

func runProbe(c *cli.Context) error {
	plan, err := probePlan(c)
	if err != nil {
		return err
	}
	path := cmp.Or(c.String("output"), time.Now().UTC().Format("probe-20060102T150405.000Z.har"))
	archive, err := probe.CreateArchive(path)
	if err != nil {
		return err
	}
	stopped := errors.Join(plan.Run(c.Context, archive), archive.Close())
	if archive.Searches() == 0 {
		return stopped
	}
	if stopped != nil {
		fmt.Fprintln(c.App.ErrWriter, "citetrace:", printable(stopped.Error()))
	}
	fmt.Fprintf(c.App.ErrWriter, "Saved %d of %d searches in %s\n", archive.Searches(), plan.Searches(), printable(path))

	c.Context = context.WithoutCancel(c.Context) // Ctrl-C ends the searches, not the load
	err = load(c, []string{path})
	switch {
	case err == nil && stopped != nil:
		return errPartial
	case err == nil || errors.Is(err, errPartial):
		return err
	}
	return fmt.Errorf("%w\nThe searches need not be repeated: load %s with `citetrace ingest`", err, path)
}

func probePlan(c *cli.Context) (probe.Plan, error) {
	plan := probe.Plan{
		Pause: c.Duration("pause"), Timeout: c.Duration("timeout"), MaxWait: c.Duration("max-wait"),
		Progress: c.App.ErrWriter,
	}
	switch {
	case c.Args().Present():
		return plan, usageErrorf("probe takes no arguments; put the phrases in a file, and separate locales with commas only")
	case c.String("url") == "":
		return plan, usageErrorf("give --url, the address of your own SearXNG; there is no default")
	case c.String("phrases") == "":
		return plan, usageErrorf("give --phrases, a text file with one phrase on each line")
	case c.String("output") == input.Stdin:
		return plan, usageErrorf("the answers are loaded from their file; give -o a file name")
	case plan.Timeout <= 0:
		return plan, usageErrorf("--timeout must be longer than zero")
	}
	var err error
	if plan.Endpoint, err = probe.ParseAddress(c.String("url")); err != nil {
		return plan, usageErrorf("--url: %w", err)
	}
	if plan.Locales, err = probe.ParseLocales(strings.Join(c.StringSlice("locale"), ",")); err != nil {
		return plan, usageErrorf("--locale: %w", err)
	}
	plan.Phrases, err = readPhraseFile(c.String("phrases"))
	return plan, err
}

func readPhraseFile(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; give --phrases a text file with one phrase on each line", err)
	}
	defer file.Close()
	phrases, err := probe.ReadPhrases(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return phrases, nil
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"citetrace/queries"
	"citetrace/queries/render"
)

// readableTop is how much of a ranking the formats for people show.
const readableTop = 20

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "run a canned report, or list them",
		ArgsUsage: "[NAME]",
		Description: "citetrace report                                  list the reports\n" +
			"citetrace report reddit-vs-youtube --by account\n" +
			"citetrace report domains --since 2026-06 --format csv",
		Flags: append([]cli.Flag{
			dbFlag(), formatFlag(), byFlag(),
			&cli.IntFlag{
				Name: "top", Usage: "keep the leading `N` rows of a ranking; 0 keeps all",
				DefaultText: fmt.Sprintf("%d, but all in csv and json", readableTop),
			},
			&cli.IntFlag{Name: "context", Usage: "the model's context window in `TOKENS`, for context-cost", DefaultText: "262000"},
			&cli.BoolFlag{Name: "sql", Usage: "print the report's SQL instead of running it", DisableDefaultText: true},
		}, filterFlags()...),
		BashComplete: completeReport,
		Action:       runReport,
	}
}

func completeReport(c *cli.Context) {
	for _, report := range queries.Reports() {
		fmt.Fprintln(c.App.Writer, report.Name)
	}
	for _, flag := range c.Command.Flags {
		fmt.Fprintln(c.App.Writer, "--"+flag.Names()[0])
	}
}

func runReport(c *cli.Context) error {
	format, err := formatOf(c)
	if err != nil {
		return err
	}
	scope, err := reportScope(c, format)
	switch {
	case err != nil:
		return err
	case c.NArg() > 1:
		return usageErrorf("name one report at a time")
	case c.NArg() == 0 && c.Bool("sql"):
		return usageErrorf("--sql needs the name of a report")
	case c.NArg() == 0:
		return render.Table(c.App.Writer, c.App.ErrWriter, format, catalogue())
	}
	report, err := findReport(c.Args().First())
	if err != nil {
		return err
	}
	if c.Bool("sql") {
		_, err = io.WriteString(c.App.Writer, report.SQL)
		return err
	}
	return withSession(c, scope, func(session *queries.Session) error {
		out := render.NewWriter(c.App.Writer, c.App.ErrWriter, format)
		about, err := session.StreamReport(c.Context, report, out)
		if err != nil {
			return err
		}
		return out.End(about)
	})
}

func reportScope(c *cli.Context, format string) (queries.Scope, error) {
	scope, err := scopeOf(c)
	scope.Top, scope.Context = c.Int("top"), c.Int("context")
	switch {
	case scope.Top < 0:
		return scope, usageErrorf("--top cannot be negative; 0 keeps all rows")
	case c.IsSet("context") && scope.Context < 1:
		return scope, usageErrorf("--context must be 1 token or more")
	case !c.IsSet("top") && format != "csv" && format != "json":
		scope.Top = readableTop
	}
	return scope, err
}

func findReport(typed string) (queries.Report, error) {
	name := strings.ReplaceAll(strings.ToLower(typed), "_", "-")
	if report, ok := queries.Find(name); ok {
		return report, nil
	}
	likeness := func(r queries.Report) float64 { return smetrics.JaroWinkler(r.Name, name, 0.7, 4) }
	nearest := slices.MaxFunc(queries.Reports(), func(a, b queries.Report) int { return cmp.Compare(likeness(a), likeness(b)) })
	return queries.Report{}, usageErrorf("there is no report %q; did you mean %s? `citetrace report` lists them", typed, nearest.Name)
}

func catalogue() *queries.Table {
	table := &queries.Table{
		Columns: []queries.Column{{Name: "report"}, {Name: "question"}},
		Caveats: []string{"Run one with `citetrace report NAME`."},
	}
	for _, report := range queries.Reports() {
		table.Rows = append(table.Rows, []any{report.Name, report.Title})
	}
	return table
}

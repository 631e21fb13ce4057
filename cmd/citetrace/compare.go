package main

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"citetrace/queries"
	"citetrace/queries/compare"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "compare two accounts, cohorts or periods on their shared prompts",
		ArgsUsage: "[A B]",
		Description: "citetrace compare anna ben\n" +
			"citetrace compare --cohort free --cohort paid --topic software\n" +
			"citetrace compare --period 2026-05 --period 2026-06-01..2026-07-15 --account anna",
		Flags: append([]cli.Flag{
			dbFlag(), formatFlag(),
			&cli.StringFlag{Name: "by", Usage: "what the sides are, by `NAME`: " + strings.Join(compare.Dimensions(), ", ")},
			&cli.StringSliceFlag{Name: compare.Period, Usage: "one side's `DATES`: a year, a month, a day or FIRST..LAST"},
			&cli.BoolFlag{Name: "sql", Usage: "print the SQL instead of running it", DisableDefaultText: true},
		}, filterFlags()...),
		Action: runCompare,
	}
}

func runCompare(c *cli.Context) (err error) {
	if c.Bool("sql") {
		_, err = io.WriteString(c.App.Writer, compare.SQL)
		return err
	}
	format, err := formatOf(c)
	if err != nil {
		return err
	}
	by, names, err := sidesOf(c)
	if err != nil {
		return err
	}
	scope, err := filtersOf(c)
	if err != nil {
		return err
	}
	var sides compare.Sides
	err = withSession(c, queries.Scope{}, func(session *queries.Session) (err error) {
		sides, err = compare.Resolve(c.Context, session, by, names)
		return err
	})
	if errors.As(err, &compare.SidesError{}) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	if c.NArg() > 0 && c.IsSet(sides.By) {
		return usageErrorf("the sides are %ss, so --%[1]s cannot filter them; leave it out", sides.By)
	}
	return withSession(c, sides.Narrow(scope), func(session *queries.Session) error {
		table, err := compare.Run(c.Context, session, sides)
		if err != nil {
			return err
		}
		return compare.Write(c.App.Writer, c.App.ErrWriter, format, table, sides)
	})
}

// sidesOf reads the sides from the arguments, else from the flag that --by
// names, else from the first flag that has two values. The others filter.
func sidesOf(c *cli.Context) (by string, names []string, err error) {
	if by, err = choiceOf(c, "by", append(compare.Dimensions(), "month")); by == "month" {
		by = compare.Period
	}
	names = c.Args().Slice()
	for _, flag := range slices.Concat([]string{compare.Period}, compare.Dimensions()) {
		values := c.StringSlice(flag)
		if len(values) == 1 {
			values = strings.Split(values[0], ",")
		}
		if len(names) == 0 && (by == flag || by == "" && len(values) == 2) {
			by, names = flag, values
		}
	}
	switch {
	case err != nil:
		return "", nil, err
	case c.IsSet(compare.Period) && (by != compare.Period || c.NArg() > 0):
		return "", nil, usageErrorf("give --period twice, once for each side; to filter by time, use --since and --until")
	case len(names) != 2 && (len(names) > 0 || by == "" || by == compare.Period):
		return "", nil, usageErrorf("name two sides, as in --account A --account B, --cohort X --cohort Y or --period 2026-05 --period 2026-06")
	}
	return by, names, nil
}

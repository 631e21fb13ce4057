package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"citetrace/queries"
	"citetrace/queries/render"
	"citetrace/schema/store"
)

// filterFlags are the filters that reports and exports share.
func filterFlags() []cli.Flag {
	const category = "Filters (repeat one to allow several values):"
	values := func(name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Usage: usage, Category: category}
	}
	return []cli.Flag{
		values("account", "only the account `NAME`"),
		values("cohort", "only the accounts of the cohort `NAME`"),
		values("engine", "only the engine `NAME`, such as chatgpt"),
		values("model", "only answers of the model `NAME`"),
		values("topic", "only the prompts of the topic `NAME`"),
		&cli.GenericFlag{Name: "since", Usage: "only turns from this `DATE` on, in UTC", Category: category, Value: &once{}},
		&cli.GenericFlag{Name: "until", Usage: "only turns up to and including this `DATE`", Category: category, Value: &once{}},
		&cli.BoolFlag{Name: "all-prompts", Usage: "also count prompts that are not on the prompt list", Category: category, DisableDefaultText: true},
	}
}

// once is a flag's value that refuses a second one. Filters add up when repeated,
// so it would mislead if these silently kept their last.
type once struct {
	value string
	isSet bool
}

func (o *once) String() string { return o.value }

func (o *once) Set(value string) error {
	if o.isSet {
		return errors.New("it takes one value; give it once")
	}
	o.value, o.isSet = value, true
	return nil
}

func byFlag() cli.Flag {
	return &cli.GenericFlag{Name: "by", Usage: "split the rows by `NAME`: " + strings.Join(queries.Splits(), ", "), Value: &once{}}
}

func formatFlag() cli.Flag {
	return &cli.StringFlag{Name: "format", Usage: "write as `FORMAT`: " + strings.Join(render.Formats(), ", "), Value: render.Formats()[0]}
}

// formatOf reads formatFlag.
func formatOf(c *cli.Context) (string, error) { return choiceOf(c, "format", render.Formats()) }

func choiceOf(c *cli.Context, flag string, choices []string) (string, error) {
	choice := strings.ReplaceAll(strings.ToLower(c.String(flag)), "_", "-")
	if c.IsSet(flag) && !slices.Contains(choices, choice) {
		return "", usageErrorf("--%s cannot be %q; choose one of %s", flag, c.String(flag), strings.Join(choices, ", "))
	}
	return choice, nil
}

// scopeOf reads filterFlags and, where the command has it, byFlag.
func scopeOf(c *cli.Context) (scope queries.Scope, err error) {
	if scope, err = filtersOf(c); err == nil {
		scope.By, err = choiceOf(c, "by", queries.Splits())
	}
	return scope, err
}

// filtersOf reads filterFlags.
func filtersOf(c *cli.Context) (scope queries.Scope, err error) {
	scope = queries.Scope{
		Accounts: c.StringSlice("account"), Cohorts: c.StringSlice("cohort"), Engines: c.StringSlice("engine"),
		Models: c.StringSlice("model"), Topics: c.StringSlice("topic"), AllPrompts: c.Bool("all-prompts"),
	}
	if c.IsSet("since") {
		if scope.Since, _, err = queries.ParsePeriod(c.String("since")); err != nil {
			return scope, usageErrorf("--since: %w", err)
		}
	}
	if c.IsSet("until") {
		if _, scope.Until, err = queries.ParsePeriod(c.String("until")); err != nil {
			return scope, usageErrorf("--until: %w", err)
		}
		if scope.Until.Before(scope.Since) {
			return scope, usageErrorf("--since is later than --until; swap them")
		}
	}
	return scope, nil
}

// openStudy opens the database for reading. DuckDB would keep all that it reads,
// up to most of the machine's memory; only free SQL may need that much.
func openStudy(c *cli.Context) (*store.DB, error) {
	db, err := store.Open(c.Context, c.String("db"))
	if err != nil || c.Command.Name == "sql" {
		return db, err
	}
	if _, err := db.ExecContext(c.Context, "set memory_limit = '2GB'"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// withSession opens the database for reading and runs work under the scope. It
// first tells of filter values that the database does not have.
func withSession(c *cli.Context, scope queries.Scope, work func(*queries.Session) error) (err error) {
	db, err := openStudy(c)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	session, err := queries.Open(c.Context, db.DB, scope)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	render.Notes(c.App.ErrWriter, session.Hints())
	return work(session)
}

package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"citetrace/queries"
	"citetrace/queries/trace"
)

func showCommand() *cli.Command {
	// The prompt list never hides a turn that is asked for by name.
	filters := slices.DeleteFunc(filterFlags(), func(flag cli.Flag) bool { return flag.Names()[0] == "all-prompts" })
	return &cli.Command{
		Name:      "show",
		Usage:     "print one turn's trace: searches, pages, reasoning and citations",
		ArgsUsage: "RECORD",
		Description: "RECORD is a record id or its start, a conversation's id or address, or words of a prompt.\n" +
			"A conversation shows all its turns. Several matches are listed, to choose from.\n\n" +
			"citetrace show k3x9\n" +
			"citetrace show \"best crm\" --account anna --format markdown",
		Flags:  append([]cli.Flag{dbFlag(), formatFlag()}, filters...),
		Action: runShow,
	}
}

func runShow(c *cli.Context) error {
	text := strings.Join(c.Args().Slice(), " ")
	if strings.TrimSpace(text) == "" {
		return usageErrorf("name a turn by its record id, its conversation id or words of its prompt")
	}
	format, err := formatOf(c)
	if err != nil {
		return err
	}
	scope, err := filtersOf(c)
	if err != nil {
		return err
	}
	return withSession(c, scope, func(session *queries.Session) error {
		match, err := trace.Find(c.Context, session, text)
		switch {
		case err != nil:
			return err
		case match.Choices != nil:
			return trace.WriteChoices(c.App.Writer, c.App.ErrWriter, format, *match.Choices)
		}
		return trace.Write(c.Context, session, c.App.Writer, format, match.IDs)
	})
}

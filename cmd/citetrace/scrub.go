package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v2"

	"citetrace/ingest/evidence"
	"citetrace/ingest/input"
	"citetrace/ingest/labels"
	"citetrace/schema/store"
)

func scrubCommand() *cli.Command {
	return &cli.Command{
		Name:      "scrub",
		Usage:     "reduce captures to study evidence before sending them",
		ArgsUsage: "-o OUT.zip PATH...",
		Description: "Keeps the turns whose prompt is in --prompts, or else those that searched the web,\n" +
			"as JSON that you can read and that ingest loads.\n\n" +
			"citetrace scrub -o evidence.zip --prompts prompts.csv export.zip",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "the zip `FILE` to write", TakesFile: true},
			&cli.StringFlag{Name: "prompts", Usage: "the study's prompt list, a label `FILE` (.csv or .xlsx)", TakesFile: true},
			&cli.BoolFlag{Name: "with-reasoning", Usage: "keep reasoning traces, which can quote your custom instructions"},
			accountFlag(), unusedDBFlag(),
		},
		Action: scrub,
	}
}

func scrub(c *cli.Context) error {
	output := c.String("output")
	if output == "" {
		return usageErrorf("name the zip to write with -o")
	}
	policy, err := scrubPolicy(c)
	if err != nil {
		return err
	}
	roots, err := listRoots(c, c.Args().Slice())
	if err != nil {
		return err
	}
	if isAmong(output, roots) {
		return usageErrorf("%s is among the inputs and would be overwritten; write it elsewhere", output)
	}
	// Copies are merged first: only one of them may show that a turn searched,
	// or that it used personal sources.
	return withTemporaryLoad(c, roots, func(db *store.DB, done *receipt) error {
		printOutcomes(c.App.Writer, done.Files)
		defer printProblems(c.App.Writer, done.Files)
		outcome := verdict(c, done.Files)
		if outcome != nil && !errors.Is(outcome, errPartial) {
			return outcome
		}
		tally, err := writeEvidence(c, db, output, policy)
		if err != nil {
			return err
		}
		printTally(c.App.Writer, tally, policy, output)
		return outcome
	})
}

func scrubPolicy(c *cli.Context) (evidence.Policy, error) {
	policy := evidence.Policy{WithReasoning: c.Bool("with-reasoning")}
	if !c.IsSet("prompts") {
		return policy, nil
	}
	path := c.String("prompts")
	file, err := os.Open(path)
	if err != nil {
		return policy, err
	}
	defer file.Close()
	name := "prompts.csv" // the list may have any name
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		name = "prompts.xlsx"
	}
	list, err := labels.Read(name, file)
	if err != nil {
		return policy, fmt.Errorf("%s: %w", path, err)
	}
	policy.Prompts = map[string]bool{}
	for _, prompt := range list.Prompts {
		policy.Prompts[prompt.Key] = true
	}
	return policy, nil
}

func isAmong(path string, roots []input.Root) bool {
	info, err := os.Stat(path)
	for i := 0; err == nil && i < len(roots); i++ {
		if other, err := os.Stat(roots[i].Path); err == nil && os.SameFile(info, other) {
			return true
		}
	}
	return false
}

func writeEvidence(c *cli.Context, db *store.DB, path string, policy evidence.Policy) (evidence.Tally, error) {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return evidence.Tally{}, fmt.Errorf("%s cannot be written: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Cleanup() }()
	w, err := evidence.NewWriter(file, policy)
	if err != nil {
		return evidence.Tally{}, err
	}
	if err := errors.Join(db.EachTurn(c.Context, w.Add), w.Close()); err != nil {
		return w.Tally, err
	}
	return w.Tally, file.CloseAtomicallyReplace()
}

func printTally(w io.Writer, tally evidence.Tally, policy evidence.Policy, output string) {
	kept, dropped := "that searched the web", "that did not, or do not show it"
	if policy.Prompts != nil {
		kept, dropped = "on the prompt list", "with other prompts"
	}
	withheld := "reasoning, "
	if policy.WithReasoning {
		withheld = ""
	}
	fmt.Fprintf(w, "\nKept     %s %s: prompts, answers, searches, pages, citations, ids and times\n", counted(tally.Kept, "turn"), kept)
	fmt.Fprintf(w, "Dropped  %s %s\n", counted(tally.Dropped, "turn"), dropped)
	if tally.Personal > 0 {
		fmt.Fprintf(w, "         the answers of %s that used personal sources; their searches and cited sentences stay\n",
			counted(tally.Personal, "kept turn"))
	}
	fmt.Fprintf(w, "         all %sheaders, tokens, chat titles, file names, custom instructions, memory and mail\n", withheld)
	fmt.Fprintf(w, "\nWrote %s. Read evidence.json in it before you send it.\n", printable(output))
}

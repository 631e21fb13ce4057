// Bench times citetrace beside what an expert would use instead, and prints a Markdown table.
//
// Every contender runs as a whole process, and the contenders of a case take turns, so that a noisy
// machine slows them alike. Start it with run.sh, which builds and installs what it needs.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// A bench holds the programs and settings of one run. Its paths are absolute.
type bench struct {
	citetrace, samplegen, self string
	peers, root                string // root is the checkout
	cache, scratch             string
	scale                      float64
	rounds                     int
	progress                   io.Writer
}

// A benchCase measures one or more rows of the table.
type benchCase struct {
	name string
	run  func(*bench) ([]row, error)
}

func cases() []benchCase {
	return []benchCase{
		{"export-real", exportCase(realExport)},
		{"export-sources", exportCase(sourcesExport)},
		{"hars", (*bench).harFolder},
		{"big-har", (*bench).bigHAR},
		{"compressed", (*bench).compressed},
		{"tenfold", (*bench).tenfold},
		{"unchanged", (*bench).unchanged},
		{"next-month", (*bench).nextMonth},
		{"small-har", (*bench).smallHAR},
		{"reports", (*bench).reports},
		{"workbook", (*bench).workbook},
	}
}

func main() {
	if err := newApp(os.Stdout, os.Stderr).Run(os.Args); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func newApp(stdout, stderr io.Writer) *cli.App {
	var names []string
	for _, c := range cases() {
		names = append(names, c.name)
	}
	return &cli.App{
		Name: "bench", Usage: "time citetrace beside its peers; run it from the top of the checkout",
		Writer: stdout, ErrWriter: stderr, HideHelpCommand: true, Commands: chores(),
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "cases", Value: cli.NewStringSlice(names...), Usage: "the `NAMES` to run, separated by commas"},
			&cli.Float64Flag{Name: "scale", Value: 1, Usage: "multiply every input's size by `FACTOR`; 1 needs about 40 GB of disk"},
			&cli.IntFlag{Name: "rounds", Value: 5, Usage: "take the median of `N` runs"},
			&cli.StringFlag{Name: "citetrace", Value: "bin/citetrace", Usage: "the `BINARY` to time"},
			&cli.StringFlag{Name: "samplegen", Value: "bin/samplegen", Usage: "the generator's `BINARY`"},
			&cli.StringFlag{Name: "peers", Value: "build/peers", Usage: "the `FOLDER` with bin/duckdb and bin/python"},
			&cli.StringFlag{Name: "cache", Value: "build/bench", Usage: "keep generated inputs in `FOLDER`"},
		},
		Action: func(ctx *cli.Context) error {
			for _, name := range ctx.StringSlice("cases") {
				if !slices.Contains(names, name) {
					return fmt.Errorf("there is no case %q; choose from %s", name, strings.Join(names, ", "))
				}
			}
			return runCases(ctx)
		},
	}
}

func newBench(ctx *cli.Context) (*bench, error) {
	b := &bench{
		citetrace: ctx.String("citetrace"), samplegen: ctx.String("samplegen"), peers: ctx.String("peers"), root: ".",
		cache: ctx.String("cache"), scale: ctx.Float64("scale"), rounds: ctx.Int("rounds"), progress: ctx.App.ErrWriter,
	}
	if b.scale <= 0 || b.rounds < 1 {
		return nil, errors.New("--scale and --rounds must be above zero")
	}
	var err error
	for _, path := range []*string{&b.citetrace, &b.samplegen, &b.peers, &b.root, &b.cache} {
		if *path, err = filepath.Abs(*path); err != nil {
			return nil, err
		}
	}
	if b.self, err = os.Executable(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(b.cache, 0o750); err != nil {
		return nil, err
	}
	b.scratch, err = os.MkdirTemp(b.cache, "scratch-")
	return b, err
}

// runCases prints rows as they are measured. A case that fails spares the others.
func runCases(ctx *cli.Context) error {
	b, err := newBench(ctx)
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	fmt.Fprint(ctx.App.Writer, tableHead(b))
	var failures []error
	for _, c := range cases() {
		if !slices.Contains(ctx.StringSlice("cases"), c.name) {
			continue
		}
		rows, err := c.run(b)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", c.name, err))
		}
		for _, r := range rows {
			fmt.Fprintln(ctx.App.Writer, r)
		}
	}
	return errors.Join(failures...)
}

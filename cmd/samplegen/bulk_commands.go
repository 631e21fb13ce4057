package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"runtime/debug"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"
)

// studyDays is how long the large inputs run from studyStart. Next month's conversations come after that.
const studyDays = 56

// A job is one run of a command that writes a large input.
type job struct {
	*cli.Context
	population population
	limit      limit
	truth      *tally
}

func bulkCommands(c *catalog) []*cli.Command {
	command := func(name, usage string, write func(*job) error, flags ...cli.Flag) *cli.Command {
		return &cli.Command{
			Name: name, Usage: usage, Action: func(ctx *cli.Context) error { return runJob(ctx, c, write) },
			Flags: append(flags,
				&cli.StringFlag{Name: "size", Usage: "stop at `SIZE` before compression, such as 600MB"},
				&cli.IntFlag{Name: "prompts", Aliases: []string{"n"}, Usage: "stop at `N` prompts"},
				&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "another seed gives other conversations on the same prompts"},
			),
		}
	}
	toFile := &cli.StringFlag{Name: "o", Value: "-", Usage: "write to `FILE`, compressed if it ends in .gz or .zst; - is standard output"}
	return []*cli.Command{
		command("export", "write a large conversations.json", (*job).writeExport, toFile,
			&cli.StringFlag{Name: "mix", Value: "real", Usage: "real (long texts, few searches) or sources (30 sources a turn)"},
			&cli.IntFlag{Name: "grow", Usage: "write next month's export: the same conversations, after `PERCENT` new ones"}),
		command("hars", "write a folder of HARs, one prompt and about 700 KB each", (*job).writeHARs,
			&cli.StringFlag{Name: "o", Required: true, Usage: "write into `FOLDER`"}),
		command("har", "write the same traffic as one large HAR", (*job).writeHAR, toFile),
	}
}

func runJob(ctx *cli.Context, c *catalog, write func(*job) error) error {
	until, err := parseLimit(ctx)
	if err != nil {
		return err
	}
	// Hardly anything stays alive, so at the default pace the collector would run all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	j := &job{Context: ctx, limit: until, truth: newTally(), population: population{
		vocabulary: newVocabulary(), mix: harMix(), seed: ctx.Uint64("seed"), brands: c.brands(), start: studyStart(), days: studyDays,
	}}
	if err := write(j); err != nil {
		return err
	}
	return json.NewEncoder(ctx.App.ErrWriter).Encode(j.truth)
}

func parseLimit(ctx *cli.Context) (limit, error) {
	until := limit{prompts: max(0, ctx.Int("prompts"))}
	if ctx.IsSet("size") {
		size, err := humanize.ParseBytes(ctx.String("size"))
		if err != nil || size > math.MaxInt64/100 {
			return until, fmt.Errorf("cannot read -size %q; write it like 600MB", ctx.String("size"))
		}
		until.bytes = int(size)
	}
	if until == (limit{}) {
		return until, errors.New("no amount was given; add -size 600MB or -prompts 1000")
	}
	return until, nil
}

func (j *job) writeExport() error {
	var isKnown bool
	if j.population.mix, isKnown = map[string]mix{"real": realMix(), "sources": sourcesMix()}[j.String("mix")]; !isKnown {
		return fmt.Errorf("there is no mix %q; use real or sources", j.String("mix"))
	}
	all := []iter.Seq[piece]{series{j.population.exportPiece, "conversation ", j.limit}.pieces()}
	if percent := j.Int("grow"); percent > 0 {
		later := j.population
		later.start, later.days = later.start.AddDate(0, 0, studyDays), 30
		// Exports list the newest conversations first.
		all = []iter.Seq[piece]{series{later.exportPiece, "later conversation ", j.limit.percent(percent)}.pieces(), all[0]}
	}
	return j.write(exportLayout(), all...)
}

func (j *job) traffic() iter.Seq[piece] {
	return series{j.population.harPiece, "session ", j.limit}.pieces()
}

func (j *job) writeHAR() error  { return j.write(harLayout(), j.traffic()) }
func (j *job) writeHARs() error { return writeHARFolder(j.String("o"), j.truth, j.traffic()) }

func (j *job) write(l layout, all ...iter.Seq[piece]) error {
	fill := func(w io.Writer) error { return l.write(w, j.truth, all...) }
	if j.String("o") != "-" {
		return writeFile(j.String("o"), fill)
	}
	buffered := bufio.NewWriterSize(j.App.Writer, bufferSize)
	return errors.Join(fill(buffered), buffered.Flush())
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"citetrace/ingest"
	"citetrace/ingest/capture"
	"citetrace/schema"
	"citetrace/schema/store"
)

// A receipt is what a load tells its user.
type receipt struct {
	*ingest.Receipt
	store.Summary
	database string // empty when nothing is stored
}

// print writes the receipt and returns the error that the exit code comes from.
func (r *receipt) print(c *cli.Context, next string) error {
	w := c.App.Writer
	printOutcomes(w, r.Files)
	r.printEndings(w)
	r.printLabels(w)
	err := verdict(c, r.Files)
	isUsable := err == nil || errors.Is(err, errPartial)
	if isUsable {
		printCounts(w, r.Summary, r.database)
	}
	printProblems(w, r.Files)
	if isUsable && r.Total["records"] > 0 {
		fmt.Fprintf(w, "\nNext: %s\n", printable(next))
	}
	return err
}

func verdict(c *cli.Context, files []*schema.File) error {
	counts := countOutcomes(files)
	switch {
	case c.Err() != nil:
		return errors.New("interrupted; run the same command to finish")
	case counts[schema.Loaded]+counts[schema.Unchanged]+counts[schema.PartlyLoaded] == 0:
		return errors.New("none of the files could be used")
	case counts[schema.PartlyLoaded]+counts[schema.Rejected] > 0:
		return errPartial
	}
	return nil
}

func countOutcomes(files []*schema.File) map[schema.Outcome]int64 {
	counts := map[schema.Outcome]int64{}
	for _, f := range files {
		counts[f.Outcome]++
	}
	return counts
}

func printOutcomes(w io.Writer, files []*schema.File) {
	counts := countOutcomes(files)
	var parts []string
	for _, outcome := range []schema.Outcome{schema.Loaded, schema.Unchanged, schema.PartlyLoaded, schema.Rejected, schema.Skipped} {
		if counts[outcome] > 0 {
			parts = append(parts, humanize.Comma(counts[outcome])+" "+string(outcome))
		}
	}
	fmt.Fprintf(w, "%s: %s\n", counted(int64(len(files)), "file"), cmp.Or(strings.Join(parts, ", "), "none read"))
}

func (r *receipt) printEndings(w io.Writer) {
	var parts []string
	var total int64
	for _, e := range []struct {
		ending schema.Ending
		words  string
	}{
		{schema.Finished, "complete"}, {schema.Cut, "cut off"}, {schema.Stopped, "stopped by the user"},
		{schema.Refused, "refused"}, {schema.Errored, "ended by an error"},
	} {
		if n := r.Endings[e.ending]; n > 0 {
			parts, total = append(parts, humanize.Comma(n)+" "+e.words), total+n
		}
	}
	if total > 0 {
		fmt.Fprintf(w, "%s: %s\n", counted(total, "answer"), strings.Join(parts, ", "))
	}
	if r.BareSearches > 0 {
		fmt.Fprintln(w, counted(r.BareSearches, "search-engine response"))
	}
}

func (r *receipt) printLabels(w io.Writer) {
	var parts []string
	add := func(isGiven bool, n int, noun string) {
		if isGiven {
			parts = append(parts, counted(int64(n), noun))
		}
	}
	add(r.Labels.Accounts != nil, len(r.Labels.Accounts), "account")
	add(r.Labels.Prompts != nil, len(r.Labels.Prompts), "prompt")
	add(r.Labels.Brands != nil, len(r.Labels.Brands), "brand")
	if len(parts) > 0 {
		fmt.Fprintf(w, "Labels: %s\n", strings.Join(parts, ", "))
	}
}

// printCounts lists rows by table: those added and the total in the database,
// or just those found when there is none.
func printCounts(w io.Writer, summary store.Summary, database string) {
	fmt.Fprintln(w)
	if database != "" {
		fmt.Fprintf(w, "  %-16s %11s %11s\n", "", "new rows", "total")
	}
	for _, table := range schema.TurnTables() {
		if summary.Total[table.Name] == 0 && (table.Name == "mentions" || table.Name == "engine_failures") {
			continue
		}
		fmt.Fprintf(w, "  %-16s %11s", table.Name, humanize.Comma(summary.Added[table.Name]))
		if database != "" {
			fmt.Fprintf(w, " %11s", humanize.Comma(summary.Total[table.Name]))
		}
		fmt.Fprintln(w)
	}
}

// A problemGroup is one problem with all the places that have it.
type problemGroup struct {
	schema.Problem
	places []string
}

func printProblems(w io.Writer, files []*schema.File) {
	const mostLossesListed = 10
	for _, section := range []struct {
		kind       capture.Kind
		title      string
		mostPlaces int
	}{
		{capture.Loss, "Problems", mostLossesListed},
		{capture.Drift, "Unknown shapes (the format may have changed; update citetrace, then load again)", 1},
		{capture.Note, "Notes", 3},
	} {
		groups := groupProblems(files, section.kind)
		if len(groups) > 0 {
			fmt.Fprintf(w, "\n%s\n", section.title)
		}
		for _, group := range groups {
			group.print(w, section.mostPlaces)
		}
	}
}

func groupProblems(files []*schema.File, kind capture.Kind) (groups []*problemGroup) {
	byMessage := map[string]*problemGroup{}
	for _, f := range files {
		for _, p := range f.Problems {
			if p.Kind != string(kind) {
				continue
			}
			group := byMessage[p.Message]
			if group == nil {
				group = &problemGroup{Problem: schema.Problem{Message: p.Message, Remedy: p.Remedy}}
				byMessage[p.Message], groups = group, append(groups, group)
			}
			place := f.Path
			if p.Entry > 0 {
				place += fmt.Sprintf(": entry %d", p.Entry)
			}
			group.places, group.Occurrences = append(group.places, place), group.Occurrences+p.Occurrences
		}
	}
	slices.SortStableFunc(groups, func(a, b *problemGroup) int { return cmp.Compare(b.Occurrences, a.Occurrences) })
	return groups
}

func (g *problemGroup) print(w io.Writer, mostPlaces int) {
	text := g.Message
	if g.Occurrences > 1 {
		text += fmt.Sprintf(" (%s times)", humanize.Comma(int64(g.Occurrences)))
	}
	if g.Remedy != "" && g.Remedy != capture.DriftRemedy {
		text += "; " + g.Remedy
	}
	if len(g.places) == 1 {
		fmt.Fprintf(w, "  %s\n", oneLine(g.places[0]+": "+text))
		return
	}
	fmt.Fprintf(w, "  %s\n", oneLine(text))
	for _, place := range g.places[:min(len(g.places), mostPlaces)] {
		fmt.Fprintf(w, "    %s\n", oneLine(place))
	}
	if more := len(g.places) - mostPlaces; more > 0 {
		fmt.Fprintf(w, "    and %s\n", counted(int64(more), "more file"))
	}
}

func oneLine(text string) string { return printable(strings.ReplaceAll(text, "\n", " ")) }

func counted(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(n), noun, "")
}

// shellWords quotes words for a command that the user can paste.
func shellWords(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range quoted {
		if strings.ContainsAny(word, " \t\n'\"\\$&|;<>()*?![]{}`#") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

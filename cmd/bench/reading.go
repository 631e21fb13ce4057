package main

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/dustin/go-humanize"
)

// describedStudy is a study and its size in words.
func (b *bench) describedStudy(sources float64) (database, title string, err error) {
	if database, err = b.study(sources); err != nil {
		return "", "", err
	}
	loaded, err := b.count(database)
	return database, humanize.Comma(int64(loaded.Sources)) + " sources", err
}

func (b *bench) largeStudy() (database, title string, err error) { return b.describedStudy(10e6) }

func (b *bench) reports() ([]row, error) {
	database, title, err := b.largeStudy()
	if err != nil {
		return nil, err
	}
	catalogue, err := ask[struct{ Report string }](b, database, "report")
	if err != nil {
		return nil, err
	}
	records, err := ask[struct{ ID string }](b, database, "sql", "select min(record_id)::varchar as id from records")
	if err != nil {
		return nil, err
	}
	commands := [][]string{{"sql", "select domain, count(*) as n from sources group by domain order by n desc limit 20"}}
	for _, entry := range catalogue {
		commands = append(commands, []string{"report", entry.Report})
	}
	commands = append(commands, []string{"show", records[0].ID}, []string{"compare", "--account", "a", "--account", "b"})

	contenders := make([]contender, len(commands))
	for i, args := range commands {
		contenders[i] = program(b.citetrace, append(args, "--db", database)...)
	}
	m, err := b.race("reports on "+title, contenders...)
	if err != nil {
		return nil, err
	}
	var rows []row
	for i, args := range commands[1:] {
		name := args[0]
		if name == "report" {
			name += " " + args[1]
		}
		rows = append(rows, row{fmt.Sprintf("`%s`, %s", name, title), "a bare `group by domain`", m[i+1], m[0], target{within: 3}})
	}
	return rows, nil
}

func (b *bench) workbook() ([]row, error) {
	small, _, err := b.exporter(30e3)
	if err != nil {
		return nil, err
	}
	large, title, err := b.exporter(300e3)
	if err != nil {
		return nil, err
	}
	// The peer streams the very cells that citetrace wrote.
	cells, streamed := filepath.Join(b.scratch, "cells.csv"), filepath.Join(b.scratch, "streamed.xlsx")
	if _, err := large.runOnce(0); err != nil {
		return nil, err
	}
	if err := execute(exec.Command(b.self, "extract-cells", large.output, cells)); err != nil {
		return nil, err
	}
	peer := program(b.self, "stream-cells", cells, streamed)
	peer.output = streamed

	m, err := b.race(title, large, small, peer)
	if err != nil {
		return nil, err
	}
	return []row{
		{title, "a tenth of the rows", m[0], m[1], target{within: 12}},
		{title, "excelize streaming the same cells", m[0], m[2], target{within: 1}},
	}, nil
}

func (b *bench) exporter(sources float64) (contender, string, error) {
	database, title, err := b.describedStudy(sources)
	workbook := filepath.Join(b.scratch, fmt.Sprintf("%.0f.xlsx", sources))
	c := program(b.citetrace, "export", "--db", database, "-o", workbook)
	c.output = workbook
	return c, "Workbook, " + title, err
}

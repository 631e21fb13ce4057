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
	const everyRow, oneRow = "0", "1"
	tenth, _, err := b.describedStudy(30e3)
	if err != nil {
		return nil, err
	}
	database, title, err := b.describedStudy(300e3)
	if err != nil {
		return nil, err
	}
	whole := b.exporter("whole", database, everyRow)
	peer, err := b.streamer(whole)
	if err != nil {
		return nil, err
	}
	m, err := b.race("the workbook", whole, b.exporter("tenth", tenth, everyRow), b.exporter("reports", database, oneRow), peer)
	if err != nil {
		return nil, err
	}
	details := m[0]
	details.time -= m[2].time
	return []row{
		{"Workbook, " + title, "a tenth of the rows", m[0], m[1], target{within: 12}},
		{"Its detail sheets (less " + seconds(m[2]) + " for the reports)", "excelize streaming the same cells", details, m[3], target{within: 1}},
	}, nil
}

// exporter sets the number of detail rows, since by default the workbook samples a large study and hardly grows.
func (b *bench) exporter(name, database, detailRows string) contender {
	workbook := filepath.Join(b.scratch, name+".xlsx")
	c := program(b.citetrace, "export", "--db", database, "-o", workbook, "--with-text", "--detail-rows", detailRows)
	c.output = workbook
	return c
}

// streamer has excelize stream the very cells that the exporter writes.
func (b *bench) streamer(exporter contender) (contender, error) {
	cells, workbook := filepath.Join(b.scratch, "cells.csv"), filepath.Join(b.scratch, "streamed.xlsx")
	if _, err := exporter.runOnce(0); err != nil {
		return contender{}, err
	}
	c := program(b.self, "stream-cells", cells, workbook)
	c.output = workbook
	return c, execute(exec.Command(b.self, "extract-cells", exporter.output, cells))
}

package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
	"github.com/urfave/cli/v2"
	"github.com/xuri/excelize/v2"
)

// chores are what bench runs itself for, in a process of their own: two are peers to be timed, and the others
// would swell this process, whose peak memory Linux passes on to every child that it starts.
func chores() []*cli.Command {
	chore := func(name string, do func(from, to string) error) *cli.Command {
		return &cli.Command{Name: name, Hidden: true, Action: func(ctx *cli.Context) error { return do(ctx.Args().Get(0), ctx.Args().Get(1)) }}
	}
	return []*cli.Command{
		chore("compress", compress),
		chore("decompress", func(from, _ string) error { return decompress(from, io.Discard) }),
		chore("extract-cells", extractCells),
		chore("stream-cells", streamCells),
	}
}

// compress packs a file, or into a zip a folder, at the library's default level.
func compress(from, to string) error {
	return create(to, func(w io.Writer) error {
		switch filepath.Ext(to) {
		case ".gz":
			packer := gzip.NewWriter(w)
			return errors.Join(copyFrom(packer, from), packer.Close())
		case ".zst":
			packer, err := zstd.NewWriter(w)
			if err != nil {
				return err
			}
			return errors.Join(copyFrom(packer, from), packer.Close())
		}
		archive := zip.NewWriter(w)
		return errors.Join(filepath.WalkDir(from, func(name string, entry os.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			member, err := archive.Create(entry.Name())
			if err != nil {
				return err
			}
			return copyFrom(member, name)
		}), archive.Close())
	})
}

// decompress uses the library that citetrace uses, which is faster than the usual gzip and unzip commands.
func decompress(name string, w io.Writer) error {
	if filepath.Ext(name) == ".zip" {
		return unzip(name, w)
	}
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	var content io.Reader
	if filepath.Ext(name) == ".gz" {
		content, err = gzip.NewReader(f)
	} else {
		content, err = zstd.NewReader(f)
	}
	if err == nil {
		_, err = io.Copy(w, content)
	}
	return err
}

func unzip(name string, w io.Writer) error {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, member := range archive.File {
		content, err := member.Open()
		if err != nil {
			return err
		}
		if _, err := io.Copy(w, content); err != nil {
			return errors.Join(err, content.Close())
		}
		content.Close()
	}
	return nil
}

// extractCells writes the rows of every sheet of a workbook into one CSV file.
func extractCells(from, to string) error {
	book, err := excelize.OpenFile(from)
	if err != nil {
		return err
	}
	defer book.Close()
	return create(to, func(w io.Writer) error {
		for _, sheet := range book.GetSheetList() {
			rows, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
			if err != nil {
				return err
			}
			if err := csv.NewWriter(w).WriteAll(rows); err != nil {
				return err
			}
		}
		return nil
	})
}

// streamCells writes a CSV file as one sheet, through excelize's StreamWriter with its default settings.
func streamCells(from, to string) error {
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	records := csv.NewReader(f)
	records.FieldsPerRecord = -1
	for row := 1; ; row++ {
		record, err := records.Read()
		if errors.Is(err, io.EOF) {
			return errors.Join(sheet.Flush(), book.SaveAs(to))
		}
		cells := make([]any, len(record))
		for i, text := range record {
			cells[i] = text
		}
		if err := errors.Join(err, sheet.SetRow("A"+strconv.Itoa(row), cells)); err != nil {
			return fmt.Errorf("row %d: %w", row, err)
		}
	}
}

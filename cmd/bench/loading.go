package main

import (
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

const firstLoad = "a first load"

// duel races two contenders for one row.
func (b *bench) duel(work, against string, ours, theirs contender, t target) ([]row, error) {
	m, err := b.race(work, ours, theirs)
	if err != nil {
		return nil, err
	}
	return []row{{work, against, m[0], m[1], t}}, nil
}

// each generates every recipe's input and gathers the rows that measure gives for it.
func (b *bench) each(recipes []recipe, measure func(recipe, input) ([]row, error)) ([]row, error) {
	var all []row
	for _, r := range recipes {
		in, err := b.generate(r)
		if err != nil {
			return all, err
		}
		rows, err := measure(r, in)
		if all = append(all, rows...); err != nil {
			return all, err
		}
	}
	return all, nil
}

func exportCase(export func() recipe) func(*bench) ([]row, error) {
	return func(b *bench) ([]row, error) {
		return b.each([]recipe{export()}, func(_ recipe, in input) ([]row, error) {
			return b.duel(in.title, "`export.sql`", b.load("ours", in), b.exportSQL(in), target{fasterBy: 2, aimFasterBy: 3, sizeWithin: 1.5})
		})
	}
}

func (b *bench) harFolder() ([]row, error) {
	return b.each([]recipe{folderOfHARs()}, func(_ recipe, in input) ([]row, error) {
		return b.duel(in.title, "`hars.py`", b.load("ours", in), b.harsPy(in), target{fasterBy: 3, aimFasterBy: 5, sizeWithin: 1.5})
	})
}

func (b *bench) bigHAR() ([]row, error) {
	folder, err := b.generate(folderOfHARs())
	if err != nil {
		return nil, err
	}
	return b.each([]recipe{oneHAR()}, func(_ recipe, in input) ([]row, error) {
		rows, err := b.duel(in.title, "the folder's time for as many bytes", b.load("ours", in), b.load("folder", folder), target{within: 1})
		if err == nil {
			rows[0].theirs = measurement{time: time.Duration(float64(rows[0].theirs.time) * float64(in.size) / float64(folder.size))}
		}
		return rows, err
	})
}

func (b *bench) compressed() ([]row, error) {
	return b.each([]recipe{realExport(), folderOfHARs(), oneHAR()}, func(r recipe, plain input) ([]row, error) {
		extensions := []string{".gz", ".zip", ".zst"}
		if r == folderOfHARs() {
			extensions = []string{".zip"}
		}
		var rows []row
		for _, extension := range extensions {
			in, err := b.packed(plain, extension)
			if err != nil {
				return rows, err
			}
			m, err := b.race(in.title, b.load("ours", in), b.load("plain", plain), program(b.self, "decompress", in.path))
			if err != nil {
				return rows, err
			}
			against, slower := "the plain load (decompression alone: "+seconds(m[2])+")", m[1]
			if m[2].time > m[1].time {
				against, slower = "decompression alone (the plain load: "+seconds(m[1])+")", m[2]
			}
			rows = append(rows, row{in.title, against, m[0], slower, target{within: 1.3}})
		}
		return rows, nil
	})
}

func (b *bench) tenfold() ([]row, error) {
	return b.each([]recipe{realExport(), sourcesExport(), folderOfHARs()}, func(r recipe, tenth input) ([]row, error) {
		r.amount = float64(10*b.scaled(r.amount)) / b.scale
		in, err := b.generate(r)
		if err != nil {
			return nil, err
		}
		return b.duel(in.title, "a tenth of it", b.load("ours", in), b.load("tenth", tenth), target{within: 12, peakMiB: 512, aimPeakMiB: 256})
	})
}

func (b *bench) unchanged() ([]row, error) {
	return b.each([]recipe{realExport(), folderOfHARs()}, func(_ recipe, in input) ([]row, error) {
		return b.duel(in.title+", offered again", firstLoad, b.load("ours", in, in), b.load("first", in), target{fasterBy: 5})
	})
}

func (b *bench) nextMonth() ([]row, error) {
	return b.each([]recipe{realExport(), sourcesExport()}, func(r recipe, known input) ([]row, error) {
		in, err := b.generate(r, "-grow", "5")
		if err != nil {
			return nil, err
		}
		return b.duel(in.title+", 95% known", firstLoad, b.load("ours", in, known), b.load("first", in), target{fasterBy: 1, aimFasterBy: 2})
	})
}

// smallHAR adds a new HAR in each round to one copy of the large study.
func (b *bench) smallHAR() ([]row, error) {
	study, title, err := b.largeStudy()
	if err != nil {
		return nil, err
	}
	large := filepath.Join(b.scratch, "large.duckdb")
	if err := create(large, func(w io.Writer) error { return copyFrom(w, study) }); err != nil {
		return nil, err
	}
	flushDisk()
	addHAR := func(database string, round int) (*exec.Cmd, error) {
		har := filepath.Join(b.scratch, "small.har")
		return b.ingest(database, har), execute(exec.Command(b.samplegen, "har", "-prompts", "1", "-seed", strconv.Itoa(round), "-o", har))
	}
	intoLarge := contender{output: large, prepare: func(round int) (*exec.Cmd, error) { return addHAR(large, round) }}
	return b.duel("One small HAR into "+title, "an empty database", intoLarge, b.writer("empty", addHAR), target{within: 2})
}

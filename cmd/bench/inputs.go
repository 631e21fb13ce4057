package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/zeebo/xxh3"
)

// A recipe is a samplegen command, with its amount at scale 1.
type recipe struct {
	title, file string
	command     string
	amountFlag  string
	amount      float64
}

func realExport() recipe {
	return recipe{"Export, real mix", "conversations.json", "export -mix real", "-size", 600e6}
}

func sourcesExport() recipe {
	return recipe{"Export, source-heavy", "conversations.json", "export -mix sources", "-size", 600e6}
}

func folderOfHARs() recipe { return recipe{"Folder of HARs", "hars", "hars", "-prompts", 472} }
func oneHAR() recipe       { return recipe{"One HAR", "capture.har", "har", "-size", 1e9} }

// An input is a generated file or folder, with the counts that a load of it must give.
type input struct {
	title, path string
	size        int64
	planted     counts
}

type counts struct{ Records, Sources, Citations int }

func (b *bench) scaled(amount float64) int { return max(1, int(math.Round(amount*b.scale))) }

// cached returns a folder that fill has filled. It is filled afresh when one of the given programs has changed.
func (b *bench) cached(name string, fill func(folder string) error, programs ...string) (string, error) {
	folder := filepath.Join(b.cache, name)
	stampFile := filepath.Join(folder, "stamp")
	stamp, err := fingerprint(programs)
	if err != nil {
		return "", err
	}
	if known, err := os.ReadFile(stampFile); err == nil && bytes.Equal(known, stamp) {
		return folder, nil
	}
	fmt.Fprintln(b.progress, "making", name)
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o750)); err != nil {
		return "", err
	}
	if err := fill(folder); err != nil {
		return "", err
	}
	flushDisk()
	return folder, os.WriteFile(stampFile, stamp, 0o600)
}

func fingerprint(files []string) ([]byte, error) {
	hash := xxh3.New()
	for _, name := range files {
		if err := copyFrom(hash, name); err != nil {
			return nil, fmt.Errorf("%w; start the benchmark with cmd/bench/run.sh", err)
		}
	}
	return hash.Sum(nil), nil
}

func copyFrom(w io.Writer, name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}

func (b *bench) generate(r recipe, further ...string) (input, error) {
	args := append(append(strings.Fields(r.command), r.amountFlag, strconv.Itoa(b.scaled(r.amount))), further...)
	folder, err := b.cached(strings.ReplaceAll(strings.Join(args, "_"), "-", ""), func(folder string) error {
		return create(filepath.Join(folder, "planted"), func(w io.Writer) error {
			cmd := exec.Command(b.samplegen, append(args, "-o", filepath.Join(folder, r.file))...)
			cmd.Stderr = w
			return execute(cmd)
		})
	}, b.samplegen)
	if err != nil {
		return input{}, err
	}
	in := input{path: filepath.Join(folder, r.file)}
	if in.size, err = sizeOf(in.path); err != nil {
		return input{}, err
	}
	in.title = r.title + ", " + humanize.Bytes(uint64(in.size))
	planted, err := os.ReadFile(filepath.Join(folder, "planted"))
	if err != nil {
		return input{}, err
	}
	return in, json.Unmarshal(planted, &in.planted)
}

// packed is an input compressed as .gz, .zst or .zip.
func (b *bench) packed(in input, extension string) (input, error) {
	name := filepath.Base(in.path) + extension
	folder, err := b.cached(filepath.Base(filepath.Dir(in.path))+extension, func(folder string) error {
		return execute(exec.Command(b.self, "compress", in.path, filepath.Join(folder, name)))
	}, b.samplegen)
	in.title, in.path = in.title+", as "+extension, filepath.Join(folder, name)
	return in, err
}

// study is a database of about that many sources at scale 1, from accounts a and b, with the sample's brands.
// The generator is piped into the loader, since the captures would take far more disk than the database.
func (b *bench) study(sources float64) (string, error) {
	const sourcesPerPrompt, database = 30, "study.duckdb"
	accounts := []string{"a", "b"}
	prompts := strconv.Itoa(b.scaled(sources / sourcesPerPrompt / float64(len(accounts))))
	folder, err := b.cached("study_"+prompts, func(folder string) error {
		db := filepath.Join(folder, database)
		for i, account := range accounts {
			generator := exec.Command(b.samplegen, "export", "-mix", "sources", "-prompts", prompts, "-seed", strconv.Itoa(i+1))
			if err := pipe(generator, exec.Command(b.citetrace, "ingest", "--db", db, "--account", account, "-")); err != nil {
				return err
			}
		}
		return execute(exec.Command(b.citetrace, "ingest", "--db", db, filepath.Join(b.root, "sample-data", "brands.csv")))
	}, b.samplegen, b.citetrace)
	return filepath.Join(folder, database), err
}

func pipe(from, to *exec.Cmd) error {
	stream, err := from.StdoutPipe()
	if err != nil {
		return err
	}
	if err := from.Start(); err != nil {
		return err
	}
	to.Stdin = stream
	// Closing the pipe ends the writer if the reader gave up early.
	return errors.Join(execute(to), stream.Close(), from.Wait())
}

func create(name string, fill func(io.Writer) error) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(fill(f), f.Close())
}

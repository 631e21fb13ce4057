package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A contender is one side of a comparison.
type contender struct {
	// prepare does the untimed work before a round, and returns the process to time.
	prepare func(round int) (*exec.Cmd, error)
	output  string       // the database or workbook that it writes, if any
	verify  func() error // checks the last round's result, since a fast wrong answer is no result
}

// A measurement is the median time of a contender's rounds, their highest peak memory, and the size of its output.
type measurement struct {
	time                time.Duration
	peakBytes, fileSize int64
}

// program is a contender that needs no preparation.
func program(name string, args ...string) contender {
	return contender{prepare: func(int) (*exec.Cmd, error) { return exec.Command(name, args...), nil }}
}

// race runs the contenders in turn, round after round. Each round starts with the next of them.
func (b *bench) race(title string, contenders ...contender) ([]measurement, error) {
	fmt.Fprintln(b.progress, "timing", title)
	results, times := make([]measurement, len(contenders)), make([][]time.Duration, len(contenders))
	for round := range b.rounds {
		for turn := range contenders {
			i := (round + turn) % len(contenders)
			m, err := contenders[i].runOnce(round)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], m.time)
			results[i] = measurement{median(times[i]), max(results[i].peakBytes, m.peakBytes), m.fileSize}
		}
	}
	for _, c := range contenders {
		if c.verify != nil {
			if err := c.verify(); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}

func (c contender) runOnce(round int) (measurement, error) {
	cmd, err := c.prepare(round)
	if err != nil {
		return measurement{}, err
	}
	start := time.Now()
	if err := execute(cmd); err != nil {
		return measurement{}, err
	}
	m := measurement{time: time.Since(start), peakBytes: peakMemory(cmd.ProcessState)}
	if c.output != "" {
		m.fileSize, err = sizeOf(c.output)
	}
	return m, err
}

// execute runs a process, and quotes its standard error if it fails.
func execute(cmd *exec.Cmd) error {
	var messages bytes.Buffer
	if cmd.Stderr == nil {
		cmd.Stderr = &messages
	}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, strings.TrimSpace(messages.String()))
	}
	return nil
}

func median(values []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// sizeOf is the size of a file, or of all the files in a folder.
func sizeOf(path string) (int64, error) {
	var total int64
	err := filepath.Walk(path, func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return err
	})
	return total, err
}

package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestVerdict(t *testing.T) {
	theirs := measurement{time: 6 * time.Second, fileSize: 100}
	for _, c := range []struct {
		ours   measurement
		target target
		want   string
	}{
		{measurement{time: 3 * time.Second}, target{fasterBy: 2}, "| 2.00x as fast | 2x |  | met |"},
		{measurement{time: 4 * time.Second}, target{fasterBy: 2, aimFasterBy: 3}, "| 1.50x as fast | 2x | 3x | **missed: time** |"},
		{measurement{time: 9 * time.Second}, target{within: 1.3}, "| 1.50x the time | at most 1.3x |  | **missed: time** |"},
		{measurement{time: time.Minute, peakBytes: 513 * mebibyte}, target{within: 12, peakMiB: 512}, "**missed: memory** | 513.0 |"},
		{measurement{time: time.Second, fileSize: 151}, target{fasterBy: 2, sizeWithin: 1.5}, "**missed: size**"},
	} {
		if got := (row{ours: c.ours, theirs: theirs, target: c.target}).String(); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want it to hold %s", got, c.want)
		}
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]time.Duration{9, 1, 4}), median([]time.Duration{9, 1, 4, 2}); odd != 4 || even != 3 {
		t.Errorf("got %d and %d, want 4 and 3", odd, even)
	}
}

func TestRaceTakesTurnsAndRefusesAWrongResult(t *testing.T) {
	var order []string
	named := func(name string) contender {
		return contender{prepare: func(int) (*exec.Cmd, error) {
			order = append(order, name)
			return exec.Command(os.Args[0], "-test.run=^$"), nil
		}}
	}
	wrong, errWrong := named("b"), errors.New("wrong counts")
	wrong.verify = func() error { return errWrong }
	_, err := (&bench{rounds: 2, progress: io.Discard}).race("", named("a"), wrong)
	if want := []string{"a", "b", "b", "a"}; !slices.Equal(order, want) || !errors.Is(err, errWrong) {
		t.Errorf("ran %v and returned %v, want %v and %v", order, err, want, errWrong)
	}
}

func TestCacheIsFilledAgainOnlyWhenItsProgramChanges(t *testing.T) {
	b := &bench{cache: t.TempDir(), progress: io.Discard}
	generator, fills := filepath.Join(t.TempDir(), "generator"), 0
	for _, version := range []string{"one", "one", "two"} {
		if err := os.WriteFile(generator, []byte(version), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := b.cached("input", func(string) error { fills++; return nil }, generator); err != nil {
			t.Fatal(err)
		}
	}
	if fills != 2 {
		t.Errorf("filled %d times, want 2", fills)
	}
}

func TestDecompressReadsEverythingBack(t *testing.T) {
	plain, want := filepath.Join(t.TempDir(), "plain"), bytes.Repeat([]byte("text "), 1000)
	if err := os.WriteFile(plain, want, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, extension := range []string{".gz", ".zst", ".zip"} {
		var got bytes.Buffer
		err := errors.Join(compress(plain, plain+extension), decompress(plain+extension, &got))
		if err != nil || !bytes.Equal(got.Bytes(), want) {
			t.Errorf("%s: got %d bytes and %v, want %d", extension, got.Len(), err, len(want))
		}
	}
}

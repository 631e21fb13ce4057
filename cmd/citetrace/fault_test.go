//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"citetrace/schema/store"
)

// largeExport is several blocks long, and every turn has rows in four tables.
func largeExport() []byte {
	const conversation = `{"id":"c%[1]d","mapping":{"u":{"message":{"author":{"role":"user"},"content":{"parts":["%[2]s"]}}},` +
		`"a":{"parent":"u","message":{"author":{"role":"assistant"},"content":{"parts":["Yes.\ue200cite\ue202turn0search0\ue201"]},` +
		`"metadata":{"search_queries":["q%[1]d"],"search_result_groups":[{"entries":[{"url":"https://a.example/%[1]d","ref_id":"turn0search0"}]}]}}}}}` + "\n"
	var export []byte
	for i := range 2000 {
		export = fmt.Appendf(export, conversation, i, strings.Repeat(fmt.Sprint(i, " words "), 500))
	}
	return export
}

func TestAfterAFaultTheSameCommandFinishesTheJob(t *testing.T) {
	export, folder := largeExport(), t.TempDir()
	whole := filepath.Join(folder, "whole.duckdb")
	mustRun(t, "ingest", "--db", whole, writeFile(t, filepath.Join(folder, "export.jsonl"), export))
	want := dump(t, whole)

	// The pipe holds the load half-way for as long as the signal takes.
	interrupt := func(signal os.Signal) func(string) string {
		return func(db string) string {
			var output bytes.Buffer
			command := exec.Command("citetrace", "ingest", "--db", db, "-")
			command.Stdout, command.Stderr = &output, &output
			stdin, _ := command.StdinPipe()
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			_, _ = stdin.Write(export[:len(export)/2])
			_ = command.Process.Signal(signal)
			return fmt.Sprint(command.Wait(), output.String())
		}
	}
	for name, c := range map[string]struct {
		fault func(db string) string
		says  string
	}{
		"Ctrl-C":  {interrupt(syscall.SIGINT), "run the same command to finish"},
		"kill -9": {interrupt(syscall.SIGKILL), "killed"},
		"full disk": {func(db string) string {
			command := exec.Command("sh", "-c", `trap '' XFSZ; ulimit -f 4096; exec citetrace ingest --db "$0" -`, db)
			command.Stdin = bytes.NewReader(export)
			output, err := command.CombinedOutput()
			return fmt.Sprint(err, string(output))
		}, "is full"},
	} {
		t.Run(name, func(t *testing.T) {
			db := filepath.Join(t.TempDir(), "a.duckdb")
			if output := c.fault(db); !strings.Contains(output, c.says) {
				t.Errorf("want %q in: %s", c.says, output)
			}
			counts := mustRun(t, "sql", "--db", db, "--format", "csv", `select count(distinct n) as sizes from (
				select count(*) as n from records union all select count(*) from sources
				union all select count(*) from queries union all select count(*) from citations)`)
			if counts != "sizes\n1\n" {
				t.Errorf("a turn is half loaded: %s", counts)
			}
			command := exec.Command("citetrace", "ingest", "--db", db, "-")
			command.Stdin = bytes.NewReader(export)
			if output, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			if !cmp.Equal(want, dump(t, db)) {
				t.Error("the tables differ from those of an undisturbed load")
			}
		})
	}
}

func TestALockedOrNewerDatabaseSaysWhatToDo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.duckdb")
	db, err := store.OpenForWriting(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	output, _ := exec.Command("citetrace", "sql", "--db", path, "select 1").CombinedOutput()
	if want := fmt.Sprintf("(PID %d); close it there", os.Getpid()); !strings.Contains(string(output), want) {
		t.Errorf("want %q in: %s", want, output)
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	execute(t, path, "update citetrace_format set format_version = 99")
	for _, args := range [][]string{{"sql", "select 1"}, {"ingest", "testdata"}} {
		if _, stderr, code := citetrace(t, append(args, "--db", path)...); code != exitFailed || !strings.Contains(stderr, "update citetrace") {
			t.Errorf("%s exits %d: %s", args[0], code, stderr)
		}
	}
}

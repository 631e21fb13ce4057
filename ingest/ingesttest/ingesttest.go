// Package ingesttest runs formats through the real pipeline, with no database.
package ingesttest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"citetrace/ingest"
	"citetrace/ingest/capture"
	"citetrace/ingest/input"
	"citetrace/schema"
)

// A Result is what a load found, with the copies of each turn merged.
type Result struct {
	Turns    []*schema.Turn // by conversation, turn number, time and id
	Files    []*schema.File
	Problems []schema.Problem // of all files
}

// Read loads files or folders with one format.
func Read(t testing.TB, format capture.Format, paths ...string) Result {
	t.Helper()
	return Load(t, ingest.Options{Formats: []capture.Format{format}}, paths...)
}

// ReadBytes loads data with the given formats, or all if none is given.
func ReadBytes(t testing.TB, data []byte, formats ...capture.Format) Result {
	t.Helper()
	return Load(t, ingest.Options{Formats: formats, Stdin: bytes.NewReader(data)}, input.Stdin)
}

// Load fails the test if a parser panics or gives text that is not UTF-8.
func Load(t testing.TB, options ingest.Options, paths ...string) Result {
	t.Helper()
	roots, err := input.List(paths, "")
	if err != nil {
		t.Fatal(err)
	}
	sink := &memory{turns: map[string]*schema.Turn{}}
	receipt, err := ingest.Read(t.Context(), roots, sink, options)
	if err != nil {
		t.Fatal(err)
	}
	result := Result{Turns: sink.settled(), Files: receipt.Files}
	for _, f := range receipt.Files {
		result.Problems = append(result.Problems, f.Problems...)
	}
	for _, p := range result.Problems {
		if strings.HasPrefix(p.Message, ingest.ParserFailure) {
			t.Fatal(p.Message)
		}
	}
	for _, turn := range result.Turns {
		checkText(t, turn)
	}
	return result
}

func checkText(t testing.TB, turn *schema.Turn) {
	t.Helper()
	for _, table := range schema.TurnTables() {
		for i := range table.Len(turn) {
			for _, field := range table.Row(turn, i).Fields(nil) {
				if text, ok := field.(*string); ok && strings.ToValidUTF8(*text, "") != *text {
					t.Fatalf("%s holds invalid UTF-8: %q", table.Name, *text)
				}
			}
		}
	}
}

type memory struct {
	mu    sync.Mutex
	turns map[string]*schema.Turn
}

func (m *memory) Write(copies []schema.Copy) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range copies {
		m.turns[c.Turn.ID] = schema.Merge(c.Turn, cmp.Or(m.turns[c.Turn.ID], c.Turn))
	}
	return nil
}

func (m *memory) settled() []*schema.Turn {
	return slices.SortedFunc(maps.Values(m.turns), func(a, b *schema.Turn) int {
		return cmp.Or(cmp.Compare(a.ConversationID, b.ConversationID), cmp.Compare(a.TurnNumber, b.TurnNumber),
			a.AskedAt.Compare(b.AskedAt), cmp.Compare(a.ID, b.ID))
	})
}

// Dump writes outcomes, problems and rows, one a line, leaving out what is unknown.
func (r Result) Dump() string {
	var dump strings.Builder
	for _, f := range r.Files {
		fmt.Fprintln(&dump, "file", f.Outcome)
		for _, p := range f.Problems {
			fmt.Fprintf(&dump, "  %s at %d, %d times: %s\n", p.Kind, p.Entry, p.Occurrences, p.Message)
		}
	}
	encoder := json.NewEncoder(&dump)
	encoder.SetEscapeHTML(false)
	for _, turn := range r.Turns {
		dump.WriteString("\n")
		for _, table := range schema.TurnTables() {
			for i := range table.Len(turn) {
				dump.WriteString(table.Name + " ")
				_ = encoder.Encode(table.Row(turn, i)) // rows always encode
			}
		}
	}
	return dump.String()
}

// Fixtures lists the inputs that match a pattern, golden dumps aside.
func Fixtures(t testing.TB, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return filepath.Ext(path) == ".golden" || filepath.Base(path) == "fuzz"
	})
	if len(paths) == 0 {
		t.Fatalf("no fixture matches %s", pattern)
	}
	return paths
}

// Fuzz mutates the package's fixtures and loads each result.
func Fuzz(f *testing.F, format capture.Format) {
	for _, path := range Fixtures(f, "testdata/*") {
		if data, err := os.ReadFile(path); err == nil { // a folder is no seed
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) { ReadBytes(t, data, format) })
}

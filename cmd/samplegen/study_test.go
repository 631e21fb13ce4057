package main

import (
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sampleData = "../../sample-data"

// generate runs samplegen and returns what it wrote to standard output and standard error.
func generate(t *testing.T, args ...string) (stdout, stderr []byte) {
	t.Helper()
	var out, messages bytes.Buffer
	if err := run(append([]string{"samplegen"}, args...), &out, &messages); err != nil {
		t.Fatalf("samplegen %v: %v", args, err)
	}
	return out.Bytes(), messages.Bytes()
}

func decode[T any](t *testing.T, data []byte) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %.200s", err, data)
	}
	return value
}

func readFolder(t *testing.T, folder string) map[string][]byte {
	t.Helper()
	files, root := map[string][]byte{}, os.DirFS(folder)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(root, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func committedTruth(t *testing.T) studyTruth {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(sampleData, "truth.json"))
	if err != nil {
		t.Fatal(err)
	}
	return decode[studyTruth](t, data)
}

func TestCommittedStudyIsWhatTheGeneratorWrites(t *testing.T) {
	const remedy = "delete sample-data and run: go run ./cmd/samplegen study -o sample-data"
	folder := t.TempDir()
	generate(t, "study", "-o", folder)
	committed := readFolder(t, sampleData)
	for name, want := range readFolder(t, folder) {
		if !bytes.Equal(committed[name], want) {
			t.Errorf("%s is out of date; %s", name, remedy)
		}
		delete(committed, name)
	}
	for name := range committed {
		t.Errorf("%s is not the generator's; %s", name, remedy)
	}
}

func TestOneAccountHasThePublishedShape(t *testing.T) {
	truth := committedTruth(t)
	for _, scope := range []scopeTruth{truth.AllPrompts, truth.ListedPrompts} {
		got := scope.Accounts["pro-1"]
		if got.Sources != 1240 {
			t.Errorf("got %d sources, want 1240", got.Sources)
		}
		if diff := cmp.Diff(map[string]outcomes{"Reddit": {278, 11}, "YouTube": {201, 0}}, got.Platforms); diff != "" {
			t.Error(diff)
		}
	}
}

func TestStudyHoldsTheHardCases(t *testing.T) {
	c, err := loadCatalog()
	if err != nil {
		t.Fatal(err)
	}
	files, err := studyFiles(c)
	if err != nil {
		t.Fatal(err)
	}
	contents := map[string]string{}
	for _, f := range files {
		contents[f.name] = f.content
		for _, member := range f.members {
			contents[member.name] = member.content
		}
	}
	for name, wanted := range map[string][]string{
		"pro-1/first-session.har": {`"encoding": "base64"`, "stream_handoff", "catchups", `\"mapping\":{`, `\"accessToken\":\"` + canary},
		"conversations.json":      {`"message_type": "variant"`, `"user_instructions": "` + canary, "user_memory", "could not be read"},
	} {
		for _, text := range wanted {
			if !strings.Contains(contents[name], text) {
				t.Errorf("%s lacks %s", name, text)
			}
		}
	}
}

func TestUsageErrorsNameTheRemedy(t *testing.T) {
	for args, want := range map[string]string{
		"export":                 "add -size",
		"export -size lots":      "like 600MB",
		"export -n 1 -mix other": "use real or sources",
	} {
		err := run(strings.Fields("samplegen "+args), io.Discard, io.Discard)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("samplegen %s: got %v, want a message with %q", args, err, want)
		}
	}
}

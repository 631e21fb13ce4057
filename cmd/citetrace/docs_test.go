package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const repository = "../.."

func readDoc(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheReadmesCommandsRunInOrder(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "sample-data"), os.DirFS(filepath.Join(repository, "sample-data"))); err != nil {
		t.Fatal(err)
	}
	lines := regexp.MustCompile(`(?m)^citetrace [a-z]+( .*)?$`).FindAllString(
		strings.Join(regexp.MustCompile("(?s)```sh.*?```").FindAllString(readDoc(t, filepath.Join(repository, "README.md")), -1), "\n"), -1)
	if len(lines) == 0 {
		t.Fatal("the README shows no command")
	}
	for _, line := range lines {
		command := exec.Command("sh", "-c", line)
		command.Dir = folder
		if output, err := command.CombinedOutput(); err != nil || len(output) == 0 {
			t.Errorf("%s: %v\n%s", line, err, output)
		}
	}
}

func TestTheReadmeNamesEveryCommandAndPage(t *testing.T) {
	readme := readDoc(t, filepath.Join(repository, "README.md"))
	for _, command := range commands() {
		if !strings.Contains(readme, "citetrace "+command.Name) && !strings.Contains(readme, "`"+command.Name+"`") {
			t.Errorf("the command %s is missing", command.Name)
		}
	}
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	for _, page := range pages {
		if !strings.Contains(readme, "(docs/"+filepath.Base(page)+")") {
			t.Errorf("no link to %s", page)
		}
	}
	for _, page := range append(pages, filepath.Join(repository, "README.md")) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+\.(?:md|png))[)#]`).FindAllStringSubmatch(readDoc(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			}
		}
	}
}

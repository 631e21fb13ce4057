package main

import (
	"bytes"
	"encoding/json"
	"testing"
)

func conversationsByID(t *testing.T, args ...string) map[string]string {
	t.Helper()
	export, _ := generate(t, append([]string{"export"}, args...)...)
	conversations := map[string]string{}
	for _, raw := range decode[[]json.RawMessage](t, export) {
		id := decode[struct{ ID string }](t, raw).ID
		if conversations[id] != "" {
			t.Errorf("conversation %s comes twice", id)
		}
		conversations[id] = string(raw)
	}
	return conversations
}

func TestNextMonthsExportRepeatsThisOne(t *testing.T) {
	before := conversationsByID(t, "-mix", "sources", "-prompts", "40")
	after := conversationsByID(t, "-mix", "sources", "-prompts", "40", "-grow", "5")
	if len(before) != 40 || len(after) != 42 {
		t.Errorf("got %d and %d conversations, want 40 and 42", len(before), len(after))
	}
	for id, want := range before {
		if after[id] != want {
			t.Errorf("conversation %s changed", id)
		}
	}
}

func TestAnotherSeedSharesNoConversation(t *testing.T) {
	first := conversationsByID(t, "-prompts", "30")
	for id := range conversationsByID(t, "-prompts", "30", "-seed", "2") {
		if first[id] != "" {
			t.Errorf("conversation %s is under both seeds", id)
		}
	}
}

func TestSizeIsReachedButNotFarPassed(t *testing.T) {
	export, _ := generate(t, "export", "-size", "2MB")
	if len(export) < 2_000_000 || len(export) > 2_300_000 {
		t.Errorf("got %d bytes, want just over 2 MB", len(export))
	}
	if again, _ := generate(t, "export", "-size", "2MB"); !bytes.Equal(export, again) {
		t.Error("a second run wrote other bytes")
	}
}

func TestFolderOfHARsHoldsOnePromptEach(t *testing.T) {
	folder := t.TempDir()
	_, counted := generate(t, "hars", "-n", "3", "-o", folder)
	files := readFolder(t, folder)
	if records := decode[tally](t, counted).Records; records != 3 || len(files) != 3 {
		t.Errorf("got %d records in %d files, want 3 in 3", records, len(files))
	}
	for name, content := range files {
		if !json.Valid(content) {
			t.Errorf("%s is not JSON", name)
		}
	}
}

func TestStringsSurviveEveryDialect(t *testing.T) {
	const text = "a \"quote\", a \\, a\nline,\ta tab, \x01, zażółć, \ue200 and 👍"
	for _, d := range []dialect{pythonJSON(), compactJSON(), indentedJSON()} {
		spelled := d.text(object{"list", array{text}})
		if got := decode[struct{ List []string }](t, []byte(spelled)).List[0]; got != text {
			t.Errorf("%s reads back as %q", spelled, got)
		}
	}
}

package ingest_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"citetrace/ingest"
	it "citetrace/ingest/ingesttest"
)

func export(ids ...string) []byte {
	for i, id := range ids {
		ids[i] = `{"id":"` + id + `","mapping":{"a":{"message":{"author":{"role":"assistant"},"content":{"parts":["Hi"]}}}}}`
	}
	return []byte("[" + strings.Join(ids, ",") + "]")
}

// loadFolder lists each file as path account outcome turns.
func loadFolder(t *testing.T, files it.Members) (listing string, result it.Result) {
	t.Helper()
	folder := t.TempDir()
	for name, data := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result = it.Load(t, ingest.Options{}, folder)
	for _, f := range result.Files {
		listing += fmt.Sprintln(strings.TrimPrefix(f.Path, folder+"/"), f.Account, f.Outcome, f.Records)
	}
	return listing, result
}

func TestContainersAndAccounts(t *testing.T) {
	stream := "data: {\"message\":{\"id\":\"a\",\"role\":\"assistant\",\"content\":{\"parts\":[\"Hi\"]}},\"conversation_id\":\"p\"}\n\ndata: [DONE]\n\n"
	playwright := `{"log":{"entries":[{"request":{"method":"POST","url":"https://chatgpt.com/backend-api/conversation"},"response":{"status":200,"content":{"_file":"1.dat"}}}]}}`
	got, _ := loadFolder(t, it.Members{
		"loose.bin":              it.Zstd(it.Gzip(export("1"))),
		"lab/deep/down/x.json":   export("2"),
		"lab/deep/down/y.json":   export("2"),
		"lab/conversations.json": []byte("<html>"),
		"lab/run.zip":            it.Zip(it.Members{"har.har": []byte(playwright), "1.dat": []byte(stream)}),
		"portal.zip": it.Zip(it.Members{
			"Billing/accounts.csv": []byte("invoice,amount\n1,20"),
			"Activity/Conversations_1.zip": it.Zip(it.Members{
				"conversations-000.json": export("3", "4"), "conversations-001.json": export("5"),
				"user.json": []byte(`{"email":"x"}`), "notes.docx": it.Zip(it.Members{"[Content_Types].xml": nil}),
			}),
		}),
		"team.tar.gz": it.Gzip(it.Tar(it.Members{"./a/b.json.gz": it.Gzip(export("6")), "photo.png": []byte("\x89PNG")})),
	})
	want := `lab/conversations.json lab rejected 0
lab/deep/down/x.json lab loaded 1
lab/deep/down/y.json lab unchanged 1
lab/run.zip/har.har lab loaded 1
loose.bin unassigned loaded 1
portal.zip/Activity/Conversations_1.zip/conversations-000.json portal loaded 2
portal.zip/Activity/Conversations_1.zip/conversations-001.json portal loaded 1
portal.zip/Activity/Conversations_1.zip/notes.docx portal skipped 0
portal.zip/Activity/Conversations_1.zip/user.json portal skipped 0
portal.zip/Billing/accounts.csv portal skipped 0
team.tar.gz/a/b.json.gz team loaded 1
team.tar.gz/photo.png team skipped 0
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

// More than 65,535 members make a zip ZIP64.
func TestZIP64(t *testing.T) {
	members := it.Members{"conversations.json": export("1")}
	for i := range 1 << 16 {
		members[fmt.Sprint(i, "/")] = nil
	}
	if got, _ := loadFolder(t, it.Members{"a.zip": it.Zip(members)}); got != "a.zip/conversations.json a loaded 1\n" {
		t.Error(got)
	}
}

func TestADamagedContainerIsNeverAnEmptyOne(t *testing.T) {
	ids := make([]string, 3000)
	for i := range ids {
		ids[i] = fmt.Sprint(i * 7919)
	}
	data := export(ids...)
	zipped, gzipped, nested := it.Zip(it.Members{"c.json": data}), it.Gzip(data), data
	for range 10 {
		nested = it.Gzip(nested)
	}
	wrongSum := bytes.Clone(gzipped)
	wrongSum[len(wrongSum)-6]++
	unknown := it.Zstd(bytes.Repeat([]byte(`{"mapping":{},"id":"c","pad":"`+strings.Repeat("x", 1<<20)+"\"}\n"), 16))
	for _, c := range []struct {
		data             []byte
		outcome, problem string
	}{
		{zipped[:len(zipped)/2], "rejected", "damaged or incomplete"},
		{gzipped[:len(gzipped)/2], "partial", "ends early"},
		{wrongSum, "partial", "checksum"},
		{nested, "rejected", "8 layers"},
		{bytes.Repeat(unknown, 70), "rejected", "500 times"},
	} {
		got, result := loadFolder(t, it.Members{"a": c.data, "b": export("spared")})
		if !strings.HasPrefix(got, "a unassigned "+c.outcome) || !strings.HasSuffix(got, "loaded 1\n") ||
			!strings.Contains(fmt.Sprint(result.Problems), c.problem) {
			t.Errorf("want %s and %q, got %s%v", c.outcome, c.problem, got, result.Problems)
		}
	}
}

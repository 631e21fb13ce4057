package har_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"citetrace/ingest"
	"citetrace/ingest/ingesttest"
	"citetrace/schema"
)

const answer = "Größe “9 €” 🙂"

func streamOf(text string) string {
	return `data: {"p":"","o":"add","v":{"conversation_id":"c","message":{"id":"a","author":{"role":"assistant"},` +
		`"content":{"parts":["` + text + `"]}}}}` + "\n\ndata: [DONE]\n\n"
}

type object = map[string]any

// harOf puts the response first and the entries before the version, as Fiddler does.
func harOf(content object, headers ...[]string) []byte {
	response, _ := json.Marshal(object{"status": 200, "content": content, "headers": headers, "cookies": object{}})
	return fmt.Appendf(nil, `{"log":{"entries":[{"response":%s,"request":{"url":"https://chatgpt.com/backend-api/f/conversation","method":"POST",`+
		`"postData":{"text":"{\"messages\":[{\"id\":\"u\",\"author\":{\"role\":\"user\"}}]}"}}}],"version":"1.2"}}`, response)
}

func inBase64(data string) object {
	return object{"encoding": "base64", "text": base64.StdEncoding.EncodeToString([]byte(data))}
}

func compressed(open func(io.Writer) io.WriteCloser) object {
	var buffer bytes.Buffer
	w := open(&buffer)
	_, _ = io.WriteString(w, streamOf(answer))
	_ = w.Close()
	return inBase64(buffer.String())
}

// garbled reads UTF-8 as a browser does when it takes it for Windows-1252.
func garbled(text string) string {
	var runes []rune
	for _, b := range []byte(text) {
		if r := charmap.Windows1252.DecodeByte(b); r != '\uFFFD' {
			runes = append(runes, r)
		} else {
			runes = append(runes, rune(b))
		}
	}
	return string(runes)
}

func TestEveryWritersBodyGivesTheSameAnswer(t *testing.T) {
	stream := streamOf(answer)
	plain := harOf(object{"text": stream})
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes(plain)
	for name, har := range map[string][]byte{
		"plain":             plain,
		"byte-order mark":   append([]byte("\uFEFF"), plain...),
		"UTF-16":            utf16,
		"base64":            harOf(inBase64(stream)),
		"mislabelled":       harOf(object{"text": stream, "encoding": "base64"}),
		"a leftover header": harOf(object{"text": stream}, []string{"Content-Encoding", "br"}),
		"garbled":           harOf(object{"text": garbled(stream), "mimeType": "text/event-stream"}),
		"gzip":              harOf(compressed(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })),
		"zstd":              harOf(compressed(func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z })),
		"Brotli":            harOf(compressed(func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) }), []string{"content-encoding", "br"}),
	} {
		result := ingesttest.ReadBytes(t, har)
		if len(result.Turns) != 1 || result.Turns[0].Answer != answer || result.Files[0].Outcome != schema.Loaded {
			t.Errorf("%s:\n%s", name, result.Dump())
		}
	}
}

func TestCharsetsAreRepairedOnlyWhenCertain(t *testing.T) {
	latin1, _ := charmap.ISO8859_1.NewEncoder().String(streamOf("Größe"))
	for want, har := range map[string][]byte{
		"Größe":      harOf(inBase64(latin1)),
		"Ã¼ means ü": harOf(object{"text": streamOf("Ã¼ means ü")}),
		"Ã¼":         harOf(object{"text": streamOf("Ã¼")}, []string{"Content-Type", "text/event-stream; charset=utf-8"}),
	} {
		if result := ingesttest.ReadBytes(t, har); result.Turns[0].Answer != want {
			t.Errorf("want %q:\n%s", want, result.Dump())
		}
	}
}

func TestALostBodyIsAPartialTurnWithItsCause(t *testing.T) {
	cut := strings.TrimSuffix(streamOf(answer), "data: [DONE]\n\n") + `data: {"v":"`
	for _, c := range []struct {
		content object
		cause   string
	}{
		{object{"text": cut + strings.Repeat("\x00", 100)}, "1 MiB by Firefox"},
		{object{"text": cut + strings.Repeat("x", 1<<20-len(cut)), "size": 11469093}, "1 MiB by Firefox"},
		{object{"comment": "dropped", "size": 9}, "not in the HAR"},
		{inBase64("\x1f\x8bjunk"), "compressed"},
		{object{"_file": "../outside.dat"}, "_file"},
	} {
		result := ingesttest.ReadBytes(t, harOf(c.content))
		if len(result.Turns) != 1 || result.Turns[0].Status != schema.Partial || result.Turns[0].Searched != schema.Unknown ||
			result.Files[0].Outcome != schema.PartlyLoaded || !strings.Contains(result.Dump(), c.cause) {
			t.Errorf("want %q:\n%.600s", c.cause, result.Dump())
		}
	}
}

func TestBodyFilesAreReadOnlyFromTheHARsFolder(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "capture")
	outside := filepath.Join(folder, "..", "outside.dat")
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.MkdirAll(filepath.Join(folder, "bodies"), 0o700))
	must(os.WriteFile(filepath.Join(folder, "bodies", "1.dat"), []byte(streamOf(answer)), 0o600))
	must(os.WriteFile(outside, []byte(streamOf(answer)), 0o600))
	must(os.Symlink(outside, filepath.Join(folder, "link.dat")))
	for name, want := range map[string]string{"bodies/1.dat": answer, "../outside.dat": "", outside: "", "link.dat": "", "bodies": ""} {
		path := filepath.Join(folder, "a.har")
		must(os.WriteFile(path, harOf(object{"_file": name}), 0o600))
		if got := ingesttest.Load(t, ingest.Options{}, path).Turns[0].Answer; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestABrokenEntryIsReportedEvenIfUnwanted(t *testing.T) {
	har := bytes.Replace(harOf(object{"text": streamOf(answer)}), []byte(`"entries":[`), []byte(`"entries":[{"request":{"url":"x"},"a":tru},`), 1)
	if result := ingesttest.ReadBytes(t, har); result.Files[0].Outcome != schema.PartlyLoaded || result.Problems[0].Entry != 1 {
		t.Error(result.Dump())
	}
}

func Fuzz(f *testing.F) {
	f.Add(harOf(inBase64(streamOf(answer))))
	f.Add(harOf(object{"text": garbled(streamOf(answer))}, []string{"Content-Encoding", "br"}))
	f.Fuzz(func(t *testing.T, data []byte) { ingesttest.ReadBytes(t, data) })
}

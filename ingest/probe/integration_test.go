//go:build integration

package probe_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"citetrace/ingest"
	"citetrace/ingest/ingesttest"
)

// upstream is the search engine behind searx. Its one result names the locale
// and the phrase that reached it, and it blocks the last search of planFor.
func upstream(w http.ResponseWriter, r *http.Request) {
	phrase, locale := r.FormValue("q"), r.FormValue("language")
	if phrase == "żurek" && locale == "pl-PL" {
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	fmt.Fprintf(w, `{"results":[{"url":"https://a.example/%s","title":%q,"content":"Text."}],
		"answers":[],"infoboxes":[],"suggestions":[],"number_of_results":1}`, locale, phrase)
}

func TestIntegrationProbeAsksARealSearx(t *testing.T) {
	path, err := run(t.Context(), t, planFor(t, startSearx(t, serve(t, upstream).URL)))
	if err != nil {
		t.Fatal(err)
	}
	readEntries(t, path, 4)

	loaded := ingesttest.Load(t, ingest.Options{}, path)
	var got []string
	for _, turn := range loaded.Turns {
		line := turn.Queries[0].Text + " in " + turn.Queries[0].Locale + ":"
		for _, source := range turn.Sources {
			line += fmt.Sprintf(" %q at %s from %s", source.Title, source.Page, source.ResultSource)
		}
		for _, failure := range turn.Failures {
			line += " no answer from " + failure.Upstream
		}
		got = append(got, line)
	}
	want := []string{
		`tea & milk in all: "tea & milk" at a.example/all from mock`,
		`tea & milk in pl-PL: "tea & milk" at a.example/pl-PL from mock`,
		`żurek in all: "żurek" at a.example/all from mock`,
		`żurek in pl-PL: no answer from mock`,
	}
	if diff := cmp.Diff(want, got); diff != "" || len(loaded.Problems) > 0 {
		t.Errorf("searches (-want +got):\n%s\nproblems: %v", diff, loaded.Problems)
	}
}

// startSearx runs Debian's searx on loopback and returns its address.
func startSearx(t *testing.T, upstreamURL string) string {
	t.Helper()
	host := freeHost(t)
	searx := exec.CommandContext(t.Context(), "searx-run")
	// Nothing else is inherited: a proxy or SEARX_* variable would redirect it.
	searx.Env = []string{"SEARX_SETTINGS_PATH=" + writeSettings(t, host, upstreamURL)}
	var log bytes.Buffer
	searx.Stdout, searx.Stderr = &log, &log
	if err := searx.Start(); err != nil {
		t.Fatalf("%v; run .ci/install-integration", err)
	}
	exited := make(chan error, 1)
	go func() {
		exited <- searx.Wait()
		close(exited)
	}()
	t.Cleanup(func() { <-exited })

	for deadline := time.After(2 * time.Minute); ; {
		select {
		case err := <-exited:
			t.Fatalf("searx: %v\n%s", err, &log)
		case <-deadline:
			t.Fatal("searx did not start listening")
		case <-time.After(100 * time.Millisecond):
		}
		if connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", host); err == nil {
			connection.Close()
			return "http://" + host
		}
	}
}

func freeHost(t *testing.T) string {
	t.Helper()
	server := serve(t)
	server.Close()
	return server.Listener.Addr().String()
}

func writeSettings(t *testing.T, host, upstreamURL string) string {
	t.Helper()
	template, err := os.ReadFile("testdata/searx.yml")
	if err != nil {
		t.Fatal(err)
	}
	port := host[strings.LastIndex(host, ":")+1:]
	settings := strings.NewReplacer("${PORT}", port, "${UPSTREAM}", upstreamURL).Replace(string(template))
	path := filepath.Join(t.TempDir(), "settings.yml")
	if err := os.WriteFile(path, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

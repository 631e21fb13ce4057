package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"citetrace/schema/store/storetest"
)

func TestCapturingCommandsExplainWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"capture-script 50":                                        "--recent N",
		"capture-script --recent 0":                                "1 or more",
		"capture-script --pause -1s":                               "cannot be negative",
		"probe --phrases p":                                        "there is no default",
		"probe --url http://s.invalid":                             "give --phrases",
		"probe --url s.invalid --phrases p":                        "not an http or https address",
		"probe --url http://s.invalid --phrases p --locale Polish": "is not a locale",
		"probe --url http://s.invalid --phrases p --locale all pl": "commas only",
		"probe --url http://s.invalid --phrases p --timeout 0":     "longer than zero",
		"probe --url http://s.invalid --phrases p -o -":            "give -o a file name",
	} {
		if stdout, stderr, code := citetrace(t, strings.Fields(args)...); code != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s exits %d with %q; want %d and %q", args, code, stderr, exitUsage, want)
		}
	}
}

// probeArguments starts a SearXNG imitation, moves to an empty folder, and
// returns a command that asks for "tea" and "żurek" in two locales. The fault,
// if any, answers for "żurek".
func probeArguments(t *testing.T, fault http.HandlerFunc) []string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault != nil && r.FormValue("q") == "żurek" {
			fault(w, r)
			return
		}
		fmt.Fprintf(w, `{"query":%q,"results":[{"url":"https://a.example/%s","engine":"mock"}],"unresponsive_engines":[]}`,
			r.FormValue("q"), r.FormValue("language"))
	}))
	t.Cleanup(server.Close)
	t.Chdir(t.TempDir())
	if err := os.WriteFile("phrases.txt", []byte("\uFEFFtea\r\n\r\nżurek\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	address := strings.Replace(server.URL, "//", "//me:SECRET@", 1)
	return strings.Fields("probe --locale all,pl_pl --phrases phrases.txt --pause 0 --account lab --db probe.duckdb --url " + address)
}

const probedTea = "lab tea all a.example/all; lab tea pl-PL a.example/pl-PL"

func wantProbed(t *testing.T, want string) {
	t.Helper()
	var got string
	err := storetest.Open(t, "probe.duckdb").QueryRowContext(t.Context(), `
		select string_agg(concat_ws(' ', account, queries.text, queries.locale, sources.page), '; ' order by queries.text, queries.locale)
		from records join queries using (record_id) join sources using (record_id)`).Scan(&got)
	if err != nil || got != want {
		t.Errorf("loaded %q, %v; want %q", got, err, want)
	}
}

func TestProbeLoadsEachSearchUnderItsLocale(t *testing.T) {
	stdout, stderr, code := citetrace(t, probeArguments(t, nil)...)
	if code != exitOK || !strings.Contains(stderr, "Saved 4 of 4") || strings.Contains(stdout+stderr, "SECRET") {
		t.Fatalf("exit %d:\n%s%s", code, stdout, stderr)
	}
	wantProbed(t, probedTea+"; lab żurek all a.example/all; lab żurek pl-PL a.example/pl-PL")
	if files, _ := filepath.Glob("probe-*.har"); len(files) != 1 {
		t.Errorf("saved %q, want one HAR", files)
	}
}

func TestProbeLoadsWhatItHadWhenRefused(t *testing.T) {
	limiter := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }
	_, stderr, code := citetrace(t, probeArguments(t, limiter)...)
	if code != exitPartial || !strings.Contains(stderr, "limiter.toml") || !strings.Contains(stderr, "Saved 2 of 4") {
		t.Errorf("exit %d:\n%s", code, stderr)
	}
	wantProbed(t, probedTea)
}

func TestProbeLoadsWhatItHadWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	args := probeArguments(t, func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		<-r.Context().Done()
	})
	var output bytes.Buffer
	if code := run(ctx, args, nil, &output, &output); code != exitPartial || !strings.Contains(output.String(), "interrupted") {
		t.Errorf("exit %d:\n%s", code, &output)
	}
	wantProbed(t, probedTea)
}

func TestProbeWithNoAnswerFailsAndCreatesNothing(t *testing.T) {
	args := probeArguments(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	if err := os.WriteFile("phrases.txt", []byte("żurek"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, stderr, code := citetrace(t, args...)
	if files, _ := filepath.Glob("probe*"); code != exitFailed || !strings.Contains(stderr, "search.formats") || len(files) > 0 {
		t.Errorf("exit %d, files %q:\n%s", code, files, stderr)
	}
}

func TestProbeKeepsItsAnswersWhenTheDatabaseFails(t *testing.T) {
	_, stderr, code := citetrace(t, append(probeArguments(t, nil), "-o", "kept.har", "--db", "phrases.txt/no.duckdb")...)
	if code != exitFailed || !strings.Contains(stderr, "load kept.har with") {
		t.Errorf("exit %d:\n%s", code, stderr)
	}
	if stdout, stderr, code := citetrace(t, "check", "kept.har"); code != exitOK {
		t.Errorf("check exits %d:\n%s%s", code, stdout, stderr)
	}
}

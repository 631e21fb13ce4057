package probe_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"citetrace/ingest/probe"
)

func answerSearch(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, `{"query":%q,"results":[{"url":"https://a.example/%s"}],"unresponsive_engines":[]}`,
		r.FormValue("q"), r.FormValue("language"))
}

func refuse(status int, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
	}
}

func send(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

// serve answers with each handler in turn, and with the last from then on.
func serve(t *testing.T, handlers ...http.HandlerFunc) *httptest.Server {
	t.Helper()
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(requests.Add(1)), len(handlers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return server
}

// planFor asks two phrases in two locales, with credentials in the address.
func planFor(t *testing.T, address string) probe.Plan {
	t.Helper()
	endpoint, err := probe.ParseAddress(address + "?engines=mock&tokens=SECRET-token")
	if err != nil {
		t.Fatal(err)
	}
	endpoint.User = url.UserPassword("SECRET-user", "SECRET-password")
	return probe.Plan{
		Endpoint: endpoint, Phrases: []string{"tea & milk", "żurek"}, Locales: []string{"all", "pl-PL"},
		Timeout: time.Minute, MaxWait: time.Minute, Progress: io.Discard,
	}
}

// run returns the archive's path and the run's error.
func run(ctx context.Context, t *testing.T, plan probe.Plan) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "probe.har")
	archive, err := probe.CreateArchive(path)
	if err != nil {
		t.Fatal(err)
	}
	runErr := plan.Run(ctx, archive)
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return path, runErr
}

type entry struct {
	StartedDateTime time.Time
	Request         struct{ URL string }
	Response        struct{ Content struct{ Text string } }
}

func readEntries(t *testing.T, path string, want int) []entry {
	t.Helper()
	var har struct{ Log struct{ Entries []entry } }
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &har)
	}
	if err != nil || len(har.Log.Entries) != want || strings.Contains(string(text), "SECRET") {
		t.Fatalf("want a HAR with %d entries and no credential, got %v:\n%s", want, err, text)
	}
	return har.Log.Entries
}

func TestEveryPhraseIsAskedInEveryLocale(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "SECRET-password" || r.FormValue("tokens") != "SECRET-token" {
			t.Errorf("%s came without the credentials", r.URL)
		}
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "SECRET-cookie"})
		answerSearch(w, r)
	})
	plan := planFor(t, server.URL)
	plan.Pause = 20 * time.Millisecond
	path, err := run(t.Context(), t, plan)
	if err != nil {
		t.Fatal(err)
	}

	entries := readEntries(t, path, 4)
	for index, want := range []string{"all&q=tea+%26+milk", "pl-PL&q=tea+%26+milk", "all&q=%C5%BCurek", "pl-PL&q=%C5%BCurek"} {
		if got, want := entries[index].Request.URL, server.URL+"/search?engines=mock&format=json&language="+want; got != want {
			t.Errorf("entry %d asks %s, want %s", index, got, want)
		}
		if index > 0 && entries[index].StartedDateTime.Sub(entries[index-1].StartedDateTime) < plan.Pause {
			t.Errorf("entry %d started before the pause was over", index)
		}
	}
	const lastAnswer = `{"query":"żurek","results":[{"url":"https://a.example/pl-PL"}],"unresponsive_engines":[]}`
	if got := entries[3].Response.Content.Text; got != lastAnswer {
		t.Errorf("the last answer is %s, want %s", got, lastAnswer)
	}
}

func TestAFailureNamesTheRemedyAndKeepsEarlierAnswers(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect left the instance") })
	for name, test := range map[string]struct {
		fault http.HandlerFunc
		want  string
	}{
		"JSON is off":          {refuse(403), "add json to search.formats"},
		"limiter":              {refuse(429), "pass_ip"},
		"limiter never lifts":  {refuse(429, "Retry-After", "0"), "pass_ip"},
		"long wait in seconds": {refuse(429, "Retry-After", "3600"), "asked to wait 1h0m0s, longer than --max-wait"},
		"long wait as a date": {
			refuse(429, "Date", "Mon, 01 Jun 2026 12:00:00 GMT", "Retry-After", "Mon, 01 Jun 2026 12:05:00 GMT"), "asked to wait 5m0s",
		},
		"login":          {refuse(401), "user:password"},
		"bad parameter":  {refuse(400), "check --locale"},
		"wrong path":     {refuse(404), "no search endpoint"},
		"server error":   {refuse(500), "look at its log"},
		"another host":   {refuse(302, "Location", elsewhere.URL+"/in?key=SECRET"), `redirect to "` + elsewhere.URL + `/in" was not followed`},
		"redirect loop":  {refuse(302, "Location", "/search"), "was not followed"},
		"a web page":     {send("<!doctype html>"), "not SearXNG's JSON"},
		"other JSON":     {send(`{"status":"ok"}`), "not SearXNG's JSON"},
		"a huge answer":  {send(strings.Repeat(" ", 17<<20)), "larger than 16 MiB"},
		"a cut answer":   {refuse(200, "Content-Length", "100"), "no answer from"},
		"a dropped line": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "no answer from"},
	} {
		t.Run(name, func(t *testing.T) {
			path, err := run(t.Context(), t, planFor(t, serve(t, answerSearch, test.fault).URL))
			wantError(t, err, test.want)
			wantError(t, err, `search 2 of 4 (pl-PL, "tea & milk")`)
			readEntries(t, path, 1)
		})
	}
}

func TestASearchIsRepeatedAfterRetryAfter(t *testing.T) {
	server := serve(t, answerSearch, refuse(429, "Retry-After", "1"), refuse(503, "Retry-After", "0"), answerSearch)
	path, err := run(t.Context(), t, planFor(t, server.URL))
	if err != nil {
		t.Fatal(err)
	}
	entries := readEntries(t, path, 4)
	if gap := entries[1].StartedDateTime.Sub(entries[0].StartedDateTime); gap < time.Second {
		t.Errorf("came back after %s, want at least 1s", gap)
	}
}

func TestARedirectOnTheSameHostKeepsTheLogin(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/search" {
			http.Redirect(w, r, "http://"+r.Host+"/searxng/search?"+r.URL.RawQuery, http.StatusPermanentRedirect)
		} else if _, _, ok := r.BasicAuth(); ok {
			answerSearch(w, r)
		}
	})
	path, err := run(t.Context(), t, planFor(t, server.URL))
	if err != nil {
		t.Fatal(err)
	}
	readEntries(t, path, 4)
}

func TestAnInterruptedRunKeepsItsAnswers(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	server := serve(t, answerSearch, answerSearch, func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		<-r.Context().Done()
	})
	path, err := run(ctx, t, planFor(t, server.URL))
	wantError(t, err, "interrupted")
	readEntries(t, path, 2)
}

func TestASilentInstanceTimesOut(t *testing.T) {
	plan := planFor(t, serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }).URL)
	plan.Timeout = 20 * time.Millisecond
	_, err := run(t.Context(), t, plan)
	wantError(t, err, "raise --timeout")
}

func TestADeadAddressLeavesNoFile(t *testing.T) {
	server := serve(t, answerSearch)
	server.Close()
	path, err := run(t.Context(), t, planFor(t, server.URL))
	wantError(t, err, "start the instance")
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Errorf("an empty archive was left behind: %v", err)
	}
}

func TestAnArchiveIsPrivateAndNeverOverwritten(t *testing.T) {
	path, err := run(t.Context(), t, planFor(t, serve(t, answerSearch).URL))
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want mode 0600", info, err)
	}
	_, err = probe.CreateArchive(path)
	wantError(t, err, "exists already")
	readEntries(t, path, 4)
}

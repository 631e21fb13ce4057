//go:build integration

package console_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

type object = map[string]any

// A browser is a headless Chromium, driven through the DevTools protocol on a
// pair of pipes: JSON messages, each ended by a NUL.
type browser struct {
	commands *os.File
	messages *bufio.Reader
	lastID   int
}

// A message is the reply to a command, or an event.
type message struct {
	ID     int
	Method string
	Error  json.RawMessage
	Result struct {
		TargetID         string
		SessionID        string
		ExceptionDetails json.RawMessage
	}
	Params struct {
		State             string
		SuggestedFilename string
		Args              []json.RawMessage
	}
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	arguments := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + t.TempDir(),
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
		"--disable-background-networking", "--disable-component-update", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox") // Chromium's sandbox refuses root
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)

	theirCommands, commands := pipe(t)
	messages, theirMessages := pipe(t)
	chromium := exec.CommandContext(ctx, "chromium", arguments...)
	chromium.ExtraFiles = []*os.File{theirCommands, theirMessages}
	// Wait then also waits for the child processes, which share this stream and
	// still write to the profile.
	var log bytes.Buffer
	chromium.Stderr, chromium.WaitDelay = &log, 30*time.Second
	if err := chromium.Start(); err != nil {
		t.Fatalf("%v; run .ci/install-integration", err)
	}
	theirMessages.Close()
	t.Cleanup(func() {
		commands.Close() // Chromium exits when its pipe closes
		if err := chromium.Wait(); err != nil {
			t.Logf("chromium: %v\n%s", err, &log)
		}
	})
	return &browser{commands: commands, messages: bufio.NewReader(messages)}
}

func pipe(t *testing.T) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

// A tab gathers what its user would see.
type tab struct {
	*browser
	t       *testing.T
	session string

	isLoaded     bool
	console      strings.Builder
	fileName     string
	isDownloaded bool
}

// paste opens the address, runs the script as the DevTools console does, and
// returns what it printed and the path of the file it downloaded, if any.
func (b *browser) paste(t *testing.T, address, script string) (printed, path string) {
	t.Helper()
	downloads := t.TempDir()
	page := &tab{browser: b, t: t}
	page.call("Browser.setDownloadBehavior", object{"behavior": "allow", "downloadPath": downloads, "eventsEnabled": true})
	target := page.call("Target.createTarget", object{"url": "about:blank"}).Result.TargetID
	page.session = page.call("Target.attachToTarget", object{"targetId": target, "flatten": true}).Result.SessionID
	page.call("Page.enable", nil)
	page.call("Runtime.enable", nil)
	page.call("Page.navigate", object{"url": address})
	page.waitFor(&page.isLoaded)
	page.call("Runtime.evaluate", object{"expression": script, "awaitPromise": true, "userGesture": true})

	if strings.Contains(page.console.String(), "citetrace check") {
		page.waitFor(&page.isDownloaded)
		path = filepath.Join(downloads, page.fileName)
	}
	page.call("Target.closeTarget", object{"targetId": target})
	return page.console.String(), path
}

func (p *tab) call(method string, params object) message {
	p.t.Helper()
	p.lastID++
	command := object{"id": p.lastID, "method": method, "params": params}
	if p.session != "" && !strings.HasPrefix(method, "Target.") {
		command["sessionId"] = p.session
	}
	if _, err := p.commands.Write(append(encode(p.t, command), 0)); err != nil {
		p.t.Fatalf("%s: %v", method, err)
	}
	for {
		if reply := p.receive(); reply.ID == p.lastID {
			if reply.Error != nil || reply.Result.ExceptionDetails != nil {
				p.t.Fatalf("%s: %s%s", method, reply.Error, reply.Result.ExceptionDetails)
			}
			return reply
		}
	}
}

func (p *tab) waitFor(happened *bool) {
	p.t.Helper()
	for !*happened {
		p.receive()
	}
}

func (p *tab) receive() message {
	p.t.Helper()
	var next message
	text, err := p.messages.ReadBytes(0)
	if err == nil {
		err = json.Unmarshal(text[:len(text)-1], &next)
	}
	if err != nil {
		p.t.Fatalf("read from Chromium: %v", err)
	}
	switch next.Method {
	case "Page.loadEventFired":
		p.isLoaded = true
	case "Runtime.consoleAPICalled":
		p.console.Write(append(encode(p.t, next.Params.Args), '\n'))
	case "Browser.downloadWillBegin":
		p.fileName = next.Params.SuggestedFilename
	case "Browser.downloadProgress":
		p.isDownloaded = next.Params.State == "completed"
	}
	return next
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

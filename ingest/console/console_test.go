package console_test

import (
	"strings"
	"testing"
	"time"
	"unicode"

	"citetrace/ingest/console"
)

func TestScriptEndsWithItsOptions(t *testing.T) {
	script := console.Script(console.Options{Recent: 25, Pause: 1500 * time.Millisecond})
	if want := "\n})({ recent: 25, pauseSeconds: 1.5 });\n"; !strings.HasSuffix(script, want) {
		t.Errorf("the script ends with %q, want %q", script[len(script)-len(want):], want)
	}
}

func TestScriptIsASCIIAndNamesNoAddress(t *testing.T) {
	for line := range strings.Lines(console.Script(console.Options{})) {
		if strings.Contains(line, "://") || strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Errorf("the script holds the line %q", line)
		}
	}
}

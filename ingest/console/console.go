// Package console holds the script that a signed-in user pastes into the
// DevTools console on chatgpt.com to download their own conversations.
package console

import (
	_ "embed"
	"fmt"
	"strings"
	"time"
)

// source is one function expression that takes the options. It is ASCII, so
// that it survives any clipboard tool.
//
//go:embed capture.js
var source string

// Options are the settings written into the script.
type Options struct {
	// Recent is how many of the most recently updated conversations to
	// download. Zero means the conversation that is open.
	Recent int
	// Pause is the time between one answer and the next request.
	Pause time.Duration
}

// Script returns the JavaScript to paste.
func Script(options Options) string {
	return fmt.Sprintf("%s({ recent: %d, pauseSeconds: %g });\n",
		strings.TrimSpace(source), options.Recent, options.Pause.Seconds())
}

package main

import (
	"strings"
	"testing"
)

func TestCaptureScriptTakesItsOptionsFromTheFlags(t *testing.T) {
	for args, want := range map[string]string{
		"":                          "({ recent: 0, pauseSeconds: 2 });\n",
		"--recent 50 --pause 500ms": "({ recent: 50, pauseSeconds: 0.5 });\n",
	} {
		stdout, stderr, code := citetrace(t, strings.Fields("capture-script "+args)...)
		if code != exitOK || stderr != "" || !strings.HasSuffix(stdout, want) {
			t.Errorf("capture-script %s exits %d with %q; want a script that ends with %q", args, code, stderr, want)
		}
	}
}

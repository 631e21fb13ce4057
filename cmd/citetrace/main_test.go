package main

import (
	"bytes"
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"citetrace": main})
}

// TestScripts runs testdata/*.txtar, one user story each. Scripts find the
// synthetic study at $SAMPLE, and `exits N citetrace ...` checks an exit code.
func TestScripts(t *testing.T) {
	sample, err := filepath.Abs("../../sample-data")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLE", sample)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("%s, want %s", got, args[0])
	}
}

// citetrace runs the program in this process.
func citetrace(t *testing.T, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, errs bytes.Buffer
	code = run(t.Context(), args, strings.NewReader(""), &out, &errs)
	return out.String(), errs.String(), code
}

func TestEveryCommandHasHelp(t *testing.T) {
	for _, command := range commands() {
		stdout, _, code := citetrace(t, command.Name, "--help")
		if code != exitOK || !strings.Contains(stdout, "citetrace "+command.Name) {
			t.Errorf("%s --help exits %d and prints:\n%s", command.Name, code, stdout)
		}
	}
}

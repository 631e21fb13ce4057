// Command citetrace loads captures of AI assistants into DuckDB and reports how
// they found, read and cited web sources.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v2"
)

// version is set by the Makefile.
var version string

const (
	exitOK = iota
	exitFailed
	exitUsage
	exitPartial
)

// errPartial ends a command that finished although a file was partial or
// rejected. The receipt has already said so.
var errPartial = errors.New("a file was partial or rejected")

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func commands() []*cli.Command {
	return []*cli.Command{
		ingestCommand(), checkCommand(), reportCommand(), sqlCommand(), showCommand(), compareCommand(), exportCommand(),
		scrubCommand(), forgetCommand(), mergeCommand(), probeCommand(), captureScriptCommand(), completionCommand(),
	}
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := newApp()
	app.Reader, app.Writer, app.ErrWriter = stdin, stdout, stderr
	command, args, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, args...))
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errPartial):
		return exitPartial
	case errors.As(err, &usageError{}):
		fmt.Fprintf(stderr, "citetrace: %s\nSee `citetrace %s--help`.\n", printable(err.Error()), command)
		return exitUsage
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "citetrace: interrupted")
	default:
		fmt.Fprintln(stderr, "citetrace:", printable(err.Error()))
	}
	return exitFailed
}

func newApp() *cli.App {
	asUsageError := func(_ *cli.Context, err error, _ bool) error { return usageError{err} }
	app := &cli.App{
		Name:      "citetrace",
		Usage:     "see how AI assistants find, read and cite web sources",
		UsageText: "citetrace COMMAND [options] [arguments]",
		Description: "citetrace ingest captures/         load HAR files and exports\n" +
			"citetrace report                   list the reports\n" +
			"citetrace export -o report.xlsx    write the workbook",
		Version:                   buildVersion(),
		Commands:                  commands(),
		EnableBashCompletion:      true,
		DisableSliceFlagSeparator: true,
		OnUsageError:              asUsageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // only main exits
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return usageErrorf("there is no command %q; did you mean %s?",
					c.Args().First(), suggestCommand(c.App.Commands, c.Args().First()))
			}
			return cli.ShowAppHelp(c)
		},
	}
	for _, command := range app.Commands {
		command.OnUsageError = asUsageError
		command.HideHelpCommand = true // or a file named "help" could not be an argument
	}
	return app
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

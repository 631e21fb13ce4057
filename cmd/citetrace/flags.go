package main

import (
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

func dbFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "db", Usage: "the database `FILE`", Value: "citetrace.duckdb",
		EnvVars: []string{"CITETRACE_DB"}, TakesFile: true,
	}
}

// unusedDBFlag lets a script pass --db to every command alike.
func unusedDBFlag() cli.Flag { return &cli.StringFlag{Name: "db", Hidden: true} }

// flagsFirst moves a command's flags between its name and its arguments, the
// only place where urfave/cli reads them. It also returns the command's name
// and a space, or nothing.
func flagsFirst(app *cli.App, args []string) (command string, ordered []string, err error) {
	at := commandIndex(app, args)
	if at < 0 {
		return "", args, nil
	}
	command = args[at] + " "
	if slices.Contains(args, completionFlag) {
		return command, args, nil
	}
	var flags, operands []string
	rest := slices.Concat(args[:at], args[at+1:])
	for i := 0; i < len(rest); i++ {
		switch arg := rest[i]; {
		case arg == "--":
			operands, i = append(operands, rest[i+1:]...), len(rest)
		case !isFlag(arg):
			operands = append(operands, arg)
		case !takesValue(app.Command(args[at]), arg):
			flags = append(flags, arg)
		case i+1 == len(rest):
			return command, nil, usageErrorf("%s needs a value", arg)
		default:
			flags, i = append(flags, arg, rest[i+1]), i+1
		}
	}
	return command, slices.Concat(args[at:at+1], flags, []string{"--"}, operands), nil
}

// commandIndex finds the command's name, which flags and their values may precede.
func commandIndex(app *cli.App, args []string) int {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case app.Command(arg) != nil:
			return i
		case !isFlag(arg):
			return -1
		case slices.ContainsFunc(app.Commands, func(c *cli.Command) bool { return takesValue(c, arg) }):
			i++
		}
	}
	return -1
}

// isFlag leaves out "-", which is standard input, and SQL that opens with a comment.
func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return len(name) > 1 && name[0] == '-' && !strings.ContainsFunc(name, unicode.IsSpace)
}

func takesValue(command *cli.Command, arg string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
		described, ok := flag.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(flag.Names(), strings.TrimLeft(arg, "-"))
	})
}

func suggestCommand(commands []*cli.Command, typed string) string {
	likeness := func(c *cli.Command) float64 { return smetrics.Jaro(c.Name, typed) }
	return slices.MaxFunc(commands, func(a, b *cli.Command) int { return int(1000 * (likeness(a) - likeness(b))) }).Name
}

// printable keeps file names and error texts from driving the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

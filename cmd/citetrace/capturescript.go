package main

import (
	"io"
	"time"

	"github.com/urfave/cli/v2"

	"citetrace/ingest/console"
)

func captureScriptCommand() *cli.Command {
	return &cli.Command{
		Name:      "capture-script",
		Usage:     "print a browser script that downloads your ChatGPT conversations",
		UsageText: "citetrace capture-script [--recent N] > capture.js",
		Description: "Sign in to chatgpt.com, press F12, select Console and paste the script. It downloads\n" +
			"one JSON file for `citetrace ingest`, without your token, custom instructions or memory.",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "recent", Usage: "download the `N` most recent conversations", DefaultText: "the open one"},
			pauseFlag(),
		},
		Action: printCaptureScript,
	}
}

func pauseFlag() cli.Flag {
	return &cli.DurationFlag{
		Name: "pause", Usage: "the `TIME` between requests, such as 500ms or 5s", Value: 2 * time.Second,
		Action: func(_ *cli.Context, pause time.Duration) error {
			if pause < 0 {
				return usageErrorf("--pause cannot be negative")
			}
			return nil
		},
	}
}

func printCaptureScript(c *cli.Context) error {
	if c.Args().Present() {
		return usageErrorf("capture-script takes no arguments; give a number of conversations as --recent N")
	}
	if c.IsSet("recent") && c.Int("recent") < 1 {
		return usageErrorf("--recent must be 1 or more; leave it out for the open conversation")
	}
	script := console.Script(console.Options{Recent: c.Int("recent"), Pause: c.Duration("pause")})
	_, err := io.WriteString(c.App.Writer, script)
	return err
}

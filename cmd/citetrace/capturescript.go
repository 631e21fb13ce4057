package main

import "github.com/urfave/cli/v2"

func captureScriptCommand() *cli.Command { return &cli.Command{Name: "capture-script", Hidden: true} }

package main

import "github.com/urfave/cli/v2"

func probeCommand() *cli.Command { return &cli.Command{Name: "probe", Hidden: true} }

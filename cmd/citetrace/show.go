package main

import "github.com/urfave/cli/v2"

func showCommand() *cli.Command { return &cli.Command{Name: "show", Hidden: true} }

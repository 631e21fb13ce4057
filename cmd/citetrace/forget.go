package main

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"citetrace/schema/store"
)

func forgetCommand() *cli.Command {
	return &cli.Command{
		Name:  "forget",
		Usage: "erase an account from the database",
		Description: "Copies everything else into a new file, which replaces the old one, so it needs\n" +
			"that much free disk space.\n\ncitetrace forget --account lab-1",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "account", Usage: "the `NAME` of the account to erase"},
			&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask first"},
			dbFlag(),
		},
		Action: forget,
	}
}

func forget(c *cli.Context) error {
	if len(c.StringSlice("account")) != 1 || c.Args().Present() {
		return usageErrorf("name one account with --account")
	}
	account, path := c.StringSlice("account")[0], c.String("db")
	db, err := store.Open(c.Context, path)
	if err != nil {
		return err
	}
	held, err := db.HoldingsOf(c.Context, account)
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	what := fmt.Sprintf("account %q (%s from %s)", account, counted(held.Turns, "turn"), counted(held.Files, "file"))
	if held.SharedTurns > 0 {
		what += fmt.Sprintf(", with %s that another account also sent", counted(held.SharedTurns, "turn"))
	}
	if !c.Bool("yes") && !confirm(c, fmt.Sprintf("Erase %s from %s? This cannot be undone.", what, printable(path))) {
		return errors.New("nothing was erased; answer y, or pass --yes")
	}
	if err := store.Forget(c.Context, path, account); err != nil {
		return err
	}
	fmt.Fprintf(c.App.Writer, "Erased %s.\nTheir capture files, their row in your accounts file, and earlier exports and backups are yours to delete.\n", what)
	return nil
}

func confirm(c *cli.Context, question string) bool {
	fmt.Fprint(c.App.ErrWriter, question, " [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.App.Reader).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-c.Done():
		return false
	}
}

package main

import (
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"citetrace/ingest"
	"citetrace/ingest/input"
	"citetrace/schema/store"
)

const pathsHelp = "A PATH is a file, a folder, an archive (zip, tar), a compressed file (gzip, zstd)\n" +
	"or - for standard input. Formats are told by content."

func ingestCommand() *cli.Command {
	return &cli.Command{
		Name:      "ingest",
		Usage:     "load HAR files, exports, streams and label files",
		ArgsUsage: "PATH...",
		Description: pathsHelp + " Loading a file again changes nothing.\n\n" +
			"The account is the NAME in NAME=PATH, else --account, else the first folder or\n" +
			"archive below the folder named, else unassigned.\n\n" +
			"citetrace ingest captures/\n" +
			"citetrace ingest --account lab-1 chatgpt.com.har export.zip",
		Flags:  []cli.Flag{accountFlag(), dbFlag()},
		Action: func(c *cli.Context) error { return load(c, c.Args().Slice()) },
	}
}

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:        "check",
		Usage:       "tell whether captures are usable, storing nothing",
		ArgsUsage:   "PATH...",
		Description: pathsHelp + "\n\ncitetrace check chatgpt.com.har",
		Flags:       []cli.Flag{accountFlag(), unusedDBFlag()},
		Action: func(c *cli.Context) error {
			roots, err := listRoots(c, c.Args().Slice())
			if err != nil {
				return err
			}
			return withTemporaryLoad(c, roots, func(_ *store.DB, done *receipt) error {
				return done.print(c, "citetrace ingest "+shellWords(c.Args().Slice()...))
			})
		},
	}
}

// withTemporaryLoad loads into a database that is gone when use returns.
func withTemporaryLoad(c *cli.Context, roots []input.Root, use func(*store.DB, *receipt) error) error {
	db, err := store.OpenTemporary(c.Context)
	if err != nil {
		return err
	}
	defer db.Close()
	done, err := loadInto(c, db, roots)
	if err != nil {
		return err
	}
	return use(db, done)
}

func accountFlag() cli.Flag {
	return &cli.StringFlag{Name: "account", Usage: "whose captures these are: a `NAME` of your choice"}
}

// load loads paths into --db under --account, and prints the receipt.
func load(c *cli.Context, paths []string) error {
	path := c.String("db")
	roots, err := listRoots(c, paths, path, path+".wal")
	if err != nil {
		return err
	}
	db, err := store.OpenForLoading(c.Context, path)
	if err != nil {
		return err
	}
	done, err := loadInto(c, db, roots)
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	done.database = path
	next := "citetrace report overview"
	if done.BareSearches > 0 && done.BareSearches == done.Added["records"] {
		next = "citetrace report search-locales"
	}
	if c.IsSet("db") && os.Getenv("CITETRACE_DB") != path {
		next += " --db " + shellWords(path)
	}
	return done.print(c, next)
}

func listRoots(c *cli.Context, paths []string, exclude ...string) ([]input.Root, error) {
	if len(paths) == 0 {
		return nil, usageErrorf("name a file or folder, or - for standard input")
	}
	return input.List(paths, strings.TrimSpace(c.String("account")), exclude...)
}

func loadInto(c *cli.Context, db *store.DB, roots []input.Root) (*receipt, error) {
	loader, err := db.NewLoader(c.Context)
	if err != nil {
		return nil, err
	}
	read, err := readRoots(c, roots, loader, ingest.Options{Loaded: loader.LoadedFiles()})
	if err != nil {
		loader.Abandon()
		return nil, err
	}
	summary, err := loader.Finish(read.Files, read.Labels)
	return &receipt{Receipt: read, Summary: summary}, err
}

// readRoots is ingest.Read with a progress bar.
func readRoots(c *cli.Context, roots []input.Root, sink ingest.Sink, options ingest.Options) (*ingest.Receipt, error) {
	defer paceCollector()()
	options.Stdin = c.App.Reader
	if bar := newProgressBar(c.App.ErrWriter, roots); bar != nil {
		options.Advance = func(bytes int64) { _ = bar.Add64(bytes) }
		defer func() { _ = bar.Finish() }()
	}
	return ingest.Read(c.Context, roots, sink, options)
}

// newProgressBar returns nil unless w is a terminal.
func newProgressBar(w io.Writer, roots []input.Root) *progressbar.ProgressBar {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	var total int64
	for _, root := range roots {
		total += root.Size
	}
	if total == 0 {
		total = -1 // a spinner
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w), progressbar.OptionSetDescription("Reading"), progressbar.OptionShowBytes(true),
		progressbar.OptionSetWidth(25), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

// Package input turns paths, folders, standard input, archives and compressed
// files into named readers. Containers are told by content, never by name.
package input

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Root is a file on disk, or standard input, before it is opened.
type Root struct {
	Path    string
	Account string // empty when neither the user nor a folder names one
	IsNamed bool   // given on the command line, not found in a folder
	Size    int64  // 0 for a pipe
	Err     error  // why it cannot be read

	isInNamedFolder bool
}

// List finds the files under the arguments, each a path or ACCOUNT=PATH. It
// passes over the files in exclude: merely opening and closing the database's
// own file would release its lock.
func List(arguments []string, account string, exclude ...string) ([]Root, error) {
	w := walker{}
	for _, path := range exclude {
		if info, err := os.Stat(path); err == nil {
			w.excluded = append(w.excluded, info)
		}
	}
	for _, argument := range arguments {
		root := Root{Path: argument, Account: account, IsNamed: true}
		if _, err := os.Lstat(argument); err != nil {
			if name, path, ok := strings.Cut(argument, "="); ok && name != "" && !strings.ContainsAny(name, `/\`) {
				root.Account, root.Path = name, path
			}
		}
		if root.Path == Stdin {
			w.roots = append(w.roots, root)
		} else {
			w.add(root, nil)
		}
	}
	if len(w.roots) == 0 {
		return nil, fmt.Errorf("there are no files in %s", strings.Join(arguments, ", "))
	}
	return w.roots, nil
}

type walker struct {
	roots    []Root
	excluded []fs.FileInfo
}

func (w *walker) add(root Root, parents []fs.FileInfo) {
	info, err := os.Stat(root.Path)
	isSame := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
	switch {
	case err != nil:
		root.Err = err
		w.roots = append(w.roots, root)
	case slices.ContainsFunc(w.excluded, isSame), slices.ContainsFunc(parents, isSame): // the latter is a loop of links
	case info.IsDir():
		w.addFolder(root, append(parents, info))
	case info.Mode().IsRegular():
		root.Size = info.Size()
		fallthrough
	case root.IsNamed: // a pipe that is merely in a folder would block for ever
		w.roots = append(w.roots, root)
	}
}

func (w *walker) addFolder(folder Root, parents []fs.FileInfo) {
	entries, err := os.ReadDir(folder.Path)
	if err != nil {
		folder.Err = err
		w.roots = append(w.roots, folder)
	}
	if folder.isInNamedFolder {
		folder.Account = cmp.Or(folder.Account, filepath.Base(folder.Path))
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			path := filepath.Join(folder.Path, entry.Name())
			w.add(Root{Path: path, Account: folder.Account, isInNamedFolder: folder.IsNamed}, parents)
		}
	}
}

// archiveAccount is the account of an archive's members: anna.tar.gz in the
// named folder stands for a folder anna.
func (r *Root) archiveAccount() string {
	if r.Account != "" || !r.isInNamedFolder {
		return r.Account
	}
	name := filepath.Base(r.Path)
	for _, suffix := range []string{".gz", ".zst", ".tgz", ".tar", ".zip", ".har"} {
		if cut := len(name) - len(suffix); cut > 0 && strings.EqualFold(name[cut:], suffix) {
			name = name[:cut]
		}
	}
	return name
}

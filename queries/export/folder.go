package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// manifestName starts with an underscore, which data engines skip.
	manifestName = "_citetrace.json"
	stagePrefix  = ".citetrace-partial-"
)

// A manifest lists what an export wrote, so that the next one replaces that
// and nothing else.
type manifest struct {
	Sizes map[string]int64 `json:"file_sizes"`
}

// fillFolder has write fill a private staging folder, then moves the result
// into dir. The staging folder is inside dir, so that dir may be a mount point,
// a link or the working directory.
func fillFolder(dir string, write func(stage string) error) (err error) {
	if _, missing := os.Stat(dir); errors.Is(missing, fs.ErrNotExist) {
		defer func() {
			if err != nil {
				_ = os.Remove(dir) // only if it is empty
			}
		}()
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("%w; name another folder with -o", err)
	}
	if _, err := earlierExport(dir); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		return fmt.Errorf("%w; name another folder with -o", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	if err := write(stage); err != nil {
		return err
	}
	if err := seal(stage); err != nil {
		return err
	}
	return replace(dir, stage)
}

// earlierExport returns the entries of dir that an earlier export left, and
// fails if dir holds a file that is not just as an export wrote it.
func earlierExport(dir string) (entries []string, err error) {
	var earlier manifest
	content, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err == nil && json.Unmarshal(content, &earlier) == nil && earlier.Sizes != nil {
		earlier.Sizes[manifestName] = int64(len(content))
	}
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." || entry.Name() == ".DS_Store" { // Finder leaves one wherever it looks
			return err
		}
		if path == entry.Name() {
			entries = append(entries, path)
		}
		if entry.IsDir() && strings.HasPrefix(path, stagePrefix) {
			return fs.SkipDir
		}
		if !earlier.holds(path, entry) {
			return fmt.Errorf("%s holds %s, which no export wrote or which was changed since; name a new or empty folder with -o", dir, path)
		}
		return nil
	})
	return entries, err
}

func (m manifest) holds(path string, entry fs.DirEntry) bool {
	if entry.IsDir() {
		for file := range m.Sizes {
			if strings.HasPrefix(file, path+"/") {
				return true
			}
		}
		return false
	}
	size, listed := m.Sizes[path]
	info, err := entry.Info()
	return listed && err == nil && info.Mode().IsRegular() && info.Size() == size
}

// seal makes everything in the folder owner-only, and adds its manifest.
func seal(stage string) error {
	written := manifest{Sizes: map[string]int64{}}
	err := fs.WalkDir(os.DirFS(stage), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.Chmod(filepath.Join(stage, path), 0o700)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		written.Sizes[path] = info.Size()
		return os.Chmod(filepath.Join(stage, path), 0o600)
	})
	if err != nil {
		return err
	}
	content, err := json.MarshalIndent(written, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(stage, manifestName), append(content, '\n'), 0o600)
}

// replace moves the whole earlier export out before any new table comes in, so
// that the two never mix. The old tables go when the staging folder does.
func replace(dir, stage string) error {
	old, err := earlierExport(dir) // again: files may have come while the tables were written
	if err != nil {
		return err
	}
	written, err := os.ReadDir(stage)
	if err != nil {
		return err
	}
	for _, name := range old {
		if name != filepath.Base(stage) {
			if err := os.Rename(filepath.Join(dir, name), filepath.Join(stage, "old-"+name)); err != nil {
				return err
			}
		}
	}
	for _, entry := range written {
		if err := os.Rename(filepath.Join(stage, entry.Name()), filepath.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

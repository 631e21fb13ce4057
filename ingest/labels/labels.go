// Package labels reads the study's label files (accounts, prompts and brands)
// as people and spreadsheets save them.
package labels

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"citetrace/schema"
)

const (
	maxFileBytes     = 16 << 20
	maxUnpackedBytes = 64 << 20
	maxRows          = 200_000
	maxColumns       = 256
)

var errTooLarge = fmt.Errorf("is past the limit for a label file (%d MiB, %d MiB unpacked, %d rows, %d columns); "+
	"copy just the labels into a new file", maxFileBytes>>20, maxUnpackedBytes>>20, maxRows, maxColumns)

// Browsers and file managers add " (1)", " 2" or " - Copy" to a name in use.
var fileName = regexp.MustCompile(`^(accounts|prompts|brands)(?: ?\(\d+\)| \d+|(?: -)? copy)*(?:\.csv|\.tsv|\.xlsx)+$`)

// IsLabelFile reports whether the path names an accounts, prompts or brands file.
func IsLabelFile(name string) bool { return kindOf(name) != "" }

func kindOf(name string) string {
	match := fileName.FindStringSubmatch(strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/"))))
	if match == nil {
		return ""
	}
	return match[1]
}

// Read reads one label file. It sets only the list that name stands for, which
// is not nil even when the file has no rows. Errors leave the name to the caller.
func Read(name string, r io.Reader) (labels schema.Labels, err error) {
	switch kindOf(name) {
	case "accounts":
		labels.Accounts, err = accounts().read(r)
	case "prompts":
		labels.Prompts, err = prompts().read(r)
	case "brands":
		labels.Brands, err = brands().read(r)
	default:
		err = errors.New("is not a label file; name it accounts, prompts or brands, with .csv, .tsv or .xlsx")
	}
	return labels, err
}

// readRows goes by content, since a file's extension is often not its format.
func readRows(r io.Reader, layout layout) ([]row, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxFileBytes:
		return nil, errTooLarge
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return workbookRows(data, layout)
	}
	return textRows(data, layout)
}

// A row is a line of a text file or a row of a sheet that is not blank.
type row struct {
	line  int
	cells []string
	err   error // why the cells cannot be trusted; harmless in a title
}

// appendRow tidies the cells' spaces. It drops a row that holds nothing but
// separators, a ruled line or the code fence of a list copied from a chat.
func appendRow(rows []row, r row) ([]row, error) {
	isBlank := r.err == nil
	for i, cell := range r.cells {
		r.cells[i] = strings.TrimFunc(strings.ReplaceAll(cell, "\u00a0", " "), isInvisible)
		if strings.Trim(r.cells[i], ",;`-=") != "" {
			isBlank = false
			if i >= maxColumns {
				return rows, errTooLarge
			}
		}
	}
	switch {
	case isBlank:
		return rows, nil
	case len(rows) > maxRows:
		return rows, errTooLarge
	case len(r.cells) > maxColumns:
		r.cells = append([]string(nil), r.cells[:maxColumns]...)
	}
	return append(rows, r), nil
}

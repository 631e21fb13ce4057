//go:build unix

package store

import "syscall"

// createPrivateFiles makes new files readable by their owner only, until
// restore is called. DuckDB has no setting for that, and creates its log file
// at moments of its own choosing.
func createPrivateFiles() (restore func()) {
	previous := syscall.Umask(0o077)
	return func() { syscall.Umask(previous) }
}

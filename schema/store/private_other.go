//go:build !unix

package store

// createPrivateFiles does nothing on Windows, where a file inherits the access
// list of its folder.
func createPrivateFiles() (restore func()) { return func() {} }

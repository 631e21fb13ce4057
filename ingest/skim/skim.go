// Package skim moves over JSON without decoding it. It confines sonic, whose
// vectorised scanner finds the end of a value five times faster than a byte
// loop; that is what lets one goroutine feed many.
package skim

import (
	"bytes"
	"unsafe"

	"github.com/bytedance/sonic/ast"
)

// First returns the value at the start of data, which must not be white space,
// or nil if data ends before the value does. It only pairs quotes and brackets:
// whoever reads the value checks its syntax.
func First(data []byte) []byte {
	if len(data) > 0 && data[0] != '{' && data[0] != '[' && data[0] != '"' {
		// A number or a word is only known to be whole once something follows it.
		if end := bytes.IndexAny(data[1:], " \t\r\n,]}"); end >= 0 {
			return data[:end+1]
		}
		return nil
	}
	return search(data, false)
}

// Get returns the value under a key of an object, as unchecked as First, or nil.
func Get(object []byte, key string) []byte { return search(object, false, key) }

// IsValid checks the syntax of a value that nobody will read.
func IsValid(value []byte) bool { return len(search(value, true)) == len(value) }

func search(data []byte, validate bool, path ...any) []byte {
	if len(data) == 0 {
		return nil
	}
	// Neither conversion copies, and the string does not outlive the call.
	searcher := ast.NewSearcher(unsafe.String(&data[0], len(data)))
	searcher.ValidateJSON = validate
	node, err := searcher.GetByPath(path...)
	if err != nil {
		return nil
	}
	raw, err := node.Raw()
	if err != nil || raw == "" {
		return nil
	}
	return unsafe.Slice(unsafe.StringData(raw), len(raw))
}

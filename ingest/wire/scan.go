// Package wire reads the few fields that we use out of large JSON.
//
// It confines sonic, whose vectorised routines do the work on bytes: checking
// syntax, finding where a value ends, and undoing escapes. A Reader only steps
// from one token to the next, so what is not wanted is never decoded.
package wire

import (
	"bytes"
	"unsafe"

	"github.com/bytedance/sonic/ast"
	"github.com/bytedance/sonic/unquote"
)

// First returns the value at the start of data, which must not be white space,
// or nil if data may end before the value does. It only pairs quotes and
// brackets, five times faster than checking them would be.
func First(data []byte) []byte {
	if len(data) == 0 {
		return nil
	}
	if c := data[0]; c == '{' || c == '[' || c == '"' {
		return search(data, false)
	}
	for end := 1; end < len(data); end++ {
		if c := data[end]; c <= ' ' || c == ',' || c == ']' || c == '}' {
			return data[:end]
		}
	}
	return nil
}

// IsValid checks that data is one JSON value, at most about 4,000 levels deep.
func IsValid(data []byte) bool {
	data = bytes.Trim(data, " \t\r\n")
	return len(data) > 0 && len(search(data, true)) == len(data)
}

func search(data []byte, validate bool) []byte {
	searcher := ast.NewSearcher(view(data))
	searcher.ValidateJSON = validate
	node, err := searcher.GetByPath()
	if err != nil {
		return nil
	}
	raw, err := node.Raw()
	if err != nil || raw == "" || len(raw) > len(data) {
		return nil
	}
	return data[:len(raw)]
}

// unescape returns new bytes. A lone surrogate becomes U+FFFD.
func unescape(content []byte) ([]byte, bool) {
	text, fault := unquote.String(view(content))
	return unsafe.Slice(unsafe.StringData(text), len(text)), fault == 0
}

// view makes a string of bytes that do not change while it is in use.
func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

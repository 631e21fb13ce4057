package main

import (
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// An object is a JSON object as alternating keys and values, so that keys keep the order seen on the wire.
type object []any

// An array is a JSON array.
type array []any

// A dialect is one writer's way of spelling JSON. encoding/json cannot write Python's, which is what ChatGPT sends.
type dialect struct {
	comma, colon string
	indent       string // empty for a single line
	escapesText  bool   // writes every character beyond ASCII as \uXXXX
}

func pythonJSON() dialect   { return dialect{comma: ", ", colon: ": ", escapesText: true} }
func compactJSON() dialect  { return dialect{comma: ",", colon: ":"} }
func indentedJSON() dialect { return dialect{comma: ",", colon: ": ", indent: "  "} }

func (d dialect) text(value any) string { return string(d.append(nil, value, 0)) }

func (d dialect) append(out []byte, value any, depth int) []byte {
	switch v := value.(type) {
	case nil:
		return append(out, "null"...)
	case string:
		return d.appendString(out, v)
	case bool:
		return strconv.AppendBool(out, v)
	case int:
		return strconv.AppendInt(out, int64(v), 10)
	case float64:
		return strconv.AppendFloat(out, v, 'f', -1, 64)
	case array:
		return append(d.appendMembers(append(out, '['), v, false, depth), ']')
	case object:
		return append(d.appendMembers(append(out, '{'), v, true, depth), '}')
	}
	panic(fmt.Sprintf("samplegen: no JSON form for %T", value))
}

func (d dialect) appendMembers(out []byte, members []any, hasKeys bool, depth int) []byte {
	if len(members) == 0 {
		return out
	}
	for i := 0; i < len(members); i++ {
		if i > 0 {
			out = append(out, d.comma...)
		}
		out = d.appendLineBreak(out, depth+1)
		if hasKeys {
			out = append(d.append(out, members[i], depth), d.colon...)
			i++
		}
		out = d.append(out, members[i], depth+1)
	}
	return d.appendLineBreak(out, depth)
}

func (d dialect) appendLineBreak(out []byte, depth int) []byte {
	if d.indent == "" {
		return out
	}
	out = append(out, '\n')
	for range depth {
		out = append(out, d.indent...)
	}
	return out
}

func (d dialect) appendString(out []byte, s string) []byte {
	out = append(out, '"')
	copied := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' && (c < utf8.RuneSelf || !d.escapesText) {
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		out = appendEscape(append(out, s[copied:i]...), r)
		i += size - 1
		copied = i + 1
	}
	return append(append(out, s[copied:]...), '"')
}

func appendEscape(out []byte, r rune) []byte {
	switch {
	case r == '\n':
		return append(out, '\\', 'n')
	case r == '"':
		return append(out, '\\', '"')
	case r == '\\':
		return append(out, '\\', '\\')
	case utf16.RuneLen(r) == 2:
		high, low := utf16.EncodeRune(r)
		return appendEscape(appendEscape(out, high), low)
	}
	const digits = "0123456789abcdef"
	return append(out, '\\', 'u', digits[r>>12&15], digits[r>>8&15], digits[r>>4&15], digits[r&15])
}

// arrayOf spells each item.
func arrayOf[T any](items []T, spell func(T) any) array {
	values := make(array, len(items))
	for i, item := range items {
		values[i] = spell(item)
	}
	return values
}

func stringArray(items []string) array { return arrayOf(items, func(s string) any { return s }) }

func nullIfEmpty(s string) any {
	if s == "" {
		return nil
	}
	return s
}

package store

import (
	"errors"
	"maps"
	"slices"
	"time"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
	"github.com/segmentio/asm/utf8"

	"citetrace/schema"
)

// vectorSize is the number of rows in a data chunk.
const vectorSize = 2048

// A vector is one column of a data chunk, in C memory.
type vector struct {
	typ      mapping.Type
	handle   mapping.Vector
	data     unsafe.Pointer
	validity *[vectorSize / 64]uint64 // nil until the first NULL
}

// A duckString is duckdb_string_t: up to twelve bytes inline, or the first four
// and the address of all.
type duckString struct {
	length  uint32
	prefix  [4]byte
	address uintptr
}

// A duckList is duckdb_list_entry.
type duckList struct{ offset, length uint64 }

var (
	errColumnType = errors.New("it has another type than citetrace gave it; undo the change to that table")
	errNotUTF8    = errors.New("the text is not valid UTF-8")
)

// set writes a field into the current row, unknown becoming NULL.
func (a *appender) set(v *vector, field any) error {
	switch f := field.(type) {
	case *string:
		return a.setString(v, *f)
	case *bool:
		return put(v, a.rows, mapping.TypeBoolean, *f, true)
	case *schema.Flag:
		return put(v, a.rows, mapping.TypeBoolean, *f == schema.Yes, *f != schema.Unknown)
	case *schema.Ordinal:
		return put(v, a.rows, mapping.TypeInteger, int32(*f), *f != 0)
	case *int32:
		return put(v, a.rows, mapping.TypeInteger, *f, true)
	case *uint64:
		return put(v, a.rows, mapping.TypeUBigInt, *f, true)
	case *time.Time:
		return put(v, a.rows, mapping.TypeTimestamp, f.UnixMicro(), !f.IsZero())
	case *schema.Optional[int32]:
		return put(v, a.rows, mapping.TypeInteger, f.Value, f.Known)
	case *schema.Optional[int64]:
		return put(v, a.rows, mapping.TypeBigInt, f.Value, f.Known)
	case *schema.Optional[float64]:
		return put(v, a.rows, mapping.TypeDouble, f.Value, f.Known)
	case *[]string:
		return v.setList(a.rows, mapping.TypeList, *f, nil)
	case *map[string]string:
		return v.setList(a.rows, mapping.TypeMap, slices.Sorted(maps.Keys(*f)), *f)
	}
	return errColumnType
}

// put checks the column's type, which is what makes the write safe.
func put[T any](v *vector, row int, typ mapping.Type, value T, isKnown bool) error {
	if v.typ != typ {
		return errColumnType
	}
	if (*[vectorSize]T)(v.data)[row] = value; !isKnown {
		v.setNull(row)
	}
	return nil
}

func (v *vector) setNull(row int) {
	if v.validity == nil {
		mapping.VectorEnsureValidityWritable(v.handle)
		v.validity = (*[vectorSize / 64]uint64)(mapping.VectorGetValidity(v.handle))
	}
	v.validity[row/64] &^= 1 << (row % 64)
}

func (a *appender) setString(v *vector, text string) error {
	const longestInline = 12
	if !isUTF8(text) { // DuckDB trusts what is written in place
		return errNotUTF8
	}
	value := duckString{length: uint32(len(text))}
	if len(text) <= longestInline {
		copy((*[longestInline]byte)(unsafe.Pointer(&value.prefix))[:], text)
	} else {
		copy(value.prefix[:], text)
		value.address = uintptr(unsafe.Pointer(a.keep(text)))
	}
	return put(v, a.rows, mapping.TypeVarchar, value, text != "")
}

func isUTF8(text string) bool { return utf8.Valid(unsafe.Slice(unsafe.StringData(text), len(text))) }

// setList writes a list of strings, or a map's keys with their values. Few
// rows have one, so this goes through the C API.
func (v *vector) setList(row int, typ mapping.Type, items []string, values map[string]string) error {
	if len(items) == 0 || v.typ != typ {
		return put(v, row, typ, duckList{}, false)
	}
	offset := mapping.ListVectorGetSize(v.handle)
	size := offset + mapping.IdxT(len(items))
	if mapping.ListVectorReserve(v.handle, size) == mapping.StateError || mapping.ListVectorSetSize(v.handle, size) == mapping.StateError {
		return errors.New("the list cannot grow")
	}
	child := mapping.ListVectorGetChild(v.handle)
	for i, item := range items {
		if !isUTF8(item) || !isUTF8(values[item]) {
			return errNotUTF8
		}
		if at := offset + mapping.IdxT(i); typ == mapping.TypeList {
			mapping.VectorAssignStringElement(child, at, item)
		} else {
			mapping.VectorAssignStringElement(mapping.StructVectorGetChild(child, 0), at, item)
			mapping.VectorAssignStringElement(mapping.StructVectorGetChild(child, 1), at, values[item])
		}
	}
	return put(v, row, typ, duckList{uint64(offset), uint64(len(items))}, true)
}

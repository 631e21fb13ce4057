package store

import (
	"fmt"
	"reflect"
	"runtime"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// An appender fills data chunks and hands them to DuckDB's Appender.
//
// The driver's AppendRow boxes every value and calls into C for each string and
// each NULL, which takes longer than parsing the input does. This writes the
// chunk's vectors in place instead, in the layout that duckdb.h documents.
type appender struct {
	table   string
	handle  mapping.Appender
	chunk   mapping.DataChunk
	columns []vector
	rows    int

	// text backs the chunk's longer strings, and is pinned while C may read it.
	text   []byte
	pinner runtime.Pinner
}

// textPerChunk keeps a chunk in the processor's cache while DuckDB copies it.
const textPerChunk = 1 << 20

func newAppender(driverConn any, table string) (*appender, error) {
	// The driver does not export its connection's handle. Its version is pinned,
	// and any test fails here if the field moves.
	conn := mapping.Connection{Ptr: reflect.ValueOf(driverConn).Elem().FieldByName("conn").FieldByName("Ptr").UnsafePointer()}
	a := &appender{table: table}
	if mapping.AppenderCreateExt(conn, catalog, "main", table, &a.handle) == mapping.StateError {
		defer mapping.AppenderDestroy(&a.handle)
		return nil, a.lastError()
	}
	types := make([]mapping.LogicalType, mapping.AppenderColumnCount(a.handle))
	a.columns = make([]vector, len(types))
	for i := range types {
		types[i] = mapping.AppenderColumnType(a.handle, mapping.IdxT(i))
		defer mapping.DestroyLogicalType(&types[i])
		a.columns[i].typ = mapping.GetTypeId(types[i])
	}
	a.chunk = mapping.CreateDataChunk(types)
	a.reset()
	return a, nil
}

func (a *appender) lastError() error {
	return fmt.Errorf("writing %s: %s", a.table, mapping.AppenderError(a.handle))
}

func (a *appender) reset() {
	mapping.DataChunkReset(a.chunk)
	for i := range a.columns {
		handle := mapping.DataChunkGetVector(a.chunk, mapping.IdxT(i))
		a.columns[i] = vector{typ: a.columns[i].typ, handle: handle, data: mapping.VectorGetData(handle)}
	}
	a.rows, a.text = 0, a.text[:0]
	if a.pinner.Unpin(); cap(a.text) > 0 {
		a.pinner.Pin(&a.text[:1][0])
	}
}

// append takes pointers to fields, as a schema.Row lists them.
func (a *appender) append(fields []any) error {
	if len(fields) != len(a.columns) {
		return fmt.Errorf("%s has %d columns, not %d; undo the change to that table", a.table, len(a.columns), len(fields))
	}
	for i, field := range fields {
		if err := a.set(&a.columns[i], field); err != nil {
			return fmt.Errorf("column %d of %s: %w", i+1, a.table, err)
		}
	}
	if a.rows++; a.rows < vectorSize && len(a.text) < textPerChunk {
		return nil
	}
	return a.flush()
}

// keep copies text to where C may read it until the next flush.
func (a *appender) keep(text string) *byte {
	if len(text) > cap(a.text)-len(a.text) {
		// What was kept so far stays pinned where it is.
		a.text = make([]byte, 0, max(len(text), min(4*cap(a.text)+4096, 2*textPerChunk)))
		a.pinner.Pin(&a.text[:1][0])
	}
	a.text = append(a.text, text...)
	return &a.text[len(a.text)-len(text)]
}

func (a *appender) flush() error {
	if a.rows == 0 {
		return nil
	}
	defer a.reset()
	mapping.DataChunkSetSize(a.chunk, mapping.IdxT(a.rows))
	if mapping.AppendDataChunk(a.handle, a.chunk) == mapping.StateError || mapping.AppenderFlush(a.handle) == mapping.StateError {
		return a.lastError()
	}
	return nil
}

// close drops what has not been flushed.
func (a *appender) close() {
	mapping.AppenderClear(a.handle)
	mapping.AppenderDestroy(&a.handle)
	mapping.DestroyDataChunk(&a.chunk)
	a.pinner.Unpin()
}

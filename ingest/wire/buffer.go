package wire

import "sync"

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Borrow lends an empty buffer that has grown to fit earlier documents.
func Borrow() *[]byte { return buffers.Get().(*[]byte) }

// Return takes a buffer back. Nothing may point into it afterwards.
func Return(buffer *[]byte) {
	*buffer = (*buffer)[:0]
	buffers.Put(buffer)
}

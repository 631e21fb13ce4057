package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// Decompress undoes one layer of gzip, zstd or zlib, told by its first bytes.
// It returns nil for anything else.
func Decompress(r *bufio.Reader) (io.ReadCloser, error) {
	const largestZstdWindow = 128 << 20 // as in the zstd command
	head, _ := r.Peek(4)
	switch {
	case bytes.HasPrefix(head, []byte{0x1f, 0x8b}):
		return gzip.NewReader(r)
	case isZstd(head):
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false),
			zstd.WithDecoderMaxWindow(largestZstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	case len(head) > 1 && head[0] == 0x78 && bytes.IndexByte([]byte{0x01, 0x5e, 0x9c, 0xda}, head[1]) >= 0:
		return zlib.NewReader(r) // mitmproxy's .zhar
	}
	return nil, nil
}

// isZstd allows for the skippable frame that pzstd starts with.
func isZstd(head []byte) bool {
	return bytes.Equal(head, []byte{0x28, 0xb5, 0x2f, 0xfd}) ||
		len(head) == 4 && head[0]&0xf0 == 0x50 && bytes.Equal(head[1:], []byte{0x2a, 0x4d, 0x18})
}

// Real captures shrink 5 to 30 times. The floor keeps the limit away from small
// files that happen to repeat themselves.
const (
	mostExpansion  = 500
	expansionFloor = 1 << 30
	mostLayers     = 8
)

// Why a container is refused.
var (
	ErrExpansion = errors.New("it expands to over 1 GiB and 500 times its size")
	ErrNesting   = errors.New("it has more than 8 layers of archives and compression")
)

// An expansion charges what is decompressed to the file on disk that it came from.
type expansion struct {
	io.Reader
	root *openRoot
}

func (e expansion) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if total := e.root.expanded.Add(int64(n)); total > expansionFloor && total > mostExpansion*max(e.root.Size, e.root.read.Load()) {
		return n, ErrExpansion
	}
	return n, err
}

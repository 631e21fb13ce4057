package ingesttest

import (
	"archive/tar"
	"bytes"
	"maps"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

// Members are the files of an archive, by name. Writing them to memory cannot
// fail, so the functions below drop the errors.
type Members map[string][]byte

// Zip packs members.
func Zip(members Members) []byte {
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		member, _ := w.Create(name)
		_, _ = member.Write(members[name])
	}
	_ = w.Close()
	return buffer.Bytes()
}

// Tar packs members.
func Tar(members Members) []byte {
	var buffer bytes.Buffer
	w := tar.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(members[name]))})
		_, _ = w.Write(members[name])
	}
	_ = w.Close()
	return buffer.Bytes()
}

// Gzip compresses data.
func Gzip(data []byte) []byte {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, _ = w.Write(data)
	_ = w.Close()
	return buffer.Bytes()
}

// Zstd compresses data.
func Zstd(data []byte) []byte {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	return w.EncodeAll(data, nil)
}

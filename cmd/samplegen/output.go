package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

const bufferSize = 1 << 16

// writeFile creates a file and its folder, and lets fill write it, compressed if its name ends in .gz or .zst.
func writeFile(name string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	f, err := os.Create(filepath.Clean(name))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(f, bufferSize)
	return errors.Join(compress(buffered, filepath.Ext(name), fill), buffered.Flush(), f.Close())
}

func compress(w io.Writer, extension string, fill func(io.Writer) error) error {
	var compressor io.WriteCloser
	switch extension {
	case ".gz":
		compressor = gzip.NewWriter(w)
	case ".zst":
		var err error
		if compressor, err = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)); err != nil {
			return err
		}
	default:
		return fill(w)
	}
	return errors.Join(fill(compressor), compressor.Close())
}

func (f file) writeTo(w io.Writer) error {
	if f.members == nil {
		_, err := io.WriteString(w, f.content)
		return err
	}
	archive := zip.NewWriter(w)
	for _, member := range f.members {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: member.name, Method: zip.Deflate, Modified: studyStart()})
		if err != nil {
			return err
		}
		if err := member.writeTo(w); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeStudy(c *catalog, folder string) error {
	files, err := studyFiles(c)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := writeFile(filepath.Join(folder, filepath.FromSlash(f.name)), f.writeTo); err != nil {
			return err
		}
	}
	return nil
}

package input

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
)

// An Opener opens roots and the files inside them, several at once.
type Opener struct {
	Stdin io.Reader
	// Visit gets every file, from several goroutines.
	Visit func(*File)
	// IsOpaque names files to pass on as they are, such as a workbook, which is a zip.
	IsOpaque func(*File) bool
	// Advance hears of bytes read from the roots; they add up to their sizes.
	Advance func(bytes int64)

	slots chan struct{}
}

// Open visits every file under roots, parallel at a time, until ctx ends.
func (o *Opener) Open(ctx context.Context, roots []Root, parallel int) {
	o.slots = make(chan struct{}, parallel-1)
	o.each(ctx, len(roots), func(i int) { (&openRoot{Root: roots[i], opener: o, ctx: ctx}).open() })
}

// each shares n jobs between this goroutine and as many others as are allowed.
func (o *Opener) each(ctx context.Context, n int, job func(int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			job(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(n-1, cap(o.slots)) {
		select {
		case o.slots <- struct{}{}:
			helpers.Go(func() { work(); <-o.slots })
		default:
		}
	}
	work()
	helpers.Wait()
}

// An openRoot is a Root while it is being read.
type openRoot struct {
	Root
	opener         *Opener
	ctx            context.Context
	disk           *os.File
	read, expanded atomic.Int64
}

func (r *openRoot) open() {
	file := File{Path: r.Path, Account: r.Account, IsNamed: r.IsNamed, Err: r.Err, size: r.Size}
	source := r.opener.Stdin
	if r.Path != Stdin && file.Err == nil {
		if r.disk, file.Err = os.Open(r.Path); file.Err == nil {
			defer r.disk.Close()
		}
		source = r.disk
	}
	if file.Err != nil {
		r.opener.Visit(&file)
		return
	}
	if r.Size == 0 {
		pipe := r.interruptible(source)
		defer pipe.Close()
		source = pipe
	} else {
		file.stored = func() (io.Reader, error) { return io.NewSectionReader(r.disk, 0, r.Size), nil }
		file.sibling = func(name string) (fs.File, error) { return openRegular(filepath.Dir(r.Path), name) }
	}
	file.digest = &digest{source: readerFunc(func(p []byte) (int, error) { return r.count(source.Read(p)) })}
	r.unwrap(file, file.digest, 0)
	r.opener.Advance(max(0, r.Size-r.read.Load()))
}

// interruptible lets Ctrl-C end a read from a pipe or terminal that has gone quiet.
func (r *openRoot) interruptible(source io.Reader) io.ReadCloser {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(r.ctx, func() { writer.CloseWithError(context.Canceled) })
	go func() {
		defer stop()
		_, err := io.CopyBuffer(writer, struct{ io.Reader }{source}, make([]byte, pipeBuffer))
		writer.CloseWithError(err)
	}()
	return reader
}

const pipeBuffer = 64 << 10

func openRegular(folder, name string) (fs.File, error) {
	if info, err := os.Stat(filepath.Join(folder, name)); err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return os.OpenInRoot(folder, name) // refuses links that lead out of the folder
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// ReadAt serves a zip that is the root itself.
func (r *openRoot) ReadAt(p []byte, offset int64) (int, error) {
	return r.count(r.disk.ReadAt(p, offset))
}

func (r *openRoot) count(n int, err error) (int, error) {
	before := r.read.Add(int64(n)) - int64(n)
	if r.Size == 0 {
		r.opener.Advance(int64(n))
	} else {
		r.opener.Advance(max(0, min(int64(n), r.Size-before)))
	}
	if r.ctx.Err() != nil {
		return n, r.ctx.Err()
	}
	return n, err
}

// unwrap visits the file, or what is inside it. Layer 0 is a root as stored.
func (r *openRoot) unwrap(file File, content io.Reader, layer int) {
	buffered := bufio.NewReaderSize(content, HeadSize)
	const tarMagicAt, tarMagic = 257, "ustar"
	head, err := buffered.Peek(tarMagicAt + len(tarMagic))
	switch {
	case layer > mostLayers:
		file.Err = ErrNesting
	case len(head) == 0 && !errors.Is(err, io.EOF):
		file.Err = err
	case r.opener.IsOpaque(&file):
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		if file.Err = r.openZip(file, buffered, layer); file.Err == nil {
			return
		}
	case len(head) > tarMagicAt && string(head[tarMagicAt:]) == tarMagic && bytes.IndexByte(head, 0) >= 0:
		if file.Err = r.openTar(file, buffered, layer); file.Err == nil {
			return
		}
	default:
		var inner io.ReadCloser
		if inner, file.Err = Decompress(buffered); file.Err == nil && inner != nil {
			defer inner.Close()
			r.unwrap(file, expansion{inner, r}, layer+1)
			return
		}
	}
	if file.Err == nil {
		file.Reader = buffered
	}
	r.opener.Visit(&file)
}

// ErrUnrelated is the error for a container that cannot hold captures.
var ErrUnrelated = errors.New("it holds no captures")

func (r *openRoot) member(archive File, name string) File {
	return File{
		Path: archive.Path + "/" + strings.TrimPrefix(name, "./"), Account: r.archiveAccount(),
		IsInArchive: !archive.IsNamed,
	}
}

func (r *openRoot) openTar(archive File, content io.Reader, layer int) error {
	members, visited := tar.NewReader(content), 0
	for {
		header, err := members.Next()
		switch {
		case errors.Is(err, io.EOF) && visited == 0:
			return ErrUnrelated
		case errors.Is(err, io.EOF):
			_, err = io.Copy(io.Discard, content) // the checksum of a .tar.gz comes last
			return err
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // nothing is extracted, so any name will do
			return err
		case header.Typeflag == tar.TypeReg:
			member := r.member(archive, header.Name)
			member.digest = &digest{source: members}
			r.unwrap(member, member.digest, layer+1)
			visited++
		}
	}
}

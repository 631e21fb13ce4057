package input

import (
	"bufio"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/zeebo/xxh3"

	"citetrace/ingest/capture"
)

// A File is a file or an archive member, decompressed. It is good only during
// the call that it is passed to.
type File struct {
	Path    string // a member follows its archive after a slash
	Account string
	IsNamed bool
	// IsInArchive is set below an archive that was found rather than named.
	// What such an archive holds is a participant's, not the researcher's.
	IsInArchive bool
	Err         error // why it cannot be read; then Reader is nil
	*bufio.Reader

	size    int64                         // as stored; 0 when unknown
	stored  func() (io.Reader, error)     // the stored bytes afresh; nil for a stream
	digest  *digest                       // fed by Reader; nil when stored must be read
	sibling func(string) (fs.File, error) // opens a file in or below its folder
}

// HeadSize is how far into a File one can Peek.
const HeadSize = 16 << 10

// An Identity tells a file by its bytes as stored.
type Identity struct {
	Hash string
	Size int64
}

// IdentifyAhead hashes the file without consuming it, if that is possible and
// mightBeKnown accepts its size. Otherwise the hash comes free with the reading.
func (f *File) IdentifyAhead(mightBeKnown func(size int64) bool) Identity {
	if f.stored == nil || !mightBeKnown(f.size) {
		return Identity{}
	}
	stored, err := f.stored()
	if err != nil {
		return Identity{}
	}
	d := &digest{source: stored}
	return d.finish()
}

// Identify hashes a file that has been read to its end.
func (f *File) Identify() Identity {
	if f.digest != nil {
		return f.digest.finish()
	}
	return f.IdentifyAhead(func(int64) bool { return true })
}

// Sibling reads a body that a HAR keeps in a file of its own. Only files in or
// below the HAR's folder can be reached.
func (f *File) Sibling(name string) ([]byte, error) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if f.sibling == nil || !fs.ValidPath(name) {
		return nil, fs.ErrPermission
	}
	file, err := f.sibling(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadDocument(file)
}

// ErrTooLarge is the error for more than capture.LargestDocument bytes.
var ErrTooLarge = errors.New("past the size limit")

// ReadDocument reads all of r, up to the limit on one document.
func ReadDocument(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, capture.LargestDocument+1))
	if len(data) > capture.LargestDocument {
		return nil, ErrTooLarge
	}
	return data, err
}

// A digest hashes what is read through it.
type digest struct {
	source io.Reader
	hash   xxh3.Hasher
	size   int64
}

func (d *digest) Read(p []byte) (int, error) {
	n, err := d.source.Read(p)
	_, _ = d.hash.Write(p[:n]) // never fails
	d.size += int64(n)
	return n, err
}

// finish takes in whatever has not been read.
func (d *digest) finish() Identity {
	const bufferSize = 64 << 10
	if _, err := d.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		if _, err := io.CopyBuffer(struct{ io.Writer }{io.Discard}, d, make([]byte, bufferSize)); err != nil {
			return Identity{}
		}
	}
	sum := d.hash.Sum128().Bytes()
	return Identity{hex.EncodeToString(sum[:]), d.size}
}

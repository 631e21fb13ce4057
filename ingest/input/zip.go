package input

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

// ErrEncrypted is the error for a zip member that needs a password.
var ErrEncrypted = errors.New("it is encrypted")

func (r *openRoot) openZip(archive File, content io.Reader, layer int) error {
	var at io.ReaderAt = r
	size := r.Size
	if layer > 0 || size == 0 {
		// A zip's index is at its end, so one that comes as a stream is put on disk.
		spool, err := os.CreateTemp("", "citetrace-*.zip")
		if err != nil {
			return err
		}
		// Unix lets an open file lose its name, and then even a kill leaves nothing.
		if os.Remove(spool.Name()) != nil {
			defer os.Remove(spool.Name())
		}
		defer spool.Close()
		if size, err = io.Copy(spool, content); err != nil {
			return err
		}
		at = spool
	}
	index, err := zip.NewReader(at, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted, so any name will do
		return err
	}
	index.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	members := inputsOf(index.File)
	if len(members) == 0 {
		return ErrUnrelated
	}
	r.opener.each(r.ctx, len(members), func(i int) { r.openMember(archive, index, members[i], layer+1) })
	return nil
}

func inputsOf(members []*zip.File) []*zip.File {
	has := func(name string) bool {
		return slices.ContainsFunc(members, func(member *zip.File) bool { return member.Name == name })
	}
	if has("[Content_Types].xml") { // an Office document among an export's uploads
		return nil
	}
	// In Playwright's zip, all else is bodies that har.har points to.
	isPlaywrights := has("har.har")
	return slices.DeleteFunc(slices.Clone(members), func(member *zip.File) bool {
		return member.FileInfo().IsDir() || strings.HasPrefix(member.Name, "__MACOSX/") ||
			isPlaywrights && path.Ext(member.Name) != ".har"
	})
}

func (r *openRoot) openMember(archive File, index *zip.Reader, member *zip.File, layer int) {
	const encryptedFlag = 1
	file := r.member(archive, member.Name)
	file.size, file.stored = int64(member.CompressedSize64), member.OpenRaw
	file.sibling = func(name string) (fs.File, error) { return index.Open(path.Join(path.Dir(member.Name), name)) }
	content, err := member.Open()
	if member.Flags&encryptedFlag != 0 {
		err = ErrEncrypted
	}
	if file.Err = err; err != nil {
		r.opener.Visit(&file)
		return
	}
	defer content.Close()
	r.unwrap(file, expansion{content, r}, layer)
}

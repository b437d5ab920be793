package source

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"
	"syscall"
)

// diskReader reads through an os.Root, so that no link leads out of the tree, even one made after the files were
// listed.
type diskReader struct {
	root *os.Root
	// recent holds the folders of earlier files, by a hash of their names, since a Root opens each folder on a path.
	// They are few, since Linux stalls a process for some 15 ms when it first has more than 64 files open.
	recent [32]atomic.Pointer[openFolder]
}

type openFolder struct {
	name string
	root *os.Root
}

// readOnly spares the system calls with which package os would set O_NONBLOCK and clear it again.
const readOnly = os.O_RDONLY | syscall.O_NONBLOCK

func (d *diskReader) read(name string, _ entry, spare []byte) ([]byte, error) {
	file, err := d.open(name)
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer file.Close()
	if spare != nil {
		if size, err := file.ReadAt(spare, 0); errors.Is(err, io.EOF) {
			return spare[:size], nil
		}
	}
	info, err := file.Stat()
	if err != nil {
		return nil, WithoutPath(err)
	}
	return ReadAll(file, info.Size())
}

// open takes the whole path if the short way fails, as it does when another goroutine has just closed the folder.
func (d *diskReader) open(name string) (*os.File, error) {
	if folder := d.folder(path.Dir(name)); folder != nil {
		if file, err := folder.OpenFile(path.Base(name), readOnly, 0); err == nil {
			return file, nil
		}
	}
	return d.root.OpenFile(filepath.FromSlash(name), readOnly, 0)
}

// folder returns nil if the folder cannot be opened.
func (d *diskReader) folder(name string) *os.Root {
	if name == "." {
		return d.root
	}
	slot := &d.recent[int(crc32.ChecksumIEEE([]byte(name))>>1)%len(d.recent)]
	if recent := slot.Load(); recent != nil && recent.name == name {
		return recent.root
	}
	above := d.folder(path.Dir(name))
	if above == nil {
		return nil
	}
	root, err := above.OpenRoot(path.Base(name))
	if err != nil {
		return nil
	}
	slot.Swap(&openFolder{name, root}).close()
	return root
}

func (f *openFolder) close() {
	if f != nil {
		_ = f.root.Close() // it was only read
	}
}

func (d *diskReader) Close() error {
	for i := range d.recent {
		d.recent[i].Swap(nil).close()
	}
	return d.root.Close()
}

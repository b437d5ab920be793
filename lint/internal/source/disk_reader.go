package source

import (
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
	// recent is the folder of the last file. The next is usually there too, and a Root opens each folder on a path.
	recent atomic.Pointer[openFolder]
}

type openFolder struct {
	name string
	root *os.Root
}

// readOnly spares the system calls with which package os would set O_NONBLOCK and clear it again.
const readOnly = os.O_RDONLY | syscall.O_NONBLOCK

func (d *diskReader) read(name string, _ entry) ([]byte, error) {
	file, err := d.open(name)
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer file.Close()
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
	if recent := d.recent.Load(); recent != nil && recent.name == name {
		return recent.root
	}
	root, err := d.root.OpenRoot(filepath.FromSlash(name))
	if err != nil {
		return nil
	}
	d.recent.Swap(&openFolder{name, root}).close()
	return root
}

func (f *openFolder) close() {
	if f != nil {
		_ = f.root.Close() // it was only read
	}
}

func (d *diskReader) Close() error {
	d.recent.Swap(nil).close()
	return d.root.Close()
}

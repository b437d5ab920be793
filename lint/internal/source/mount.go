package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// mounts is the folder of the names of fetched sources. Files(".") lists none of them.
const mounts = "@remote/"

// IsRemote reports whether a name is that of a fetched source, or of a file in one.
func IsRemote(name string) bool { return strings.HasPrefix(name, mounts) }

// MountOf returns the top folder of the fetched source that holds a name, or "".
func MountOf(name string) string {
	rest, remote := strings.CutPrefix(name, mounts)
	if !remote {
		return ""
	}
	first, _, _ := strings.Cut(rest, "/")
	return mounts + first
}

// Mount makes a folder on disk readable as part of the tree, and returns its name there. No trace records what is read
// there, so other contents need another name.
func (t *Tree) Mount(name, dir string) (string, error) { return t.mount(name, dir, false) }

// MountChanging is Mount for a folder that may change under its name. Whatever reads it is volatile.
func (t *Tree) MountChanging(name, dir string) (string, error) { return t.mount(name, dir, true) }

func (t *Tree) mount(name, dir string, changes bool) (string, error) {
	top := mounts + name
	open, _ := t.mounted.LoadOrStore(top, sync.OnceValues(func() (*Tree, error) { return listMount(top, dir, changes) }))
	_, err := open.(func() (*Tree, error))()
	return top, err
}

// holder returns the tree that lists a name.
func (t *Tree) holder(name string) *Tree {
	if dir := t.SubmoduleOf(name); dir != "" {
		if _, isNamed := t.entries[name]; !isNamed {
			return t.submoduleFiles(dir)
		}
	}
	if !IsRemote(name) {
		return t
	}
	open, found := t.mounted.Load(MountOf(name))
	if !found {
		return t
	}
	mount, _ := open.(func() (*Tree, error))()
	if mount.changes {
		t.MarkVolatile()
	}
	return mount
}

func listMount(top, dir string, changes bool) (*Tree, error) {
	tree := newTree(mountReader{top, dir})
	tree.changes = changes
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		var link string
		if file.Type() == fs.ModeSymlink {
			link, err = os.Readlink(filepath.Join(dir, name))
		}
		tree.add(path.Join(top, name), entry{link: filepath.ToSlash(link)})
		return err
	})
	slices.Sort(tree.names)
	return tree, err
}

type mountReader struct{ top, dir string }

func (m mountReader) read(name string, file entry, spare []byte) ([]byte, error) {
	root, err := os.OpenRoot(m.dir)
	if err != nil {
		return nil, WithoutPath(err)
	}
	disk := diskReader{root: root}
	defer disk.Close()
	return disk.read(strings.TrimPrefix(name, m.top+"/"), file, spare)
}

func (mountReader) Close() error { return nil }

// MountFiles is Mount for files in memory.
func (t *Tree) MountFiles(name string, files map[string][]byte) string {
	top := mounts + name
	tree := newTree(memoryReader{top, files})
	for within := range files {
		tree.add(path.Join(top, within), entry{})
	}
	slices.Sort(tree.names)
	t.mounted.LoadOrStore(top, func() (*Tree, error) { return tree, nil })
	return top
}

type memoryReader struct {
	top   string
	files map[string][]byte
}

func (m memoryReader) read(name string, _ entry, _ []byte) ([]byte, error) {
	return m.files[strings.TrimPrefix(name, m.top+"/")], nil
}

func (memoryReader) Close() error { return nil }

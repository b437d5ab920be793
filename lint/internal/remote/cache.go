package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/taintlint/taintlint/lint/internal/source"
)

// Cache is the folder that holds fetched sources and renders. The zero Cache holds nothing.
type Cache struct {
	Dir string
	// Mirrors are those through which sources are fetched. What one set gives is kept from any other,
	// so that no repository can choose what another one sees.
	Mirrors map[string]string
}

// DefaultCache returns the cache at TAINTLINT_CACHE, or else in the user's cache folder.
func DefaultCache() Cache {
	if dir := os.Getenv("TAINTLINT_CACHE"); dir != "" {
		return Cache{Dir: dir}
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return Cache{}
	}
	return Cache{Dir: filepath.Join(dir, "taintlint")}
}

// Pages returns the folder of the rule pages that the language server links to.
func (c Cache) Pages() string { return filepath.Join(c.Dir, "taintlint-rule-pages") }

// Renders returns the folder of cached renders, or "" if there is no cache.
func (c Cache) Renders() string {
	if c.Dir == "" {
		return ""
	}
	return filepath.Join(c.Dir, "renders")
}

// Entry is a fetched source.
type Entry struct {
	// Dir is the folder on disk that holds its files, and never changes. Path is the source within it.
	Dir, Path string
	// Version is what the revision resolved to.
	Version string
}

// pointer is the stored form of an Entry.
type pointer struct {
	Folder  string   `json:"folder"`
	Version string   `json:"version"`
	Hosts   []string `json:"hosts,omitempty"`
	// Path is the source within the folder, if its server says so.
	Path string `json:"path,omitempty"`
	// Absent says what the source's server lacks. There is no Folder then.
	Absent string `json:"absent,omitempty"`
}

// Whole returns the Ref of what is downloaded for r: all folders of a git repository come at once.
func (r Ref) Whole() Ref {
	if r.Kind == Git {
		r.Path = ""
	}
	return r
}

// ID is the same only for refs that are downloaded together.
// Stored caches are looked up by it, so its text must stay as it is.
func (r Ref) ID() string {
	const form = "remote.Ref{Kind:%#x, URL:%q, Revision:%q, Path:%q, Filter:%q}"
	text := fmt.Appendf(nil, form, r.Kind, r.URL.WithSecrets(), r.Revision, r.Whole().Path, r.Filter+r.Layer)
	return source.Digest(text)
}

func (c Cache) pointerFile(ref Ref) string {
	return filepath.Join(c.Dir, "refs", source.Digest([]byte(ref.ID()), fmt.Append(nil, c.Mirrors))+".json")
}

// Lookup returns what was last fetched for a ref.
func (c Cache) Lookup(ref Ref) (Entry, bool) {
	if c.Dir == "" {
		return Entry{}, false
	}
	stored, found := readPointer(c.pointerFile(ref))
	if !found || stored.Absent != "" {
		return Entry{}, false
	}
	entry := Entry{Dir: filepath.Join(c.Dir, "sources", stored.Folder), Path: stored.Path, Version: stored.Version}
	if ref.Kind == File {
		return entry, ref.holdsFile(entry.Dir)
	}
	if ref.Kind == Git {
		entry.Path = ref.Path
	}
	_, err := os.Stat(entry.Dir)
	return entry, err == nil
}

// Hosts returns those that were contacted when a ref was fetched.
func (c Cache) Hosts(ref Ref) []string {
	stored, _ := readPointer(c.pointerFile(ref))
	return stored.Hosts
}

// Absence says why a ref names nothing, if its server said so when it was last asked.
func (c Cache) Absence(ref Ref) string {
	if c.Dir == "" {
		return ""
	}
	stored, _ := readPointer(c.pointerFile(ref))
	return stored.Absent
}

func readPointer(file string) (stored pointer, found bool) {
	data, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(data, &stored) != nil {
		return pointer{}, false
	}
	return stored, pointedName.MatchString(stored.Folder) || stored.Absent != ""
}

// StoreAbsence keeps why a ref names nothing.
func (c Cache) StoreAbsence(ref Ref, why string, hosts ...string) error {
	return c.store(ref, pointer{Absent: why, Hosts: hosts}, os.Remove)
}

// Store keeps the files that fill writes into an empty folder. No reader sees them until all are there.
func (c Cache) Store(ref Ref, version string, fill func(dir string) error, hosts ...string) error {
	return c.store(ref, pointer{Version: version, Hosts: hosts}, fill)
}

// Point makes a ref lead to files that are in the cache already.
func (c Cache) Point(ref Ref, to Entry, hosts []string) error {
	stored := pointer{Folder: filepath.Base(to.Dir), Path: to.Path, Version: to.Version, Hosts: hosts}
	return c.store(ref, stored, os.Remove)
}

func (c Cache) store(ref Ref, stored pointer, fill func(dir string) error) error {
	sources, refs := filepath.Join(c.Dir, "sources"), filepath.Join(c.Dir, "refs")
	if err := errors.Join(os.MkdirAll(sources, 0o700), os.MkdirAll(refs, 0o700)); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(sources, sourcePrefix)
	if err != nil {
		return err
	}
	if stored.Absent == "" && stored.Folder == "" {
		stored.Folder = filepath.Base(dir)
	}
	data, _ := json.Marshal(stored) // strings always have an encoding
	pending := dir + ".json"
	if err := errors.Join(fill(dir), os.WriteFile(pending, data, 0o600)); err != nil {
		return errors.Join(err, os.RemoveAll(dir), os.RemoveAll(pending))
	}
	return os.Rename(pending, c.pointerFile(ref))
}

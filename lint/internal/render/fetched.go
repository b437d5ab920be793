package render

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// Ref names a source that is kept elsewhere.
type Ref = remote.Ref

// Fetched returns the folder in the tree of a remote source, if the cache has it. It records the ref as wanted.
func (s *Session) Fetched(ref Ref) (dir string, found bool) {
	if obstacle(ref) != "" {
		return "", false
	}
	now := s.lookUp(ref)
	s.note(note{wanted: ref, held: now})
	return s.mount(ref, now)
}

// held is what the cache holds of a source.
type held struct {
	remote.Entry
	found   bool
	absence string
}

func (s *Session) lookUp(ref Ref) held {
	return parallel.Once(&s.tables.others, fmt.Sprint("held ", ref.ID(), ref.Path, ref.HoldsObjects), func() held {
		entry, found := s.Cache.Lookup(ref)
		return held{entry, found, s.Cache.Absence(ref)}
	})
}

func (s *Session) mount(ref Ref, entry held) (dir string, found bool) {
	if entry.found {
		base := ref.BaseName()
		if whole := ref.Whole(); whole.Path != "" {
			base = path.Base(whole.Path)
		}
		download := source.Digest([]byte(ref.ID()), []byte(filepath.Base(entry.Dir))) // a tag may have moved
		top, err := s.Tree.Mount(base+"@"+strings.ReplaceAll(entry.Version, "/", "-")+"~"+download[:12], entry.Dir)
		dir, found = s.Resolve(top, cmp.Or(entry.Path, ".")), err == nil
	}
	s.wanted.Store(ref.Whole(), found)
	return dir, found && dir != ""
}

// obstacle says why a ref cannot be fetched, or returns "".
func obstacle(ref Ref) string {
	switch {
	case document.HasHole(ref.URL.WithSecrets()) || !ref.CanBeFetched():
		return "the files give no URL that it can be fetched from"
	case document.HasHole(ref.Path):
		return "the files do not tell which chart or folder to fetch"
	case document.HasHole(ref.Revision + ref.Filter):
		return "the files do not tell which version to fetch"
	}
	return ""
}

// Unfetched gives a doubt about a remote source, unless it has a better one, the remedy of fetching, or says why that is no help.
func (s *Session) Unfetched(doubt model.Doubt, ref Ref) model.Doubt {
	switch found, wanted := s.wanted.Load(ref.Whole()); {
	case doubt.Remedy != model.RemedyRender || ref == Ref{}:
	case obstacle(ref) != "":
		doubt.Remedy = model.RemedyRender.After(obstacle(ref) + ", so ")
	case wanted && found.(bool):
		doubt.Remedy = model.Advice("correct the path or the version: what was fetched holds no such chart or folder")
	case s.Cache.Absence(ref) != "":
		doubt.Remedy = model.Advice("correct the name or the version, or run taintlint fetch again if it is published now")
	case wanted:
		doubt.Remedy = model.RemedyFetch
	}
	return doubt
}

// Wanted returns the remote sources that were asked for, in a stable order.
func (s *Session) Wanted() (wanted []Ref) {
	for ref := range s.wanted.Range {
		wanted = append(wanted, ref.(Ref))
	}
	slices.SortFunc(wanted, func(a, b Ref) int {
		return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Revision, b.Revision))
	})
	return wanted
}

// FetchedPath is Fetched for a path within a source of any kind. It returns "" if that is not at hand.
func (s *Session) FetchedPath(ref Ref, name string) string {
	top, found := s.Fetched(ref.Whole())
	if !found {
		return ""
	}
	return s.Resolve(top, path.Clean("./"+name))
}

// FetchedFile returns the name in the tree of the file at a URL, or "" if the cache lacks it.
func (s *Session) FetchedFile(url string) string {
	return s.FetchedFileOf(Ref{Kind: remote.File, URL: remote.Address(url)})
}

// FetchedFileOf is FetchedFile for a ref of the kind File.
func (s *Session) FetchedFileOf(ref Ref) string {
	if url := ref.URL.WithSecrets(); !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		return ""
	}
	dir, found := s.Fetched(ref)
	if !found || !s.IsDir(dir) {
		return dir
	}
	return s.Tree.Files(dir)[0]
}

// UnknownRevision is a hole for a Ref.
const UnknownRevision = "${unknown}"

// RefText returns a field's text for a Ref. One that is not known stays a hole, so that no default takes its place.
func RefText(field *document.Node) string {
	value := field.Scalar()
	if field.Is(model.Hole) && !document.HasHole(value.Text) {
		return UnknownRevision
	}
	return strings.TrimSpace(value.Text)
}

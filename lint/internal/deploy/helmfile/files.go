package helmfile

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// namesIn returns the files and folders directly in a folder.
func namesIn(s *render.Session, dir string) (names []string) {
	for _, file := range s.Tree.FilesWithSubmodules(dir) {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, dir+"/"), "/")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// glob returns the files and folders that a pattern matches, in order. Its dialect is filepath.Glob's, as in helmfile.
func glob(s *render.Session, dir, pattern string) (matches []string) {
	if pattern == "" || path.IsAbs(pattern) {
		return nil
	}
	matches = []string{dir}
	for step := range strings.SplitSeq(path.Clean(pattern), "/") {
		var next []string
		for _, parent := range matches {
			names := []string{step}
			if strings.ContainsAny(step, "*?[") {
				names = slices.DeleteFunc(namesIn(s, parent), func(name string) bool {
					matched, _ := path.Match(step, name) // a bad pattern matches nothing
					return !matched
				})
			}
			for _, name := range names {
				if found := s.Resolve(parent, name); found != "" {
					next = append(next, found)
				}
			}
		}
		matches = next
	}
	return matches
}

func isRemote(name string) bool { return strings.Contains(name, "://") || strings.Contains(name, "::") }

func refOf(name string) render.Ref {
	if address, isGit := strings.CutPrefix(name, "git::"); isGit {
		return inGit(address)
	}
	return render.Ref{Kind: remote.File, URL: remote.Address(name)}
}

// fetched returns the fetched files at an address of git or HTTP.
func fetched(s *render.Session, name string) []string {
	if ref := refOf(name); ref.Kind == remote.Git {
		if top := s.FetchedPath(ref, "."); top != "" {
			return glob(s, top, ref.Path)
		}
	} else if file := s.FetchedFile(name); file != "" {
		return []string{file}
	}
	return nil
}

// find returns the files that an entry names. The doubt, which has been noted, says why some may be lacking.
func (st *state) find(s *render.Step, what string, entry, missingFileHandler *document.Node) ([]string, *model.Doubt) {
	name, joined := entry.Text, path.Join(st.dir, entry.Text)
	files := glob(s.Session, st.dir, name)
	if isRemote(name) && !document.HasHole(name) {
		files = fetched(s.Session, name)
	}
	if len(files) > 0 {
		return files, nil
	}
	var doubt model.Doubt
	switch {
	case document.HasHole(name) || !entry.Is(model.String):
		doubt = render.Unplaced(render.UnknownInput, entry.Span, "the files do not tell which "+what+" this is")
	case isRemote(name):
		doubt = s.Unfetched(render.Unplaced(render.RemoteSource, entry.Span, "the "+what+" "+name+" is kept elsewhere"),
			refOf(name))
	case s.Tree.MissingSubmodule(joined) != "":
		doubt = render.Unplaced(render.UnknownInput, entry.Span, "the "+what+" "+name+" "+s.Absence(joined))
	case path.IsAbs(name) || s.OutOfReach(joined) != "" || source.MountOf(joined) != source.MountOf(st.dir):
		doubt = render.Partial(render.UnknownInput, entry.Span, "the "+what+" "+name+" "+s.Absence(joined))
	case missingFileHandler.Present() && missingFileHandler.Text != "Error":
		return nil, nil
	case st.mayGenerate(s.Session, joined):
		doubt = render.Partial(render.UnknownInput, entry.Span, "the "+what+" "+name+" is not in the repository")
	// Teams leave the default environment broken, so that nobody deploys without choosing one.
	case st.name == defaultEnvironment && strings.Contains(name, defaultEnvironment) &&
		len(st.spec.Get("environments").Entries()) > 1:
		doubt = render.Unplaced(render.UnknownInput, entry.Span, "the default environment has no "+what+" "+name)
	default:
		return nil, new(s.Refuse("helmfile", entry.Span, "the "+what+" "+name+" does not exist",
			model.Advice("mend the path, or remove the entry")))
	}
	s.NoteDoubt(doubt)
	return nil, &doubt
}

// mayGenerate reports whether a missing file may be no mistake: a hook or a .gitignore names it, or a guess led to it.
func (st *state) mayGenerate(s *render.Session, name string) bool {
	if len(st.guesses)+len(st.doubts) > 0 {
		return true
	}
	for _, holder := range append([]*document.Node{st.spec}, st.spec.Get("releases").List()...) {
		if strings.Contains(string(render.JSON(holder.Get("hooks"))), path.Base(name)) {
			return true
		}
	}
	for dir := name; dir != "."; {
		dir = path.Dir(dir)
		for line := range strings.Lines(string(s.Text(path.Join(dir, ".gitignore")))) {
			for step := range strings.SplitSeq(name, "/") {
				if doublestar.MatchUnvalidated(path.Base(strings.TrimSpace(line)), step) {
					return true
				}
			}
		}
	}
	return false
}

package flux

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

// omission matches the files of the tree that an artifact leaves out.
type omission struct {
	// top is the top of the repository in the tree, and above the tree's path in the repository. One of them is ".".
	top, above string
	// patterns replace Flux's defaults, if there are any.
	patterns []gitignore.Pattern
	sparse   []string
}

func (o omission) fromTop(name string) string {
	return path.Join(o.above, strings.TrimPrefix(name, o.top+"/"))
}

var (
	ignoredByDefault = sourceignore.NewDefaultMatcher(nil, nil)
	versionControl   = sourceignore.VCSPatterns(nil)
)

// Match implements render.Matcher.
func (o omission) Match(name string) bool {
	name = o.fromTop(name)
	ignored := ignoredByDefault
	if len(o.patterns) > 0 {
		ignored = sourceignore.NewMatcher(slices.Concat(versionControl, o.patterns))
	}
	holdsIt := func(dir string) bool { return source.Under(name, dir) }
	isCheckedOut := len(o.sparse) == 0 || slices.ContainsFunc(o.sparse, holdsIt)
	return !isCheckedOut || ignored.Match(strings.Split(name, "/"), false)
}

func (at location) omits(r *render.Session) omission {
	o, mount := omission{top: ".", above: "."}, source.MountOf(at.found)
	if mount != "" {
		o.top = mount
	} else if rest, found := strings.CutSuffix(at.found, "/"+at.path); found {
		o.top = rest
	} else if at.found != at.path {
		o.above = r.Tree.PathInRepository()
	}
	for _, file := range ignoreFiles(r, mount) {
		if source.Under(file, o.top) {
			steps := strings.Split(o.fromTop(file), "/")
			o.patterns = append(o.patterns, sourceignore.ReadPatterns(bytes.NewReader(r.Text(file)), steps[:len(steps)-1])...)
		}
	}
	o.patterns = append(o.patterns, sourceignore.ReadPatterns(strings.NewReader(at.spec.Str("ignore")), nil)...)
	o.sparse = list.Map(at.spec.Get("sparseCheckout").List(), func(dir *document.Node) string { return cleanPath(dir.Text) })
	return o
}

// ignoreFiles returns the .sourceignore files of a fetched source, or else of the tree, the outermost first.
func ignoreFiles(r *render.Session, mount string) []string {
	return render.Once(r, "flux ignore files "+mount, func(r *render.Session) []string {
		files := r.Tree.FilesNamed(sourceignore.IgnoreFile)
		if mount != "" {
			files = list.Filter(r.Tree.Files(mount), func(name string) bool { return path.Base(name) == sourceignore.IgnoreFile })
		}
		slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		return files
	})
}

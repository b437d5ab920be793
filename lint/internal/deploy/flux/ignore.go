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
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// omits returns the test for the files of the tree that the artifact leaves out.
func (at location) omits(r *render.Session) func(name string) bool {
	// The tree may lie above or below the top of the repository.
	top, above := ".", "."
	mount := source.MountOf(at.found)
	if mount != "" {
		top = mount
	} else if rest, found := strings.CutSuffix(at.found, "/"+at.path); found {
		top = rest
	} else if at.found != at.path {
		above = r.Tree.PathInRepository()
	}
	fromTop := func(name string) string { return path.Join(above, strings.TrimPrefix(name, top+"/")) }
	var patterns []gitignore.Pattern
	for _, file := range ignoreFiles(r, cmp.Or(mount, ".")) {
		if source.Under(file, top) {
			steps := strings.Split(fromTop(file), "/")
			patterns = append(patterns,
				sourceignore.ReadPatterns(bytes.NewReader(r.Text(file)), steps[:len(steps)-1])...)
		}
	}
	patterns = append(patterns, sourceignore.ReadPatterns(strings.NewReader(at.spec.Str("ignore")), nil)...)
	matcher := sourceignore.NewDefaultMatcher(nil, nil)
	if len(patterns) > 0 { // they replace the defaults
		matcher = sourceignore.NewMatcher(append(sourceignore.VCSPatterns(nil), patterns...))
	}
	sparse := at.spec.Get("sparseCheckout").List()
	return func(name string) bool {
		name = fromTop(name)
		isCheckedOut := len(sparse) == 0 || slices.ContainsFunc(sparse, func(dir *document.Node) bool {
			return source.Under(name, cleanPath(dir.Text))
		})
		return !isCheckedOut || matcher.Match(strings.Split(name, "/"), false)
	}
}

// ignoreFiles returns the .sourceignore files under a folder, the outermost first.
func ignoreFiles(r *render.Session, dir string) []string {
	return parallel.Once(&r.Memo, "flux ignore files "+dir, func() (files []string) {
		for _, name := range r.Tree.Files(dir) {
			if path.Base(name) == sourceignore.IgnoreFile {
				files = append(files, name)
			}
		}
		slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
		return files
	})
}

package kustomize

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/worker"
)

// maxForeseen is the size of the files that are sent with a build. The worker asks for the rest as it needs them.
const maxForeseen = 8 << 20

// foreseeing returns the build of top, which brings along what kustomize will ask about some kustomizations.
// roots holds those by file.
func foreseeing(
	r *render.Session, top *kustomization, serve func(string) worker.Entry, roots map[string]*document.Node,
) buildTask {
	readsCRDs := matters(r, document.Chunk{Text: []byte("kind: CustomResourceDefinition\n")})
	return buildTask{Dir: path.Join(mount, top.dir), SkipsCRDs: !readsCRDs, foresee: func() map[string]worker.Entry {
		var names []string
		for file, root := range roots {
			names = append(names, namesIn(path.Join(mount, path.Dir(file)), root)...)
		}
		answers, size := make(map[string]worker.Entry, len(names)), 0
		for _, name := range names {
			if _, known := answers[name]; !known && size < maxForeseen {
				answers[name] = serve(name)
				size += len(answers[name].Data)
			}
		}
		return answers
	}}
}

// namesIn returns the paths that kustomize usually asks about for a folder's kustomization.
func namesIn(dir string, root *document.Node) []string {
	names := []string{dir}
	for _, name := range fileNames {
		names = append(names, path.Join(dir, name))
	}
	k := &kustomization{root: root}
	for _, entry := range slices.Concat(k.references(), k.list("patches")) {
		if name := cmp.Or(entry.Str("path"), entry.Scalar().Text); name != "" {
			names = append(names, path.Join(dir, name))
		}
	}
	return names
}

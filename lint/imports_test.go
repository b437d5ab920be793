package lint_test

import (
	"errors"
	"go/build"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

const module = "github.com/taintlint/taintlint/"

// layers lists the packages from the bottom up. Each may import only those of lower layers.
// A package in a subfolder, such as render/helm, counts as the one above it.
var layers = [][]string{
	{"list", "english", "codec", "heap", "parallel"},
	{"model", "spelling", "words", "source", "cputime"},
	{"document", "requests", "platform", "worker"},
	{"cache"},
	{"memo"},
	{"terraform", "workloads", "machines", "suppression", "krm"},
	{"confidential", "fix"},
	{"remote"},
	{"render", "pools", "placement"},
	{"compare", "topology"},
	{"deploy", "config", "admission", "rules", "policies"},
	{"snapshot", "kube"},
	{"workspace"},
	{"inventory"},
	{"coverage", "starter"},
	{"judge"},
	{"query"},
	{"report"},
	{"live", "assist"},
	{"lsp"},
	{"cli", "lint"},
	{"clitest"},
}

func TestImportOrder(t *testing.T) {
	imports := projectImports(t)
	layerOf := map[string]int{}
	for layer, names := range layers {
		for _, name := range names {
			layerOf[name] = layer
			if _, exists := imports[name]; !exists {
				t.Errorf("%s is gone; remove it from layers", name)
			}
		}
	}
	for name, imported := range imports {
		if _, listed := layerOf[name]; !listed {
			t.Fatalf("give %s a place in layers", name)
		}
		for _, other := range imported {
			if other != name && layerOf[other] >= layerOf[name] {
				t.Errorf("%s imports %s: a package may import only from lower layers", name, other)
			}
		}
	}
}

// projectImports returns what each package imports of the project, apart from its tests.
func projectImports(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	visit := func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		found, err := build.ImportDir(dir, 0)
		if _, isEmpty := errors.AsType[*build.NoGoError](err); isEmpty {
			return nil
		}
		if err != nil || len(found.GoFiles) == 0 {
			return err
		}
		name := shortName(strings.TrimPrefix(filepath.ToSlash(dir), "../"))
		imported := imports[name]
		for _, path := range found.Imports {
			if own, isOwn := strings.CutPrefix(path, module); isOwn {
				imported = append(imported, shortName(own))
			}
		}
		imports[name] = imported
		return nil
	}
	for _, top := range []string{"../lint", "../rules", "../policies"} {
		clitest.Must(t, filepath.WalkDir(top, visit))
	}
	return imports
}

// shortName turns lint/internal/render/helm into render.
func shortName(path string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(path, "lint/"), "internal/"), "/")
	return name
}

package terraform

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
)

// VarFile is a tfvars file that the user names.
type VarFile struct {
	Name string
	Data []byte
}

// Request says what to evaluate.
type Request struct {
	Tree *source.Tree
	// Prefix starts every file name in the result.
	Prefix string
	// Files are those for which IsFile holds. Their folders are the roots, unless one calls another.
	Files    []string
	VarFiles []VarFile
	// Chosen are tfvars files. Of a root that one of them belongs to, the other environments are left out.
	Chosen []string
	// Choices are the places where the user says that a cluster's Terraform is.
	Choices []Choice
	// Wants picks the resources to evaluate, by type. That of a data source starts with "data.".
	Wants func(resourceType string) bool
	// Limit is the CPU time of one root, for work that takes few steps. Zero stands for the default.
	Limit time.Duration
}

// Evaluate returns the roots of a request, in the order of their folders.
func Evaluate(ctx context.Context, request Request) []*Root {
	f := &files{tree: request.Tree, prefix: request.Prefix}
	var dirs []string
	for _, name := range request.Files {
		dirs = append(dirs, path.Dir(name))
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	parallel.Each(ctx, len(dirs), func(i int) { f.module(dirs[i]) })
	evaluations := f.chosenEvaluations(f.rootsAmong(dirs, request.Choices), request)
	roots := f.evaluateAll(ctx, evaluations, request)
	roots = append(roots, f.evaluateAll(ctx, f.chooseEnvironments(evaluations, roots, request), request)...)
	f.keepCalledByAddress(roots)
	return roots
}

func (f *files) evaluateAll(ctx context.Context, evaluations []evaluation, request Request) []*Root {
	roots := make([]*Root, len(evaluations))
	atOnce := min(len(roots), runtime.GOMAXPROCS(0))
	parallel.Each(ctx, len(roots), func(i int) { roots[i] = f.evaluate(ctx, evaluations[i], request, atOnce) })
	return roots
}

// uncalled leaves out the folders that another of them calls. Of folders that only call each other, the first stays.
func (f *files) uncalled(dirs []string) []string {
	called := map[string]bool{}
	var mark func(dir, root string)
	mark = func(dir, root string) {
		for _, target := range f.calledBy(dir) {
			if target != root && !called[target] {
				called[target] = true
				mark(target, root)
			}
		}
	}
	slices.SortStableFunc(dirs, func(a, b string) int {
		return cmp.Compare(strings.Count(a, "modules"), strings.Count(b, "modules"))
	})
	for _, dir := range dirs {
		if !called[dir] {
			mark(dir, dir)
		}
	}
	return slices.Sorted(slices.Values(slices.DeleteFunc(dirs, func(dir string) bool { return called[dir] })))
}

// calledBy returns the folders of the local modules that a folder calls.
func (f *files) calledBy(dir string) (targets []string) {
	sources := []string{f.terragruntSource(dir)}
	for _, block := range f.module(dir).blocks {
		if block.Type == "module" {
			sources = append(sources, sourceOf(block))
		}
	}
	for _, each := range sources {
		if target, isLocal := f.localModule(dir, each); isLocal {
			targets = append(targets, target)
		}
	}
	return targets
}

var readsFiles = regexp.MustCompile(`file\w*\(|_template_(path|file)|kubectl_path_documents|local_file`)

// digest identifies the inputs of a root: the given tfvars files, and the files of its folder and of its modules.
// Where a module reads files, any file below those folders may be one.
func (f *files) digest(dir string, varFiles []VarFile) string {
	var parts, others [][]byte
	for _, file := range varFiles {
		parts = append(parts, file.Data)
	}
	for dirs, i := []string{dir}, 0; i < len(dirs); i++ {
		for _, name := range f.tree.Files(dirs[i]) {
			data, _ := f.tree.ReadFile(name) // one that cannot be read tells the evaluation nothing either
			isOwnCode := IsFile(name) && path.Dir(name) == dirs[i]
			if isOwnCode || strings.Contains(name, ".tfvars") || path.Ext(name) == ".hcl" {
				parts = append(parts, data)
			} else {
				others = append(others, data)
			}
		}
		for _, target := range f.calledBy(dirs[i]) {
			if !slices.Contains(dirs, target) {
				dirs = append(dirs, target)
			}
		}
	}
	if slices.ContainsFunc(parts, readsFiles.Match) {
		parts = append(parts, others...)
	}
	return source.Digest(parts...)
}

package terraform

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
)

// VarFile is a tfvars file that the user names.
type VarFile struct {
	Name string
	Data []byte
}

// Request says what to evaluate.
type Request struct {
	Tree *source.Tree
	// Memo may be nil.
	Memo *memo.Scope
	// Prefix starts every file name in the result.
	Prefix string
	// Files are those for which IsFile holds. Their folders are the roots, unless one calls another.
	Files    []string
	VarFiles []VarFile
	// Chosen are tfvars files. Of a root that one of them belongs to, the other environments are left out.
	Chosen []string
	// Choices are the places where the user says that a cluster's Terraform is.
	Choices []Choice
	// Workspace is that of every root for which no choice names one, or "".
	Workspace string
	// Resolve finds a module whose source is no local path. It reads only through the view.
	Resolve func(view *source.Tree, call Call) Resolved
	// Wants picks the resources to evaluate, by type. That of a data source starts with "data.".
	Wants func(resourceType string) bool
	// ShowsMore reports whether one evaluation of a root shows more of what is wanted than another.
	ShowsMore func(one, other *Root) bool
	// Limit is the CPU time of one root, for work that takes few steps. Zero stands for the default.
	Limit time.Duration
}

// Evaluate returns the roots of a request, in the order of their folders.
func Evaluate(ctx context.Context, request Request) []*Root {
	if len(request.Files) == 0 {
		return nil
	}
	f := &files{
		&shared{ctx: ctx, request: request, planned: map[string][]evaluation{}},
		tree{request.Tree, map[string]*component{}},
	}
	f.whole = f
	f.top = path.Join(repositoryTop, f.tree.PathInRepository())
	f.allRoots = sync.OnceValue(func() []string { return f.uncalled(f.foldersOf(f.tree.Files("."))) })
	f.optional, f.states = sync.OnceValue(f.optionalFiles), sync.OnceValue(f.statesByKey)
	f.stacks = f.generateStacks()
	dirs := f.foldersOf(request.Files)
	parallel.Each(ctx, len(dirs), func(i int) { f.outline(dirs[i]) })
	evaluations := f.chosenEvaluations(f.rootsAmong(dirs))
	for _, each := range evaluations {
		f.planned[each.dir] = append(f.planned[each.dir], each)
	}
	roots := f.inWorkspaces(f.evaluateAll(evaluations))
	roots = append(roots, f.evaluateAll(f.chooseEnvironments(roots))...)
	linkUpstream(roots)
	return roots
}

// foldersOf returns the folders that some files mark, and those that the stacks make.
func (f *files) foldersOf(names []string) []string {
	dirs := list.Map(list.Filter(names, MarksFolder), path.Dir)
	return list.SortedSet(slices.AppendSeq(dirs, maps.Keys(f.tree.copies)))
}

func byFolder(roots []*Root) map[string][]*Root {
	byDir := map[string][]*Root{}
	for _, root := range roots {
		byDir[root.of.dir] = append(byDir[root.of.dir], root)
	}
	return byDir
}

// evaluateAll leaves out what an interruption has kept from being evaluated.
func (f *files) evaluateAll(evaluations []evaluation) []*Root {
	roots := make([]*Root, len(evaluations))
	atOnce := min(len(roots), runtime.GOMAXPROCS(0))
	parallel.Each(f.ctx, len(roots), func(i int) { roots[i] = f.evaluateKept(evaluations[i], atOnce) })
	return list.Filter(roots, func(root *Root) bool { return root != nil })
}

// inWorkspaces replaces each root that names workspaces with one for each, but for those that the config has chosen.
func (f *files) inWorkspaces(roots []*Root) []*Root {
	kept := list.Filter(roots, func(root *Root) bool { return len(root.inWorkspaces) == 0 })
	isThere := map[string]bool{}
	for _, root := range kept {
		isThere[root.Name] = true
	}
	again := list.FlatMap(roots, func(root *Root) []evaluation { return root.inWorkspaces })
	again = list.Without(again, func(of evaluation) bool { return isThere[f.nameOf(of)] })
	all := slices.Concat(kept, f.evaluateAll(again))
	slices.SortStableFunc(all, func(a, b *Root) int { return cmp.Compare(a.of.dir, b.of.dir) })
	return all
}

// uncalled leaves out the folders that another of them calls. Of folders that only call each other, the first stays.
func (f *files) uncalled(dirs []string) []string {
	called := map[string]bool{}
	var mark func(dir, root string)
	mark = func(dir, root string) {
		for _, target := range f.outline(dir).calls {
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
		for _, target := range f.outline(dirs[i]).calls {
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

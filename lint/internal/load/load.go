// Package load reads a tree's files, in parallel, into workloads and pools.
package load

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/cache"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// Request says what to read.
type Request struct {
	Tree *source.Tree
	// Prefix is the path from the root of the run to the tree. It starts every file name in the result.
	Prefix string
	// Wants picks the files to read, by their names in the tree.
	Wants func(name string) bool
	// Named is one more file that is read whatever its type.
	Named string
	// Paths are those that the user names. One that leads into dependencies or test data makes them count.
	Paths config.Patterns
	// CountsAll keeps all dependencies and test data, and the pools that nothing seems to deploy.
	CountsAll bool
	// Deployed holds files that are known to be deployed, maybe by files that are not wanted.
	Deployed []string
	// KeepManifests keeps every object whole.
	KeepManifests bool
	// Trial keeps the nodes of every object, in Objects.
	Trial bool
	// ReadsStates is set where the user points at pools, which may be in a Terraform state or plan.
	ReadsStates bool
	VarFiles    []terraform.VarFile
	// ChosenVarFiles are those that the config names.
	ChosenVarFiles []string
	// Releases are those of the config.
	Releases []deploy.Deployer
	// Shapes are the config's pods.
	Shapes workloads.Shapes
	// Progress is told of each finished build or render. It may be nil.
	Progress func()
	// Wanted is told of the remote sources that a walk has asked for. It may be nil.
	Wanted func([]render.Want)
	// NoCache renders anew, and keeps no render.
	NoCache bool
	// RenderLimit is the CPU time of one chart, kustomization or Terraform root. Zero stands for the default.
	RenderLimit time.Duration
	Settings    render.Settings
	// Memory holds what earlier loads gave. It may be nil.
	Memory *Memory

	deployment deployment
	// parentDefaults remembers nestedParts. It may be nil.
	parentDefaults    func() []string
	parentDefaultsKey string
	// recent holds the renders of the last walk. It may be nil.
	recent *cache.Recent
}

// listing holds the wanted files by how they are read.
type listing struct {
	// inCharts are read last, if no render has judged them.
	plain, inCharts, modules, marked []string
	passedOver                       []PassedOver
}

func (r Request) list() listing {
	var l listing
	held := map[string]string{}
	for _, name := range r.Tree.Files(".") {
		if !r.Wants(name) || !terraform.IsFile(name) && !isMarked(name) && !r.readable(name) {
			continue
		}
		if over, found := r.passesOver(name, held); found {
			l.passedOver = append(l.passedOver, over)
		} else {
			r.sortInto(&l, name)
		}
	}
	return l
}

func (r Request) sortInto(l *listing, name string) {
	switch {
	case terraform.IsFile(name):
		l.modules = append(l.modules, name)
	case isMarked(name):
		l.marked = append(l.marked, name)
	case r.chartOf(name) != "":
		l.inCharts = append(l.inCharts, name)
	default:
		l.plain = append(l.plain, name)
	}
}

// Load reads the files of a request. A file that is deployed through something else is not judged alone.
func Load(ctx context.Context, request Request) (*Contents, error) {
	files := request.listOnce(ctx)
	request = request.withParentDefaults(ctx)
	parts := make([]*Contents, len(files.plain))
	parallel.Each(ctx, len(parts), func(i int) { parts[i] = request.readFileOnce(ctx, files.plain[i], false) })
	roots := request.evaluateTerraformOnce(ctx, files.modules)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	deployed := &Contents{}
	for _, root := range roots {
		deployed.Add(request.readRoot(root))
	}
	walked, err := request.walkOnce(ctx, files, parts, roots, deployed)
	if err != nil {
		return nil, err
	}
	for _, file := range deployed.Used {
		walked.Used[file] = true
	}
	late, passedOver := request.takeDeployed(files.passedOver, walked, roots)
	manifests := slices.Concat(files.plain, files.inCharts, late.plain, late.inCharts)
	names := slices.Concat(manifests, files.modules, files.marked, late.modules, late.marked, request.usedInSubmodules(walked.Used))
	parts = append(parts, make([]*Contents, len(names)-len(parts))...)
	parallel.Each(ctx, len(names), func(i int) {
		file, isManifest := path.Join(request.Prefix, names[i]), i < len(manifests)
		switch {
		case walked.Used[file] && parts[i] != nil && !parts[i].hidesPods:
			parts[i] = &Contents{Files: parts[i].Files, Unread: parts[i].misspaced, Suppressions: slices.DeleteFunc(slices.Clone(parts[i].Suppressions), isAnnotation)}
		case walked.Used[file] || !isManifest:
			parts[i] = request.readFileOnce(ctx, names[i], true)
		case walked.Unbuilt[file]:
			parts[i] = request.readUnbuilt(names[i])
		case parts[i] == nil:
			parts[i] = request.readFileOnce(ctx, names[i], false)
		}
	})
	if err := cmp.Or(ctx.Err(), request.Tree.Err()); err != nil {
		return nil, err
	}
	all := &Contents{PassedOver: passedOver, Used: slices.Sorted(maps.Keys(walked.Used))}
	for _, part := range parts {
		all.Add(part)
	}
	request.skipSubmodules(all)
	request.skipAll(all, slices.DeleteFunc(slices.Clone(request.Tree.Sparse), func(name string) bool { return !request.readable(name) && !terraform.IsFile(name) }),
		"the sparse checkout leaves it out; --staged reads it")
	request.skipAll(all, request.Tree.Unlisted, "a folder that cannot be opened")
	request.findUnreadClustersOnce(ctx, all)
	request.dropLibraryPools(deployed, roots)
	request.dropLeftOutPools(all, deployed, walked)
	all.readNamed = request.readNamed
	all.readPools(deployed.Graph.Clusters())
	all.Add(deployed)
	return all, nil
}

// readNamed reads a file of the tree by the name that findings give it.
func (r Request) readNamed(file string) ([]byte, bool) {
	name, err := filepath.Rel(cmp.Or(r.Prefix, "."), file)
	if err != nil || !r.Tree.IsFile(filepath.ToSlash(name)) {
		return nil, false
	}
	text, err := r.Tree.ReadFile(filepath.ToSlash(name))
	return text, err == nil
}

func isAnnotation(s model.Suppression) bool { return s.InObject }

// Terraform reads only the Terraform of a request, and what that deploys.
func Terraform(ctx context.Context, request Request) (*Contents, error) {
	contents := &Contents{}
	roots := request.evaluateTerraformOnce(ctx, request.listOnce(ctx).modules)
	for _, root := range roots {
		contents.Add(request.readRoot(root))
	}
	walked, err := request.walkOnce(ctx, listing{}, nil, roots, contents)
	request.dropLibraryPools(contents, roots)
	contents.Used = slices.AppendSeq(contents.Used, maps.Keys(walked.Used))
	return contents, cmp.Or(err, ctx.Err(), request.Tree.Err())
}

// Stream reads text that is in no tree, such as standard input.
func (r Request) Stream(name string, data []byte) *Contents {
	text := document.Decode(data)
	contents := &Contents{Files: 1, Suppressions: suppression.InComments(name, text)}
	r.readManifests(contents, name, text)
	r.skipIfBarren(contents, name, text)
	return r.withoutRendering(contents)
}

// Documents reads objects that are parsed already.
func (r Request) Documents(docs []document.Document) *Contents {
	contents, files := &Contents{}, map[string]bool{}
	for _, doc := range docs {
		if r.Wants(doc.File()) {
			r.extract(contents, doc)
			files[doc.File()] = true
		}
	}
	contents.Files = len(files)
	return r.withoutRendering(contents)
}

// withoutRendering finishes contents that have no files around them to render.
func (r Request) withoutRendering(contents *Contents) *Contents {
	for _, doc := range contents.deployers {
		r.addUnfollowed(contents, doc, render.Unplaced(render.RemoteSource, doc.Object().Span, "what it deploys is not a part of this input"))
	}
	contents.deployers = nil
	contents.readPools(nil)
	return contents
}

func (r Request) skipAll(into *Contents, names []string, reason string) {
	for _, name := range names {
		if r.Wants(name) {
			into.skip(path.Join(r.Prefix, name), reason)
		}
	}
}

// Package reader reads one input, in parallel, into workloads, pools and the objects that bear on them.
//
// It parses the plain files and evaluates the Terraform. The deployers among them are then followed, which renders
// charts and kustomizations. A file that a render has used is not taken again as a plain one. What is read keeps its
// origin, and nothing here decides which cluster it belongs to.
package reader

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/memo"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Request says what to read.
type Request struct {
	Tree *source.Tree
	// Prefix is the path from the root of the run to the tree. It starts every file name in the result.
	Prefix string
	// Wants picks the files to read, by their names in the tree.
	Wants func(name string) bool
	// Paths are those that the user names. One that leads into dependencies or test data makes them count.
	Paths config.Patterns
	// Places are where the user says that pools are. They may be in a Terraform state or plan there.
	Places []Place
	// OnlyPools leaves out all else, and follows no deployer that Terraform applies.
	OnlyPools bool
	// Narrowing says when only the files for which UnderPaths holds are read.
	Narrowing  Narrowing
	UnderPaths func(name string) bool
	// KeepManifests keeps every object whole.
	KeepManifests bool
	// Trial keeps every object, in Objects.
	Trial    bool
	VarFiles []terraform.VarFile
	// ChosenVarFiles are those that the config names.
	ChosenVarFiles []string
	// Releases are those of the config.
	Releases []deploy.Deployer
	// Shapes are the config's pods.
	Shapes workloads.Shapes
	// Progress is told of each finished build or render. It may be nil.
	Progress func()
	// Wanted is told of the remote sources that were asked for.
	Wanted func([]render.Ref)
	// Memo holds earlier results. Without one, no render is kept either.
	Memo    *memo.Store
	Workers *worker.Pool
	// RenderLimit is the CPU time of one chart, kustomization or Terraform root. Zero stands for the default.
	RenderLimit time.Duration
	Settings    render.Settings
	// PriorState takes from a Terraform plan what is there before it is applied.
	PriorState bool

	deployment deployment
	sighting   model.Sighting
	// session is nil for a request with no tree.
	session *render.Session
	// usual is the part for a plain file in no place.
	usual *part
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
		isRead := terraform.IsFile(name) || isMarked(name) || r.readable(name)
		if !isRead || !r.Wants(name) {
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

// Read reads the files of a request. A file that is deployed through something else is not judged alone.
func Read(ctx context.Context, request Request) (*Contents, error) {
	request = request.inSession(ctx)
	defer request.session.Close()
	request, early := request.narrowed(ctx)
	files := request.list()
	plain := request.readPlain(ctx, files.plain, early.plain)
	evaluated := early.evaluated
	if evaluated == nil || !slices.Equal(early.modules, files.modules) {
		evaluated = request.readTerraform(files.modules)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	deployed, roots := evaluated.contents(), evaluated.roots
	walked, err := request.walk(files, plain, evaluated.deployers(), deployed)
	if err != nil {
		return nil, err
	}
	request.Wanted(request.session.Wanted())
	for _, file := range deployed.used {
		walked.Used[file] = true
	}
	all := request.readUndeployed(ctx, files, plain, walked, roots)
	if err := cmp.Or(ctx.Err(), request.Tree.Err()); err != nil {
		return nil, err
	}
	request.skipUnlisted(all)
	request.findUnreadClusters(all)
	markLibraries(deployed, roots)
	request.readPlainPools(all, deployed, walked)
	all.Add(deployed)
	request.allowForParentCharts(all.Workloads)
	all.StandsAlone = request.Narrowing == Always
	return request.finish(all, roots), nil
}

// readPlain reads some files, but for those that are parsed already.
func (r Request) readPlain(ctx context.Context, names []string, parsed map[string]*Contents) []*Contents {
	parts := make([]*Contents, len(names))
	parallel.Each(ctx, len(names), func(i int) {
		if parts[i] = parsed[names[i]]; parts[i] == nil {
			parts[i] = r.readKept(names[i], false)
		}
	})
	return parts
}

// readUndeployed returns what no render has taken. Of the files that one has, only the comments are left.
func (r Request) readUndeployed(
	ctx context.Context, files listing, plain []*Contents, walked deploy.Result, roots []root,
) *Contents {
	late, passedOver := r.takeDeployed(files.passedOver, walked, roots)
	manifests := slices.Concat(files.plain, files.inCharts, late.plain, late.inCharts)
	names := slices.Concat(manifests, files.modules, files.marked, late.modules, late.marked, r.usedInSubmodules(walked.Used))
	parts := append(slices.Clone(plain), make([]*Contents, len(names)-len(plain))...)
	parallel.Each(ctx, len(names), func(i int) {
		file, isManifest := path.Join(r.Prefix, names[i]), i < len(manifests)
		switch {
		case walked.Used[file] && parts[i] != nil && !parts[i].hidesFromBuild:
			comments := list.Without(parts[i].Suppressions, isAnnotation)
			parts[i] = &Contents{Files: parts[i].Files, Unread: parts[i].misspaced, Suppressions: comments}
		case walked.Used[file] || !isManifest:
			parts[i] = r.readKept(names[i], true)
		case walked.Unbuilt[file]:
			parts[i] = r.readUnbuilt(names[i])
		case parts[i] == nil:
			parts[i] = r.readKept(names[i], false)
		}
	})
	all, tested := &Contents{PassedOver: passedOver}, map[string]bool{}
	for _, part := range list.Filter(parts, func(part *Contents) bool { return part != nil }) {
		for _, file := range part.tested {
			tested[file] = true
		}
	}
	for i, part := range parts {
		switch file := path.Join(r.Prefix, names[i]); {
		case part == nil: // the run was interrupted
		case tested[file] && !walked.Used[file] && !r.isNamed(names[i]) && len(part.companions) == 0:
			all.PassedOver = append(all.PassedOver, PassedOver{File: file, Folder: path.Dir(file), Holds: TestData})
		default:
			all.Add(part)
		}
	}
	return all
}

func (r Request) skipUnlisted(into *Contents) {
	r.skipSubmodules(into)
	isRead := func(name string) bool { return r.readable(name) || terraform.IsFile(name) }
	r.skipAll(into, list.Filter(r.Tree.Sparse, isRead), "the sparse checkout leaves it out; --staged reads it")
	r.skipAll(into, r.Tree.Unlisted, "a folder that cannot be opened")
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

// Stream reads text that is in no tree, such as standard input.
func (r Request) Stream(name string, data []byte) *Contents {
	text := document.Decode(data)
	contents := &Contents{Files: 1, Suppressions: suppression.InComments(name, text)}
	r.readManifests(contents, name, text)
	r.skipIfBarren(contents, name, text)
	return r.finish(r.withoutRendering(contents), nil)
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
	return r.finish(r.withoutRendering(contents), nil)
}

// withoutRendering finishes contents that have no files around them to render.
func (r Request) withoutRendering(contents *Contents) *Contents {
	for _, doc := range contents.deployers {
		r.addUnfollowed(contents, doc, render.Unplaced(render.RemoteSource, doc.Object().Span, "what it deploys is not a part of this input"))
	}
	contents.deployers = nil
	contents.addPools(pools.Read(contents.specs))
	contents.specs = nil
	return contents
}

func (r Request) skipAll(into *Contents, names []string, reason string) {
	for _, name := range names {
		if r.Wants(name) {
			into.skip(path.Join(r.Prefix, name), reason)
		}
	}
}

package terraform

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/taintlint/taintlint/lint/internal/cputime"
	"github.com/taintlint/taintlint/lint/model"
)

// The limits of one root. A step makes one value, or bytesPerStep bytes of text.
const (
	maxSteps     = 5_000_000
	bytesPerStep = 32
	maxDepth     = 32
)

// evaluator holds what the modules of one root share.
type evaluator struct {
	files *files
	// dir is the root's folder.
	dir          string
	ctx          context.Context
	steps, depth int
	// limit is the root's CPU time, which is spent when that of the process reaches deadline.
	limit, deadline time.Duration
	// sets marks the lists that are sets, and lazy holds the objects whose attributes are worked out on demand.
	sets       map[value]bool
	lazy       map[value]func(name string, at model.Span) value
	keyIndexes map[value]*keyIndex
	// instantiated holds the folders of the modules so far. Only one of them can be calling itself.
	instantiated map[string]bool
}

func (f *files) newEvaluator(ctx context.Context, dir string) *evaluator {
	return &evaluator{
		files: f, dir: dir, ctx: ctx, sets: map[value]bool{}, lazy: map[value]func(string, model.Span) value{},
		keyIndexes: map[value]*keyIndex{}, instantiated: map[string]bool{},
	}
}

// pastLimit is the panic value that stops an evaluation at a limit. Its text is the reason.
type pastLimit string

// tick counts steps, and stops the evaluation once it is past the step limit or the time limit.
func (e *evaluator) tick(steps int) {
	e.steps += steps
	if e.steps > maxSteps {
		panic(pastLimit("its values grow past the limit of 5,000,000 parts"))
	}
	if e.steps%1024 < steps && (e.ctx.Err() != nil || cputime.Used() > e.deadline) {
		panic(pastLimit(cputime.Exceeded(e.limit)))
	}
}

// evaluate evaluates one of atOnce roots that share the process, and so its CPU time.
func (f *files) evaluate(ctx context.Context, of evaluation, request Request, atOnce int) (root *Root) {
	dir := of.dir
	root = of.emptyRoot(f.prefix)
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case pastLimit:
			first := f.in(dir)[slices.IndexFunc(f.in(dir), IsFile)]
			root.Blocks = nil
			root.Stopped = &model.Unread{Broken: true, Stopped: true, Inputs: f.digest(dir, of.varFiles), Doubt: model.Doubt{
				Span:   model.Span{File: path.Join(f.prefix, first), Line: 1, Column: 1},
				Why:    "this Terraform root: " + string(stop),
				Remedy: model.RemedyShowJSON.After("exclude it, and "),
			}}
		default:
			panic(stop)
		}
	}()
	e := f.newEvaluator(ctx, dir)
	e.limit = cmp.Or(request.Limit, cputime.DefaultLimit)
	e.deadline = cputime.Used() + e.limit*time.Duration(atOnce)
	m, inputs, remote := e.terragrunt(root)
	if remote != nil {
		root.Blocks = []Block{*remote}
		return root
	}
	given := e.variableFiles(root, of.varFiles)
	top := e.instantiate(m, func(name string) value { return cmp.Or(given[name], inputs(name)) })
	top.emit(root, request.Wants, "")
	root.Library = len(root.VarFiles)+len(root.ChosenBy) == 0 && f.isLibrary(dir, given)
	if len(root.VarFiles) == 0 {
		root.looseDefaults = top.looseDefaults()
	}
	root.Providers = m.pinnedProviders()
	root.Modules = slices.Sorted(maps.Keys(e.instantiated))
	if of.unchosen != "" && top.mayChangeBlocks(of.unchosen) {
		root.Unchosen = path.Join(f.prefix, of.unchosen)
	}
	return root
}

func (in *instance) emit(root *Root, wants func(string) bool, through string) {
	root.Broken, root.files = append(root.Broken, in.module.broken...), in.files
	for _, block := range in.module.blocks {
		isCall := block.Type == "module" && len(block.Labels) == 1
		isWanted := resourceType(block) != "" && wants(resourceType(block))
		if !isCall && !isWanted {
			continue
		}
		from := cmp.Or(through, block.TypeRange.Filename)
		for _, o := range in.occurrences(block) {
			if o.called != nil {
				o.called.emit(root, wants, from)
				continue
			}
			result := Block{
				Type: resourceType(block), Address: o.address(), Body: in.forReaders(o.arguments(block)),
				Uncertain: cmp.Or(o.uncertain, in.uncertain).Scalar(), Source: from, Dir: in.dir,
				Server: in.serverOf(block), ignored: ignoredChanges(block),
			}
			if isCall {
				result.Type = "module"
				_, result.Missing = in.files.localModule(in.module.dir, sourceOf(block))
			}
			root.Blocks = append(root.Blocks, result)
		}
	}
}

// resourceType returns the type of a resource or a data source, or else "".
func resourceType(block *hclsyntax.Block) string {
	switch {
	case len(block.Labels) != 2:
	case block.Type == "resource":
		return block.Labels[0]
	case block.Type == "data":
		return "data." + block.Labels[0]
	}
	return ""
}

func relativeTo(dir, name string) string {
	relative, err := filepath.Rel(dir, name)
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}

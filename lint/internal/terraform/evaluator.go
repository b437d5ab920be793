package terraform

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"time"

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
	files        *files
	steps, depth int
	// limit is the root's CPU time, which is spent when that of the process reaches deadline.
	limit, deadline time.Duration
	// sets marks the lists that are sets, and lazy holds the objects whose attributes are worked out on demand.
	sets       map[value]bool
	lazy       map[value]func(name string, at model.Span) value
	keyIndexes map[value]*keyIndex
	// instantiated holds the folders of the modules so far. Only one of them can be calling itself.
	instantiated map[string]bool
	// readKeys holds the places of the keys that an expression has asked for.
	readKeys   map[model.Span]bool
	workspaces workspaceNames
	// upstream holds the other roots whose outputs were read, by folder and workspace. A probe reads none.
	upstream map[[2]string]*upstream
	isProbe  bool
	// generated holds the contents of the files that Terragrunt writes, and texts what was parsed of them.
	generated map[string]value
	texts     map[string][]byte
	// hasForeign is set once a value may have a position in a fetched or generated file.
	hasForeign bool
	// guesses holds the last guess of each level that was made, or could have been.
	guessing guessing
	guesses  [ofDefaults + 1]model.Doubt
}

// newEvaluator returns one of atOnce that share the process, and so its CPU time.
func (f *files) newEvaluator(atOnce int) *evaluator {
	limit := cmp.Or(f.request.Limit, cputime.DefaultLimit)
	return &evaluator{
		files: f, limit: limit, deadline: cputime.Used() + limit*time.Duration(atOnce),
		sets: map[value]bool{}, lazy: map[value]func(string, model.Span) value{}, keyIndexes: map[value]*keyIndex{},
		instantiated: map[string]bool{}, readKeys: map[model.Span]bool{}, upstream: map[[2]string]*upstream{},
		generated: map[string]value{}, texts: map[string][]byte{},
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
	if e.steps%1024 >= steps { // asking the clock is slow
		return
	}
	if e.files.ctx.Err() != nil || cputime.Used() > e.deadline {
		e.files.tree.MarkVolatile()
		panic(pastLimit(cputime.Exceeded(e.limit)))
	}
}

// withinLimits returns the limit at which some work was stopped, or "".
func withinLimits(work func()) (stopped pastLimit) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case pastLimit:
			stopped = stop
		default:
			panic(stop)
		}
	}()
	work()
	return ""
}

// probe asks something of a root by itself. A root that is past a limit says so when it is evaluated.
func (f *files) probe(dir string, ask func(*run)) {
	e := f.newEvaluator(runtime.GOMAXPROCS(0))
	e.isProbe = true
	withinLimits(func() { ask(e.newRun(evaluation{dir: dir})) })
}

func (e *evaluator) evaluate(of evaluation) *Root {
	f, root := e.files, e.files.emptyRoot(of)
	e.workspaces.isOther = of.isOtherWorkspace
	stopped := withinLimits(func() {
		r := e.newRun(of).start()
		r.emit(root)
		r.describe(root)
	})
	if stopped != "" {
		first := f.in(of.dir)[slices.IndexFunc(f.in(of.dir), MarksFolder)]
		at, remedy := f.start(first), model.RemedyShowJSON.After("exclude it, and ")
		root.Blocks, root.Stopped = nil, new(model.Broken(at, "this Terraform root: "+string(stopped), remedy))
		root.Stopped.Stopped, root.Stopped.Inputs = true, f.digest(of.dir, of.varFiles)
	}
	return root
}

// describe adds what the evaluation has shown about the root, beside its blocks.
func (r *run) describe(root *Root) {
	guessed := r.guessDoubts()
	for i, block := range root.Blocks {
		root.Blocks[i].Doubts = slices.Concat(block.Doubts, guessed)
	}
	root.Library = len(root.VarFiles)+len(root.ChosenBy) == 0 && r.isLibrary()
	if len(root.VarFiles) == 0 {
		root.looseDefaults = r.top.looseDefaults()
	}
	if r.of.unchosen != "" && r.top.mayChangeBlocks(r.of.unchosen) {
		root.Unchosen = r.files.shown(r.of.unchosen)
	}
	root.Providers, root.Modules = r.top.module.pinnedProviders(), slices.Sorted(maps.Keys(r.instantiated))
	root.readKeys, root.inWorkspaces = r.readKeys, r.workspaces.evaluations(r.of)
	for _, other := range r.upstream {
		root.upstream = append(root.upstream, readRoot{other.of, other.workspace.Text, other.prefix, other.taken, nil})
	}
}

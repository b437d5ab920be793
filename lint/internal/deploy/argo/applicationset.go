package argo

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

const maxApplications = 2000

// applicationSet is an ApplicationSet being expanded.
type applicationSet struct {
	*render.Step
	deployer deployer
	spec     *document.Node
	clusters []cluster
	// goTemplate picks Go templates, whose parameters are nested. Those of the older dialect are flat strings.
	goTemplate bool
	// generated and tasks count the work so far.
	generated, tasks int
}

// parameters are what a generator gives for one Application.
type parameters struct {
	*document.Node
	// open is set if there are more than these.
	open   bool
	doubts []model.Doubt
}

func newApplicationSet(s *render.Step, deployer deployer, clusters []cluster) *applicationSet {
	spec := deployer.Root.Get("spec")
	return &applicationSet{
		Step: s, deployer: deployer, spec: spec, clusters: clusters, goTemplate: isTrue(spec, "goTemplate"),
	}
}

func (a *applicationSet) applications() (all []application) {
	unapplied := applicationSetFields.Doubts(a.spec)
	a.NoteWithRemedy(unapplied...)
	generators := a.spec.Get("generators")
	add := func(template *document.Node, sets []parameters) {
		if len(all)+len(sets) > maxApplications {
			sets = []parameters{a.tooMany(generators.Span)}
		}
		if template.Is(model.Map) {
			all = append(all, a.instantiate(template, sets, unapplied)...)
		}
	}
	if !generators.Filled() || generators.Incomplete() {
		add(a.spec.Get("template"), []parameters{
			a.unknown(a.deployer.Document.Object().Span, "the files do not tell its generators"),
		})
	}
	for _, entry := range generators.List() {
		template := a.spec.Get("template")
		for _, field := range entry.Entries() {
			if field.Value.Is(model.Map) {
				template = mergeTemplates(template, field.Value.Get("template"))
			}
		}
		add(template, a.generate(entry, nil))
	}
	return all
}

// instantiate makes an Application of each set.
func (a *applicationSet) instantiate(
	template *document.Node, sets []parameters, unapplied []model.Doubt,
) (all []application) {
	patches := a.fill(a.spec.Get("templatePatch"), sets)
	for i, filled := range a.fill(template, sets) {
		app := application{root: filled.Node, doubts: slices.Concat(unapplied, sets[i].doubts, filled.doubts)}
		if patch := patches[i]; patch.Present() {
			app = a.patched(app, patch)
		}
		all = append(all, app)
	}
	return all
}

func (a *applicationSet) patched(app application, patch filled) application {
	docs, failure := document.ParseEmbedded(patch.Node)
	isCode := func(doc document.Document) bool { return doc.Template || !doc.Root.Is(model.Map) }
	isUnknown := len(docs) == 0 && !patch.Known()
	if failure != nil || slices.ContainsFunc(docs, isCode) || isUnknown {
		doubt := render.Unplaced(render.Template, patch.Span, "the files do not tell what its templatePatch gives")
		if failure != nil && patch.Known() {
			doubt.Why = "what its templatePatch gives does not parse"
		}
		a.NoteWithRemedy(doubt)
		app.doubts = append(app.doubts, doubt)
		return app
	}
	if len(docs) > 0 { // no list of an Application's spec has a merge key, so a strategic patch is a plain one
		app.root = mergePatch(app.root, docs[0].Root)
	}
	app.doubts = append(app.doubts, patch.doubts...)
	return app
}

// unknown returns the one set that stands for all that a generator may give.
func (a *applicationSet) unknown(at model.Span, why string) parameters {
	const help = "check the Applications that it makes: argocd appset generate FILE -o yaml > applications.yaml"
	return a.unknownUntil(at, why, model.Advice(help))
}

func (a *applicationSet) unknownUntil(at model.Span, why string, remedy model.Remedy) parameters {
	doubt := render.Partial(render.UnknownInput, at, why)
	doubt.Remedy = remedy
	a.NoteWithRemedy(doubt)
	return parameters{Node: document.NewMap(at), open: true, doubts: []model.Doubt{doubt}}
}

func (a *applicationSet) tooMany(at model.Span) parameters {
	return a.unknown(at, "its generators give more than the limit of 2,000 Applications")
}

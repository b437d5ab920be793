package helm

import (
	"path"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// Release gathers one use of a chart, layer by layer.
type Release struct {
	// Route may be changed until Job is called.
	Route render.Route

	step   *render.Step
	source render.Source
	owner  model.Object
	inputs Inputs

	readsFirstDocuments bool
}

// NewRelease starts a release with a name. source.Dir is dropped unless it holds a chart. The step gets its notes.
func NewRelease(s *render.Step, name string, source render.Source, owner model.Object, route render.Route) *Release {
	source.IsChart = true
	source.Dir = chartAt(s.Session, source.Dir)
	return &Release{Route: route, step: s, source: source, owner: owner, inputs: Inputs{Name: name}}
}

// ChartDir returns the chart's folder, in the repository or fetched, or "".
func (r *Release) ChartDir() string { return locate(r.step.Session, r.source) }

// KeepingAll makes the release emit objects of every kind.
func (r *Release) KeepingAll() *Release {
	r.inputs.KeepAll = true
	return r
}

// ForKubernetes sets the version and the further APIs that templates are told of. An empty version is the cluster's.
func (r *Release) ForKubernetes(version string, apiVersions []string) {
	r.inputs.kubeVersion, r.inputs.apiVersions = version, apiVersions
}

// SkipTestHooks leaves out the hooks that only helm test runs.
func (r *Release) SkipTestHooks() { r.SkipHooksOf(Test) }

// SkipHooks leaves out all hooks.
func (r *Release) SkipHooks() { r.SkipHooksOf(Install, Upgrade, Rollback, Uninstall, Test) }

// SkipHooksOf leaves out the hooks that no other action runs.
func (r *Release) SkipHooksOf(actions ...Action) {
	r.inputs.hooks.skipped = append(r.inputs.hooks.skipped, actions...)
}

// FilterTests is the --filter of helm test.
func (r *Release) FilterTests(only, except []string) {
	r.inputs.hooks.onlyTests, r.inputs.hooks.exceptTests = only, except
}

// SkipSchema says that the deployer does not hold the values against the chart's schema.
func (r *Release) SkipSchema() { r.inputs.skipsSchema = true }

// ReadFirstDocuments says that the deployer parses values itself, and drops what follows a "---".
func (r *Release) ReadFirstDocuments() { r.readsFirstDocuments = true }

// documentsRead returns those of some values that the deployer reads.
func (r *Release) documentsRead(docs []document.Document) []document.Document {
	if r.readsFirstDocuments {
		return docs[:min(1, len(docs))]
	}
	return docs
}

// WithoutCluster says that the deployer runs helm template, for which lookup finds nothing.
func (r *Release) WithoutCluster() { r.inputs.withoutCluster = true }

// IfAbsent sets the remedy for a chart that is not found.
func (r *Release) IfAbsent(remedy model.Remedy) { r.inputs.absentRemedy = remedy }

// InBuild says that the release is part of a kustomization, which is deployed through some files.
func (r *Release) InBuild(entries []string) {
	r.inputs.build = entries
	r.WithoutCluster()
}

// ReplaceChartValues makes the layers added so far stand in for the chart's values.yaml.
func (r *Release) ReplaceChartValues() {
	r.inputs.chartValues, r.inputs.replacesChartValues, r.inputs.Layers = r.inputs.Layers, true, nil
}

// Job returns the release as it stands.
func (r *Release) Job() render.Job {
	return render.Job{Source: r.source, Owner: r.owner, Route: r.Route, Inputs: r.inputs}
}

// Add adds a layer of values, which may be absent.
func (r *Release) Add(values *document.Node) {
	if values.Is(model.Map) {
		r.inputs.Layers = append(r.inputs.Layers, values)
	}
	if values.Present() && hasHole(values) {
		r.Doubt(values.Span, "a part of its values is not known until they are applied")
	}
}

func (r *Release) addDocument(doc document.Document) {
	r.Add(doc.Root)
	if doc.Template {
		r.Doubt(doc.Root.Span, "its values are a template")
	}
}

// AddText adds values that are YAML in a string.
func (r *Release) AddText(text *document.Node) {
	docs, failure := document.ParseEmbedded(text)
	isMap := len(docs) > 0 && docs[0].Root.Is(model.Map)
	if text.Is(model.Hole) && !isMap {
		r.Unplace(text.Span, "these values are not known until they are applied")
	}
	isReported := failure != nil && !text.Is(model.Hole) && r.isBroken([]byte(text.Text), failure)
	if failure != nil && !isReported {
		r.Lacks(failure.Span, "these values do not parse: "+failure.Reason)
	}
	for _, doc := range r.documentsRead(docs) {
		r.addDocument(doc)
	}
}

// AddFile adds the values file that a node names, if it names one.
func (r *Release) AddFile(dir string, reference *document.Node) {
	if !reference.Present() {
		return
	}
	if name := path.Join(dir, reference.Text); r.step.OutOfReach(name) != "" && !document.HasHole(name) {
		r.LacksFile(reference.Scalar(), name)
		return
	}
	r.AddFound(r.step.Resolve(dir, reference.Text), reference)
}

// AddFound is AddFile for a file whose name in the tree the caller has found. That is "" if there is none.
func (r *Release) AddFound(name string, reference *document.Node) {
	s := r.step
	switch {
	case document.HasHole(reference.Text):
		r.Unplace(reference.Span, "the files do not tell which values file "+reference.Text+" is")
		return
	case !s.Tree.IsFile(name):
		r.Lacks(reference.Span, "the values file "+reference.Text+" is not in the repository")
		return
	case s.Parse(name).Failure != nil:
		if !r.isBroken(s.Text(name), s.Parse(name).Failure) {
			r.Unplace(reference.Span, "the values file "+reference.Text+" cannot be read as it stands")
		}
		return
	}
	s.Used = append(s.Used, s.Shown(name))
	r.Route = r.Route.Entering(s.Shown(name))
	for _, doc := range r.documentsRead(s.Parse(name).Docs) {
		r.addDocument(doc)
		isAllTemplate := doc.Template && len(doc.Root.Fields) == 0
		if isAllTemplate || doc.Root.Is(model.Hole) {
			r.Unplace(reference.Span, "the values file "+reference.Text+" is a template")
		}
	}
}

func (r *Release) isBroken(text []byte, failure error) bool {
	doubt := reportBroken(r.step, text, failure)
	if doubt != nil {
		r.Route = r.Route.Doubting(*doubt)
	}
	return doubt != nil
}

// DropNulls takes each key that a patch sets to null out of the layers added so far, as kustomize's merge does.
func (r *Release) DropNulls(patch *document.Node) {
	layers := make([]*document.Node, len(r.inputs.Layers))
	for i, layer := range r.inputs.Layers {
		layers[i] = withoutNullsOf(layer, patch, func(string) bool { return false })
	}
	r.inputs.Layers = layers
}

// Doubt records an input that is not known and may change the pods.
func (r *Release) Doubt(at model.Span, why string) {
	r.Route = r.Route.Doubting(render.Partial(render.UnknownInput, at, why))
}

// refuse records an input for which Helm refuses the release.
func (r *Release) refuse(at model.Span, why string, help model.Remedy) {
	r.Route = r.Route.Doubting(r.step.Refuse("Helm", at, why, help))
}

// Lacks is Doubt with a note.
func (r *Release) Lacks(at model.Span, why string) {
	r.Doubt(at, why)
	r.step.Note(at, why)
}

// LacksFile records a values file that was not found at a name of the tree. One in a submodule is only unknown.
func (r *Release) LacksFile(written model.Value, name string) {
	why := "the values file " + written.Text + " " + r.step.Absence(name)
	if r.step.Tree.MissingSubmodule(name) != "" {
		r.Unplace(written.Span, why)
	} else {
		r.Lacks(written.Span, why)
	}
}

// Unplace records, with a note, an input that is not known and very likely moves the pods.
func (r *Release) Unplace(at model.Span, why string) { r.UnplaceUntil(at, why, model.RemedyRender) }

// UnplaceUntil is Unplace with another remedy for the note.
func (r *Release) UnplaceUntil(at model.Span, why string, remedy model.Remedy) {
	r.Route = r.Route.Doubting(render.Unplaced(render.UnknownInput, at, why))
	r.step.NoteWithRemedy(model.Doubt{Span: at, Why: why + ", so its pods are not placed", Remedy: remedy})
}

// Package helm is the engine for charts.
//
// A driver builds a Release from layers of values, which keep their positions. Helm's own library renders the chart
// with the merged values, in a worker. Helm tells no positions, so each line of the output is matched to a template by
// its text, and each scheduling field to the values that gave it. Further renders with marks in the values show
// which of them the chart ignores, and which key sets a field of a remote chart's pod.
//
// If the chart is not found, its values are emitted in place of its pods. A chart that nothing deploys is rendered with
// its defaults, and with each values file beside it that places pods.
package helm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Inputs are a release's name and values.
type Inputs struct {
	Name string
	// Layers are the values on top of the chart's own, lowest first.
	Layers []*document.Node
	// KeepAll emits objects of every kind, for another engine to work on.
	KeepAll bool

	// typed are the arguments of --set.
	typed []string

	// chartValues are the layers that stand in for the chart's values.yaml, if replacesChartValues is set.
	chartValues         []*document.Node
	replacesChartValues bool
	kubeVersion         string
	apiVersions         []string
	hooks               hooks
	skipsSchema         bool
	// build holds the files through which a kustomization that holds the release is deployed.
	build          []string
	withoutCluster bool
	// absentRemedy is the remedy if the chart is not found, where the deployer knows a better one than the usual.
	absentRemedy model.Remedy
}

// rendering is one release being rendered.
type rendering struct {
	*render.Step
	render.Job
	Inputs
	chart *chart
	// severalVersions is set if it goes to clusters of several versions of Kubernetes.
	severalVersions bool
	// influences is nil unless a template called lookup.
	influences map[*template]influence
	// withheld is nil unless a template may read a file that .Files lacks.
	withheld map[*template]influence
	// own holds the values that the user wrote.
	own          *document.Node
	dependencies []dependency
	prober       *prober
}

// Render emits the release's objects, or its values if the chart gives none.
func (in Inputs) Render(s *render.Step, job render.Job) {
	job.Source.Dir = locate(s.Session, job.Source)
	r := &rendering{Step: s, Job: job, Inputs: in}
	if job.Source.Dir != "" {
		r.chart = chartIn(s.Session, job.Source.Dir)
		r.renderChart()
		s.StandInForFailures(job.Owner.Span)
		return
	}
	kind := render.RemoteChart
	if job.Source.Remote == (render.Ref{}) {
		kind = render.MissingSource
	}
	absence := cmp.Or(job.Source.OutOfReach, "is not in the repository")
	why := "the chart " + job.Source.Name + " " + absence + ", so only its values are checked"
	doubt := s.Unfetched(render.Unplaced(kind, job.Source.At, why), job.Source.Remote)
	if in.absentRemedy == (model.Remedy{}) {
		r.noteUnfetched(doubt, job.Source.Remote)
	} else {
		doubt.Remedy = in.absentRemedy
		s.NoteWithRemedy(doubt)
	}
	absent := s.Lacks(job.Owner, job.Route, doubt)
	absent.Remote = job.Source.Remote
	r.emitValues(slices.Concat(in.chartValues, in.Layers), absent)
	r.markRead(in.Layers, nil)
	s.Unresolved = append(s.Unresolved, job.Source.Name)
}

// noteUnfetched notes a chart that is not here, or refuses one that its repository was found to lack.
func (r *rendering) noteUnfetched(doubt model.Doubt, ref render.Ref) {
	if why := r.Cache.Absence(ref); why != "" {
		r.Refuse("Helm", doubt.Span, fmt.Sprintf("%s: %s", ref, why), doubt.Remedy)
	} else {
		r.NoteDoubt(doubt)
	}
}

// defaults returns the layers below the release's own.
func (r *rendering) defaults() []*document.Node {
	if r.replacesChartValues {
		return slices.Concat(r.chart.subchartDefaults(r.Session), r.chartValues)
	}
	return r.chart.defaults(r.Session)
}

func (r *rendering) task() chartTask {
	c := r.chart
	task := chartTask{
		Files: c.files, Release: r.Name, Namespace: cmp.Or(r.Route.Namespace, "default"),
		Values: render.JSON(merged(r.Layers)), Typed: r.typed,
		KubeVersion: r.chooseKubeVersion(), APIVersions: r.apiVersions,
		KnowsAPIs: r.build == nil, HasCluster: !r.withoutCluster,
	}
	if r.replacesChartValues {
		task.Files = list.Without(c.files, func(file worker.File) bool { return file.Name == "values.yaml" })
		task.Files = append(task.Files, worker.File{Name: "values.yaml", Data: render.JSON(merged(r.chartValues))})
	}
	if r.Name == "" || document.HasHole(r.Name) {
		task.Release = c.metadata.Str("name")
	}
	return task
}

// run renders the templates. The doubt says what kept it from giving all of their output.
func (r *rendering) run(task chartTask, layers []*document.Node) ([]worker.File, *model.Doubt) {
	if !r.replacesChartValues {
		if doubt := r.chart.brokenDefaults(r.Step); doubt != nil {
			return nil, doubt
		}
	}
	secrets := func() []string { return r.Confidential().Values(layers...) }
	outputs, failed := r.Attempt(task, nil, secrets, r.Source.At, "the chart "+r.Shown(r.chart.dir))
	var failure *model.Doubt
	if failed != nil {
		failed.Inputs = task.digest()
		// Nothing proves that the user's values pushed a remote chart past a limit.
		failed.Broken = failed.Stopped && !r.chart.isRemote()
		r.Unread, failure = append(r.Unread, *failed), &failed.Doubt
	}
	outputs, lookedUp := withoutLookedUp(outputs)
	if lookedUp && !r.withoutCluster {
		r.influences = r.chart.influences(r.Session)
	}
	return outputs, failure
}

// failed leaves the values of a chart that gave no output to be found by their shape.
func (r *rendering) failed(failure model.Doubt, layers []*document.Node, dependencies []dependency) {
	c := r.chart
	for _, t := range c.allTemplates() {
		r.Unbuilt = append(r.Unbuilt, t.file)
	}
	r.Used = append(r.Used, r.Shown(c.file()), r.Shown(c.dir+"/values.yaml"))
	absent := r.Lacks(r.Owner, r.Route, failure)
	layers = ownValues(layers)
	for _, each := range dependencies {
		switch {
		case !each.enabled:
			for i, layer := range layers {
				layers[i] = without(layer, each.keys)
			}
		case each.isAbsent(): // it may be what the chart lacks
			r.lacksSubchart(each)
		}
	}
	r.emitValues(layers, absent)
	r.markRead(layers, nil)
}

func (r *rendering) renderChart() {
	c, defaults, task := r.chart, r.defaults(), r.task()
	layers := slices.Concat(defaults, r.Layers)
	// Helm merges the release's layers first, so a null that a later one overrides deletes no default.
	values := mergeValues(merged(defaults), merged(r.Layers))
	dependencies := c.dependenciesFor(r.Session, values, values.Get("tags"), nil)
	outputs, failure := r.run(task, layers)
	if failure != nil && len(outputs) == 0 {
		r.refuseValues(task, values, nil)
		r.failed(*failure, layers, dependencies)
		return
	}
	if failure != nil {
		r.Route = r.Route.Doubting(*failure)
	}
	r.Used = append(r.Used, c.judged(r.Session)...)
	for _, each := range dependencies {
		if each.enabled && each.isAbsent() {
			r.absentSubchart(each, layers)
		}
	}
	r.emitSpawned(values, dependencies)
	r.withheld = r.withheldInfluences(task.Values)
	r.lacksUnprinted(outputs)
	r.own, r.dependencies = merged(ownValues(layers)), dependencies
	r.prober = r.newProber(task, values)
	written := layers
	if c.isRemote() { // what its own layers replace is not the user's doing
		layers = slices.Concat([]*document.Node{merged(defaults)}, r.Layers)
	}
	ignored := r.ignoredValues(outputs)
	r.markRead(written, ignored)
	losses := slices.Concat(render.Replaced(values, layers), r.refuseValues(task, values, ignored))
	losses = slices.DeleteFunc(losses, r.emitted)
	first, index := len(r.Objects), indexValues(values)
	firstUnread := len(r.Unread)
	for _, output := range outputs {
		r.emitOutput(output, index, losses)
	}
	r.MarkInputs(firstUnread, task.digest)
	// Losses travel with objects, and one that only deploys others passes none on.
	carried := slices.ContainsFunc(r.Objects[first:], func(o render.Object) bool {
		return r.KeepAll || !r.Deploys(o.Document)
	})
	if !carried && len(losses) > 0 {
		empty := document.Document{Root: document.NewMap(r.Source.At)}
		r.Objects = append(r.Objects, render.Object{Document: empty, Release: &r.Owner, Losses: losses})
	}
}

// absentSubchart leaves the values of a remote dependency to be found by their shape.
func (r *rendering) absentSubchart(d dependency, layers []*document.Node) {
	own := list.Map(layers, func(layer *document.Node) *document.Node { return only(layer, d.keys) })
	absent := r.lacksSubchart(d)
	r.noteUnfetched(absent.Doubt, absent.Remote)
	r.emitValues(own, absent)
	if importsValues(d.Node) {
		why := "it imports values from the subchart " + d.Str("name") + ", which is not in the repository"
		r.Route = r.Route.Doubting(render.Partial(render.UnknownInput, d.Get("import-values").Span, why))
	}
}

func (r *rendering) lacksSubchart(d dependency) *render.Absent {
	owner := r.Owner
	owner.Part = strings.Join(d.keys, ".")
	kind, remote := render.RemoteChart, d.parent.remoteOf(r.Session, d.Node)
	if remote == (render.Ref{}) {
		kind = render.MissingSource
	}
	why := fmt.Sprintf("the subchart %s is not in the repository, so only its values are checked", d.Str("name"))
	absent := r.Lacks(owner, r.Route, r.Unfetched(render.Unplaced(kind, d.Span, why), remote))
	absent.Remote = remote
	return absent
}

// lacksUnprinted records the templates that printed nothing, and may make a pod from what lookup or .Files would give.
func (r *rendering) lacksUnprinted(outputs []worker.File) {
	for _, t := range r.chart.templates {
		if slices.ContainsFunc(outputs, func(output worker.File) bool { return output.Name == t.name }) {
			continue
		}
		owner := r.Owner
		owner.Part = t.name
		switch {
		case r.influences[t]&decidesPods != 0:
			const why = "lookup asks the cluster whether this template makes a pod"
			r.Skip(owner, r.Route, render.Unplaced(render.UnknownInput, t.start(), why))
		case r.withheld[t]&decidesPods != 0:
			r.Skip(owner, r.Route, render.Unplaced(render.UnknownInput, t.start(), "this template "+readsWithheld))
		case r.withheld[t]&asks != 0 && !t.isHelper():
			r.Note(t.start(), "this template "+readsWithheld)
		}
	}
}

// asksTheCluster finds scheduling fields that depend on which APIs a cluster has.
var asksTheCluster = regexp.MustCompile(`\.Capabilities\.APIVersions.*\s*(tolerations:|nodeSelector:|affinity:|- key:)`)

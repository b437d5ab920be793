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
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/worker"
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
	releaseValues
	// prober holds the release's task, and outputs what that gave.
	prober    prober
	outputs   []worker.File
	keyFinder *keyFinder
	// severalVersions is set if it goes to clusters of several versions of Kubernetes.
	severalVersions bool
	// influences is by the templates' files, as withheld is. It is nil unless a template called lookup.
	influences map[string]influence
	// withheld is nil unless a template may read a file that .Files lacks.
	withheld map[string]influence
	// heldBack holds the answers of holdsBack.
	heldBack sync.Map
}

// Render emits the release's objects, or its values if the chart gives none.
func (in Inputs) Render(s *render.Step, job render.Job) {
	isPacked := job.Source.Dir == "" && job.Source.Remote.Kind != remote.Git
	job.Source.Dir = locate(s.Session, job.Source)
	r := &rendering{Step: s, Job: job, Inputs: in}
	if job.Source.Dir == "" {
		r.absentChart()
		return
	}
	load := func(s *render.Session) *chart { return loadChart(s, job.Source.Dir, isPacked) }
	if job.IsLoneChart() { // a repository may vendor hundreds, which are not worth their memory
		r.chart = load(s.Session)
	} else {
		r.chart = render.Once(s.Session, fmt.Sprint("chart ", job.Source.Dir, isPacked), load)
	}
	r.releaseValues = in.valuesFor(r.chart)
	r.renderChart()
	s.StandInForFailures(job.Owner.Span)
}

func (r *rendering) renderChart() {
	task := r.task()
	r.prober = prober{task, r.Try}
	failure := r.run(task)
	if failure != nil && len(r.outputs) == 0 {
		r.refuseValues(task, nil)
		r.failed(*failure)
		return
	}
	if failure != nil {
		r.Route = r.Route.Doubting(*failure)
	}
	r.Used = append(r.Used, r.chart.judged(r.Session)...)
	for _, each := range r.dependencies {
		if each.enabled && each.isAbsent() {
			r.absentSubchart(each)
		}
	}
	r.emitSpawned()
	r.withheld = r.withheldInfluences(task.Values)
	r.lacksUnprinted()
	r.keyFinder = &keyFinder{prober: prober{task, r.Try}, chart: r.chart, releaseValues: r.releaseValues}
	ignored := r.ignoredValues()
	r.markRead(r.allLayers(), ignored)
	layers := r.allLayers()
	if r.chart.isRemote() { // what its own layers replace is not the user's doing
		layers = slices.Concat([]*document.Node{r.base}, r.Layers)
	}
	r.emitOutputs(slices.Concat(render.Replaced(r.values, layers), r.refuseValues(task, ignored)))
}

// allLayers returns the chart's defaults and the release's own values, lowest first.
func (r *rendering) allLayers() []*document.Node { return slices.Concat(r.defaults, r.Layers) }

// printedAs returns the output of a template, or nil.
func (r *rendering) printedAs(name string) []byte {
	if at := slices.IndexFunc(r.outputs, func(output worker.File) bool { return output.Name == name }); at >= 0 {
		return r.outputs[at].Data
	}
	return nil
}

func (r *rendering) task() chartTask {
	c := r.chart
	task := chartTask{
		Files: c.files, Release: r.Name, Namespace: cmp.Or(r.Route.Namespace, "default"),
		Values: render.JSON(r.given), Typed: r.typed,
		KubeVersion: r.chooseKubeVersion(), APIVersions: r.apiVersions,
		KnowsAPIs: r.build == nil, HasCluster: !r.withoutCluster,
	}
	if r.replacesChartValues {
		task.Files = list.Without(c.files, func(file worker.File) bool { return file.Name == "values.yaml" })
		task.Files = append(task.Files, worker.File{Name: "values.yaml", Data: render.JSON(merged(r.chartValues))})
	}
	if r.Name == "" || document.HasHole(r.Name) {
		task.Release = c.name()
	}
	return task
}

// run renders the templates. The doubt says what kept it from giving all of their output.
func (r *rendering) run(task chartTask) (failure *model.Doubt) {
	if !r.replacesChartValues {
		if doubt := r.chart.brokenDefaults(r.Step); doubt != nil {
			return doubt
		}
	}
	secrets := func() []string { return r.Confidential().Values(r.allLayers()...) }
	outputs, failed := r.Attempt(task, nil, secrets, r.Source.At, "the chart "+r.Shown(r.chart.dir))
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
	r.outputs = outputs
	return failure
}

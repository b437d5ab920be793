package helm

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/origin"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/model"
)

// emitted reports whether the values of an absent subchart carry a loss already.
func (r *rendering) emitted(loss render.Loss) bool {
	return slices.ContainsFunc(r.Objects, func(o render.Object) bool {
		return slices.ContainsFunc(o.Losses, func(other render.Loss) bool { return other.Span == loss.Span })
	})
}

func (r *rendering) emitValues(layers []*document.Node, absent *render.Absent) {
	values := merged(layers)
	// A null deletes the chart's default. An empty scheduling field stays, since what follows it may be misplaced.
	values = withoutNullsOf(values, values, isSchedulingKey)
	r.Objects = append(r.Objects, render.Object{
		Document: document.Document{Root: values}, Route: r.Route, Release: &r.Owner, Absent: absent,
		Losses: render.Replaced(values, layers),
	})
}

// emitSpawned passes on the values from which an application may start pods.
// Those of absent subcharts are passed on whole.
func (r *rendering) emitSpawned() {
	values := r.values
	for _, each := range r.dependencies {
		if !each.enabled || each.isAbsent() {
			values = without(values, each.keys)
		}
	}
	if len(values.Entries()) > 0 {
		r.Objects = append(r.Objects, render.Object{
			Document: document.Document{Root: values}, Route: r.Route, Release: &r.Owner, Rendered: true,
		})
	}
}

// asksTheCluster finds scheduling fields that depend on which APIs a cluster has.
var asksTheCluster = regexp.MustCompile(`\.Capabilities\.APIVersions.*\s*(tolerations:|nodeSelector:|affinity:|- key:)`)

// doubtsIn returns what the files do not tell about a template's output.
func (r *rendering) doubtsIn(t *template) (doubts []model.Doubt) {
	if t == nil {
		return nil
	}
	if bytes.Contains(t.text, []byte("APIVersions")) && asksTheCluster.Match(t.text) {
		const why = "its template asks which APIs the cluster has"
		doubts = append(doubts, render.Partial(render.UnknownInput, t.start(), why))
	}
	if r.severalVersions && bytes.Contains(t.text, []byte(".KubeVersion")) {
		const why = "its template asks for the version of Kubernetes, and its clusters have several"
		doubts = append(doubts, render.Partial(render.UnknownInput, t.start(), why))
	}
	if found := r.withheld[t.file]; found&asks != 0 {
		doubts = append(doubts, withheldDoubt(t, found))
	}
	switch lookups := r.influences[t.file]; {
	case lookups&decidesPlacement != 0:
		const why = "its scheduling fields depend on what lookup finds in the cluster"
		doubts = append(doubts, render.Unplaced(render.UnknownInput, t.start(), why))
	case lookups&decidesPods != 0:
		const why = "lookup asks the cluster whether it is made"
		doubts = append(doubts, render.Partial(render.UnknownInput, t.start(), why))
	}
	return doubts
}

// emitOutputs emits the objects that the templates printed, each with the release's losses.
func (r *rendering) emitOutputs(losses []render.Loss) {
	losses = slices.DeleteFunc(losses, r.emitted)
	firstObject, firstUnread, index := len(r.Objects), len(r.Unread), indexValues(r.values)
	for _, output := range r.outputs {
		r.emitOutput(output, index, losses)
	}
	r.MarkInputs(firstUnread, r.prober.task.digest)
	// Losses travel with objects, and one that only deploys others passes none on.
	carried := slices.ContainsFunc(r.Objects[firstObject:], func(o render.Object) bool {
		return r.KeepAll || !r.Deploys(o.Document)
	})
	if !carried && len(losses) > 0 {
		empty := document.Document{Root: document.NewMap(r.Source.At)}
		r.Objects = append(r.Objects, render.Object{Document: empty, Release: &r.Owner, Losses: losses})
	}
}

func (r *rendering) emitOutput(output worker.File, index *valueIndex, losses []render.Loss) {
	output.Data = document.WithLineFeeds(output.Data)
	source, holder := r.chart.template(output.Name)
	locator := templateLocator{
		template: source, chart: r.chart, values: index, output: output.Data,
		fallback: origin.Derived(r.Start(holder.file())),
	}
	route := r.Route.Doubting(r.doubtsIn(source)...)
	count := map[string]int{}
	for chunk := range document.Split(output.Data) {
		if !r.KeepAll && !r.Matters(chunk) {
			continue
		}
		docs, failure := chunk.Parse(output.Name)
		if failure != nil {
			doubt := render.Unplaced(render.FailedBuild, locator.line(failure.Span.Line),
				"what this template gives does not parse: "+failure.Reason)
			doubt.Remedy = model.Advice("run helm template to see its output")
			broken := len(route.Doubts) == 0 && !failure.Template && len(r.Layers) > 0
			r.Unread = append(r.Unread, model.Unread{Doubt: doubt, Broken: broken})
			owner := r.Owner
			owner.Part = output.Name
			r.Lacks(owner, route, doubt)
		}
		for _, doc := range docs {
			made := pod{output: output.Name, kind: doc.Kind, name: doc.Object().Name, index: count[doc.Kind]}
			count[doc.Kind]++
			if !r.hooks.makes(doc) {
				continue
			}
			object := render.Object{Document: doc, Route: r.fromTemplate(route, made), Losses: losses}
			for _, at := range locator.locate(doc) {
				object.Route = object.EditedAt(at, "set here")
			}
			if route.Namespace == "" { // "default" only stood in for it
				forgetNamespace(doc)
			}
			r.Objects = append(r.Objects, object)
		}
	}
}

func forgetNamespace(doc document.Document) {
	if metadata := doc.Root.Get("metadata"); metadata.Str("namespace") == "default" {
		metadata.Fields = slices.DeleteFunc(metadata.Fields, func(f document.Field) bool {
			return f.Key.Text == "namespace"
		})
	}
}

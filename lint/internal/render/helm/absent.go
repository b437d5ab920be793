package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// absentChart leaves the values of a chart that is not here to be found by their shape.
func (r *rendering) absentChart() {
	why := fmt.Sprintf("the chart %s %s, so only its values are checked", r.Source.Name,
		cmp.Or(r.Source.OutOfReach, "is not in the repository"))
	absent := r.lacksChart(r.Owner, r.Source.Remote, r.Source.At, why)
	if r.absentRemedy == (model.Remedy{}) {
		r.noteUnfetched(absent)
	} else {
		absent.Doubt.Remedy = r.absentRemedy
		r.NoteWithRemedy(absent.Doubt)
	}
	r.emitValues(slices.Concat(r.chartValues, r.Layers), absent)
	r.markRead(r.Layers, nil)
	r.Unresolved = append(r.Unresolved, r.Source.Name)
}

// absentSubchart does the same for a dependency.
func (r *rendering) absentSubchart(d dependency) {
	own := list.Map(r.allLayers(), func(layer *document.Node) *document.Node { return only(layer, d.keys) })
	absent := r.lacksSubchart(d)
	r.noteUnfetched(absent)
	r.emitValues(own, absent)
	if importsValues(d.Node) {
		why := "it imports values from the subchart " + d.Str("name") + ", which is not in the repository"
		r.Route = r.Route.Doubting(render.Partial(render.UnknownInput, d.Get("import-values").Span, why))
	}
}

func (r *rendering) lacksSubchart(d dependency) *render.Absent {
	owner := r.Owner
	owner.Part = strings.Join(d.keys, ".")
	why := fmt.Sprintf("the subchart %s is not in the repository, so only its values are checked", d.Str("name"))
	return r.lacksChart(owner, d.parent.remoteOf(r.Session, d.Node), d.Span, why)
}

func (r *rendering) lacksChart(owner model.Object, remote render.Ref, at model.Span, why string) *render.Absent {
	kind := render.RemoteChart
	if remote == (render.Ref{}) {
		kind = render.MissingSource
	}
	absent := r.Lacks(owner, r.Route, r.Unfetched(render.Unplaced(kind, at, why), remote))
	absent.Remote = remote
	return absent
}

// noteUnfetched notes a chart that is not here, or refuses one that its repository was found to lack.
func (r *rendering) noteUnfetched(absent *render.Absent) {
	if why := r.Cache.Absence(absent.Remote); why != "" {
		r.Refuse("Helm", absent.Doubt.Span, fmt.Sprintf("%s: %s", absent.Remote, why), absent.Doubt.Remedy)
	} else {
		r.NoteDoubt(absent.Doubt)
	}
}

// failed leaves the values of a chart that gave no output to be found by their shape.
func (r *rendering) failed(failure model.Doubt) {
	c := r.chart
	for _, t := range c.allTemplates() {
		r.Unbuilt = append(r.Unbuilt, t.file)
	}
	r.Used = append(r.Used, r.Shown(c.file()), r.Shown(c.valuesFile()))
	absent := r.Lacks(r.Owner, r.Route, failure)
	layers := ownLayers(r.allLayers())
	for _, each := range r.dependencies {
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

// lacksUnprinted records the templates that printed nothing, and may make a pod from what lookup or .Files would give.
func (r *rendering) lacksUnprinted() {
	for _, t := range r.chart.templates {
		if r.printedAs(t.name) != nil {
			continue
		}
		owner := r.Owner
		owner.Part = t.name
		switch {
		case r.influences[t.file]&decidesPods != 0:
			const why = "lookup asks the cluster whether this template makes a pod"
			r.Skip(owner, r.Route, render.Unplaced(render.UnknownInput, t.start(), why))
		case r.withheld[t.file]&decidesPods != 0:
			r.Skip(owner, r.Route, render.Unplaced(render.UnknownInput, t.start(), "this template "+readsWithheld))
		case r.withheld[t.file]&asks != 0 && !t.isHelper():
			r.Note(t.start(), "this template "+readsWithheld)
		}
	}
}

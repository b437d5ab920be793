package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// chartStep is the step that renders a build's charts. entries are the files through which the build is deployed.
type chartStep struct {
	*render.Step
	entries []string
}

// addCharts renders the entries of helmCharts, and serves their objects as files.
func (all *sources) addCharts(s *chartStep, k *kustomization, served *document.Node) {
	resources := document.NewList(served.Span, slices.Clone(k.list("resources"))...)
	for i, entry := range k.charts {
		all.lacksCRDs = all.lacksCRDs || entry.Get("includeCRDs").Scalar().True()
		inner := &render.Step{Session: s.Session, Cluster: s.Cluster}
		job := k.release(inner, entry, s.entries).KeepingAll().Job()
		job.Inputs.Render(inner, job)
		s.Used = append(s.Used, inner.Used...)
		s.Unbuilt = append(s.Unbuilt, inner.Unbuilt...)
		s.Unread = append(s.Unread, inner.Unread...)
		s.Absent = append(s.Absent, inner.Absent...)
		s.Err = cmp.Or(s.Err, inner.Err)
		output := &resource{name: path.Join(k.dir, ".taintlint-chart-"+strconv.Itoa(i)+".yaml")}
		for _, object := range inner.Objects {
			if object.Release != nil {
				s.Objects = append(s.Objects, object)
				continue
			}
			output.rendered = append(output.rendered, object)
			all.served[output.name] = slices.Concat(
				all.served[output.name], []byte("\n---\n"), render.JSON(object.Root),
			)
		}
		standsForPods := func(object render.Object) bool { return object.Release != nil && !object.Rendered }
		if len(output.rendered) == 0 || slices.ContainsFunc(inner.Objects, standsForPods) {
			why := "the chart " + job.Source.Name + " was not rendered in full"
			all.doubts = append(all.doubts, render.Partial(render.UnknownInput, job.Source.At, why))
		}
		if len(output.rendered) > 0 {
			all.matters = true
			all.resources = append(all.resources, output)
			resources.Items = append(resources.Items, document.NewScalar(
				model.String, path.Base(output.name), entry.Span,
			))
			served.Put(model.Literal("resources"), resources)
		}
	}
}

package reader

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/suppression"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// deployment is how the documents being read are deployed. The zero deployment is that of a plain file.
type deployment struct {
	destination deploy.Destination
	// edge is nil unless the documents were rendered.
	edge *deploy.Edge
	render.Route
	// absent is the chart whose values the documents are.
	absent *render.Absent
	losses []render.Loss
	// fragment is set when the documents are not deployed as they stand.
	fragment bool
	// template is set when the name of their file says that it is a template.
	template bool
	// defaultedParts returns the parts of a values file to which the chart beside it gives tolerations. It may be nil.
	defaultedParts func() []string
}

// as returns the request for documents that are deployed in some way.
func (r Request) as(d deployment) Request {
	r.deployment = d
	return r
}

func (d deployment) origin(file string) topology.Origin {
	origin := d.edge.Origin(d.Entries, file)
	origin.Site = d.destination
	return origin
}

// addWorkloads finishes the workloads that were just read from a document.
func (r Request) addWorkloads(into *Contents, doc document.Document, owner model.Object, found []*model.Workload) {
	d := r.deployment
	losses := readLosses(d.losses, owner)
	into.Losses = append(into.Losses, losses...)
	for _, w := range found {
		d.finish(w, doc)
		w.Losses = losses
		into.Workloads = append(into.Workloads, Workload{Workload: w, Site: d.destination, PartOf: d.absent})
	}
	into.Suppressions = append(into.Suppressions, suppression.InAnnotation(doc, found)...)
	if len(found) == 0 {
		return
	}
	into.Suppressions = append(into.Suppressions, suppression.Of(found, d.Suppressed)...)
	if doc.Template && !doc.Excerpt {
		into.unread(model.NotRead(found[0].Span, onlyLiterals, model.RemedyRender))
	}
}

const onlyLiterals = "a template, so only its literal values are checked"

func (d deployment) finish(w *model.Workload, doc document.Document) {
	w.Destination = d.destination.Name
	w.Entries, w.Via, w.Strict, w.Maker = d.Entries, d.Via, d.Strict, d.Maker
	w.Namespace = cmp.Or(w.Namespace, d.Namespace)
	w.InValues = w.InValues && (d.absent != nil || doc.Kind == "")
	defaulted := d.defaultedParts != nil && len(w.Tolerations) == 0 && slices.Contains(d.defaultedParts(), w.Part)
	switch {
	case d.fragment || defaulted:
		w.MarkFragment()
	case doc.Template && !doc.Excerpt && w.IsFragment():
		w.Doubts = []model.Doubt{render.Unplaced(render.Template, w.Span, onlyLiterals)}
	case w.IsFragment():
	case doc.Template || d.template:
		w.Doubts = append(slices.Clip(d.Doubts), render.Partial(render.Template, w.Span, "it is a template, which was not rendered"))
	default:
		w.Doubts = slices.Concat(d.Doubts, w.Doubts)
	}
}

func readLosses(written []render.Loss, owner model.Object) (losses []model.Loss) {
	for _, each := range written {
		loss := each.Loss
		loss.Owner, loss.Tolerations = owner, workloads.ReadTolerations(each.Tolerations)
		losses = append(losses, loss)
	}
	return losses
}

// addAbsent records an object that is read as it is written, and whose pods are therefore not known.
func (r Request) addAbsent(into *Contents, object model.Object, doubt model.Doubt) *render.Absent {
	if r.deployment.fragment {
		return nil
	}
	absent := &render.Absent{Object: object, Entries: r.deployment.Entries, Doubt: doubt}
	edge := &deploy.Edge{Job: render.Job{Owner: object}, To: deploy.Target{Destination: r.deployment.destination}, Absent: []*render.Absent{absent}}
	into.Graph.Add(edge)
	return absent
}

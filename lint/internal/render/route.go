package render

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// Route is the way by which an object is deployed. Its methods return a changed copy.
type Route struct {
	// Entries are the files on the way, outermost first.
	Entries []string
	Via     []model.Related
	// Namespace is where an object without one goes, if that is known.
	Namespace string
	// Doubts say what may change the object, and could not be rendered.
	Doubts []model.Doubt
	// Strict is set when what deploys the object refuses a duplicate key.
	Strict bool
	// Maker is the chart or the remote source that makes the object. It may be nil.
	Maker *model.Maker
	// Suppressed is the annotation by which the HelmRelease or Application above the object hides findings, or nil.
	Suppressed *document.Node
}

// Through returns the route one step further on.
func (r Route) Through(at model.Span, what string) Route {
	return r.Entering(at.File).SeenThrough(at, what)
}

// Entering adds a file or folder to the entries.
func (r Route) Entering(file string) Route {
	r.Entries = append(slices.Clip(r.Entries), file)
	return r
}

// SeenThrough names a step that is no entry.
func (r Route) SeenThrough(at model.Span, what string) Route {
	return r.via(model.Related{Span: at, Message: "seen through " + what, Through: true})
}

// EditedAt names a patch or some values that set a scheduling field.
func (r Route) EditedAt(at model.Span, message string) Route {
	return r.via(model.Related{Span: at, Message: message})
}

func (r Route) via(related model.Related) Route {
	if !slices.Contains(r.Via, related) {
		r.Via = append(slices.Clip(r.Via), related)
	}
	return r
}

// Doubting adds doubts.
func (r Route) Doubting(doubts ...model.Doubt) Route {
	for _, doubt := range doubts {
		if !slices.Contains(r.Doubts, doubt) {
			r.Doubts = append(slices.Clip(r.Doubts), doubt)
		}
	}
	return r
}

package judge

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// actionable drops what policies find in the text of a remote chart or base.
// Where an object as a whole lands is the user's choice.
func actionable(findings []model.Finding, object model.Span) []model.Finding {
	return slices.DeleteFunc(findings, func(f model.Finding) bool {
		isAboutLanding := f.Lands && f.Span == object
		return f.Span.StandIn != 0 && !isAboutLanding
	})
}

// remoteMakers holds the remote chart or base that makes each object.
type remoteMakers map[model.Object]*model.Maker

func remoteSources(workloads []*model.Workload) remoteMakers {
	sources := remoteMakers{}
	for _, w := range workloads {
		if w.Maker != nil && w.Maker.Remote {
			sources[w.Object] = w.Maker
		}
	}
	return sources
}

// versionless returns what tells an object from others, which neither a move nor a new version of its chart changes.
func (r remoteMakers) versionless(o model.Object) model.Object {
	o.Name, o.Span = r[o].Versionless(o.Name), model.Span{}
	return o
}

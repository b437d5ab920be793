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

func remoteSources(workloads []*model.Workload) map[model.Object]*model.Maker {
	sources := map[model.Object]*model.Maker{}
	for _, w := range workloads {
		if w.Maker != nil && w.Maker.Remote {
			sources[w.Object] = w.Maker
		}
	}
	return sources
}

// versionless returns a finding as its fingerprint takes it, which a new version of its chart must not change.
func versionless(f model.Finding, sources map[model.Object]*model.Maker) model.Finding {
	f.Object.Name = sources[f.Object].Versionless(f.Object.Name)
	return f
}

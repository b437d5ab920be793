package coverage

import (
	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/render"
)

// Revision returns a workspace, whose items these are, as one side of a comparison.
func (items Items) Revision(s *inventory.Result) compare.Revision {
	revision := compare.Revision{Inventory: &s.Inventory, Holds: s.InRevision}
	for _, item := range items {
		if item.Unrendered == nil {
			revision.Statuses = append(revision.Statuses, compare.Status{
				Workload: item.Workload, Cluster: item.Cluster, Why: item.Why,
				Judged: item.State == Judged, Unreadable: item.State == NotRendered,
			})
			continue
		}
		doubt := item.Unrendered.Doubt
		remote := doubt.Kind == render.RemoteChart || doubt.Kind == render.RemoteSource
		source := compare.Unrendered{Object: item.Object, Doubt: doubt, Remote: remote}
		revision.Unrendered = append(revision.Unrendered, source)
	}
	return revision
}

package coverage

import (
	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/inventory"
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
		revision.Unrendered = append(revision.Unrendered, item.Unrendered.Absent)
	}
	return revision
}

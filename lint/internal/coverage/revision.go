package coverage

import (
	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Revision returns a workspace as one side of a comparison.
func Revision(s *inventory.Result) compare.Revision {
	coverage := func(wanted func(*model.Workload) bool) (statuses []compare.Status, unrendered []*render.Absent) {
		for _, item := range itemsOf(s, list.Filter(s.Workloads(), wanted)) {
			if item.Unrendered != nil {
				unrendered = append(unrendered, item.Unrendered.Absent)
				continue
			}
			statuses = append(statuses, compare.Status{
				Workload: item.Workload, Cluster: item.Cluster, Why: item.Why,
				Judged: item.State == Judged, Unreadable: item.State == NotRendered,
			})
		}
		return statuses, unrendered
	}
	return compare.Revision{Inventory: &s.Inventory, Table: &s.Table, Holds: s.InRevision, Coverage: coverage}
}

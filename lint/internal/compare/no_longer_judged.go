package compare

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// newlyUnread leaves out what was unread before, in the same file or for the same reason.
func newlyUnread(before, after Revision) []model.Unread {
	files, reasons := map[string]bool{}, map[string]bool{}
	for _, unread := range before.Inventory.Unread {
		files[unread.Span.File] = true
		if !after.Holds(unread.Span.File) { // it may have moved
			reasons[unread.Why] = true
		}
	}
	return list.Without(after.Inventory.Unread, func(unread model.Unread) bool {
		return files[unread.Span.File] || reasons[unread.Why]
	})
}

// unreadNear returns the first of the newly unread, or one in a file's folder.
func (c *comparer) unreadNear(file string) model.Unread {
	isNear := func(unread model.Unread) bool { return path.Dir(unread.Span.File) == path.Dir(file) }
	return c.unread[max(slices.IndexFunc(c.unread, isNear), 0)]
}

// noLongerJudged returns a regression for each workload that was judged, and is still deployed but not judged.
// It takes the later side's whole coverage.
func (c *comparer) noLongerJudged(statuses []Status, unrendered []*render.Absent) []model.Regression {
	// Of the earlier side, only those matter that are gone, are unjudged now, or may not have been read.
	judged, matters := make(map[*model.Workload]bool, len(statuses)), map[*model.Workload]bool{}
	for _, was := range c.left {
		matters[was] = true
	}
	for _, status := range statuses {
		if status.Judged {
			judged[status.Workload] = true
			continue
		}
		for _, was := range c.predecessors(status.Workload) {
			matters[was] = true
		}
	}
	old, oldUnrendered := c.before.Coverage(func(w *model.Workload) bool { return matters[w] || len(w.Doubts) > 0 })
	wasUnread := map[identity]bool{}
	for _, status := range old {
		judged[status.Workload] = judged[status.Workload] || status.Judged
		wasUnread[nameOf(status.Workload)] = wasUnread[nameOf(status.Workload)] || status.Unreadable
	}
	for _, source := range oldUnrendered {
		wasUnread[identityOf(source.Object)] = true
	}
	isOld := func(source *render.Absent) bool { return wasUnread[identityOf(source.Object)] }
	hidden := c.outOfSight(judged, list.Without(unrendered, isOld))
	isHidden := map[model.Object]bool{}
	for _, each := range hidden {
		isHidden[each.Workload.Object] = true
	}
	var regressions []model.Regression
	for _, status := range statuses {
		w := status.Workload
		if judged[w] || isHidden[w.Object] {
			continue
		}
		earlier := c.predecessors(w)
		if len(earlier) == 0 || !list.All(earlier, func(was *model.Workload) bool { return judged[was] }) {
			continue
		}
		kind := model.Unjudged
		if status.Unreadable {
			kind = model.Unreadable
		}
		regressions = append(regressions, model.Regression{
			Kind: kind, Workload: w, Cluster: status.Cluster, Span: w.Span, Why: status.Why,
		})
	}
	return append(regressions, hidden...)
}

// outOfSight returns one regression for each object that was judged, and is gone because a file cannot be followed.
func (c *comparer) outOfSight(judged map[*model.Workload]bool, unrendered []*render.Absent) (found []model.Regression) {
	seen := map[model.Object]bool{}
	for _, was := range slices.Backward(c.left) {
		if !judged[was] || seen[was.Object] {
			continue
		}
		if regression, hidden := c.hiddenBy(was, unrendered); hidden {
			seen[was.Object], found = true, append(found, regression)
		}
	}
	slices.Reverse(found)
	return found
}

// hiddenBy tells a workload that is out of sight from one that was deleted: one of its files can no longer be followed.
func (c *comparer) hiddenBy(was *model.Workload, unrendered []*render.Absent) (model.Regression, bool) {
	files := append(slices.Clone(was.Entries), was.Span.File)
	for _, place := range was.Via {
		files = append(files, place.Span.File)
	}
	regression := model.Regression{Kind: model.Unreadable, Workload: was}
	for _, source := range unrendered {
		if !slices.Contains(files, source.Span.File) && !slices.Contains(files, source.Doubt.Span.File) {
			continue
		}
		regression.Span, regression.Why = cmp.Or(source.Doubt.Span, source.Span), source.Doubt.Why
		// What is remote may have been added beside a workload that was deleted.
		mayBeDeleted := source.Span.File == was.Span.File || !c.after.Holds(was.Span.File)
		isRemote := source.Doubt.Kind == render.RemoteChart || source.Doubt.Kind == render.RemoteSource
		if isRemote && mayBeDeleted {
			regression.Kind = model.Unjudged
		}
		return regression, true
	}
	for _, unread := range c.unread {
		if unread.Span.File == was.Span.File {
			regression.Span, regression.Why = unread.Span, unread.Why
			return regression, true
		}
	}
	return regression, false
}

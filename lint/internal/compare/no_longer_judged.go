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
func (c *comparer) noLongerJudged() []model.Regression {
	judged := map[*model.Workload]bool{}
	for _, status := range slices.Concat(c.before.Statuses, c.after.Statuses) {
		judged[status.Workload] = judged[status.Workload] || status.Judged
	}
	var regressions []model.Regression
	for _, status := range c.after.Statuses {
		w := status.Workload
		if judged[w] {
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
	unrendered := c.newlyUnrendered()
	for _, was := range c.before.Inventory.Workloads {
		if !judged[was] || len(inPlaceOf(was, c.now[identityOf(was.Object)])) > 0 {
			continue
		}
		if regression, hidden := c.hiddenBy(was, unrendered); hidden {
			isSame := func(other model.Regression) bool { return other.Workload.Object == was.Object }
			regressions = append(slices.DeleteFunc(regressions, isSame), regression)
		}
	}
	return regressions
}

func (c *comparer) newlyUnrendered() []*render.Absent {
	old := map[identity]bool{}
	for _, source := range c.before.Unrendered {
		old[identityOf(source.Object)] = true
	}
	for _, status := range c.before.Statuses {
		if status.Unreadable {
			old[identityOf(status.Workload.Object)] = true
		}
	}
	return list.Without(c.after.Unrendered, func(source *render.Absent) bool { return old[identityOf(source.Object)] })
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

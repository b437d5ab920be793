package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// blame finds the token whose change keeps a workload from a pool that it fitted.
func (c *comparer) blame(had fit, w *model.Workload) model.Regression {
	cluster := cmp.Or(c.later[had.cluster], had.cluster)
	regression := model.Regression{
		Kind: model.Stranded, Workload: w, Cluster: cluster, Pool: had.pool.Name, Span: w.Span,
	}
	pod := side{w, cluster}.pod()
	if reason, blocked := obstacle(pod, had.pool); blocked {
		explainBy(&regression, reason)
		regression.Span = cmp.Or(changedInPod(had.workload, w, reason), w.Span)
		return regression
	}
	regression.InPool = true
	pool := c.successor(had)
	if pool == nil {
		if len(c.unread) > 0 && c.after.Holds(had.pool.Span.File) {
			unread := c.unreadNear(had.pool.Span.File)
			regression.Kind, regression.Span, regression.Why = model.Unreadable, unread.Span, unread.Why
			return regression
		}
		edit := removal(had.pool, c.later[had.cluster])
		regression.Span, regression.Why = edit.Span, edit.Why
		return regression
	}
	reason, _ := obstacle(pod, pool)
	explainBy(&regression, reason)
	regression.Span = cmp.Or(changedInPool(had.pool, pool, reason), pool.Span)
	return regression
}

// removal places a pool that is gone at the one of its file that is now nearest to its line. now may be nil.
func removal(pool *model.Pool, now *model.Cluster) Edit {
	edit := Edit{Pool: pool.Name, Why: "pool " + pool.Name + " is gone"}
	if now == nil {
		return edit
	}
	beside := list.Filter(now.Pools, func(other *model.Pool) bool { return other.Span.File == pool.Span.File })
	if len(beside) > 0 {
		distance := func(other *model.Pool) int {
			return max(other.Span.Line-pool.Span.Line, pool.Span.Line-other.Span.Line)
		}
		edit.Span = slices.MinFunc(beside, func(a, b *model.Pool) int { return distance(a) - distance(b) }).Span
		edit.Why += " from beside this one"
	}
	return edit
}

func explainBy(regression *model.Regression, reason placement.Reason) {
	regression.Why, regression.Taint = reason.String(), reason.Taint
	if reason.Shortage != nil {
		regression.TooLarge, regression.Doubts = true, slices.Clip(reason.Shortage.Doubts)
	}
}

// obstacle returns the first test that blocks a pod on a pool.
func obstacle(pod *placement.Pod, pool *model.Pool) (placement.Reason, bool) {
	if obstacles := pod.Obstacles(pool); len(obstacles) > 0 {
		return obstacles[0], true
	}
	return placement.Reason{}, false
}

// successor returns a pool as it is now, or nil. A new pool in its very place is the same under another name.
func (c *comparer) successor(had fit) *model.Pool {
	cluster := c.later[had.cluster]
	if cluster == nil {
		return nil
	}
	index := c.indexOf(cluster)
	var found *model.Pool
	for _, position := range index.byName[had.pool.Name] {
		if found = cluster.Pools[position]; found.Span.File == had.pool.Span.File {
			break
		}
	}
	return cmp.Or(found, index.addedAt[startOf(had.pool.Span)])
}

// changedInPod returns the selector entry or the toleration that changed. It is zero for one that was taken away.
func changedInPod(was, w *model.Workload, reason placement.Reason) model.Span {
	if reason.Volume != nil {
		return changedInVolume(was, reason)
	}
	if reason.Taint == nil {
		return reason.PodSpan
	}
	var first model.Span
	for _, toleration := range w.Tolerations {
		switch {
		case hasToleration(was, &toleration):
		case !toleration.Key.Is(reason.Taint.Key.Text):
			first = cmp.Or(first, toleration.Anchor())
		case toleration.Value.Set() && toleration.Value.Text != reason.Taint.Value.Text:
			return toleration.Value.Span
		default:
			return cmp.Or(toleration.Effect.Span, toleration.Anchor())
		}
	}
	return first
}

// changedInVolume returns the claim that is new, the place that a volume moved to, or else what the pod now selects.
func changedInVolume(was *model.Workload, reason placement.Reason) model.Span {
	now := reason.Volume
	at := slices.IndexFunc(was.Volumes, func(old model.Volume) bool { return old.Source.ID() == now.Source.ID() })
	sameTerm := func(a, b model.Term) bool { return slices.Equal(described(a.Expressions), described(b.Expressions)) }
	switch {
	case at < 0:
		return now.Claim.Span
	case !slices.EqualFunc(was.Volumes[at].Terms, now.Terms, sameTerm):
		return reason.PodSpan
	}
	return reason.PoolSpan
}

// changedInPool returns the part of a taint, the machine type or the label that changed.
func changedInPool(was, pool *model.Pool, reason placement.Reason) model.Span {
	if taint := reason.Taint; taint != nil {
		at := slices.IndexFunc(was.Taints, func(old model.Taint) bool { return old.Key.Is(taint.Key.Text) })
		switch {
		case at < 0:
			return taint.Anchor()
		case was.Taints[at].Value.Text != taint.Value.Text:
			return cmp.Or(taint.Value.Span, taint.Anchor())
		}
		return cmp.Or(taint.Effect.Span, taint.Anchor())
	}
	if reason.Shortage != nil && reason.PoolSpan == pool.Size.Span {
		for _, name := range pool.Size.Types {
			if !slices.ContainsFunc(was.Size.Types, func(old model.Value) bool { return old.Text == name.Text }) {
				return name.Span
			}
		}
	}
	if reason.Requirement != nil && reason.Label.State == model.LabelAbsent {
		for _, key := range slices.Sorted(maps.Keys(pool.Labels)) {
			if _, existed := was.Labels[key]; !existed && pool.Labels[key].Own {
				return pool.Labels[key].Span
			}
		}
	}
	return reason.PoolSpan
}

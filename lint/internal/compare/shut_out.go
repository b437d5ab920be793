package compare

import (
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// shutOut returns, for each cluster, the first pool that a workload lost as a toleration and its taint drifted apart.
func (c *comparer) shutOut(h history) []model.Regression {
	was, w := h.was, h.now
	if len(was.Tolerations) == 0 {
		return nil
	}
	var regressions []model.Regression
	for _, old := range h.clusters {
		cluster := c.later[old]
		if cluster == nil {
			continue
		}
		after := c.results(side{w, cluster})
		for i := range c.results(side{was, old}).verdicts.Where(placement.Result.MayLand) {
			if now := after.on(old.Pools[i].Name); now.MayLand() || now.Selector == placement.Blocked {
				continue
			}
			had := fit{side{was, old}, old.Pools[i]}
			if regression := c.blame(had, w); regression.Taint != nil && drifted(had, regression) {
				regression.Kind = model.ShutOut
				regressions = append(regressions, regression)
				break
			}
		}
	}
	return regressions
}

// drifted reports whether a toleration matched the taint that is in the way, and one of the two has changed alone.
func drifted(had fit, regression model.Regression) bool {
	w, taint := regression.Workload, regression.Taint
	return slices.ContainsFunc(had.pod().Explain(had.pool), func(before placement.Reason) bool {
		old := before.Toleration
		if old == nil || old.Key.Empty() {
			return false
		}
		if regression.InPool {
			isOrphaned := !matchesAny(old, regression.Cluster) || spelling.Typo(before.Taint.Key.Text, taint.Key.Text)
			return hasToleration(w, old) && renamed(before.Taint, taint) && isOrphaned
		}
		// A toleration that was removed, or aimed at another taint, leaves the pool on purpose.
		return before.Taint == taint && slices.ContainsFunc(w.Tolerations, func(t model.Toleration) bool {
			return slipped(old, &t) && !matchesAny(&t, w.Tie.Candidates...)
		})
	})
}

// renamed reports whether a taint is another with a new key, value or effect, and not an unrelated one.
func renamed(was, taint *model.Taint) bool {
	return was.Key.Text == taint.Key.Text || was.Value.Text == taint.Value.Text
}

// slipped reports whether a toleration is another with a typo, or with a new effect or operator.
func slipped(was, t *model.Toleration) bool {
	if was.Key.Text != t.Key.Text {
		return was.Value.Text == t.Value.Text && spelling.Typo(was.Key.Text, t.Key.Text)
	}
	return was.Value.Text == t.Value.Text || spelling.Typo(was.Value.Text, t.Value.Text)
}

func matchesAny(t *model.Toleration, clusters ...*model.Cluster) bool {
	for _, cluster := range clusters {
		for _, pool := range cluster.Pools {
			for i := range pool.Taints {
				if pool.Taints[i].Key.Is(t.Key.Text) && placement.Tolerates(t, &pool.Taints[i]) != placement.No {
					return true
				}
			}
		}
	}
	return false
}

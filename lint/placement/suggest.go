package placement

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

// TolerationFor returns the narrowest toleration of a taint, as one line of YAML.
func TolerationFor(taint *model.Taint) string {
	if taint.Value.Empty() || !taint.Value.Known() {
		return fmt.Sprintf("{key: %q, operator: Exists, effect: %s}", taint.Key.Text, taint.KubernetesEffect())
	}
	return fmt.Sprintf("{key: %q, value: %q, effect: %s}", taint.Key.Text, taint.Value.Text, taint.KubernetesEffect())
}

// Way is a change to a workload that lets it land on a pool.
type Way struct {
	Pool *model.Pool
	// Tolerate holds the taints to tolerate, and Select the nodeSelector entries to set.
	Tolerate []*model.Taint
	Select   []model.Requirement
	// Drop holds the selector entries and affinity expressions to remove.
	Drop []model.Requirement
}

// size counts a selector's change double, since a selector says what the author wants.
func (w Way) size() int { return len(w.Tolerate) + 2*len(w.Select) + 3*len(w.Drop) }

// NearestWay returns the smallest change that opens one of the pools that block a workload, if any does.
func NearestWay(workload *model.Workload, cluster *model.Cluster) (nearest Way, found bool) {
	for _, pool := range cluster.Pools {
		if way, opens := wayTo(*workload, cluster, pool); opens && way.size() > 0 && (!found || way.size() < nearest.size()) {
			nearest, found = way, true
		}
	}
	return nearest, found
}

// wayTo removes one obstacle after another from its copy of the workload.
func wayTo(w model.Workload, cluster *model.Cluster, pool *model.Pool) (Way, bool) {
	way := Way{Pool: pool}
	for range 64 {
		pod := Admit(&w, cluster)
		if pod.On(pool).Verdict != Blocked {
			return way, true
		}
		reasons := pod.Explain(pool)
		reason := reasons[slices.IndexFunc(reasons, func(r Reason) bool { return r.Verdict == Blocked })]
		switch {
		case reason.Taint != nil:
			way.Tolerate = append(way.Tolerate, reason.Taint)
			w.Tolerations = append(slices.Clip(w.Tolerations), model.Toleration{Key: reason.Taint.Key, Operator: model.Literal("Exists"), Effect: model.Literal(reason.Taint.KubernetesEffect())})
		case reason.Requirement == nil || !way.loosen(&w, *reason.Requirement, reason.Label):
			return way, false
		}
	}
	return way, false
}

func (w *Way) loosen(workload *model.Workload, entry model.Requirement, label model.Label) bool {
	same := func(other model.Requirement) bool { return other.Span == entry.Span && other.Key == entry.Key }
	if at := slices.IndexFunc(workload.NodeSelector, same); at >= 0 {
		workload.NodeSelector = slices.Delete(slices.Clone(workload.NodeSelector), at, at+1)
		if len(label.Values) == 0 || slices.ContainsFunc(w.Select, same) {
			w.Select, w.Drop = slices.DeleteFunc(w.Select, same), append(w.Drop, entry)
			return true
		}
		entry.Values = []model.Value{model.Literal(label.Values[0])}
		workload.NodeSelector, w.Select = append(workload.NodeSelector, entry), append(w.Select, entry)
		return true
	}
	for i, term := range workload.Required {
		if !slices.ContainsFunc(term.Expressions, same) {
			continue
		}
		workload.Required, w.Drop = slices.Clone(workload.Required), append(w.Drop, entry)
		if workload.Required[i].Expressions = slices.DeleteFunc(slices.Clone(term.Expressions), same); len(term.Expressions)+len(term.Fields) == 1 {
			workload.Required = nil // an empty term would match nothing
		}
		return true
	}
	return false // it is a RuntimeClass's
}

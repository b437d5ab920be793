package placement

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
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
	// Tolerate holds the taints to tolerate, and Select the selector entries and affinity expressions with
	// their new value.
	Tolerate []*model.Taint
	Select   []model.Requirement
	// Drop holds the selector entries and affinity expressions to remove.
	Drop []model.Requirement
	// DropAffinity is set when a term would be left empty, and so match nothing.
	DropAffinity bool

	typos int
}

// size counts a selector's change double, since a selector says what the author wants, unless it mends a typo.
func (w Way) size() int { return 2*len(w.Tolerate) + 4*len(w.Select) - 3*w.typos + 6*len(w.Drop) }

// NearestWay returns the smallest change that opens one of the pools that block a workload, if any does.
func NearestWay(workload *model.Workload, cluster *model.Cluster) (nearest Way, found bool) {
	for _, pool := range cluster.Pools {
		way, opens := wayTo(*workload, cluster, pool)
		isSmallest := !found || way.size() < nearest.size()
		if opens && way.size() > 0 && isSmallest {
			nearest, found = way, true
		}
	}
	return nearest, found
}

// wayTo removes one obstacle after another from its copy of the workload.
func wayTo(w model.Workload, cluster *model.Cluster, pool *model.Pool) (Way, bool) {
	way := Way{Pool: pool}
	for range 64 {
		obstacles := Admit(&w, cluster).Obstacles(pool)
		if len(obstacles) == 0 {
			return way, true
		}
		switch reason := obstacles[0]; {
		case reason.Taint != nil:
			way.Tolerate = append(way.Tolerate, reason.Taint)
			w.Tolerations = append(slices.Clip(w.Tolerations), model.Toleration{
				Key: reason.Taint.Key, Operator: model.Literal("Exists"),
				Effect: model.Literal(reason.Taint.KubernetesEffect()),
			})
		case reason.Requirement == nil || !way.loosen(&w, *reason.Requirement, reason.Label):
			return way, false
		}
	}
	return way, false
}

func (w *Way) loosen(workload *model.Workload, entry model.Requirement, label model.Label) bool {
	same := func(other model.Requirement) bool { return other.Span == entry.Span && other.Key == entry.Key }
	// changed returns the entries with this one given the pool's value, or else without it.
	changed := func(entries []model.Requirement) []model.Requirement {
		entries = list.Without(entries, same)
		cannotMatch := len(label.Values) == 0 || len(entry.Values) == 0 || !entry.Operator.Is("In")
		if cannotMatch || slices.ContainsFunc(w.Select, same) {
			w.Select, w.Drop = slices.DeleteFunc(w.Select, same), append(w.Drop, entry)
			return entries
		}
		value, near := spelling.Nearest(entry.Values[0].Text, label.Values)
		if near {
			w.typos++
		}
		entry.Values = []model.Value{model.Literal(cmp.Or(value, label.Values[0]))}
		w.Select = append(w.Select, entry)
		return append(entries, entry)
	}
	if slices.ContainsFunc(workload.NodeSelector, same) {
		workload.NodeSelector = changed(workload.NodeSelector)
		return true
	}
	for i, term := range workload.Required {
		if !slices.ContainsFunc(term.Expressions, same) {
			continue
		}
		workload.Required = slices.Clone(workload.Required)
		workload.Required[i].Expressions = changed(term.Expressions)
		if len(workload.Required[i].Expressions)+len(term.Fields) == 0 {
			workload.Required, w.DropAffinity = nil, true
		}
		return true
	}
	return false // it is a RuntimeClass's
}

package assist

import (
	"fmt"
	"iter"
	"slices"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/report"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// site is a pool in a cluster.
type site struct {
	cluster *model.Cluster
	pool    *model.Pool
}

func sitesIn(clusters []*model.Cluster) iter.Seq[site] {
	return func(yield func(site) bool) {
		for _, cluster := range clusters {
			for _, pool := range cluster.Pools {
				if !yield(site{cluster, pool}) {
					return
				}
			}
		}
	}
}

func taintsIn(clusters []*model.Cluster) iter.Seq2[site, *model.Taint] {
	return func(yield func(site, *model.Taint) bool) {
		for at := range sitesIn(clusters) {
			for i := range at.pool.Taints {
				if !yield(at, &at.pool.Taints[i]) {
					return
				}
			}
		}
	}
}

// name names the cluster too if there are several.
func (s site) name(ws *inventory.Result) string {
	if len(ws.Inventory.Clusters) > 1 {
		return s.cluster.Name + "/" + s.pool.Name
	}
	return s.pool.Name
}

func poolList(names []string, format func(string) string) string {
	return english.Plural(len(names), "pool") + " " + firstFew(names, format)
}

// hoverToleration never repeats the toleration, which may be written in a secret.
func hoverToleration(ws *inventory.Result, at cursor) string {
	var matched groups
	var met []*model.Cluster
	found := false
	visit := func(tolerations []model.Toleration, clusters []*model.Cluster) {
		for _, t := range tolerations {
			if !at.onOwn(t.Span, t.Key.Span, t.Operator.Span, t.Value.Span, t.Effect.Span, t.Seconds.Span) {
				continue
			}
			found, met = true, append(met, clusters...)
			for where, taint := range taintsIn(clusters) {
				switch placement.Tolerates(&t, taint) {
				case placement.Yes:
					matched.add(report.InlineCode(taint.String()), where.name(ws))
				case placement.Maybe:
					matched.add("perhaps "+report.InlineCode(taint.String()), where.name(ws))
				case placement.No:
				}
			}
		}
	}
	for _, w := range ws.Inventory.Workloads {
		visit(w.Tolerations, clustersOr(ws, w.Tie.Clusters))
	}
	for _, class := range ws.Inventory.RuntimeClasses {
		visit(class.Tolerations, ws.Inventory.Clusters)
	}
	switch {
	case !found:
		return ""
	case !slices.ContainsFunc(met, func(cluster *model.Cluster) bool { return len(cluster.Pools) > 0 }):
		return "No pools were found, so what this toleration matches is not known."
	case len(matched.keys) == 0:
		return "This toleration matches no taint of the known pools."
	}
	var lines []string
	for _, taint := range matched.keys {
		lines = append(lines, taint+" on "+poolList(matched.names[taint], report.InlineCode))
	}
	return paragraphs("This toleration matches:", bullets(lines))
}

// clustersOr falls back on all clusters.
func clustersOr(ws *inventory.Result, clusters []*model.Cluster) []*model.Cluster {
	if len(clusters) == 0 {
		return ws.Inventory.Clusters
	}
	return clusters
}

// heldTaint is a taint with the pool that has it.
type heldTaint struct {
	site
	taint *model.Taint
}

func hoverTaint(ws *inventory.Result, at cursor) string {
	// One text may give many taints, as in a Terraform loop.
	var pools groups
	holders := map[string][]heldTaint{}
	for where, t := range taintsIn(ws.Inventory.Clusters) {
		if !at.onOwn(t.Span, t.Key.Span, t.Value.Span, t.Effect.Span) {
			continue
		}
		name := t.String()
		pools.add(name, where.name(ws))
		if !slices.ContainsFunc(holders[name], func(other heldTaint) bool { return other.cluster == where.cluster }) {
			holders[name] = append(holders[name], heldTaint{where, t})
		}
	}
	var parts []string
	for _, name := range pools.keys[:min(len(pools.keys), mostPlacements)] {
		parts = append(parts, "Taint "+report.InlineCode(name)+" on "+poolList(pools.names[name], report.InlineCode),
			tolerators(ws, holders[name]))
	}
	if more := len(pools.keys) - mostPlacements; more > 0 {
		parts = append(parts, fmt.Sprintf("And %d more, which `taintlint pools` shows.", more))
	}
	return paragraphs(parts...)
}

// tolerators lists the workloads that tolerate a taint in the clusters that have it.
func tolerators(ws *inventory.Result, holders []heldTaint) string {
	var sure, unsure []string
	// Workloads that are scheduled alike share their verdicts, and so the answer.
	type alike struct {
		verdicts *placement.Verdicts
		taint    *model.Taint
	}
	answers := map[alike]placement.Match{}
	for _, w := range ws.Inventory.Workloads {
		best := placement.No
		for _, held := range holders {
			if !placement.HasVerdicts(w) || !slices.Contains(w.Tie.Clusters, held.cluster) {
				continue
			}
			key := alike{ws.Table.Verdicts(w, held.cluster), held.taint}
			if _, known := answers[key]; !known {
				answers[key] = held.toleratedBy(w)
			}
			best = max(best, answers[key])
		}
		if best == placement.No {
			continue
		}
		at := fmt.Sprintf("%s:%d", w.Span.File, w.Span.Line)
		line := report.PlainMarkdown(w.Title()) + ", at " + report.InlineCode(at)
		if best == placement.Yes {
			sure = append(sure, line)
		} else {
			unsure = append(unsure, line)
		}
	}
	if len(sure)+len(unsure) == 0 {
		return "No known workload tolerates it."
	}
	list := func(words string, lines []string) string {
		if len(lines) == 0 {
			return ""
		}
		heading := fmt.Sprintf("%s by %s:", words, english.Count(len(lines), "workload"))
		return paragraphs(heading, bullets(lines))
	}
	return paragraphs(list("Tolerated", sure), list("Perhaps tolerated", unsure))
}

func (h heldTaint) toleratedBy(w *model.Workload) placement.Match {
	// The tests know of the tolerations that admission adds, but leave out a taint that does not matter to the pod.
	for _, test := range placement.Admit(w, h.cluster).Explain(h.pool) {
		if test.Taint == h.taint && test.Verdict == placement.Fits {
			return placement.Yes
		}
	}
	best := placement.No
	for i := range w.Tolerations {
		best = max(best, placement.Tolerates(&w.Tolerations[i], h.taint))
	}
	return best
}

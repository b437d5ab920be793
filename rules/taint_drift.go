package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/platform"
)

var taintDrift = rule{name: "taint-drift", severity: model.Warning, cluster: func(p *pass, cluster *model.Cluster) {
	for _, pool := range cluster.Pools {
		// A file differs from a snapshot on purpose, until it is applied.
		for _, running := range pool.Running {
			if running.Seen == model.Now {
				p.compareWithCluster(pool, running)
			}
			for _, name := range slices.Sorted(maps.Keys(running.Nodes)) {
				p.compareTaints(running.Nodes[name], pool)
			}
		}
	}
	isSpec := func(pool *model.Pool) bool { return pool.Type == model.Spec && pool.Complete() }
	isNode := func(pool *model.Pool) bool { return pool.IsNode() && pool.Seen == model.NotSeen && pool.Complete() }
	specs := list.Filter(cluster.Pools, isSpec)
	for _, node := range list.Filter(cluster.Pools, isNode) {
		for _, pool := range specs {
			if belongsTo(node, pool) {
				p.compareTaints(node, pool)
			}
		}
	}
}}

// IsDrift reports whether a finding says that a pool differs from its running nodes.
func IsDrift(f model.Finding) bool { return f.Rule == taintDrift.name }

func (p *pass) compareWithCluster(pool, running *model.Pool) {
	report := func(at model.Span, subject, inFiles, inCluster string, doubts ...model.Doubt) {
		p.report(model.Finding{
			Object: pool.Object, Span: cmp.Or(at, pool.Span), Subject: subject, Label: "the cluster has " + inCluster,
			Message: fmt.Sprintf("%s has %s in the files, and %s in the cluster", pool.Title(), inFiles, inCluster),
			Help:    "apply the files, or change them to what the cluster has", Doubts: doubts,
		})
	}
	extra := lastingOnlyIn(running, pool)
	for _, taint := range lastingOnlyIn(pool, running) {
		instead := "no such taint"
		if at := slices.IndexFunc(extra, hasKeyOf(taint)); at >= 0 {
			instead, extra = extra[at].String(), slices.Delete(extra, at, at+1)
		}
		if !taint.Presumed {
			report(taint.Anchor(), taint.String(), "the taint "+taint.String(), instead)
		}
	}
	for _, taint := range extra {
		report(pool.Span, taint.String(), "no taint "+taint.Key.Text, taint.String())
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(pool.Labels)), maps.Keys(running.Labels))
	for _, key := range list.SortedSet(keys) {
		ours, theirs := pool.Labels[key], running.Labels[key]
		isChosen := ours.Own || key == "node.kubernetes.io/instance-type"
		isStated := isChosen && ours.State == model.LabelListed
		isAllowed := func(value string) bool { return slices.Contains(ours.Values, value) }
		written, seen := key+"="+strings.Join(ours.Values, "|"), key+"="+strings.Join(theirs.Values, "|")
		switch isFilledIn := ours.State == model.LabelAbsent || ours.Span == theirs.Span; {
		case isFilledIn && theirs.Own && !platform.SetAtRunTime(key):
			report(pool.Span, key, "no label "+key, seen, mayBeIntended("an agent may set it"))
		case isFilledIn || !isStated:
		case theirs.State == model.LabelAbsent && ours.Own:
			report(ours.Span, key, "the label "+written, "no such label")
		case !list.All(theirs.Values, isAllowed):
			report(ours.Span, key, "the label "+written, seen)
		}
	}
}

func hasKeyOf(taint *model.Taint) func(*model.Taint) bool {
	return func(other *model.Taint) bool { return other.Key.Is(taint.Key.Text) }
}

func belongsTo(node, pool *model.Pool) bool {
	for key, label := range pool.Labels {
		if label.NamesPool && slices.Equal(node.Labels[key].Values, label.Values) {
			return true
		}
	}
	return false
}

func (p *pass) compareTaints(node, pool *model.Pool) {
	finding := model.Finding{Object: node.Object, Doubts: placement.PoolDoubts(pool)}
	extra, missing := lastingOnlyIn(node, pool), lastingOnlyIn(pool, node)
	for _, taint := range extra {
		finding.Message = fmt.Sprintf("%s is tainted %s and its pool %s is not, so new nodes will lack the taint",
			node.Title(), taint, pool.Name)
		finding.Span, finding.Label, finding.Subject = taint.Anchor(), "not in the pool's spec", taint.String()
		finding.Help = "add the taint to the pool's spec, or remove it from the node"
		finding.Related = []model.Related{{Span: pool.Span, Message: "the node belongs to " + pool.Title()}}
		p.report(finding)
	}
	for _, taint := range missing {
		if slices.ContainsFunc(extra, hasKeyOf(taint)) {
			continue // a changed taint is one mistake
		}
		finding.Message = fmt.Sprintf("%s lacks its pool's taint %s, so pods that run on it may not fit new nodes",
			node.Title(), taint)
		finding.Span, finding.Label, finding.Subject = node.Span, "", taint.String()
		finding.Help = "replace the node, or remove the taint from the pool's spec"
		finding.Related = []model.Related{poolTaint{Taint: taint, pool: pool}.related()}
		p.report(finding)
	}
}

// lastingOnlyIn returns the lasting taints of one pool that the other surely lacks.
func lastingOnlyIn(one, other *model.Pool) []*model.Taint {
	var taints []*model.Taint
	for i, taint := range one.Taints {
		mayBeIt := func(theirs model.Taint) bool {
			mayBeSame := !theirs.Known() && theirs.Key.Text == taint.Key.Text
			return theirs.String() == taint.String() || mayBeSame
		}
		if taint.Known() && !taint.Transient && !slices.ContainsFunc(other.Taints, mayBeIt) {
			taints = append(taints, &one.Taints[i])
		}
	}
	return taints
}

package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var noGeneralPool = rule{name: "no-general-pool", severity: model.Warning, cluster: checkNoGeneralPool}

func checkNoGeneralPool(p *pass, cluster *model.Cluster) {
	isWhole := cluster.Closed() || cluster.OnlyFargate
	if !isWhole || cluster.CustomDNS || slices.ContainsFunc(cluster.Pools, (*model.Pool).IsNode) {
		return
	}
	dns := coreDNS()
	for _, w := range p.inventory.Workloads {
		switch {
		case !strings.Contains(w.Name, "coredns") || !slices.Contains(w.Tie.Candidates, cluster):
		case w.Kind != "Addon" || len(w.NodeSelector)+len(w.Required) > 0 || nearlyTolerates(w, cluster):
			return // it is judged as any other workload
		default:
			dns.Tolerations = w.Tolerations
		}
	}
	if cluster.OnlyFargate && !placement.NeedsNoPool(dns, cluster) {
		p.report(model.Finding{
			Message: fmt.Sprintf("cluster %s has no node group, and no Fargate profile takes CoreDNS", cluster.Name),
			Span:    cluster.Fargate[0].Span, Label: "no selector matches CoreDNS in kube-system",
			Help:   "add a selector for the namespace kube-system, or a node group",
			Object: model.Object{Kind: "Cluster", Name: cluster.Name},
		})
	}
	if placement.NeedsNoPool(dns, cluster) || p.table.Verdicts(dns, cluster).Best != placement.Blocked {
		return
	}
	var taints []poolTaint
	own, pod := p.passOver(dns, cluster), placement.Admit(dns, cluster)
	for i := range cluster.Pools {
		taints = append(taints, own.blockedOn(pod, i).taints()...)
	}
	if len(taints) > 0 {
		p.report(model.Finding{
			Message: fmt.Sprintf("every pool of cluster %s is tainted, so CoreDNS has nowhere to run", cluster.Name),
			Span:    taints[0].Anchor(), Label: "CoreDNS does not tolerate this", Related: relatedTaints(taints[1:]),
			Help:   "add a pool without taints, or one that is tainted only " + criticalAddonsKey,
			Object: model.Object{Kind: "Cluster", Name: cluster.Name},
		})
	}
}

// nearlyTolerates reports whether a slip in one of a workload's tolerations explains a taint that blocks it.
func nearlyTolerates(w *model.Workload, cluster *model.Cluster) bool {
	for taint := range taintsOf(cluster) {
		for _, t := range w.Tolerations {
			if _, near := compare(&t, taint); near || t.Key.Is(taint.Key.Text) {
				return true
			}
		}
	}
	return false
}

// coreDNS tolerates all that the DNS add-on of any platform does.
func coreDNS() *model.Workload {
	dns := &model.Workload{
		Object:    model.Object{Kind: "Deployment", Name: "coredns", Namespace: "kube-system"},
		PodLabels: map[string]string{"k8s-app": "kube-dns", "eks.amazonaws.com/component": "coredns"},
	}
	for _, key := range []string{
		criticalAddonsKey, controlPlaneKey, "node-role.kubernetes.io/master", "node-role.kubernetes.io/etcd",
		"components.gke.io/gke-managed-components", "kubernetes.io/arch",
	} {
		dns.Tolerations = append(dns.Tolerations, model.Toleration{
			Key: model.Literal(key), Operator: model.Literal("Exists"),
		})
	}
	return dns
}

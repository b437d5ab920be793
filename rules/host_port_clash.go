package rules

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

var hostPortClash = rule{
	name: "host-port-clash", severity: model.Warning, needsPools: true, workload: checkHostPortClash,
}

func takesPortOnEachNode(w *model.Workload) bool {
	return w.Kind == "DaemonSet" && w.Spacing != nil && len(w.Spacing.HostPorts) > 0
}

func checkHostPortClash(p *workloadPass) {
	w := p.workload
	if !takesPortOnEachNode(w) || !p.placed() {
		return
	}
	clash, found := p.portClashes()[p.cluster][w]
	if !found {
		return
	}
	other := clash.Other
	port := clash.Port.Port.Text + "/" + cmp.Or(clash.Port.Protocol.Text, "TCP")
	finding := model.Finding{
		Message: fmt.Sprintf("%s and %s both need port %s on %s, so the pods of one stay Pending",
			w.Title(), other.Title(), port, poolsNamed([]string{clash.Pool.Name})),
		Span: clash.Port.Port.Span, Label: "a node has this port only once", Subject: other.ID(), Lack: true,
		Related: []model.Related{{Span: clash.OthersPort.Port.Span, Message: other.Title() + " takes it here"}},
		Help:    "give one of them another port, or select different nodes for each",
		Doubts:  slices.Concat(placement.WorkloadDoubts(other), placement.PoolDoubts(clash.Pool)),
	}
	if w.HostNetwork.True() {
		finding.Label = "with hostNetwork, this is a port of the node"
	}
	eitherUntied := !w.Tie.InEach || !other.Tie.InEach
	if deployedWith(w).folder != "" && w.Span.File != other.Span.File && eitherUntied {
		finding.Doubts = append(finding.Doubts, model.Doubt{
			Kind: model.DoubtNoEvidence, Allows: model.Note,
			Why:    "nothing shows that both files are deployed",
			Remedy: model.RemedyListWorkloads,
		})
	}
	p.reportOn(noRoom, finding)
}

// together is equal for workloads that may be deployed with each other. Those of two overlays may be alternatives.
type together struct{ destination, folder string }

func deployedWith(w *model.Workload) together {
	if w.Destination != "" {
		return together{destination: w.Destination}
	}
	if len(w.Entries) > 0 {
		return together{destination: w.Entries[0]}
	}
	return together{folder: path.Dir(w.Span.File)}
}

type clashesByCluster map[*model.Cluster]map[*model.Workload]placement.PortClash

func findPortClashes(inventory *model.Inventory, table *placement.Table) clashesByCluster {
	type groupKey struct {
		cluster *model.Cluster
		together
	}
	groups := map[groupKey][]*model.Workload{}
	// A clash is told at the later of the two, so those that the user can edit come last.
	for _, remote := range []bool{true, false} {
		for _, w := range inventory.Workloads {
			if !takesPortOnEachNode(w) || isRemote(w.Span) != remote || !placement.HasVerdicts(w) {
				continue
			}
			for _, cluster := range w.Tie.Clusters {
				key := groupKey{cluster, deployedWith(w)}
				groups[key] = append(groups[key], w)
			}
		}
	}
	clashes := clashesByCluster{}
	for key, daemonSets := range groups {
		if clashes[key.cluster] == nil {
			clashes[key.cluster] = map[*model.Workload]placement.PortClash{}
		}
		maps.Copy(clashes[key.cluster], table.PortClashes(daemonSets, key.cluster))
	}
	return clashes
}

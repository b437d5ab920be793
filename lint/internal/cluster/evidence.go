package cluster

import (
	"maps"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Survey looks for signs of other clusters in all that is deployed. It comes before Evidence.
// unread holds the files that make clusters whose pools are not known.
func (t *Ties) Survey(all []Deployed, unread []string) {
	t.homes = findHomes(all, t.graph)
	t.names = new(placement.Names)
	t.residents = map[string][]*model.Cluster{}
	for home := range t.homes {
		t.residents[home] = t.where(func(c *Definition) bool { return c.livesIn(home) })
	}
	t.paired = pairHomes(t.residents)
	if why := t.signOfAnother(unread); why != "" {
		t.doubt = &model.Doubt{
			Kind: model.DoubtNoEvidence, Why: "nothing shows which cluster it runs in, and " + why, Allows: model.Note,
			Remedy: "list each cluster's workloads in .taintlint.yaml, which taintlint init starts",
		}
	}
}

// signOfAnother says why the repository may be for more than one cluster, or returns "".
func (t *Ties) signOfAnother(unread []string) string {
	if len(t.definitions) == 0 {
		return ""
	}
	only := t.definitions[0]
	switch {
	case len(t.definitions) > 1:
		return "there are several"
	case only.Destination.Kind == deploy.Configured && only.Owns == nil:
		return ""
	case len(unread) > 0:
		return unread[0] + " may make another"
	case slices.ContainsFunc(only.Declarations, func(spec *pools.Declaration) bool { return spec.Scripted }) && !only.Destination.Known():
		return "only a script tells of the known one"
	case slices.ContainsFunc(only.Declarations, onlyForTests) && !only.Destination.Known():
		return "the only known one is for tests"
	case slices.ContainsFunc(only.Declarations, func(spec *pools.Declaration) bool { return spec.Unreadable }):
		return "a spec of pools could not be read"
	case len(t.homes) > 1:
		names := slices.Sorted(maps.Keys(t.homes))
		return names[0] + " and " + names[1] + " may be different ones"
	}
	return ""
}

// onlyForTests holds for the spec of a test cluster, unless the repository keeps it as its own, in the top folder "cluster".
func onlyForTests(spec *pools.Declaration) bool {
	return spec.ForTests && (len(spec.Pools) == 0 || path.Dir(spec.Pools[0].Span.File) != "cluster")
}

// Evidence says what shows that a workload meets the clusters that Of gave it.
func (t *Ties) Evidence(w *model.Workload, origin deploy.Origin) model.Evidence {
	return t.evidence(w, origin, func(w *model.Workload) []*model.Cluster { return t.names.Best(w, w.Clusters) })
}

// EvidenceAgain is Evidence for a workload that had it worked out before, in the same clusters.
func (t *Ties) EvidenceAgain(w *model.Workload, origin deploy.Origin) model.Evidence {
	return t.evidence(w, origin, func(w *model.Workload) []*model.Cluster { return w.Evidence.Named })
}

func (t *Ties) evidence(w *model.Workload, origin deploy.Origin, namedBy func(*model.Workload) []*model.Cluster) model.Evidence {
	if w.Tied || len(w.Clusters) == 0 {
		return model.Evidence{Kind: model.ByTie}
	}
	evidence := model.Evidence{Named: namedBy(w)}
	_, elsewhere := t.given(origin)
	own := t.pairedWith(origin)
	switch {
	case t.preferred != nil && !elsewhere, t.preferred == nil && t.beside(origin.Destination) != nil:
		evidence.Kind = model.ByTie
	case evidence.Named == nil && !elsewhere && slices.Contains(w.Clusters, own):
		evidence.Kind, evidence.Named = model.ByName, []*model.Cluster{own}
	case evidence.Named != nil:
		evidence.Kind = model.ByName
	case elsewhere:
		evidence.Kind, evidence.Doubt = model.NoEvidence, &sentElsewhere
	case t.doubt == nil, len(t.Clusters) == 1 && t.residents[t.homes.of(origin)] != nil:
		evidence.Kind = model.ByOneCluster
	default:
		evidence.Kind, evidence.Doubt = model.NoEvidence, t.doubt
	}
	return evidence
}

var sentElsewhere = model.Doubt{
	Kind: model.DoubtNoEvidence, Why: "it is sent to a cluster that has the name of none in --pools", Allows: model.Note,
	Remedy: "list each cluster's pools and workloads in .taintlint.yaml",
}

// given returns the clusters of --pools that an object may be in. Where the repository's homes have their names,
// each home gets its own, and the objects of any other home are sent elsewhere, or to a cluster that no home claims.
// A file that nothing deploys is sent nowhere, and so meets them all.
func (t *Ties) given(origin deploy.Origin) (clusters []*model.Cluster, elsewhere bool) {
	home := t.homes.of(origin)
	if home == "" || t.preferred == nil || !origin.Known() {
		return t.preferred, false
	}
	var own, unclaimed []*model.Cluster
	for _, cluster := range t.preferred {
		if slices.Contains(t.residents[home], cluster) {
			own = append(own, cluster)
		} else if !t.isClaimed(cluster) {
			unclaimed = append(unclaimed, cluster)
		}
	}
	if own != nil {
		return own, false
	}
	return unclaimed, len(unclaimed) < len(t.preferred)
}

func (t *Ties) isClaimed(cluster *model.Cluster) bool {
	for _, residents := range t.residents {
		if slices.Contains(residents, cluster) {
			return true
		}
	}
	return false
}

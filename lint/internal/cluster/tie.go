package cluster

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Ties tells which clusters an object meets.
type Ties struct {
	// Clusters are in the order of their definitions.
	Clusters []*model.Cluster

	definitions   []*Definition
	graph         *deploy.Graph
	preferred     []*model.Cluster
	byDestination map[deploy.Destination][]*model.Cluster

	homes homes
	// residents holds the clusters that each home stands for.
	residents map[string][]*model.Cluster
	// paired holds the homes that are one cluster's alone.
	paired map[string]*model.Cluster
	// doubt is set if the repository shows more than one cluster.
	doubt *model.Doubt
	names *placement.Names
}

// Replace puts equal clusters in the place of those that were built. It comes before Survey.
func (t *Ties) Replace(equal []*model.Cluster) {
	t.Clusters = equal
	t.preferred = t.where(func(c *Definition) bool { return c.Preferred })
	clear(t.byDestination)
}

func (t *Ties) where(holds func(*Definition) bool) []*model.Cluster {
	var clusters []*model.Cluster
	for i, definition := range t.definitions {
		if holds(definition) {
			clusters = append(clusters, t.Clusters[i])
		}
	}
	return clusters
}

// Of returns the clusters that an object may be in, and whether it is proven to be in each.
// The config decides, then --pools, then the object's destination.
func (t *Ties) Of(origin deploy.Origin) (clusters []*model.Cluster, tied bool) {
	if configured := t.configured(origin); configured != nil {
		return configured, true
	}
	if t.preferred != nil {
		clusters, _ = t.given(origin)
		return clusters, false
	}
	if beside := t.beside(origin.Destination); beside != nil {
		return beside, len(beside) == 1
	}
	return t.Clusters, false
}

func (t *Ties) configured(origin deploy.Origin) []*model.Cluster {
	if origin.Kind == deploy.Configured {
		return t.where(func(c *Definition) bool { return c.Destination == origin.Destination })
	}
	// A base belongs to the clusters of the overlays that use it, so its own path counts last.
	for _, file := range append(slices.Clip(origin.Entries), origin.File) {
		if owners := t.where(func(c *Definition) bool { return c.Owns != nil && c.Owns(file) }); owners != nil {
			return owners
		}
	}
	return nil
}

// beside returns the clusters whose pools go to a destination, or that it names.
func (t *Ties) beside(destination deploy.Destination) []*model.Cluster {
	if known, seen := t.byDestination[destination]; seen {
		return known
	}
	clusters := t.where(func(c *Definition) bool {
		return c.has(destination) || c.Name == destination.Name && t.graph.IsCluster(destination)
	})
	if slices.ContainsFunc(t.definitions, func(c *Definition) bool { return c.has(destination) && c.lacksKarpenterPools() }) {
		// Any loose NodePools may be this cluster's.
		clusters = t.where(func(c *Definition) bool {
			return c.has(destination) || !slices.ContainsFunc(c.Declarations, func(spec *pools.Declaration) bool { return spec.Whole })
		})
	}
	t.byDestination[destination] = clusters
	return clusters
}

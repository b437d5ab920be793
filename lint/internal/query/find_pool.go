package query

import (
	"errors"
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// clustersNamed returns the cluster with a name, or all for "".
func clustersNamed(s *inventory.Result, name string) ([]*model.Cluster, error) {
	if name == "" {
		return s.Inventory.Clusters, nil
	}
	var names []string
	for _, cluster := range s.Inventory.Clusters {
		if cluster.Name == name {
			return []*model.Cluster{cluster}, nil
		}
		names = append(names, cluster.Name)
	}
	return nil, errors.New(config.Unknown("cluster", name, names))
}

// within returns those of the clusters that are allowed.
func within(clusters, allowed []*model.Cluster) []*model.Cluster {
	return list.Filter(clusters, func(cluster *model.Cluster) bool { return slices.Contains(allowed, cluster) })
}

// FindPool returns the one pool with a name, and its cluster. cluster narrows the search unless it is empty.
// Of a group whose nodes differ in their taints, it returns one part.
func FindPool(s *inventory.Result, name, cluster string) (pool *model.Pool, in *model.Cluster, err error) {
	clusters, err := clustersNamed(s, cluster)
	if err != nil {
		return nil, nil, err
	}
	var known, places []string
	for _, each := range clusters {
		for _, candidate := range each.Pools {
			known = append(known, candidate.Name)
			isSeenAsIt := slices.ContainsFunc(candidate.Running, func(seen *model.Pool) bool { return seen.Name == name })
			isAnotherPart := in == each && candidate.Type == model.NodeGroup
			isNamed := candidate.Name == name || isSeenAsIt
			if isNamed && !isAnotherPart {
				pool, in = candidate, each
				places = append(places, withPlace(s, "cluster "+each.Name, pool.Span))
			}
		}
	}
	switch len(places) {
	case 0:
		return nil, nil, errors.New(config.Unknown("pool", name, known))
	case 1:
		return pool, in, nil
	}
	return nil, nil, fmt.Errorf("pool %s is ambiguous; choose with --cluster or --pools: %s",
		name, english.FirstFew(places, shownMatches))
}

package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/judge"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Target says which nodes whatif edits: those of some pools, or else of all. Zone and Cluster may narrow it.
type Target struct {
	Pools         []string
	Zone, Cluster string
}

// editedCluster is a cluster before and after an edit. was and now hold only the pools that it reaches.
type editedCluster struct {
	before, after *model.Cluster
	was, now      []*model.Pool
	// failures has an entry for each of was.
	failures []error
}

// WhatIf compares the files with a copy in which some pools are edited.
func WhatIf(ctx context.Context, j *judge.Judge, s *inventory.Result, target Target, edit Edit) (Impact, error) {
	edited, err := editClusters(s, target, edit)
	if err != nil {
		return Impact{}, err
	}
	replacements := map[*model.Cluster]*model.Cluster{}
	for _, each := range edited {
		replacements[each.before] = each.after
	}
	impact, err := Between(ctx, j, s.Supposing(nil), s.Supposing(replacements))
	isEdited := func(cluster *model.Cluster) bool { return !slices.Contains(s.Inventory.Clusters, cluster) }
	impact.Unjudged = list.Filter(impact.Unjudged, func(each Unjudged) bool {
		return len(each.Candidates) == 0 || slices.ContainsFunc(each.Candidates, isEdited)
	})
	// What the config switches off for pull requests still harms pods.
	impact.Fails = impact.Fails || slices.ContainsFunc(impact.Changes, compare.Change.Harms)
	if len(edited) == 1 {
		impact.Displacement = displacement(s, edited[0], target.Zone)
	}
	return impact, err
}

// editClusters returns the clusters that have some of the target's nodes.
func editClusters(s *inventory.Result, target Target, edit Edit) (edited []*editedCluster, err error) {
	clusters, err := clustersNamed(s, target.Cluster)
	if err != nil {
		return nil, err
	}
	names := map[*model.Cluster][]string{}
	for _, name := range target.Pools {
		pool, cluster, err := FindPool(s, name, target.Cluster)
		if err != nil {
			return nil, err
		}
		names[cluster] = append(names[cluster], pool.Name)
	}
	var failures []error
	for _, cluster := range clusters {
		each := editCluster(s, cluster, edit, func(pool *model.Pool) (inside, outside *model.Pool) {
			switch {
			case len(names) > 0 && !slices.Contains(names[cluster], pool.Name):
				return nil, pool
			case target.Zone != "":
				return splitAtZone(pool, target.Zone)
			}
			return pool, nil
		})
		if len(each.was) > 0 {
			edited, failures = append(edited, each), append(failures, each.failures...)
		}
	}
	switch {
	case len(edited) == 0:
		return nil, fmt.Errorf("--zone: none of the pools has nodes in %q", target.Zone)
	case slices.Contains(failures, nil):
		failures = list.Without(failures, func(err error) bool { return errors.Is(err, errNoSuch) })
	}
	return edited, cmp.Or(failures...)
}

// editCluster edits what split puts inside, of each pool.
func editCluster(
	s *inventory.Result, cluster *model.Cluster, edit Edit, split func(*model.Pool) (inside, outside *model.Pool),
) *editedCluster {
	edited := &editedCluster{before: cluster, after: new(*cluster)}
	edited.after.Pools = nil
	for _, pool := range cluster.Pools {
		inside, outside := split(pool)
		if outside != nil {
			edited.after.Pools = append(edited.after.Pools, outside)
		}
		if inside == nil {
			continue
		}
		changed := new(*inside)
		edited.was, edited.failures = append(edited.was, inside), append(edited.failures, edit.apply(s, changed))
		if !edit.Remove {
			edited.now, edited.after.Pools = append(edited.now, changed), append(edited.after.Pools, changed)
		}
	}
	return edited
}

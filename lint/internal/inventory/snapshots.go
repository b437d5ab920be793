package inventory

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// liveCluster is a snapshot that was taken for this run.
type liveCluster struct{ workspace.Live }

func (in liveCluster) read(_ context.Context, request reader.Request) (*reader.Contents, error) {
	return request.Live(in.Name, in.Snapshot), nil
}

// seenLinks joins each snapshot to the sites that its deployers lead to. One that the files have in several sites, as
// Flux's cluster folders often do, tells nothing.
func seenLinks(all *reader.Contents) (links []topology.Link) {
	type deployer struct{ kind, name, path string }
	sites := map[deployer][]topology.Site{}
	for _, edge := range all.Graph.Edges {
		key := deployer{edge.Owner.Kind, edge.Owner.Name, edge.Source.Dir}
		if edge.To.Known() && !slices.Contains(sites[key], edge.Destination()) {
			sites[key] = append(sites[key], edge.Destination())
		}
	}
	for _, spec := range all.Specs {
		if spec.Snapshot == nil {
			continue
		}
		for _, each := range spec.Snapshot.Deployers {
			// A folder of Applications may hold those of several clusters.
			if to := sites[deployer{each.Kind, each.Name, each.Path}]; len(to) == 1 && all.Graph.IsCluster(to[0]) {
				links = append(links, topology.Link{From: spec.Destination, To: to[0], Reason: topology.Runs, At: each.Span})
			}
		}
	}
	return links
}

// poolNames maps the names of nodes, and of pools as they were seen, to the pools that stand for them.
func poolNames(cluster *model.Cluster) map[string]string {
	names := map[string]string{}
	for _, pool := range cluster.Pools {
		for name := range pool.Nodes {
			names[name] = pool.Name
		}
		for _, seen := range pool.Running {
			names[seen.Name] = pool.Name
		}
	}
	return names
}

// residentsInNoFile gives each of them its cluster. The others are judged as their files have them.
func residentsInNoFile(inventory *model.Inventory) (residents []*model.Workload) {
	type identity struct {
		cluster       *model.Cluster
		id, namespace string
	}
	var inFiles map[identity]bool
	for _, cluster := range inventory.Clusters {
		if len(cluster.Residents) > 0 && inFiles == nil {
			inFiles = map[identity]bool{}
			for _, w := range list.Filter(inventory.Workloads, placement.Placed) {
				for _, candidate := range w.Tie.Clusters {
					isThere := w.Tie.Grade != model.Ungraded
					key := identity{candidate, w.ID(), w.Namespace}
					inFiles[key] = inFiles[key] || isThere
				}
			}
		}
		names, only := poolNames(cluster), []*model.Cluster{cluster}
		for _, seen := range cluster.Residents {
			if inFiles[identity{cluster, seen.ID(), seen.Namespace}] || inFiles[identity{cluster, seen.ID(), ""}] {
				continue
			}
			w := *seen
			w.Tie = model.Tie{Candidates: only, Clusters: only, InEach: true, Grade: model.Observed}
			w.RunsOn = list.Map(w.RunsOn, func(name string) string { return cmp.Or(names[name], name) })
			residents = append(residents, &w)
		}
	}
	return residents
}

// forgetRemoved takes out the pools and labels that an earlier revision's files had, and that now only the running
// cluster has. The change removes them, which one revision alone cannot tell from what was made by hand.
func (r *Result) forgetRemoved(earlier *Result) {
	type seenAt struct{ file, name string }
	was := map[seenAt]*model.Pool{}
	for _, cluster := range earlier.Inventory.Clusters {
		for _, pool := range cluster.Pools {
			for _, seen := range pool.Running {
				was[seenAt{seen.Span.File, seen.Name}] = pool
			}
		}
	}
	// The files may still have them, where they can no longer be read or be told to be this cluster's.
	mayHideThem := func(spec *topology.Spec) bool { return spec.Unreadable }
	for _, c := range r.Clusters {
		hasParted := len(c.Specs) == 1 && len(r.Clusters) > len(earlier.Clusters)
		if len(was) == 0 || hasParted || slices.ContainsFunc(c.Specs, mayHideThem) {
			continue
		}
		c.Pools = list.Without(c.Pools, func(pool *model.Pool) bool {
			return pool.Seen != model.NotSeen && was[seenAt{pool.Span.File, pool.Name}] != nil
		})
		for _, pool := range c.Pools {
			for _, seen := range pool.Running {
				file, old := seen.Span.File, was[seenAt{seen.Span.File, seen.Name}]
				maps.DeleteFunc(pool.Labels, func(key string, label model.Label) bool {
					return old != nil && label.Span.File == file && old.Labels[key].Own && old.Labels[key].Span.File != file
				})
			}
		}
		r.Table = placement.Table{}
	}
}

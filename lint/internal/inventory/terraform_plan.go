package inventory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// terraformPlan is a file of --plan. Its pools take the place of those of the root that it was made from, so that
// the workloads and the config keep their clusters. If that root is not here, it counts as --pools.
type terraformPlan struct {
	*plan
	name    string
	listing topology.Listing
	// prior and planned are the specs of its two sides, once it is read.
	prior, planned []*topology.Spec
}

func (in *terraformPlan) read(_ context.Context, request reader.Request) (*reader.Contents, error) {
	data, err := in.ReadInput(in.name)
	if err != nil {
		return nil, fmt.Errorf("--plan: %w", err)
	}
	prior, planned, err := request.Plan(in.name, data)
	if err != nil {
		return nil, fmt.Errorf("--plan: %s: %w", in.Display(in.name), err)
	}
	in.prior, in.planned = prior.Specs, planned.Specs
	if in.request.isEarlier {
		return prior, nil
	}
	return planned, nil
}

// replaceRoot needs all inputs to be read.
func (in *terraformPlan) replaceRoot(all *reader.Contents) {
	specs := slices.Concat(in.prior, in.planned)
	written := rootOf(specs, all.Specs)
	all.Specs = list.Without(all.Specs, func(spec *topology.Spec) bool { return slices.Contains(written, spec) })
	for _, spec := range specs {
		switch {
		case written != nil:
			standIn(spec, written)
		case len(in.prior) > 0 && len(in.planned) > 0: // a cluster that comes or goes is not the only one
			spec.Listings = []topology.Listing{in.listing}
		}
	}
}

// rootOf returns the specs of the one Terraform root that is most like a plan, or nil.
func rootOf(plan, all []*topology.Spec) (best []*topology.Spec) {
	roots := map[[2]string][]*topology.Spec{}
	for _, spec := range all {
		if spec.Root.Dir != "" {
			key := [2]string{spec.Root.Dir, spec.Root.Environment}
			roots[key] = append(roots[key], spec)
		}
	}
	highest := 0
	for _, root := range roots {
		switch score := likeness(plan, root); {
		case score > highest:
			best, highest = root, score
		case score == highest:
			best = nil
		}
	}
	return best
}

// likeness ranks a cluster's name above its address, and that above the names of pools.
func likeness(plan, root []*topology.Spec) (score int) {
	isWhole := func(spec *topology.Spec) bool { return spec.Whole }
	if slices.ContainsFunc(plan, isWhole) != slices.ContainsFunc(root, isWhole) {
		return 0
	}
	for i, isAlike := range []func(a, b *topology.Spec) bool{sharePoolName, shareAddress, shareName} {
		if slices.ContainsFunc(plan, func(spec *topology.Spec) bool { return firstAlike(spec, root, isAlike) != nil }) {
			score += 1 << i
		}
	}
	return score
}

func firstAlike(spec *topology.Spec, others []*topology.Spec, isAlike func(a, b *topology.Spec) bool) *topology.Spec {
	if at := slices.IndexFunc(others, func(other *topology.Spec) bool { return isAlike(spec, other) }); at >= 0 {
		return others[at]
	}
	return nil
}

func shareName(a, b *topology.Spec) bool { return a.Cluster != "" && a.Cluster == b.Cluster }

// shareAddress also holds for a resource of a plan that lies in a module which the files only call.
func shareAddress(planned, written *topology.Spec) bool {
	address := func(spec *topology.Spec) string { return spec.Instance[strings.LastIndex(spec.Instance, " ")+1:] + "." }
	return written.Instance != "" && strings.HasPrefix(address(planned), address(written))
}

func sharePoolName(a, b *topology.Spec) bool {
	return slices.ContainsFunc(a.Pools, func(pool *model.Pool) bool { return poolNamed(b, pool.Name) != nil })
}

func poolNamed(spec *topology.Spec, name string) *model.Pool {
	if at := slices.IndexFunc(spec.Pools, func(pool *model.Pool) bool { return pool.Name == name }); at >= 0 {
		return spec.Pools[at]
	}
	return nil
}

// standIn gives a plan's spec the place that the root's files have.
func standIn(spec *topology.Spec, root []*topology.Spec) {
	twin := cmp.Or(firstAlike(spec, root, shareName), firstAlike(spec, root, shareAddress))
	if twin != nil {
		spec.Instance = twin.Instance
	}
	isOfSameCluster := func(other *topology.Spec) bool { return twin == nil || other.Cluster == twin.Cluster }
	near := cmp.Or(firstAlike(spec, list.Filter(root, isOfSameCluster), sharePoolName), twin, root[0])
	spec.Source, spec.Destination, spec.Root, spec.Listings = near.Source, near.Destination, near.Root, near.Listings
	for _, pool := range spec.Pools {
		if written := poolNamed(near, pool.Name); written != nil {
			pointAtText(pool, written)
		}
	}
}

// pointAtText moves what a plan and the files agree on to the files, where it can be edited and suppressed.
func pointAtText(pool, written *model.Pool) {
	pool.Span = written.Span
	for i, taint := range pool.Taints {
		isSame := func(other model.Taint) bool { return other.Known() && other.String() == taint.String() }
		if at := slices.IndexFunc(written.Taints, isSame); at >= 0 {
			pool.Taints[i] = written.Taints[at]
		}
	}
	for key, label := range pool.Labels {
		if other, found := written.Labels[key]; found && slices.Equal(label.Values, other.Values) {
			label.Span = other.Span
			pool.Labels[key] = label
		}
	}
	if slices.EqualFunc(pool.Size.Types, written.Size.Types, func(a, b model.Value) bool { return a.Text == b.Text }) {
		pool.Size.Types, pool.Size.Span = written.Size.Types, written.Size.Span
	}
	if pool.Size.MaxNodes == written.Size.MaxNodes {
		pool.Size.MaxNodesAt = written.Size.MaxNodesAt
	}
}

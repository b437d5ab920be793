package pools

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/machines"
	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// ResolveMachines turns the machine types that the pools name into sizes. own holds the config's types, which come first.
func ResolveMachines(pools []*model.Pool, own map[string]*model.Machine) {
	for _, pool := range pools {
		size := &pool.Size
		switch {
		case len(size.Types) == 0:
			continue
		case karpenter.Starts(pool):
			// Its types were chosen as it was read, which the config's were not there for.
			if slices.ContainsFunc(size.Types, func(name model.Value) bool { return own[name.Text] != nil }) {
				size.Machines, size.Conflict = nil, nil
				resolveListed(pool, own)
			}
		case len(size.Machines) == 0:
			resolveListed(pool, own)
		}
		size.Misspelled = misspelledTypes(pool, own)
	}
}

func misspelledTypes(pool *model.Pool, own map[string]*model.Machine) (slips []model.MisspelledType) {
	for _, written := range pool.Size.Types {
		if !written.Known() || own[written.Text] != nil || machines.Lookup(written.Text) != nil {
			continue
		}
		meant, found := machines.Meant(written.Text)
		// Other clouds have names like AWS's, with other separators.
		sameCloud := pool.Platform != "" || !strings.Contains(meant, ".") || strings.Contains(written.Text, ".")
		found = found && sameCloud
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if !found && spelling.Typo(written.Text, name) {
				meant, found = name, true
			}
		}
		if found {
			written.Span = cmp.Or(written.Span, pool.Span)
			slips = append(slips, model.MisspelledType{Written: written, Meant: meant})
		}
	}
	return slips
}

func resolveListed(pool *model.Pool, own map[string]*model.Machine) {
	size, setup := &pool.Size, poolspec.SetupOf(pool)
	size.Listed = true
	for _, written := range size.Types {
		for name := range strings.SplitSeq(written.Text, ",") { // kOps allows a comma-separated list
			machine := own[name]
			if machine == nil && written.Known() {
				if row := lookupFor(pool, name); row != nil {
					machine = row.Machine(setup)
				}
			}
			switch {
			case machine == nil || !written.Known():
				size.Listed = false
			case !slices.Contains(size.Machines, machine):
				size.Machines = append(size.Machines, machine)
			}
		}
	}
	settleArch(pool)
}

// OpenStack's flavours often have the names of AWS's oldest types, with other sizes.
var ambiguousType = regexp.MustCompile(`^[cm][12]\.`)

func lookupFor(pool *model.Pool, name string) *machines.Type {
	if pool.Platform != model.EKS && ambiguousType.MatchString(name) {
		return nil
	}
	return machines.Lookup(name)
}

// settleArch replaces an arch that was guessed from the names of the types with the table's.
func settleArch(pool *model.Pool) {
	label := pool.Labels[poolspec.ArchKey]
	if !label.Guessed || !pool.Size.Listed {
		return
	}
	label.Guessed, label.Values = false, nil
	for _, machine := range pool.Size.Machines {
		arch := machine.Labels[poolspec.ArchKey]
		if arch == "" {
			return
		}
		if !slices.Contains(label.Values, arch) {
			label.Values = append(label.Values, arch)
		}
	}
	pool.Labels = maps.Clone(pool.Labels) // other clusters share them
	pool.Labels[poolspec.ArchKey] = label
}

// ResolveGPUTaints keeps the taint that GKE adds to a GPU pool only if the cluster has a pool without GPUs.
func ResolveGPUTaints(all []*model.Pool, closed bool) {
	hasGPUs := func(t model.Taint) bool { return t.Key.Is(poolspec.GPUKey) }
	if slices.ContainsFunc(all, func(pool *model.Pool) bool { return !slices.ContainsFunc(pool.Taints, hasGPUs) }) {
		return
	}
	for _, pool := range all {
		at := slices.IndexFunc(pool.Taints, func(t model.Taint) bool {
			return hasGPUs(t) && t.AddedBy == "GKE" && !t.Uncertain
		})
		if at < 0 || pool.Format == computeClassFormat.Name {
			continue
		}
		pool.Taints = slices.Clone(pool.Taints)
		if closed {
			pool.Taints = slices.Delete(pool.Taints, at, at+1)
			continue
		}
		pool.Taints[at].Uncertain = true
		pool.Gaps = append(slices.Clip(pool.Gaps), model.Gap{Part: "taint " + poolspec.GPUKey, Doubt: model.Doubt{
			Why:    "GKE adds it only if the cluster has a pool without GPUs",
			Remedy: model.Advice("list the cluster's other pools"), Span: pool.Taints[at].Span,
		}})
	}
}

package pools

import (
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// AddLaterLabels leaves unknown, on the pools that do not state them, the labels that something in the files sets on
// running nodes. Which nodes get them is not known, but their values are. A value that no pool states may also
// replace a stated one, as ready=true does ready=false. A Node from a cluster shows its own.
func AddLaterLabels(all []*model.Pool, lists []model.TaintList) {
	later := laterLabels(lists)
	unstated := map[string][]string{}
	for key, label := range later {
		unstated[key] = list.Without(label.Patterns, func(value string) bool {
			states := func(pool *model.Pool) bool { return slices.Contains(pool.Labels[key].Values, value) }
			return value == platform.AnyValue || slices.ContainsFunc(all, states)
		})
	}
	for _, pool := range all {
		if len(later) == 0 || pool.Type == model.LiveNode || pool.Type == model.NodeGroup || pool.PartialLabels {
			continue
		}
		pool.Labels = maps.Clone(pool.Labels)
		for key, label := range later {
			switch own := pool.Labels[key]; own.State {
			case model.LabelAbsent:
				pool.Labels[key] = label
			case model.LabelListed:
				own.Values = slices.Concat(own.Values, unstated[key])
				pool.Labels[key] = own
			default:
			}
		}
	}
}

func laterLabels(lists []model.TaintList) map[string]model.Label {
	later := map[string]model.Label{}
	for _, each := range lists {
		for _, set := range each.Labels {
			if !set.Key.Known() {
				continue
			}
			pattern, patterns := set.Value.Text, later[set.Key.Text].Patterns
			if !set.Value.Known() || platform.SetAtRunTime(set.Key.Text) {
				pattern = platform.AnyValue
			}
			if !slices.Contains(patterns, pattern) {
				later[set.Key.Text] = model.Label{
					State: model.LabelUnknown, Optional: true, Presumed: true, Span: set.Key.Span,
					Patterns: append(patterns, pattern),
				}
			}
		}
	}
	return later
}

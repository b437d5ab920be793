package query

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/pools"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/rules"
)

// Edit is what whatif does to each pool.
type Edit struct {
	// Taints and Labels are written as for kubectl taint and kubectl label.
	Taints, Labels []string
	MachineType    string
	// MaxNodes is nil if it stays.
	MaxNodes *int
	Remove   bool
}

// apply changes a copy of a pool. What it adds is placed at the pool, since it is written nowhere.
func (e Edit) apply(s *inventory.Result, pool *model.Pool) error {
	pool.Labels = maps.Collect(maps.All(pool.Labels))
	failures := []error{retaint(pool, e.Taints)}
	if e.MachineType != "" {
		failures = append(failures, resize(s, pool, e.MachineType))
	}
	for _, argument := range e.Labels {
		if err := relabel(pool, argument); err != nil {
			failures = append(failures, fmt.Errorf("--label %s: %w", argument, err))
		}
	}
	switch {
	case e.MaxNodes == nil:
	case pool.IsNode():
		failures = append(failures, fmt.Errorf("--max-nodes: %s is one node; take it out with --remove", pool.Title()))
	case *e.MaxNodes == 0:
		pool.NoNodes = pool.Span
	default:
		pool.Size.MaxNodes, pool.Size.MaxNodesAt, pool.Size.Resizable = *e.MaxNodes, pool.Span, false
		pool.NoNodes = model.Span{}
	}
	isMistake := func(err error) bool { return !errors.Is(err, errNoSuch) }
	return cmp.Or(append(list.Filter(failures, isMistake), failures...)...)
}

func relabel(pool *model.Pool, argument string) error {
	key, value, sets := strings.Cut(argument, "=")
	removes := false
	if !sets {
		key, removes = strings.CutSuffix(key, "-")
	}
	switch problems := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(value)...); {
	case !sets && !removes:
		return errors.New("write KEY=VALUE to set a label, or KEY- to remove one")
	case len(problems) > 0:
		return errors.New(problems[0])
	case sets:
		pool.Labels[key] = model.Label{State: model.LabelListed, Values: []string{value}, Own: true, Span: pool.Span}
	case placement.LabelOf(pool, key).State == model.LabelAbsent:
		return fmt.Errorf("%s has %w such label", pool.Title(), errNoSuch)
	default:
		pool.Labels[key] = model.Label{Span: pool.Span}
	}
	return nil
}

// errNoSuch says that a pool lacks what is to be removed. That is no mistake if another of the pools has it.
var errNoSuch = errors.New("no")

// splitAtZone returns a pool's nodes in a zone and those outside it. Either is nil if there can be none.
func splitAtZone(pool *model.Pool, zone string) (inside, outside *model.Pool) {
	const key = corev1.LabelTopologyZone
	entry := model.Requirement{
		Key: model.Literal(key), Operator: model.Literal("In"), Values: []model.Value{model.Literal(zone)},
	}
	probe := &model.Workload{Scheduling: model.Scheduling{NodeSelector: []model.Requirement{entry}}}
	verdict := placement.Admit(probe, model.NoCluster()).On(pool).Selector
	if verdict == placement.Blocked {
		return nil, pool
	}
	withZones := func(label model.Label) *model.Pool {
		part := *pool
		part.Labels = maps.Collect(maps.All(pool.Labels))
		part.Labels[key] = label
		return &part
	}
	rest := placement.LabelOf(pool, key)
	inside = withZones(model.Label{State: model.LabelListed, Values: []string{zone}, Span: rest.Span})
	if verdict == placement.Unknown {
		inside.Doubts = append(slices.Clip(pool.Doubts), model.Doubt{
			Span: pool.Span, Why: "the files do not tell the zones of pool " + pool.Name, Allows: model.Note,
		})
	}
	if rest.State != model.LabelListed {
		entry.Operator = model.Literal("NotIn")
		rest.State, rest.Limits = model.LabelOpen, append(slices.Clip(rest.Limits), entry)
		return inside, withZones(rest)
	}
	rest.Values = list.Without(rest.Values, func(each string) bool { return each == zone })
	if len(rest.Values) == 0 {
		return inside, nil
	}
	return inside, withZones(rest)
}

func retaint(pool *model.Pool, arguments []string) error {
	command := model.TaintList{Owner: model.Object{Name: "the command"}, Consumer: "kubectl"}
	command.Taints, command.Removals = poolspec.ParseTaintChanges(list.Map(arguments, model.Literal)...)
	checker := rules.WithAllRules(&model.Inventory{TaintLists: []model.TaintList{command}}, new(placement.Table))
	if mistakes := checker.Rest(); len(mistakes) > 0 {
		return errors.New(mistakes[0].Message + "; " + mistakes[0].Help)
	}
	// As in kubectl, taints are matched by key and effect, and a removal without an effect matches every effect.
	like := func(given model.Taint) func(model.Taint) bool {
		return func(other model.Taint) bool {
			sameEffect := given.Effect.Empty() || other.KubernetesEffect() == given.Effect.Text
			return sameEffect && other.Key.Is(given.Key.Text)
		}
	}
	taints := slices.Clone(pool.Taints)
	var lacking error
	for _, removal := range command.Removals {
		switch {
		case slices.ContainsFunc(command.Taints, like(removal)):
			return fmt.Errorf("the command both sets and removes the taint %s, so kubectl refuses it",
				removal.Key.Text)
		case !slices.ContainsFunc(taints, like(removal)):
			name := strings.TrimSuffix(removal.Key.Text+":"+removal.Effect.Text, ":")
			lacking = fmt.Errorf("%s has %w taint %s to remove", pool.Title(), errNoSuch, name)
		}
		taints = slices.DeleteFunc(taints, like(removal))
	}
	for _, taint := range command.Taints {
		taint.Span = pool.Span
		taints = append(slices.DeleteFunc(taints, like(taint)), taint)
	}
	pool.Taints = taints
	return lacking
}

// resize gives a pool another machine type, and the labels that follow from it.
func resize(s *inventory.Result, pool *model.Pool, machineType string) error {
	if hasType := len(pool.Size.Types) > 0 || pool.Type == model.NodeGroup; !hasType || pool.IsNode() {
		return fmt.Errorf("%s names no machine type that could be replaced", pool.Title())
	}
	for _, old := range pool.Size.Machines {
		for key := range old.Labels {
			pool.Labels[key] = model.Label{State: model.LabelUnknown}
		}
	}
	name := model.Value{Text: machineType, Type: model.String, Span: pool.Span}
	pool.Size.Types, pool.Size.Machines, pool.Size.Ceiling = []model.Value{name}, nil, nil
	pools.ResolveMachines([]*model.Pool{pool}, s.Config.Machines)
	if len(pool.Size.Machines) != 1 {
		return fmt.Errorf(
			"unknown machine type %q; check its spelling, or describe it under machines in .taintlint.yaml",
			machineType)
	}
	labels := map[string]string{corev1.LabelInstanceTypeStable: machineType}
	maps.Copy(labels, pool.Size.Machines[0].Labels)
	for key, value := range labels {
		pool.Labels[key] = model.Label{State: model.LabelListed, Values: []string{value}}
	}
	return nil
}

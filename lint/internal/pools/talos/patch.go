package talos

import (
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// This file applies Talos's config patches: strategic merges, and JSON patches.

const (
	kubeNodeConfig = "KubeNodeConfig"
	hostnameConfig = "HostnameConfig"
)

// talosConfig holds the documents of a machine's config that bear on placement. Any may be nil.
type talosConfig struct{ main, node, host *document.Node }

// nodeName returns the name under which the machine registers, given the hostname that it has unless a patch sets one.
func (c talosConfig) nodeName(hostname model.Value) model.Value {
	name := c.host.Get("hostname").Scalar().Or(c.main.At("machine.network.hostname").Scalar()).Or(hostname)
	switch keepsDomain := c.main.At("machine.kubelet.registerWithFQDN").Scalar(); {
	case !keepsDomain.Known():
		name.Type = model.Hole
	case !keepsDomain.True():
		name.Text, _, _ = strings.Cut(name.Text, ".")
	}
	name.Text = strings.ReplaceAll(name.Text, "_", "-")
	return name
}

// patched returns the config with one document of a patch applied, and whether its effect is known.
func (c talosConfig) patched(patch document.Document) (talosConfig, bool) {
	known := true
	switch {
	case patch.Root.Is(model.List):
		known = !patch.Root.Incomplete()
		for _, operation := range patch.Root.Items {
			main, understood := applyOperation(c.main, operation)
			c.main, known = main, known && understood
		}
	case !patch.Root.Is(model.Map):
		known = !patch.Root.Present()
	case patch.Kind == kubeNodeConfig:
		c.node = mergeTalos(c.node, patch.Root)
	case patch.Kind == hostnameConfig:
		c.host = mergeTalos(c.host, patch.Root)
	case patch.Kind == "":
		c.main = mergeTalos(c.main, patch.Root)
	}
	return c, known
}

// isDeletion holds for "$patch: delete". Where variables are substituted, it is written with "$$".
func isDeletion(node *document.Node) bool {
	return node.Get("$patch").Scalar().Is("delete") || node.Get("$$patch").Scalar().Is("delete")
}

// mergeTalos merges maps and appends lists. It returns nil for what the patch deletes.
// https://github.com/siderolabs/talos/blob/19f15a840ccc/pkg/machinery/config/merge/merge.go
var mergeTalos = document.Merger{
	Unset:         document.IsNull,
	AddsUnsetKeys: true, // a label without a value
	Deletes:       isDeletion,
	Lists:         appendTalos,
}.Merge

func appendTalos(base, patch *document.Node) *document.Node {
	merged := patch.Copy()
	merged.Items = list.Without(base.List(), func(item *document.Node) bool {
		return slices.ContainsFunc(patch.Items, func(later *document.Node) bool { return supersedes(later, item) })
	})
	merged.Items = append(merged.Items, list.Without(patch.Items, isDeletion)...)
	merged.Partial = patch.Partial || base.Incomplete()
	return merged
}

// supersedes reports whether a patch's item deletes or repeats a taint in a list.
func supersedes(later, taint *document.Node) bool {
	sameKey := later.Str("key") != "" && later.Str("key") == taint.Str("key")
	replaces := isDeletion(later) || later.Str("effect") == taint.Str("effect")
	return sameKey && replaces
}

// placementPointers are the settings that are read, as JSON pointers.
var placementPointers = []string{
	"/machine/nodeLabels", "/machine/nodeTaints", "/machine/kubelet/extraConfig/registerWithTaints",
	"/machine/kubelet/extraArgs/register-with-taints", "/machine/kubelet/extraArgs/node-labels",
	"/machine/network/hostname", "/machine/kubelet/registerWithFQDN",
	"/cluster/allowSchedulingOnControlPlanes", "/cluster/allowSchedulingOnMasters",
}

func touchesPlacement(pointer string) bool {
	return slices.ContainsFunc(placementPointers, func(setting string) bool {
		return strings.HasPrefix(pointer+"/", setting+"/") || strings.HasPrefix(setting, pointer+"/")
	})
}

func isTalosJSONPatch(root *document.Node) bool {
	return slices.ContainsFunc(root.List(), func(operation *document.Node) bool {
		pointer := operation.Str("path")
		return operation.Str("op") != "" && pointer != "" && touchesPlacement(pointer)
	})
}

// applyOperation applies one operation of a JSON patch, and reports whether its effect is known.
func applyOperation(root, operation *document.Node) (*document.Node, bool) {
	pointer, op := operation.Get("path").Scalar(), operation.Str("op")
	movesAway := op == "move" && touchesPlacement(operation.Str("from"))
	isElsewhere := !touchesPlacement(pointer.Text) && !movesAway
	sets := op == "add" || op == "replace"
	switch {
	case op == "test" || isElsewhere:
		return root, true
	case !pointer.Known() || !strings.HasPrefix(pointer.Text, "/"):
		return root, false
	case op == "remove":
		return setAt(root, pointerSteps(pointer), nil, false), true
	case sets && operation.Get("value") != nil:
		return setAt(root, pointerSteps(pointer), operation.Get("value"), op == "add"), true
	}
	return root, false
}

func pointerSteps(pointer model.Value) []model.Value {
	var steps []model.Value
	start := 1
	for text := range strings.SplitSeq(pointer.Text[1:], "/") {
		step := poolspec.Substring(pointer, start, start+len(text))
		step.Text = document.PointerKey(text)
		step.Span.Derived = step.Span.Derived || step.Text != text
		steps = append(steps, step)
		start += len(text) + 1
	}
	return steps
}

// setAt returns a copy of a tree with a value set, or removed if it is nil. Missing parents are made, since Talos generates them.
func setAt(node *document.Node, steps []model.Value, value *document.Node, inserts bool) *document.Node {
	if len(steps) == 0 {
		return value
	}
	step, rest := steps[0], steps[1:]
	removesNothing := !node.Present() && value == nil
	if node.Is(model.Hole) || removesNothing {
		return node
	}
	if node.Is(model.List) || step.Text == "-" {
		list := document.NewList(step.Span, slices.Clone(node.List())...)
		list.Partial = node.Incomplete()
		index, err := strconv.Atoi(step.Text)
		addsItem := inserts && len(rest) == 0
		if err != nil || index < 0 || index >= len(list.Items) || addsItem {
			list.Items = append(list.Items, setAt(nil, rest, value, inserts)) // the order of taints does not matter
		} else {
			list.Items[index] = setAt(list.Items[index], rest, value, inserts)
		}
		list.Items = slices.DeleteFunc(list.Items, func(item *document.Node) bool { return item == nil })
		return list
	}
	changed := document.NewMap(step.Span)
	if node.Is(model.Map) {
		changed = node.Copy()
	}
	if below := setAt(changed.Get(step.Text), rest, value, inserts); below != nil {
		changed.Put(step, below)
	} else {
		changed = changed.Without(step.Text)
	}
	return changed
}

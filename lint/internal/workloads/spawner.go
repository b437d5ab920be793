package workloads

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// The traits of KubeSpawner that decide where a server runs.
const (
	traitSelector    = "node_selector"
	traitTolerations = "tolerations"
	traitRequired    = "node_affinity_required"
	traitPreferred   = "node_affinity_preferred"
	traitMemory      = "mem_guarantee"
	traitMemoryLimit = "mem_limit"
	traitCPU         = "cpu_guarantee"
	traitCPULimit    = "cpu_limit"
	traitExtra       = "extra_resource_guarantees"
	traitExtraLimits = "extra_resource_limits"
	traitPodConfig   = "extra_pod_config"
)

// https://github.com/jupyterhub/kubespawner/blob/main/kubespawner/spawner.py
var spawnerTraits = []string{
	traitSelector, traitTolerations, traitRequired, traitPreferred, traitMemory, traitMemoryLimit,
	traitCPU, traitCPULimit, traitExtra, traitExtraLimits, traitPodConfig,
}

// spawner holds the traits of a KubeSpawner, or of BinderHub's builder, by their names.
type spawner map[string]*document.Node

// overridden returns the traits after a kubespawner_override: a map is merged, and anything else replaces.
func (s spawner) overridden(override *document.Node) spawner {
	next := spawner{}
	for _, name := range spawnerTraits {
		switch value := override.Get(name); {
		case value == nil:
			next[name] = s[name]
		case value.Is(model.Map):
			next[name] = updated(s[name], value)
		default:
			next[name] = value
		}
		if override.Is(model.Map) && override.Partial && override.Get(name) == nil {
			next[name] = holeAt(override.Span)
		}
	}
	return next
}

// updated merges maps at any depth. A null removes a key.
func updated(base, top *document.Node) *document.Node {
	merged := document.NewMap(top.Span)
	merged.Partial = top.Partial || base.Incomplete()
	merged.Fields = slices.Clone(base.Entries())
	for _, field := range top.Fields {
		switch {
		case !field.Value.Present():
			merged = merged.Without(field.Key.Text)
		case field.Value.Is(model.Map):
			merged.Put(field.Key, updated(merged.Get(field.Key.Text), field.Value))
		default:
			merged.Put(field.Key, field.Value)
		}
	}
	return merged
}

// podSpec returns the spec that the traits give.
func (s spawner) podSpec(at model.Span) *document.Node {
	spec := document.NewMap(at)
	putPresent(spec, "nodeSelector", s[traitSelector])
	putPresent(spec, "tolerations", inKeyOrder(s[traitTolerations]))
	affinity := document.NewMap(at)
	if terms := inKeyOrder(s[traitRequired]); terms.Filled() {
		putPresent(affinity, required, document.MapOf("nodeSelectorTerms", terms))
	}
	putPresent(affinity, preferred, inKeyOrder(s[traitPreferred]))
	if affinity.Filled() {
		putPresent(spec, "affinity", document.MapOf("nodeAffinity", affinity))
	}
	for _, field := range s[traitPodConfig].Entries() {
		switch key := spelling.CamelCase(field.Key.Text); key {
		case "nodeSelector", "tolerations", "affinity", "nodeName", "runtimeClassName":
			putPresent(spec, key, field.Value)
		}
	}
	resources := document.NewMap(at)
	putPresent(resources, "requests", s.amounts(traitCPU, traitMemory, traitExtra, at))
	putPresent(resources, "limits", s.amounts(traitCPULimit, traitMemoryLimit, traitExtraLimits, at))
	putPresent(spec, "resources", resources)
	return spec.Map(asSpawnerReads)
}

// asSpawnerReads takes the fields of Kubernetes' objects in Python's spelling too, and leaves open what is filled in
// for each user.
func asSpawnerReads(node *document.Node) *document.Node {
	if node.Is(model.String) && strings.Contains(node.Text, "{") {
		node.Type = model.Hole
	}
	for i, field := range node.Fields {
		switch key := spelling.CamelCase(field.Key.Text); key {
		case "matchExpressions", "matchFields", "tolerationSeconds":
			node.Fields[i].Key.Text = key
		}
	}
	return node
}

func (s spawner) amounts(cpu, memory, extra string, at model.Span) *document.Node {
	amounts := document.NewMap(at)
	amounts.Partial = s[extra].Incomplete()
	if isGiven(s[cpu]) {
		putPresent(amounts, "cpu", s[cpu])
	}
	if isGiven(s[memory]) {
		putPresent(amounts, "memory", byteSize(s[memory]))
	}
	for _, field := range s[extra].Entries() {
		amounts.Put(field.Key, field.Value)
	}
	return amounts
}

// isGiven is false for zero too, which the spawner leaves out.
func isGiven(amount *document.Node) bool {
	if amount.Is(model.Hole) {
		return true
	}
	return amount.Present() && amount.Text != "0"
}

var spawnerSize = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)[KMGT]$`)

// byteSize returns a size of JupyterHub's as a quantity. Its units are powers of 1024, and it takes no others.
func byteSize(size *document.Node) *document.Node {
	switch {
	case size.Is(model.Number):
		return size
	case size.Is(model.String) && spawnerSize.MatchString(size.Text):
		at := size.Span
		at.Derived = true
		return document.NewScalar(model.String, size.Text+"i", at)
	}
	return holeAt(size.Span)
}

// refusedSizes returns those of some traits that have a unit of Kubernetes', which JupyterHub does not take.
func (s spawner) refusedSizes(reader string, traits ...string) (bad []model.BadQuantity) {
	for _, name := range traits {
		size := s[name].Scalar()
		number, found := strings.CutSuffix(size.Text, "i")
		if found && size.Type == model.String && spawnerSize.MatchString(number) {
			bad = append(bad, model.BadQuantity{
				Fault: model.Malformed, Resource: "memory", Written: size, Reader: reader,
			})
		}
	}
	return bad
}

// inKeyOrder returns the list that a trait stands for, which may be written as a map.
func inKeyOrder(trait *document.Node) *document.Node {
	if !trait.Is(model.Map) {
		return trait
	}
	list := document.NewList(trait.Span)
	list.Partial = trait.Partial
	byKey := func(a, b document.Field) int { return cmp.Compare(a.Key.Text, b.Key.Text) }
	for _, field := range slices.SortedFunc(slices.Values(trait.Fields), byKey) {
		list.Items = append(list.Items, field.Value)
	}
	return list
}

// ignoredKeys returns the keys of a map that are one of some traits in another spelling.
func ignoredKeys(reader string, section *document.Node, traits []string) (slips []model.Oddity) {
	for _, field := range section.Entries() {
		if meant := traitLike(field.Key.Text, traits); meant != "" && meant != field.Key.Text && field.Value.Filled() {
			slips = append(slips, ignoredBy(reader, model.Misspelled, field.Key, meant))
		}
	}
	return slips
}

// traitLike returns the trait that a key is but for its case, its underscores or a plural.
func traitLike(key string, traits []string) string {
	fold := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "s")
	}
	folded := fold(key)
	if folded == "extratoleration" { // the chart's name
		folded = "toleration"
	}
	if at := slices.IndexFunc(traits, func(name string) bool { return fold(name) == folded }); at >= 0 {
		return traits[at]
	}
	return ""
}

func ignoredBy(reader string, kind model.OddityKind, key model.Value, want string) model.Oddity {
	return model.Oddity{
		Kind: kind, Section: model.InSelector, Field: key.Text, Found: key, Want: want, Reader: reader,
		Doubts: []model.Doubt{{
			Kind:   model.DoubtUnknownKind,
			Span:   key.Span,
			Allows: model.Warning,
			Why:    "a subclass or a hook may read it",
		}},
	}
}

// userTolerations are those that JupyterHub's chart gives to servers, and BinderHub to builds. The user wrote neither.
func userTolerations(at model.Span) *document.Node {
	tolerations := document.NewList(at)
	for i, key := range []string{"hub.jupyter.org/dedicated", "hub.jupyter.org_dedicated"} {
		at.Derived, at.StandIn = true, uint32(i+1)
		toleration := textMap(at, "key", key, "operator", "Equal", "value", "user", "effect", "NoSchedule")
		tolerations.Items = append(tolerations.Items, toleration)
	}
	return tolerations
}

func textMap(at model.Span, keysAndValues ...string) *document.Node {
	node := document.NewMap(at)
	for pair := range slices.Chunk(keysAndValues, 2) {
		putPresent(node, pair[0], document.NewScalar(model.String, pair[1], at))
	}
	return node
}

func putPresent(into *document.Node, key string, value *document.Node) {
	if value.Present() {
		into.Put(model.Value{Type: model.String, Text: key, Span: value.Span}, value)
	}
}

func holeAt(at model.Span) *document.Node { return document.NewScalar(model.Hole, "", at) }

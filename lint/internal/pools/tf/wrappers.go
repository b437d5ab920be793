package tf

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/terraform"
	"github.com/taintlint/taintlint/lint/model"
)

// This file reads a module whose code is not at hand as the public module whose inputs it takes.

// shape is a public module's way of listing pools.
type shape struct {
	consumer string
	// lists matches the inputs that list pools. A pool has a field that mark matches.
	lists, mark *regexp.Regexp
	// inputs and fields are the labels and taints that read understands, in the call and in a pool.
	inputs, fields []string
	read           func(r *poolspec.Reading, lists []string)
}

var eksFields = []string{"labels", "k8s_labels", "kubernetes_labels", "taints", "k8s_taints", "kubernetes_taints"}

var shapes = []shape{
	{
		consumer: "Terraform", lists: regexp.MustCompile(`^(eks|self)_managed_node_groups$|^worker_groups`),
		mark: regexp.MustCompile(``), fields: eksFields, read: readEKSWrapper,
	},
	{
		consumer: "Terraform", lists: regexp.MustCompile(`^(managed_)?node_groups$`),
		mark: regexp.MustCompile(`^instance_types$`), fields: eksFields, read: readEKSWrapper,
	},
	{
		consumer: "Terraform", lists: regexp.MustCompile(`^node_pools$`), mark: regexp.MustCompile(`^machine_type$`),
		inputs: []string{"node_pools_labels", "node_pools_taints"},
		read:   func(r *poolspec.Reading, _ []string) { readGKEModule(r) },
	},
	{
		consumer: "AKS", lists: regexp.MustCompile(`(node|agent)_?pools$`),
		mark:   regexp.MustCompile(`^(vm_size|kubernetes_cluster_id)$`),
		inputs: []string{"agents_labels", "agents_taints"}, fields: []string{"node_labels", "node_taints"},
		read: readAKSWrapper,
	},
}

func isWrapper(r *poolspec.Reading) bool { return r.Block.Unread.Doubt.Exists() }

// wrapperKind reports whether a call has the inputs of a public module.
func wrapperKind(block terraform.Block) (resource, bool) {
	inputs := withListedPools(block.Body)
	for _, each := range shapes {
		var lists []string
		for _, field := range inputs.Fields {
			if each.lists.MatchString(field.Key.Text) && anyField(field.Value, each.mark) != nil {
				lists = append(lists, field.Key.Text)
			}
		}
		if len(lists) == 0 {
			continue
		}
		kind := resource{consumer: each.consumer, read: func(r *poolspec.Reading) { each.guess(r, inputs, lists) }}
		kind.joins = clusterArguments
		namesItsCluster := block.Body.Field("cluster") != nil || block.Body.Field("cluster_id") != nil
		if !namesItsCluster && !poolSource.MatchString(block.Body.Str("source")) {
			kind.creates = paths{"cluster_name", "name"}
		}
		return kind, true
	}
	return resource{}, false
}

// poolInput matches an input that is named for a pool, such as system_node_pool_vm_size.
var poolInput = regexp.MustCompile(`^(\w+_node_?pool)_(\w+)$`)

// withListedPools returns a call's inputs with its pools in a list, where it spells them out: as all that a module for
// one pool takes, or with a prefix for each pool.
func withListedPools(call *document.Node) *document.Node {
	inputs, pools := call.Copy(), document.NewMap(call.Span)
	isList := func(field document.Field) bool { return otherLists.MatchString(field.Key.Text) }
	if poolSource.MatchString(call.Str("source")) && !slices.ContainsFunc(call.Fields, isList) {
		name := "node_pools"
		if call.Field("instance_types") != nil {
			name = "managed_node_groups"
		}
		if call.Field("machine_type") == nil { // GKE's module keeps labels and taints apart from its pools
			inputs.Fields = []document.Field{{Key: model.Literal(name), Value: document.NewList(call.Span, call)}}
		}
		return inputs
	}
	inputs.Fields = slices.DeleteFunc(inputs.Fields, func(field document.Field) bool {
		parts := poolInput.FindStringSubmatch(field.Key.Text)
		if parts == nil || call.Field(parts[1]+"_vm_size") == nil {
			return false
		}
		if !call.Get(parts[1] + "_enabled").Scalar().Is("false") {
			pool := cmp.Or(pools.Get(parts[1]), document.NewMap(field.Key.Span))
			pool.Put(model.Value{Text: parts[2], Type: model.String, Span: field.Key.Span}, field.Value)
			pools.Put(model.Literal(parts[1]), pool)
		}
		return true
	})
	if pools.Filled() {
		inputs.Put(model.Literal(prefixedPools), pools)
	}
	return inputs
}

const prefixedPools = "prefixed_node_pools"

// addsToAnother reports whether a wrapper is given the name of a cluster that something else makes.
func addsToAnother(r *poolspec.Reading, clusters []rootCluster) bool {
	if !isWrapper(r) {
		return false
	}
	name := r.Root.Get("cluster_name").Scalar()
	isNamed := func(c rootCluster) bool { return c.block.Names(name) || name.Is(c.declaration.Cluster) }
	makesOne := func(other *terraform.Root) bool { return slices.ContainsFunc(other.Blocks, MakesCluster) }
	return slices.ContainsFunc(clusters, isNamed) || slices.ContainsFunc(r.TerraformRoot.GiversOf(name), makesOne)
}

// anyField returns the first field of any pool in a list or map whose name matches, and is not among some.
func anyField(pools *document.Node, name *regexp.Regexp, except ...string) *document.Field {
	for _, pool := range valuesOf(pools).List() {
		for _, field := range pool.Entries() {
			if name.MatchString(field.Key.Text) && field.Value.Filled() && !slices.Contains(except, field.Key.Text) {
				return &field
			}
		}
	}
	return nil
}

// guess reads the pools, and takes back what only the public module's own code would prove.
func (s shape) guess(r *poolspec.Reading, inputs *document.Node, lists []string) {
	earlier, unread := len(r.Found.TaintLists), r.Block.Unread.Doubt
	r.Root = inputs.Map(withCloudsEffect)
	s.read(r, lists)
	for i := earlier; i < len(r.Found.TaintLists); i++ {
		r.Found.TaintLists[i].Oddities = nil
	}
	other := s.otherSetting(r.Root, lists)
	for _, d := range r.Drafts {
		if slices.ContainsFunc(d.Size.Types, func(each model.Value) bool { return each.Span.IsZero() }) {
			d.Size.Types = nil
		}
		if d.Size.MaxNodesAt == d.Span {
			d.Size.MaxNodes = 0
		}
		if other != nil {
			d.UnknownBecause(other.Key.Span, unread.Why, unread.Remedy)
		}
		d.Doubts = append(d.Doubts, model.Doubt{
			Kind: "wrapper-module", Span: unread.Span, Remedy: unread.Remedy, Allows: model.Warning,
			Why: unread.Why + ", so it is read as the public module whose inputs it takes",
		})
	}
	for _, field := range r.Root.Fields {
		isOtherList := otherLists.MatchString(field.Key.Text) && !slices.Contains(lists, field.Key.Text)
		if isOtherList && field.Value.Filled() && field.Value.Type != model.Bool {
			r.Declaration.MorePools = OpenBy(unread)
		}
	}
}

var (
	otherLists = regexp.MustCompile(`(node|agent)_?(pool|group)s$|karpenter.*(pools?|provisioners?)$`)
	// A call's plain labels, and any resource's, are the cloud's.
	nodeInputs = regexp.MustCompile(`taint|(node|nodes|pool|pools|k8s|kubernetes)_labels$`)
	nodeFields = regexp.MustCompile(`taint|^((node|k8s|kubernetes|additional|extra)_)?labels?$`)
)

// otherSetting returns labels or taints that have a name which the public module does not know, or nil.
func (s shape) otherSetting(call *document.Node, lists []string) *document.Field {
	found := anyField(document.NewList(call.Span, call), nodeInputs, s.inputs...)
	for _, name := range lists {
		found = cmp.Or(found, anyField(call.Get(name), nodeFields, s.fields...))
	}
	return found
}

var cloudsEffects = map[string]string{
	"NoSchedule": "NO_SCHEDULE", "PreferNoSchedule": "PREFER_NO_SCHEDULE", "NoExecute": "NO_EXECUTE",
}

// withCloudsEffect translates the effect of a taint, as a wrapper may.
func withCloudsEffect(node *document.Node) *document.Node {
	if effect := node.Field("effect"); effect != nil && cloudsEffects[effect.Value.Text] != "" {
		effect.Value.Text, effect.Value.Span.Derived = cloudsEffects[effect.Value.Text], true
	}
	return node
}

func readEKSWrapper(r *poolspec.Reading, _ []string) {
	readEKSModule(r)
	groupFamily{groups: "managed_node_groups", managed: true}.read(r)
}

func readAKSWrapper(r *poolspec.Reading, lists []string) {
	switch {
	case r.At(r.Root, "agents_size", "agents_pool_name") != nil:
		readAKSSystemPool(r)
	case r.Root.Get("default_node_pool").Is(model.Map):
		aksNodePool.Under("default_node_pool").Read(r)
	case r.At(r.Root.Get(prefixedPools), "system_node_pool", "default_node_pool") != nil:
	case r.Declaration.Whole:
		r.Declaration.MorePools = OpenBy(r.Block.Unread.Doubt)
		r.Declaration.MorePools.Why = "its system pool is not known, since " + r.Block.Unread.Doubt.Why
	}
	for _, name := range lists {
		eachEntry(r, name, func(key model.Value, spec *document.Node) {
			aksNodePool.Fill(r.NewPool(spec.Get("name").Scalar(), key), spec, model.Value{})
		})
	}
}

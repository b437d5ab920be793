// Package karpenter reads NodePools, Provisioners and the built-in pools of EKS Auto Mode.
//
// A pool's requirements become labels, each with a set of values. They and its limits narrow the cloud's machine
// types, and the types that are left settle further labels. A pod may choose any well-known label that is still free.
package karpenter

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// The formats of Karpenter's pools. A Provisioner is the NodePool of releases before v1beta1.
var (
	NodePoolFormat = poolspec.Format{
		Name: "karpenter", Consumer: model.Karpenter, Groups: []string{"karpenter.sh"}, Kinds: []string{"NodePool"},
		Read: readNodePool,
	}
	ProvisionerFormat = poolspec.Format{
		Name: "karpenter-provisioner", Consumer: model.Karpenter, Groups: []string{"karpenter.sh"},
		Kinds: []string{"Provisioner"}, Read: readProvisioner,
	}
)

// Starts reports whether Karpenter makes the pool's nodes.
func Starts(pool *model.Pool) bool {
	return pool.Format == NodePoolFormat.Name || pool.Format == ProvisionerFormat.Name
}

func readNodePool(r *poolspec.Reading) {
	d := r.ObjectPool()
	template := r.Root.At("spec.template")
	spec := template.Get("spec")
	readLabels(d, template.Get("metadata", "labels"))
	d.NameLabel(platform.KarpenterPoolKey, r.Root.At("metadata.name").Scalar())
	d.FindStrayTaints(r.Root, "spec.template.spec.taints")
	d.FindStrays(r.Root, model.InLabels, paths{"spec.template.metadata.labels"},
		paths{"spec.labels", "spec.metadata.labels", "spec.template.labels", "spec.template.spec.labels",
			"spec.template.spec.metadata.labels"})
	karpenterTaints(d, spec, true)
	readLimits(d, r.Root.At("spec.limits"))
	readReplicas(d, r.Root.At("spec.replicas").Scalar())
	readKarpenterKubelet(d, spec.Get("kubelet")) // v1 moved it to the node class

	class := spec.Get("nodeClassRef")
	r.Declaration.DiscoveryTag = classDiscoveryTag(r, class.Str("name"))
	provider := class.Str("group")
	if provider == "" { // v1beta1 names the class by its apiVersion, or by its name alone
		provider, _, _ = strings.Cut(class.Str("apiVersion"), "/")
	}
	r.Declaration.Cloud = strings.Replace(provider, autoModeProvider, poolspec.AWSProvider, 1)
	readRequirements(d, spec.Get("requirements"), nil)
	sizeNodePool(d, provider, class.Get("name").Scalar())
	addNodeClass(d, provider, class.Get("name").Scalar())
	addWellKnownLabels(d, provider)
}

func readProvisioner(r *poolspec.Reading) {
	d := r.ObjectPool()
	spec := r.Root.Get("spec")
	readLabels(d, spec.Get("labels"))
	d.NameLabel(platform.ProvisionerKey, r.Root.At("metadata.name").Scalar())
	d.FindStrayTaints(r.Root, "spec.taints")
	d.FindStrays(r.Root, model.InLabels, paths{"spec.labels"},
		paths{"spec.metadata.labels", "spec.template.metadata.labels", "spec.provider.labels"})
	karpenterTaints(d, spec, false)
	readLimits(d, spec.At("limits.resources"))
	readKarpenterKubelet(d, spec.Get("kubeletConfiguration"))
	readRequirements(d, spec.Get("requirements"), map[string]string{
		poolspec.OSKey: "linux", poolspec.ArchKey: "amd64", poolspec.CapacityTypeKey: "on-demand",
	})
	if !limitsHardware(d, poolspec.AWSProvider) {
		d.DefaultLabel("karpenter.k8s.aws/instance-category",
			poolspec.ListedLabel(model.Literal("c"), model.Literal("m"), model.Literal("r")))
	}
	chooseTypes(d, poolspec.AWSProvider)
	addWellKnownLabels(d, poolspec.AWSProvider)
}

func readLabels(d *poolspec.Draft, labels *document.Node) {
	written := model.TaintList{Owner: d.Owner, Consumer: model.Karpenter}
	document.Shapes{Section: model.InLabels, Oddities: &written.Oddities}.Expect(labels, "labels", model.Map)
	d.Reading.AddTaintList(written)
	d.ReadLabels(labels)
}

// karpenterTaints reads taints and startupTaints. Every entry of "taints" is permanent, even one with a well-known start-up key.
func karpenterTaints(d *poolspec.Draft, spec *document.Node, refusesEmptyValue bool) {
	d.NoteDuplicate(spec, "taints")
	d.NoteOpen(spec)
	lasting := poolspec.WrittenList{Shape: poolspec.KubernetesTaints}
	startup := poolspec.WrittenList{Shape: poolspec.KubernetesTaints}
	lasting.Read(spec.Get("taints"))
	startup.Read(spec.Get("startupTaints"))
	d.AddWrittenTaints(&lasting, func(string) bool { return false })
	for _, taint := range startup.Taints {
		taint.Transient = true
		d.AddTaint(taint)
	}
	// Karpenter checks the two as one list, in which no key and effect may repeat.
	d.Reading.AddTaintList(model.TaintList{
		Owner: d.Owner, Consumer: d.Reading.Format.Consumer,
		Taints:   slices.Concat(lasting.Taints, startup.Taints),
		Oddities: slices.Concat(lasting.Oddities, startup.Oddities),
	})
	refused := poolspec.WrittenList{TaintList: model.TaintList{Owner: d.Owner, Consumer: d.Reading.Format.Consumer}}
	for _, taint := range d.Taints {
		if refusesEmptyValue && taint.Value.Type == model.String && taint.Value.Text == "" {
			refused.Shapes().Record(model.Oddity{
				Kind: model.WrongShape, Field: "an empty value", Found: taint.Value, Want: "left out",
			})
		}
	}
	d.Reading.AddTaintList(refused.TaintList)
}

func freezeAt(d *poolspec.Draft, limits *document.Node) {
	for _, resource := range []string{"cpu", "memory", "nodes"} {
		if limit := limits.Get(resource); poolspec.IsZero(limit) {
			d.Frozen = limit.Span
		}
	}
}

// readRequirements turns the pool's requirements into labels. defaults apply to the keys that they leave out.
func readRequirements(d *poolspec.Draft, list *document.Node, defaults map[string]string) {
	if list.Incomplete() {
		d.UnknownLabels(list.Value)
	}
	keepWritten(d, list)
	byKey := map[string][]model.Requirement{}
	for _, item := range list.List() {
		requirement := item.Requirement()
		switch {
		case !requirement.Key.Known():
			d.UnknownLabels(requirement.Key)
		case list.Partial && item.Conditional:
			d.LeaveUnknown(platform.CurrentKey(requirement.Key.Text))
		default:
			key := platform.CurrentKey(requirement.Key.Text)
			byKey[key] = append(byKey[key], exclusiveBound(requirement))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		noteContradiction(d, key, byKey[key])
		d.DefaultLabel(key, requiredLabel(key, byKey[key]))
	}
	for key, value := range defaults {
		if !d.PartialLabels {
			d.DefaultLabel(key, poolspec.FixedLabel(value, d.Span))
		}
	}
}

// keepWritten keeps the requirements that can be read whole, and their mistakes of shape.
func keepWritten(d *poolspec.Draft, list *document.Node) {
	written := model.TaintList{Owner: d.Owner, Consumer: model.Karpenter}
	shapes := document.Shapes{Section: model.InLabels, Oddities: &written.Oddities}
	for _, item := range shapes.List(list, "requirements") {
		earlier := len(written.Oddities)
		shapes.Struct(item, "requirement", "key", "operator", "values", "minValues")
		shapes.Expect(item.Get("values"), "values", model.List)
		r := model.PoolRequirement{Requirement: item.Requirement(), MinValues: item.Get("minValues").Scalar()}
		for i, value := range r.Values {
			r.Values[i] = d.AsConsumed(value)
		}
		if len(written.Oddities) == earlier && !item.Incomplete() && !slices.ContainsFunc(r.Values, poolspec.IsHole) {
			d.Requirements = append(d.Requirements, r)
		}
	}
	d.Reading.AddTaintList(written)
}

// noteContradiction records the requirements on a key that no node meets, whatever its type. Karpenter intersects
// them with the pool's labels:
// https://github.com/kubernetes-sigs/karpenter/blob/main/pkg/controllers/provisioning/scheduling/nodeclaimtemplate.go
func noteContradiction(d *poolspec.Draft, key string, requirements []model.Requirement) {
	if d.Reading.Template || d.Size.Conflict != nil {
		return
	}
	declared := d.Labels[key]
	if value, single := declared.Single(); single && len(platform.Allowed(key, declared.Values, requirements)) == 0 {
		d.Size.Conflict = &model.Conflict{Key: key, Span: requirements[0].Span, Declared: value, NamedAt: declared.Span}
		d.Labels[key] = model.Label{Refused: true, Span: declared.Span}
		return
	}
	_, isKnownCloud := karpenterProviders[cmp.Or(d.Reading.Declaration.Cloud, poolspec.AWSProvider)]
	mayExist := func(value model.Value) bool { return !value.Known() || slices.Contains(finiteValues[key], value.Text) }
	for _, r := range requirements {
		asksForSome := r.Operator.Is("In") && len(r.Values) > 0
		if isKnownCloud && finiteValues[key] != nil && asksForSome && !slices.ContainsFunc(r.Values, mayExist) {
			first := r.Values[0]
			d.Size.Conflict = &model.Conflict{
				Key: key, Span: first.Span, Impossible: first.Text, Offered: finiteValues[key],
			}
			d.LeaveUnknown(key) // so that no pod is told to copy the mistake
		}
	}
}

// exclusiveBound rewrites Karpenter's own Gte and Lte as Kubernetes' Gt and Lt.
func exclusiveBound(r model.Requirement) model.Requirement {
	step, inclusive := map[string]int{"Gte": -1, "Lte": 1}[r.Operator.Text]
	if inclusive && len(r.Values) == 1 {
		if bound, err := strconv.Atoi(r.Values[0].Text); err == nil && bound+step >= 0 {
			r.Operator.Text = r.Operator.Text[:2]
			r.Values = []model.Value{model.Literal(strconv.Itoa(bound + step))}
		}
	}
	return r
}

func requiredLabel(key string, requirements []model.Requirement) model.Label {
	label := model.Label{State: model.LabelOpen, Limits: requirements, Span: requirements[0].Span, Optional: true}
	for _, r := range requirements {
		switch {
		case !r.Operator.Known() || slices.ContainsFunc(r.Values, poolspec.IsHole):
			return model.Label{State: model.LabelUnknown, Span: r.Span}
		case r.Operator.Is("DoesNotExist"):
			return model.Label{Span: r.Span}
		case r.Operator.Is("In"):
			label.State, label.Values = model.LabelListed, poolspec.ListedLabel(r.Values...).Values
		}
		label.Optional = label.Optional && r.Operator.Is("NotIn") && !onEveryNode(key) &&
			key != poolspec.CapacityTypeKey
	}
	if known, finite := finiteValues[key]; finite && label.State == model.LabelOpen {
		label.State, label.Values = model.LabelListed, known
	}
	if label.State == model.LabelListed {
		label.Values, label.Limits = platform.Allowed(key, label.Values, requirements), nil
		label.Own = len(label.Values) == 1 && !onEveryNode(key)
	}
	return label
}

// onEveryNode holds for the labels that the cloud gives all nodes, also those of groups that are in no file.
func onEveryNode(key string) bool {
	return !poolspec.Identifying(key) || key == poolspec.InstanceTypeKey || key == "topology.k8s.aws/zone-id"
}

// https://github.com/kubernetes-sigs/karpenter/blob/main/pkg/apis/v1/labels.go
var finiteValues = map[string][]string{
	poolspec.OSKey:           {"linux", "windows"},
	poolspec.ArchKey:         {"amd64", "arm64"},
	poolspec.CapacityTypeKey: {"spot", "on-demand", "reserved"},
}

type paths = poolspec.Paths

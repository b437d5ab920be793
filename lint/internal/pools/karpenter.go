package pools

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

var (
	karpenterFormat = format{
		name: "karpenter", consumer: "Karpenter", groups: []string{"karpenter.sh"}, kinds: []string{"NodePool"}, read: readNodePool,
		reads: "the template's `labels`, `requirements`, `taints` and `startupTaints`",
	}
	provisionerFormat = format{
		name: "karpenter-provisioner", consumer: "Karpenter", groups: []string{"karpenter.sh"}, kinds: []string{"Provisioner"}, read: readProvisioner,
		reads: "`labels`, `requirements`, `taints`, `startupTaints`",
	}
)

const capacityTypeKey = "karpenter.sh/capacity-type"

// IsKarpenter reports whether Karpenter makes the pool's nodes.
func IsKarpenter(pool *model.Pool) bool {
	return pool.Format == karpenterFormat.name || pool.Format == provisionerFormat.name
}

func readNodePool(r *reading) {
	d := r.objectPool()
	template := r.Root.At("spec.template")
	spec := template.Get("spec")
	d.labels(template.At("metadata.labels"))
	d.nameLabel(platform.KarpenterPoolKey, r.Root.At("metadata.name").Scalar())
	d.findStrayTaints(r.Root, "spec.template.spec.taints")
	d.findStrays(r.Root, model.InLabels, "spec.template.metadata.labels",
		"spec.labels spec.metadata.labels spec.template.labels spec.template.spec.labels spec.template.spec.metadata.labels")
	d.karpenterTaints(spec, true)
	d.readLimits(r.Root.At("spec.limits"))
	d.readReplicas(r.Root.At("spec.replicas").Scalar())
	d.readKarpenterKubelet(spec.Get("kubelet")) // v1 moved it to the node class

	class := spec.Get("nodeClassRef")
	r.declaration.DiscoveryTag = r.classDiscoveryTag(class.Str("name"))
	provider := class.Str("group")
	if provider == "" { // v1beta1 names the class by its apiVersion, or by its name alone
		provider, _, _ = strings.Cut(class.Str("apiVersion"), "/")
	}
	r.declaration.Cloud = strings.Replace(provider, autoModeProvider, awsProvider, 1)
	d.requirements(spec.Get("requirements"), nil)
	d.sizeNodePool(provider, class.Get("name").Scalar())
	d.addNodeClass(provider, class.Get("name").Scalar())
	d.addWellKnownLabels(provider)
}

func readProvisioner(r *reading) {
	d := r.objectPool()
	spec := r.Root.Get("spec")
	d.labels(spec.Get("labels"))
	d.nameLabel(platform.ProvisionerKey, r.Root.At("metadata.name").Scalar())
	d.findStrayTaints(r.Root, "spec.taints")
	d.findStrays(r.Root, model.InLabels, "spec.labels", "spec.metadata.labels spec.template.metadata.labels spec.provider.labels")
	d.karpenterTaints(spec, false)
	d.readLimits(spec.At("limits.resources"))
	d.readKarpenterKubelet(spec.Get("kubeletConfiguration"))
	d.requirements(spec.Get("requirements"), map[string]string{osKey: "linux", archKey: "amd64", capacityTypeKey: "on-demand"})
	if !d.limitsHardware(awsProvider) {
		d.defaultLabel("karpenter.k8s.aws/instance-category", listedLabel(model.Literal("c"), model.Literal("m"), model.Literal("r")))
	}
	d.chooseTypes(awsProvider)
	d.addWellKnownLabels(awsProvider)
}

// karpenterTaints reads taints and startupTaints. Every entry of "taints" is permanent, even one with a well-known start-up key.
func (d *draft) karpenterTaints(spec *document.Node, refusesEmptyValue bool) {
	d.noteDuplicate(spec, "taints")
	d.noteOpen(spec)
	lasting, startup := writtenList{shape: kubernetesTaints}, writtenList{shape: kubernetesTaints}
	lasting.read(spec.Get("taints"))
	startup.read(spec.Get("startupTaints"))
	d.addWrittenTaints(&lasting, func(string) bool { return false })
	for _, taint := range startup.Taints {
		taint.Transient = true
		d.addTaint(taint)
	}
	// Karpenter checks the two as one list, in which no key and effect may repeat.
	d.reading.addTaintList(model.TaintList{
		Owner: d.owner, Consumer: d.reading.format.consumer,
		Taints: slices.Concat(lasting.Taints, startup.Taints), Oddities: slices.Concat(lasting.Oddities, startup.Oddities),
	})
	refused := writtenList{TaintList: model.TaintList{Owner: d.owner, Consumer: d.reading.format.consumer}}
	for _, taint := range d.Taints {
		if refusesEmptyValue && taint.Value.Type == model.String && taint.Value.Text == "" {
			refused.shapes().Record(model.Oddity{Kind: model.WrongShape, Field: "an empty value", Found: taint.Value, Want: "left out"})
		}
	}
	d.reading.addTaintList(refused.TaintList)
}

func (d *draft) freezeAt(limits *document.Node) {
	for _, resource := range []string{"cpu", "memory", "nodes"} {
		if limit := limits.Get(resource); isZero(limit) {
			d.Frozen = limit.Span
		}
	}
}

// requirements turns the pool's requirements into labels. defaults apply to the keys that they leave out.
func (d *draft) requirements(list *document.Node, defaults map[string]string) {
	if list.Incomplete() {
		d.unknownLabels(list.Value)
	}
	byKey := map[string][]model.Requirement{}
	for _, item := range list.List() {
		requirement := item.Requirement()
		switch {
		case !requirement.Key.Known():
			d.unknownLabels(requirement.Key)
		case list.Partial && item.Conditional:
			d.leaveUnknown(platform.CurrentKey(requirement.Key.Text))
		default:
			key := platform.CurrentKey(requirement.Key.Text)
			byKey[key] = append(byKey[key], exclusiveBound(requirement))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		d.defaultLabel(key, requiredLabel(key, byKey[key]))
	}
	for key, value := range defaults {
		if !d.PartialLabels {
			d.defaultLabel(key, fixedLabel(value, d.Span))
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
		case !r.Operator.Known() || slices.ContainsFunc(r.Values, isHole):
			return model.Label{State: model.LabelUnknown, Span: r.Span}
		case r.Operator.Is("DoesNotExist"):
			return model.Label{Span: r.Span}
		case r.Operator.Is("In"):
			label.State, label.Values = model.LabelListed, listedLabel(r.Values...).Values
		}
		label.Optional = label.Optional && r.Operator.Is("NotIn") && !onEveryNode(key) && key != capacityTypeKey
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
	return !identifying(key) || key == instanceTypeKey || key == "topology.k8s.aws/zone-id"
}

var finiteValues = map[string][]string{
	osKey:           {"linux", "windows"},
	archKey:         {"amd64", "arm64"},
	capacityTypeKey: {"spot", "on-demand", "reserved"},
}

package pools

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

var computeClassFormat = poolspec.Format{
	Name: "gke-computeclass", Consumer: "GKE", Groups: []string{"cloud.google.com"}, Kinds: []string{"ComputeClass"},
	Read: readComputeClass,
}

func readComputeClass(r *poolspec.Reading) {
	spec, name := r.Root.Get("spec"), r.Root.At("metadata.name").Scalar()
	if !spec.At("nodePoolAutoCreation.enabled").Scalar().True() && !spec.At("autopilot.enabled").Scalar().True() {
		return
	}
	d := r.ObjectPool()
	d.Platform = model.GKE
	d.ReadLabels(spec.At("nodePoolConfig.nodeLabels"))
	d.ReadTaints(spec.Get("nodePoolConfig"), "taints", poolspec.KubernetesTaints)
	d.NameLabel(platform.ComputeClassKey, name)
	d.LeaveUnknown(platform.GKEPoolKey)
	taint := d.ImpliedTaint("GKE", platform.ComputeClassKey, name.Text, model.NoSchedule, name.Span)
	taint.SelectorTolerates = true
	taint.Uncertain = name.Is("default") || !name.Known() // a cluster's default class has no taint
	d.AddTaint(taint)

	var variants []*poolspec.Draft
	scratch := r.Fork("")
	for _, priority := range spec.Get("priorities").List() {
		variant := scratch.NewPool()
		variant.ReadLabels(priority.Get("nodeLabels"))
		variant.ReadTaints(priority, "taints", poolspec.KubernetesTaints)
		variant.AddGKEDevices(r.At(priority, "machineType").Scalar(), poolspec.Machine{
			GPU: priority.Get("gpu"), TPU: priority.At("tpu.type").Scalar(),
		})
		if family := r.At(priority, "machineType", "machineFamily").Scalar(); family.Type == model.String {
			family.Text += "-"
			variant.AddGKEArm(family, spec.At("nodePoolConfig.taintConfig.architectureTaintBehavior").Scalar())
		}
		variants = append(variants, variant)
	}
	if spec.Str("whenUnsatisfiable") == "ScaleUpAnyway" || spec.Get("priorities").Incomplete() {
		variants = append(variants, scratch.NewPool())
	}
	addShared(d, variants, spec)
}

// addShared adds the taints that all variants of a pool have, and each label that any has.
func addShared(d *poolspec.Draft, variants []*poolspec.Draft, spec *document.Node) {
	values := map[string][]model.Value{}
	for _, variant := range variants {
		if !variant.Complete() {
			d.UnknownLabels(spec.Value)
		}
		for key, label := range variant.Labels {
			for _, value := range label.Values {
				values[key] = append(values[key], model.Value{Text: value, Type: model.String, Span: label.Span})
			}
		}
		for _, taint := range variant.Taints {
			same := func(other model.Taint) bool { return other.String() == taint.String() }
			if list.All(variants, func(other *poolspec.Draft) bool { return slices.ContainsFunc(other.Taints, same) }) {
				d.AddTaint(taint)
			}
		}
	}
	for key, each := range values {
		label := poolspec.ListedLabel(each...)
		label.Optional = len(each) < len(variants)
		label.Own = !strings.HasPrefix(key, "cloud.google.com/")
		d.DefaultLabel(key, label)
	}
}

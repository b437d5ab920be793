package pools

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

var computeClassFormat = format{
	name: "gke-computeclass", consumer: "GKE", groups: []string{"cloud.google.com"}, kinds: []string{"ComputeClass"},
	read: readComputeClass, reads: "`nodePoolConfig`, and what all `priorities` share",
}

func readComputeClass(r *reading) {
	spec, name := r.Root.Get("spec"), r.Root.At("metadata.name").Scalar()
	if created := spec.At("nodePoolAutoCreation.enabled").Scalar(); !created.True() && !spec.At("autopilot.enabled").Scalar().True() {
		return
	}
	d := r.objectPool()
	d.Platform = model.GKE
	d.labels(spec.At("nodePoolConfig.nodeLabels"))
	d.taints(spec.Get("nodePoolConfig"), "taints", kubernetesTaints)
	d.nameLabel(platform.ComputeClassKey, name)
	d.leaveUnknown(platform.GKEPoolKey)
	taint := d.impliedTaint("GKE", platform.ComputeClassKey, name.Text, model.NoSchedule, name.Span)
	taint.SelectorTolerates = true
	taint.Uncertain = name.Is("default") || !name.Known() // a cluster's default class has no taint
	d.addTaint(taint)

	var variants []*draft
	scratch := r.fork("")
	for _, priority := range spec.Get("priorities").List() {
		variant := scratch.pool()
		variant.labels(priority.Get("nodeLabels"))
		variant.taints(priority, "taints", kubernetesTaints)
		variant.addGKEDevices(r.at(priority, "machineType").Scalar(), machine{gpu: priority.Get("gpu"), tpu: priority.At("tpu.type").Scalar()})
		if family := r.at(priority, "machineType machineFamily").Scalar(); family.Type == model.String {
			family.Text += "-"
			variant.addGKEArm(family, spec.At("nodePoolConfig.taintConfig.architectureTaintBehavior").Scalar())
		}
		variants = append(variants, variant)
	}
	if spec.Str("whenUnsatisfiable") == "ScaleUpAnyway" || spec.Get("priorities").Incomplete() {
		variants = append(variants, scratch.pool())
	}
	d.addShared(variants, spec)
}

// addShared adds the taints that all variants of a pool have, and each label that any has.
func (d *draft) addShared(variants []*draft, spec *document.Node) {
	values := map[string][]model.Value{}
	for _, variant := range variants {
		if !variant.Complete() {
			d.unknownLabels(spec.Value)
		}
		for key, label := range variant.Labels {
			for _, value := range label.Values {
				values[key] = append(values[key], model.Value{Text: value, Type: model.String, Span: label.Span})
			}
		}
		for _, taint := range variant.Taints {
			same := func(other model.Taint) bool { return other.String() == taint.String() }
			if !slices.ContainsFunc(variants, func(other *draft) bool { return !slices.ContainsFunc(other.Taints, same) }) {
				d.addTaint(taint)
			}
		}
	}
	for key, each := range values {
		label := listedLabel(each...)
		label.Optional = len(each) < len(variants)
		label.Own = !strings.HasPrefix(key, "cloud.google.com/")
		d.defaultLabel(key, label)
	}
}

package talos

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

func readTalhelper(r *poolspec.Reading) {
	r.Declaration.Cluster, r.Declaration.Whole = r.Root.Str("clusterName"), true
	r.EachOf(r.Root.Get("nodes"), func(node *document.Node) {
		role, group := node.Get("controlPlane").Scalar(), r.Root.Get("worker")
		if role.True() {
			group = r.Root.Get("controlPlane")
		}
		d := r.NewPool(node.Get("hostname").Scalar())
		d.Owner = d.Object
		// The top of talconfig.yaml and a node spell their settings as a config's cluster and machine do.
		main := document.MapOf("machine", document.Overlay(group, node))
		main.Put(model.Literal("cluster"), r.Root)
		if role.Known() {
			role = model.Value{
				Type: model.String, Text: map[bool]string{true: "controlplane", false: "worker"}[role.True()],
				Span: role.Span,
			}
		}
		config, read := talosGenerated(d, role, main, groupPatches(group, node), node.Get("patches"),
			r.Root.Get("patches"))
		if read && !usesCloudProvider(config) {
			d.WithoutZones()
		}
		hostname := node.Get("hostname").Scalar()
		// One entry may stand for several machines.
		machines := max(1, len(poolspec.CommaSeparated(node.Get("ipAddress").Scalar())))
		isNamedElsewhere := machines > 1 || poolspec.MayBeOn(main.At("machine.ignoreHostname"))
		d.OneNode(hostname)
		if read && !isNamedElsewhere {
			d.NamedNode(config.nodeName(hostname))
		}
		d.Size.MaxNodes *= machines
	})
}

// talosGenerated reads the config that Talos generates for a type of machine, with lists of patches applied in order.
// It returns that config, and whether all patches were read.
func talosGenerated(
	d *poolspec.Draft, role model.Value, main *document.Node, patchLists ...*document.Node,
) (talosConfig, bool) {
	config := talosConfig{
		main: main, node: document.MapOf("taints", document.MapOf(poolspec.ControlPlaneKey, generatedTaint)),
	}
	for _, patches := range patchLists {
		config = applyTalosPatches(d, config, patches)
	}
	read := d.Complete()
	keepsTaint := config.node.Get("taints", poolspec.ControlPlaneKey) == generatedTaint
	if keepsTaint {
		steps := []model.Value{model.Literal("taints"), model.Literal(poolspec.ControlPlaneKey)}
		config.node = setAt(config.node, steps, nil, false)
	}
	talosSettings(d, config, role.Is("worker"))
	if !role.Is("worker") {
		talosControlPlane(d, role, config, keepsTaint)
	}
	if !read {
		doubtAll(d)
	}
	return config, read
}

// usesCloudProvider reports whether a cloud controller may label the node with its zone.
func usesCloudProvider(config talosConfig) bool {
	return poolspec.MayBeOn(config.main.At("cluster.externalCloudProvider.enabled")) ||
		config.main.At("machine.kubelet.extraArgs.cloud-provider").Present()
}

// doubtAll is for a pool with a patch that was not read, which may lift any taint and change any label that it declares.
func doubtAll(d *poolspec.Draft) {
	for i := range d.Taints {
		d.Taints[i].Uncertain = true
	}
	for key, label := range d.Labels {
		label.Presumed = label.Own
		d.Labels[key] = label
	}
}

// generatedTaint stands for the control plane's taint, which Talos from 1.14 on generates into the KubeNodeConfig.
var generatedTaint = document.NewScalar(model.String, model.NoSchedule, model.Span{})

func groupPatches(group, node *document.Node) *document.Node {
	if node.Get("overridePatches").Scalar().True() && node.Get("patches").Present() {
		return nil
	}
	return group.Get("patches")
}

// applyTalosPatches applies a list of patches in order. One that cannot be read leaves the pool unknown.
func applyTalosPatches(d *poolspec.Draft, config talosConfig, patches *document.Node) talosConfig {
	if patches.Incomplete() {
		d.UnknownNodes(patches.Value)
	}
	for _, patch := range patches.List() {
		for _, doc := range talosPatch(d, patch) {
			next, known := config.patched(doc)
			if !known {
				unknownPatch(d, patch.Span)
			}
			config = next
		}
	}
	return config
}

func unknownPatch(d *poolspec.Draft, at model.Span) {
	const why = "a patch changes them in a way that is not followed"
	d.UnknownBecause(at, why, model.Advice("write the patch as a merge"))
}

// talosPatch returns the documents of a patch, which is YAML, or a file's name with or without "@".
func talosPatch(d *poolspec.Draft, patch *document.Node) []document.Document {
	name, named := strings.CutPrefix(patch.Text, "@")
	isOneWord := patch.Is(model.String) && name != "" && !strings.ContainsAny(name, " \n[{")
	if !named && !isOneWord {
		return d.Embedded(patch)
	}
	r := d.Reading
	file := path.Join(path.Dir(r.File()), name)
	if r.ReadFile != nil {
		text, found := r.ReadFile(file)
		docs, err := document.ParseFile(file, text)
		if found && err == nil && !slices.ContainsFunc(docs, isSealedWhole) {
			return docs
		}
	}
	d.UnknownBecause(patch.Span, "the patch "+name+" is not in the files, or cannot be read",
		model.RemedySnapshot.After("commit it, or "))
	return nil
}

// isSealedWhole holds for a file that SOPS encrypted as one value, keys and all.
func isSealedWhole(doc document.Document) bool {
	return doc.Root.Field("sops") != nil && doc.Root.Field("data") != nil
}

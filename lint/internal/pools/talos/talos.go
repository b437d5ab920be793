// Package talos reads the machines of Talos, from plain configs, talhelper and the Terraform provider.
//
// Each starts from a config, applies the patches that are known to reach a machine in their order, and reads labels
// and taints from the result. What any other patch nearby would change is left unknown.
package talos

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Formats are those of Talos's own files and of talhelper's.
var Formats = []poolspec.Format{
	{
		Name: "talos", Consumer: "Talos",
		What:    "A Talos machine config, with its `KubeNodeConfig`",
		Read:    readTalos,
		Detects: isTalos,
	},
	{Groups: []string{""}, Kinds: []string{hostnameConfig}, Read: poolspec.NoPools},
	{Consumer: "Talos", Groups: []string{""}, Kinds: []string{kubeNodeConfig}, Read: func(r *poolspec.Reading) {
		readsIt := func(doc document.Document) bool {
			return doc.File() == r.File() && isTalosConfig(doc) && !isPieced(doc)
		}
		if !slices.ContainsFunc(r.All, readsIt) {
			checkTalosPatch(r)
		}
	}},
	{
		Name: "talhelper", Consumer: "Talos", What: "talhelper's `talconfig.yaml`",
		Read: readTalhelper,
		Detects: func(doc document.Document) bool {
			nodes := doc.Root.Get("nodes").List()
			// talenv.yaml holds the variables for a config, and may have any keys.
			isVariables := strings.HasPrefix(path.Base(doc.File()), "talenv.")
			return !isVariables && doc.Root.Get("clusterName").Present() && len(nodes) > 0 &&
				nodes[0].Get("hostname").Present()
		},
	},
}

func isTalos(doc document.Document) bool {
	return doc.Root.Get("machine").Is(model.Map) || allowsScheduling(doc.Root).Set() || isTalosJSONPatch(doc.Root)
}

// isTalosConfig tells a machine's whole config from a patch.
func isTalosConfig(doc document.Document) bool {
	hasType := doc.Root.Str("version") == "v1alpha1" && doc.Root.At("machine.type").Scalar().Set()
	return hasType || isTalosBase(doc)
}

// isPieced holds for a config whose pools do not show all that is written in it, or show it several times.
func isPieced(doc document.Document) bool { return doc.Template || isTalosBase(doc) }

func allowsScheduling(config *document.Node) model.Value {
	cluster := config.Get("cluster")
	if !cluster.Is(model.Map) {
		return model.Value{}
	}
	return cluster.Get("allowSchedulingOnControlPlanes").Scalar().Or(cluster.Get("allowSchedulingOnMasters").Scalar())
}

func readTalos(r *poolspec.Reading) {
	if !isTalosConfig(r.Document) {
		checkTalosPatch(r)
		return
	}
	r.Declaration.Cluster = r.Root.Str("cluster.clusterName")
	config := talosConfig{main: certain(r.Document).Root, host: r.InSameFile(hostnameConfig)}
	for _, doc := range r.All {
		if doc.Kind == kubeNodeConfig && doc.File() == r.File() {
			config.node = certain(doc).Root
		}
	}
	start := r.NewPool
	if isPieced(r.Document) {
		checkTalosPatch(r)
		start = func(names ...model.Value) *poolspec.Draft { return quietPool(r, names...) }
	}
	if isTalosBase(r.Document) && readTalosBase(r, config) {
		return
	}
	hostname := config.main.At("machine.network.hostname").Scalar().Or(config.host.Get("hostname").Scalar())
	d := start(hostname, r.FileStem())
	d.Owner = d.Object
	if hostname.Known() { // a template may be filled in for many nodes
		d.NamedNode(config.nodeName(hostname))
	}
	talosMachine(d, config, config.node != nil)
	doubtPatches(d, config, config.node != nil, talosPatchesNearby(r))
}

// doubtPatches leaves unknown what any of some patches, which may be applied to the config, would change.
func doubtPatches(d *poolspec.Draft, config talosConfig, hasNodeConfig bool, patches []document.Document) {
	for _, patch := range patches {
		patched, _ := config.patched(patch)
		other := d.Reading.Scratch().NewPool() // the patch's own reading tells its mistakes
		talosMachine(other, patched, hasNodeConfig)
		doubtDifferences(d, other, patch)
		if patched.nodeName(model.Value{}).Text != config.nodeName(model.Value{}).Text {
			delete(d.Labels, poolspec.HostnameKey)
		}
	}
}

// checkTalosPatch reads a patch's taints for their mistakes. A patch is no pool.
func checkTalosPatch(r *poolspec.Reading) {
	config, _ := talosConfig{}.patched(r.Document)
	talosSettings(r.Fork("").NewPool(r.FileStem()), config, r.Root.Str("machine.type") == "worker")
}

// talosPatchesNearby returns the patches that talosctl may be given with this config: those under its folder, or in the folder beside it.
func talosPatchesNearby(r *poolspec.Reading) []document.Document {
	dir := path.Dir(r.File())
	configs := map[string]bool{}
	for _, doc := range r.All {
		configs[doc.File()] = configs[doc.File()] || isTalosConfig(doc)
	}
	isPatchNearby := func(doc document.Document) bool {
		near := source.Under(doc.File(), dir) || source.Under(doc.File(), path.Join(path.Dir(dir), "patches"))
		return near && !configs[doc.File()] && mayBePatch(doc)
	}
	return list.Map(list.Filter(r.All, isPatchNearby), certain)
}

// doubtDifferences leaves unknown the labels that a patch would change, and the taints that it would lift or add.
func doubtDifferences(d *poolspec.Draft, patched *poolspec.Draft, patch document.Document) {
	doubt := func(part string) {
		d.Gaps = append(d.Gaps, model.Gap{Part: part, Doubt: model.Doubt{
			Span: patch.Root.Span, Why: "the patch " + patch.File() + " may be applied to it",
			Remedy: model.Advice("pass the patched config to --pools"),
		}})
	}
	after := list.Map(patched.Taints, model.Taint.String)
	for i, taint := range d.Taints {
		if taint.Known() && !slices.Contains(after, taint.String()) {
			d.Taints[i].Uncertain = true
			doubt("taint " + taint.Key.Text)
		}
	}
	for _, taint := range patched.Taints {
		if !slices.Contains(list.Map(d.Taints, model.Taint.String), taint.String()) {
			taint.Uncertain = true
			d.Taints = append(d.Taints, taint)
			doubt("taint " + taint.Key.Text)
		}
	}
	if patched.PartialLabels && !d.PartialLabels {
		d.PartialLabels = true
		doubt("labels")
	}
	for _, key := range slices.Sorted(maps.Keys(patched.Labels)) {
		label := patched.Labels[key]
		differs := label.State == model.LabelUnknown || !slices.Equal(label.Values, d.Labels[key].Values)
		if differs && d.Labels[key].State != model.LabelUnknown {
			d.Labels[key] = model.Label{State: model.LabelUnknown, Span: label.Span}
			doubt("label " + key)
		}
	}
}

// talosMachine reads a whole config. One with a KubeNodeConfig spells out the control plane's taint.
func talosMachine(d *poolspec.Draft, config talosConfig, hasNodeConfig bool) {
	role := config.main.At("machine.type").Scalar()
	if !role.Set() {
		role = model.Value{Type: model.Hole, Span: d.Span}
	}
	talosSettings(d, config, role.Is("worker"))
	if role.Is("controlplane") || role.Is("init") || !role.Known() {
		talosControlPlane(d, role, config, !hasNodeConfig)
	}
}

func talosSettings(d *poolspec.Draft, config talosConfig, worker bool) {
	machine := config.main.Get("machine")
	kubelet := machine.Get("kubelet")
	for _, holder := range []*document.Node{config.node, machine, kubelet, kubelet.Get("extraConfig")} {
		if holder.Is(model.Map) && holder.Partial {
			d.UnknownNodes(holder.Value)
		}
	}
	d.ReadLabels(machine.Get("nodeLabels"))
	d.ReadLabels(config.node.Get("labels"))
	d.ReadTaints(machine.At("kubelet.extraConfig"), "registerWithTaints", poolspec.KubernetesTaints)
	d.SetMaxPods(machine.At("kubelet.extraConfig.maxPods").Scalar())
	d.KubeletArguments(machine.At("kubelet.extraArgs"))
	d.ReadTaints(config.node, "taints", poolspec.KeyedTaints)
	registered := len(d.Taints)
	d.ReadTaints(machine, "nodeTaints", poolspec.KeyedTaints)
	if field := machine.Field("nodeTaints"); worker && field != nil &&
		slices.ContainsFunc(d.Taints[registered:], model.Taint.Known) {
		refuseWorkerTaints(d, field.Key, d.Taints[registered:])
	}
}

// refuseWorkerTaints handles nodeTaints on a worker. Talos sets them as the node, which NodeRestriction does not let change its taints.
func refuseWorkerTaints(d *poolspec.Draft, field model.Value, taints []model.Taint) {
	for i := range taints {
		taints[i].Uncertain = true
	}
	const want = "machine.kubelet.extraConfig.registerWithTaints"
	d.Gaps = append(d.Gaps, model.Gap{Part: "taints", Doubt: model.Doubt{
		Span: field.Span, Why: "a worker may not set its own nodeTaints",
		Remedy: model.Advice("move them to " + want),
	}})
	d.Reading.RecordTaints(d.Owner, model.Oddity{
		Kind: model.Misplaced, Field: "nodeTaints", Found: field,
		Want: want + ", since a worker may not change its own taints",
		Doubts: []model.Doubt{{
			Kind: "node-restriction", Span: field.Span, Allows: model.Warning,
			Why: "they work if the admission plugin NodeRestriction is off",
		}},
	})
}

func talosControlPlane(d *poolspec.Draft, role model.Value, config talosConfig, implies bool) {
	allowed := allowsScheduling(config.main)
	if !role.Known() {
		d.LeaveUnknown(poolspec.ControlPlaneKeys...)
		if !allowed.True() {
			allowed = role
		}
	} else {
		d.AddControlPlane("Talos", role.Span, false)
	}
	if implies && !allowed.True() {
		d.AddImpliedBy(allowed, d.ImpliedTaint("Talos", poolspec.ControlPlaneKey, "", model.NoSchedule, role.Span))
	}
}

func mayBePatch(doc document.Document) bool {
	if doc.Kind == "" {
		return isTalos(doc)
	}
	return doc.Kind == kubeNodeConfig || doc.Kind == hostnameConfig
}

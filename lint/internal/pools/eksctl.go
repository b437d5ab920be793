package pools

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

var eksctlFormat = format{name: "eksctl", consumer: "eksctl", groups: []string{"eksctl.io"}, kinds: []string{"ClusterConfig"}, read: readEksctl, reads: "each group's `labels`, `taints` and bootstrap commands"}

func readEksctl(r *reading) {
	cluster := r.Root.At("metadata.name").Scalar()
	r.declaration.Cluster = cluster.Text
	read := func(nodeGroup *document.Node, shape taintShape) (*draft, model.Value, machine) {
		name := nodeGroup.Get("name").Scalar()
		d := r.pool(name)
		d.Kind = "node group"
		d.labels(nodeGroup.Get("labels"))
		d.refuseReservedLabels(nodeGroup.Get("labels"))
		d.taints(nodeGroup, "taints", shape)
		d.userData(nodeGroup.Get("overrideBootstrapCommand"))
		d.userData(nodeGroup.Get("preBootstrapCommands"))
		d.taints(nodeGroup.Get("kubeletExtraConfig"), "registerWithTaints", kubernetesTaints)
		d.findStrayTaints(nodeGroup, "taints")
		d.findStrays(nodeGroup, model.InLabels, "labels", "nodeLabels iam.labels ssh.labels tags.labels instancesDistribution.labels")
		d.nameLabel(platform.EksctlGroupKey, name)
		d.defaultLabel("alpha.eksctl.io/cluster-name", listedLabel(cluster))
		types := scalars(nodeGroup.Get("instanceType"), nodeGroup.Get("instanceTypes"), nodeGroup.At("instancesDistribution.instanceTypes"))
		return d, name, machine{
			types: slices.DeleteFunc(types, func(each model.Value) bool { return each.Is("mixed") }), // it stands for the distribution
			zones: r.eksctlZones(nodeGroup),
			image: nodeGroup.Get("amiFamily").Scalar(),
			spot:  r.at(nodeGroup, "instanceMarketOptions.marketType spot").Scalar(),
		}
	}
	r.eachOf(r.Root.Get("managedNodeGroups"), func(nodeGroup *document.Node) {
		d, name, hardware := read(nodeGroup, taintShape{fields: taintFields})
		d.addManagedEKS(name, hardware)
		d.addLifecycle(nodeGroup, true)
		d.eksctlSize(nodeGroup)
	})
	r.eachOf(r.Root.Get("nodeGroups"), func(nodeGroup *document.Node) {
		d, _, hardware := read(nodeGroup, taintShape{fields: taintFields, byKey: true})
		d.addEKS(hardware)
		d.addLifecycle(nodeGroup, false)
		d.eksctlSize(nodeGroup)
		d.readMaxSize(nodeGroup.Get("maxSize"))
		d.nodeTemplate(tagsOf(nodeGroup.Get("tags")), r.at(nodeGroup, "minSize desiredCapacity"), false) // eksctl may add tags of its own
	})

	r.declaration.Whole = !r.onlyAddsGroups()
	r.eksctlCompute()
	for _, profile := range r.Root.Get("fargateProfiles").List() {
		r.declaration.addFargate(profile.Get("selectors").List())
	}
	for _, addon := range r.Root.Get("addons").List() {
		r.addon(addon.Get("name").Scalar(), addon.Get("configurationValues"))
	}
}

var eksctlSize = sizeLayout{
	most: "maxSize", count: "desiredCapacity minSize", disk: "volumeSize", otherDisk: "additionalVolumes bottlerocket.settings",
	maxPods: "maxPodsPerNode kubeletExtraConfig.maxPods bottlerocket.settings.kubernetes.max-pods",
	tuned:   reservations("kubeletExtraConfig") + " bottlerocket.settings.kubernetes.kube-reserved bottlerocket.settings.kubernetes.system-reserved launchTemplate",
}

func (d *draft) eksctlSize(nodeGroup *document.Node) {
	r := d.reading
	eksctlSize.read(d, nodeGroup, "")
	const usualType = "m5.large"
	stated := len(d.Size.Types) > 0
	d.defaultType(usualType, nodeGroup, "instanceType instanceSelector instancesDistribution launchTemplate outpostARN /outpost")
	if !stated && len(d.Size.Types) > 0 && !d.Labels[instanceTypeKey].Own {
		label := fixedLabel(usualType, d.Span)
		label.Presumed = true
		d.Labels[instanceTypeKey] = label
	}
	if !r.Template && !r.setting(nodeGroup, "maxSize desiredCapacity minSize").Set() {
		d.maxNodes(model.Value{Text: "2", Type: model.Number, Span: d.Span}, 1)
	}
}

func (decl *Declaration) onDemand(why string) {
	decl.OnDemand, decl.OpenBecause = true, why
}

// eksctlCompute reads where the cluster's other nodes come from.
func (r *reading) eksctlCompute() {
	isKarpenters := func(entry *document.Node) bool {
		name := r.at(entry, "serviceAccountName metadata.name arn principalARN").Scalar()
		return strings.Contains(strings.ToLower(name.Text), "karpenter")
	}
	identities := slices.Concat(
		r.Root.At("iam.podIdentityAssociations").List(), r.Root.At("iam.serviceAccounts").List(),
		r.Root.Get("iamIdentityMappings").List(), r.Root.At("accessConfig.accessEntries").List(),
	)
	r.declaration.RunsKarpenter = r.Root.Get("karpenter").Present() || slices.ContainsFunc(identities, isKarpenters)
	r.karpenterTags(r.Root.At("metadata.tags"))
	r.hybridNodes(r.Root.Get("remoteNetworkConfig"))

	builtIn := r.Root.At("autoModeConfig.nodePools")
	if !builtIn.Present() {
		at := r.Root.At("autoModeConfig.enabled").Scalar().Span
		builtIn = document.NewList(at, document.NewScalar(model.String, "general-purpose", at), document.NewScalar(model.String, "system", at))
	}
	r.autoMode(r.Root.At("autoModeConfig.enabled"), builtIn)
}

var groupsFileName = regexp.MustCompile(`(?i)(^|[-_.])(m?ng|(node)?groups?)[-_.]`)

// onlyAddsGroups reports whether the file seems written for `eksctl create nodegroup`, which adds to a cluster that exists.
// Such a file says nothing of the cluster, and either is named after its groups or has none that takes ordinary pods.
func (r *reading) onlyAddsGroups() bool {
	ofCluster := func(field document.Field) bool {
		// A cluster that eksctl did not make needs its vpc here too.
		return !slices.Contains([]string{"apiVersion", "kind", "metadata", "vpc", "nodeGroups", "managedNodeGroups"}, field.Key.Text)
	}
	if slices.ContainsFunc(r.Root.Entries(), ofCluster) {
		return false
	}
	untainted := func(d *draft) bool { return len(d.Taints) == 0 }
	allTainted := len(r.drafts) > 0 && !slices.ContainsFunc(r.drafts, untainted)
	return groupsFileName.MatchString(path.Base(r.File())) || allTainted && !r.Root.At("metadata.version").Present()
}

// addLifecycle adds the label that eksctl's bootstrap script sets. It runs on Ubuntu, and on self-managed Amazon Linux 2.
func (d *draft) addLifecycle(nodeGroup *document.Node, managed bool) {
	const key = "node-lifecycle"
	family := nodeGroup.Get("amiFamily").Scalar()
	runsScript := strings.HasPrefix(family.Text, "Ubuntu") || family.Is("AmazonLinux2") && !managed
	mayBeSpot := d.reading.at(nodeGroup, "spot instancesDistribution instanceMarketOptions") != nil
	switch {
	case runsScript && !mayBeSpot:
		d.defaultLabel(key, fixedLabel("on-demand", family.Span))
	case runsScript, !family.Known(), !family.Set() && !managed: // older releases default to Amazon Linux 2
		d.leaveUnknown(key)
	}
}

var kubernetesDomain = regexp.MustCompile(`^([^/]+\.)?(kubernetes|k8s)\.io/`)

// kubeletLabel matches the keys in Kubernetes' own domains that a kubelet may set.
var kubeletLabel = regexp.MustCompile(`^([^/]+\.)?(kubelet|node)\.kubernetes\.io/|^kubernetes\.io/(hostname|os|arch)$|` +
	`^beta\.kubernetes\.io/(os|arch|instance-type)$|^(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region)$`)

func (d *draft) refuseReservedLabels(labels *document.Node) {
	for _, field := range labels.Entries() {
		if key := field.Key; key.Known() && kubernetesDomain.MatchString(key.Text) && !kubeletLabel.MatchString(key.Text) {
			d.reading.recordTaints(d.owner, model.Oddity{Kind: model.Reserved, Field: "labels", Found: key})
		}
	}
}

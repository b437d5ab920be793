package pools

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/karpenter"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

var eksctlFormat = poolspec.Format{
	Name: "eksctl", Consumer: "eksctl", Groups: []string{"eksctl.io"}, Kinds: []string{"ClusterConfig"},
	Read: readEksctl,
}

func readEksctl(r *poolspec.Reading) {
	cluster := r.Root.At("metadata.name").Scalar()
	r.Declaration.Cluster = cluster.Text
	read := func(nodeGroup *document.Node, shape poolspec.TaintShape) (*poolspec.Draft, model.Value, poolspec.Machine) {
		name := nodeGroup.Get("name").Scalar()
		d := r.NewPool(name)
		d.Kind = "node group"
		d.ReadLabels(nodeGroup.Get("labels"))
		d.PassToKubelet(0, r.Format.Consumer)
		d.ReadTaints(nodeGroup, "taints", shape)
		d.UserData(nodeGroup.Get("overrideBootstrapCommand"))
		d.UserData(nodeGroup.Get("preBootstrapCommands"))
		d.ReadTaints(nodeGroup.Get("kubeletExtraConfig"), "registerWithTaints", poolspec.KubernetesTaints)
		d.FindStrayTaints(nodeGroup, "taints")
		d.FindStrays(nodeGroup, model.InLabels, paths{"labels"},
			paths{"nodeLabels", "iam.labels", "ssh.labels", "tags.labels", "instancesDistribution.labels"})
		d.NameLabel(platform.EksctlGroupKey, name)
		d.DefaultLabel("alpha.eksctl.io/cluster-name", poolspec.ListedLabel(cluster))
		types := poolspec.Scalars(nodeGroup.Get("instanceType"), nodeGroup.Get("instanceTypes"),
			nodeGroup.At("instancesDistribution.instanceTypes"))
		standsForDistribution := func(each model.Value) bool { return each.Is("mixed") }
		return d, name, poolspec.Machine{
			Types: list.Without(types, standsForDistribution),
			Zones: eksctlZones(r, nodeGroup),
			Image: nodeGroup.Get("amiFamily").Scalar(),
			Spot:  r.At(nodeGroup, "instanceMarketOptions.marketType", "spot").Scalar(),
		}
	}
	r.EachOf(r.Root.Get("managedNodeGroups"), func(nodeGroup *document.Node) {
		d, name, hardware := read(nodeGroup, poolspec.TaintShape{Fields: poolspec.TaintFields})
		d.AddManagedEKS(name, hardware)
		addLifecycle(d, nodeGroup, true)
		eksctlSize(d, nodeGroup)
	})
	r.EachOf(r.Root.Get("nodeGroups"), func(nodeGroup *document.Node) {
		d, _, hardware := read(nodeGroup, poolspec.TaintShape{Fields: poolspec.TaintFields, ByKey: true})
		d.AddEKS(hardware)
		addLifecycle(d, nodeGroup, false)
		eksctlSize(d, nodeGroup)
		d.ReadMaxSize(nodeGroup.Get("maxSize"))
		// eksctl may add tags of its own for labels and taints.
		tags, minSize := nodeGroup.Get("tags"), r.At(nodeGroup, "minSize", "desiredCapacity")
		d.SetNodeTemplate(poolspec.TagsOf(tags), minSize, false, tags.Incomplete() || r.Template)
	})

	r.Declaration.Whole = !onlyAddsGroups(r)
	eksctlCompute(r)
	for _, profile := range r.Root.Get("fargateProfiles").List() {
		r.Declaration.AddFargate(profile.Get("selectors").List())
	}
	for _, addon := range r.Root.Get("addons").List() {
		r.ReadAddon(addon.Get("name").Scalar(), addon.Get("configurationValues"))
	}
}

var eksctlSizeLayout = poolspec.SizeLayout{
	Most: paths{"maxSize"}, Count: paths{"desiredCapacity", "minSize"}, Disk: paths{"volumeSize"},
	OtherDisk: paths{"additionalVolumes", "bottlerocket.settings"},
	MaxPods:   paths{"maxPodsPerNode", "kubeletExtraConfig.maxPods", "bottlerocket.settings.kubernetes.max-pods"},
	Tuned: append(poolspec.Reservations("kubeletExtraConfig"),
		"bottlerocket.settings.kubernetes.kube-reserved", "bottlerocket.settings.kubernetes.system-reserved",
		"launchTemplate"),
}

func eksctlSize(d *poolspec.Draft, nodeGroup *document.Node) {
	r := d.Reading
	eksctlSizeLayout.Read(d, nodeGroup, "")
	const usualType = "m5.large"
	stated := len(d.Size.Types) > 0
	d.DefaultType(usualType, nodeGroup, "instanceType", "instanceSelector", "instancesDistribution", "launchTemplate",
		"outpostARN", "/outpost")
	if !stated && len(d.Size.Types) > 0 && !d.Labels[poolspec.InstanceTypeKey].Own {
		label := poolspec.FixedLabel(usualType, d.Span)
		label.Presumed = true
		d.Labels[poolspec.InstanceTypeKey] = label
	}
	if !r.Template && !r.Setting(nodeGroup, "maxSize", "desiredCapacity", "minSize").Set() {
		d.MaxNodes(model.Value{Text: "2", Type: model.Number, Span: d.Span}, 1)
	}
}

// eksctlCompute reads where the cluster's other nodes come from.
func eksctlCompute(r *poolspec.Reading) {
	isKarpenters := func(entry *document.Node) bool {
		name := r.At(entry, "serviceAccountName", "metadata.name", "arn", "principalARN").Scalar()
		return strings.Contains(strings.ToLower(name.Text), "karpenter")
	}
	identities := slices.Concat(
		r.Root.At("iam.podIdentityAssociations").List(), r.Root.At("iam.serviceAccounts").List(),
		r.Root.Get("iamIdentityMappings").List(), r.Root.At("accessConfig.accessEntries").List(),
	)
	r.Declaration.RunsKarpenter = r.Root.Get("karpenter").Present() || slices.ContainsFunc(identities, isKarpenters)
	r.KarpenterTags(r.Root.At("metadata.tags"))
	r.HybridNodes(r.Root.Get("remoteNetworkConfig"))

	builtIn := r.Root.At("autoModeConfig.nodePools")
	if !builtIn.Present() {
		at := r.Root.At("autoModeConfig.enabled").Scalar().Span
		builtIn = document.NewList(at, document.NewScalar(model.String, "general-purpose", at),
			document.NewScalar(model.String, "system", at))
	}
	karpenter.AutoMode(r, r.Root.At("autoModeConfig.enabled"), builtIn)
}

var groupsFileName = regexp.MustCompile(`(?i)(^|[-_.])(m?ng|(node)?groups?)[-_.]`)

// onlyAddsGroups reports whether the file seems written for `eksctl create nodegroup`, which adds to a cluster that exists.
// Such a file says nothing of the cluster, and either is named after its groups or has none that takes ordinary pods.
func onlyAddsGroups(r *poolspec.Reading) bool {
	ofCluster := func(field document.Field) bool {
		// A cluster that eksctl did not make needs its vpc here too.
		return !slices.Contains([]string{"apiVersion", "kind", "metadata", "vpc", "nodeGroups", "managedNodeGroups"},
			field.Key.Text)
	}
	if slices.ContainsFunc(r.Root.Entries(), ofCluster) {
		return false
	}
	allTainted := len(r.Drafts) > 0 && list.All(r.Drafts, func(d *poolspec.Draft) bool { return len(d.Taints) > 0 })
	cannotStandAlone := allTainted && !r.Root.At("metadata.version").Present()
	return groupsFileName.MatchString(path.Base(r.File())) || cannotStandAlone
}

// addLifecycle adds the label that eksctl's bootstrap script sets. It runs on Ubuntu, and on self-managed Amazon Linux 2.
func addLifecycle(d *poolspec.Draft, nodeGroup *document.Node, managed bool) {
	const key = "node-lifecycle"
	family := nodeGroup.Get("amiFamily").Scalar()
	isSelfManagedAL2 := family.Is("AmazonLinux2") && !managed
	runsScript := strings.HasPrefix(family.Text, "Ubuntu") || isSelfManagedAL2
	mayBeSpot := d.Reading.At(nodeGroup, "spot", "instancesDistribution", "instanceMarketOptions") != nil
	switch {
	case runsScript && !mayBeSpot:
		d.DefaultLabel(key, poolspec.FixedLabel("on-demand", family.Span))
	case runsScript, !family.Known(), !family.Set() && !managed: // older releases default to Amazon Linux 2
		d.LeaveUnknown(key)
	}
}

// eksctlZones returns a group's zones. One that chooses neither zones nor subnets spans those of the cluster.
func eksctlZones(r *poolspec.Reading, nodeGroup *document.Node) []model.Value {
	if r.Template || r.Setting(nodeGroup, "availabilityZones", "subnets", "localZones", "outpostARN",
		"/vpc.subnets").Set() {
		return poolspec.Scalars(nodeGroup.Get("availabilityZones"))
	}
	return poolspec.Scalars(r.Root.Get("availabilityZones"))
}

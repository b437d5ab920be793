package pools

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	capiGroup          = "cluster.x-k8s.io"
	capiInfrastructure = "infrastructure." + capiGroup
	capiBootstrap      = "bootstrap." + capiGroup
)

var clusterAPIFormats = []poolspec.Format{
	{
		Name: "cluster-api", Consumer: "Cluster API", Groups: []string{capiGroup},
		Kinds: []string{"MachineDeployment", "MachinePool", "Cluster"},
		Read:  readMachines,
	},
	{
		Name: "cluster-api", Consumer: "Cluster API", Groups: []string{"controlplane." + capiGroup},
		Kinds: []string{"KubeadmControlPlane"},
		Read:  readControlPlane,
	},
	{
		Groups: []string{capiBootstrap}, Kinds: []string{"KubeadmConfigTemplate", "KubeadmConfig"},
		Read: poolspec.NoPools,
	},
	{
		Groups: []string{capiInfrastructure},
		Kinds:  []string{"AWSMachineTemplate", "AzureMachineTemplate", "GCPMachineTemplate"}, Read: poolspec.NoPools,
	},
	managedMachinePool("AWS", poolspec.Layout{
		Name: paths{"eksNodegroupName"}, Labels: paths{"labels"}, Taints: paths{"taints"},
		Shape: poolspec.TaintShape{Fields: poolspec.TaintFields, Spelling: model.Dashed},
		Machine: poolspec.MachineLayout{Types: paths{"instanceType"}, Image: paths{"amiType"},
			Spot: paths{"capacityType"}}, Platform: (*poolspec.Draft).AddManagedEKS,
		Size: poolspec.SizeLayout{
			Types: paths{"awsLaunchTemplate.instanceType"}, Most: paths{"scaling.maxSize"}, Disk: paths{"diskSize"},
		},
	}),
	managedMachinePool("Azure", poolspec.Layout{
		Name: paths{"name", "/metadata.name"}, Labels: paths{"nodeLabels"}, Taints: paths{"taints"},
		Shape: poolspec.KubernetesTaints,
		Machine: poolspec.MachineLayout{Types: paths{"sku"}, Image: paths{"osType"}, Spot: paths{"scaleSetPriority"},
			Mode: paths{"mode"}}, Platform: (*poolspec.Draft).AddAKS,
		Size: poolspec.SizeLayout{
			Most: paths{"scaling.maxSize"}, Disk: paths{"osDiskSizeGB"}, OtherDisk: paths{"kubeletDiskType"},
			MaxPods: paths{"maxPods"},
		},
	}),
	managedMachinePool("GCP", poolspec.Layout{
		Name: paths{"nodePoolName", "/metadata.name"}, Labels: paths{"kubernetesLabels"},
		Taints: paths{"kubernetesTaints"}, Shape: poolspec.KubernetesTaints,
		Machine: poolspec.MachineLayout{
			Types: paths{"instanceType", "machineType"}, Image: paths{"imageType"}, Zones: paths{"nodeLocations"},
		},
		Size: poolspec.SizeLayout{
			Most: paths{"scaling.maxCount"}, Disk: paths{"diskSizeGB", "diskSizeGb"}, MaxPods: paths{"maxPodsPerNode"},
		},
		Platform: func(d *poolspec.Draft, name model.Value, m poolspec.Machine) {
			d.LeaveUnknown(poolspec.GKESpotKey, poolspec.AcceleratorKey) // its fields for them are not read
			d.AddGKE(name, m)
		},
	}),
}

func managedMachinePool(cloud string, l poolspec.Layout) poolspec.Format {
	f := poolspec.Format{
		Name: "cluster-api-" + strings.ToLower(cloud), Consumer: "Cluster API",
		Groups: []string{capiInfrastructure}, Kinds: []string{cloud + "ManagedMachinePool"},
	}.WithLayout(l)
	f.Read = func(r *poolspec.Reading) {
		object, spec := r.Object(), r.Root.Get("spec")
		machinePool := referrer(r, "MachinePool", "spec.template.spec.infrastructureRef")
		r.Declaration.Cluster = cmp.Or(machinePool.Str("spec.clusterName"), r.Label(capiGroup+"/cluster-name"))
		name := r.At(spec, l.Name...).Scalar()
		d := r.NewPool(name, r.Root.At("metadata.name").Scalar())
		// Without a name, the provider generates this one, and hashes it if it is long.
		generated := strings.ReplaceAll(object.Namespace+"_"+object.Name, ".", "_")
		if !name.Set() && object.Namespace != "" && len(generated) < 64 && !document.HasHole(generated) {
			name = model.Value{Text: generated, Type: model.String, Span: object.Span}
		}
		l.Fill(d, spec, name)
		if !spec.Get("scaling").Present() || spec.At("scaling.enableAutoscaling").Scalar().Is("false") {
			d.Size.MaxNodes = 0
			d.MaxNodes(replicasOf(machinePool, capiGroup), 1)
		}
	}
	return f
}

// referrer returns the Cluster API object of a kind whose reference at a path names the document.
func referrer(r *poolspec.Reading, kind, path string) *document.Node {
	own := r.Object()
	return r.Nearest(func(doc document.Document) bool {
		reference := doc.Root.At(path)
		return doc.Is(capiGroup, kind) && doc.Object().Namespace == own.Namespace &&
			reference.Str("kind") == r.Kind && reference.Get("name").Scalar().Text == own.Name
	})
}

func readMachines(r *poolspec.Reading) {
	template := r.Root.At("spec.template")
	if r.Kind == "Cluster" {
		if r.Root.At("spec.topology").Present() {
			r.Declaration.Cluster = r.Root.Str("metadata.name")
			r.Declaration.MorePools = model.OpenBecause("its pools come from a ClusterClass")
		}
		return
	}
	managed := template.At("spec.infrastructureRef")
	if infrastructure(r, managed) != nil && strings.HasSuffix(managed.Str("kind"), "ManagedMachinePool") {
		return // the managed machine pool that it refers to is read as the pool
	}
	r.Declaration.Cluster = r.Root.Str("spec.clusterName")
	d := r.ObjectPool()
	machineTemplate(d, template)
	machineSize(d, managed)
	reference := template.At("spec.bootstrap.configRef")
	config := r.Find(capiBootstrap, reference.Str("kind"), reference.Get("name").Scalar().Text).Get("spec")
	if config == nil {
		d.UnknownBecause(cmp.Or(reference.Scalar().Span, d.Span),
			"its bootstrap config is not in the files, or not kubeadm's", model.RemedySnapshot)
		return
	}
	register(d, r.At(config, "template.spec.joinConfiguration.nodeRegistration", "joinConfiguration.nodeRegistration"),
		false)
}

func readControlPlane(r *poolspec.Reading) {
	r.Declaration.Cluster = cmp.Or(referrer(r, "Cluster", "spec.controlPlaneRef").Str("metadata.name"),
		r.Label(capiGroup+"/cluster-name"))
	config := r.Root.At("spec.kubeadmConfigSpec")
	d := r.ObjectPool()
	machineTemplate(d, r.Root.At("spec.machineTemplate"))
	machineSize(d, r.At(r.Root, "spec.machineTemplate.infrastructureRef",
		"spec.machineTemplate.spec.infrastructureRef"))
	variants := []*poolspec.Draft{r.Fork("").NewPool(), r.Fork("").NewPool()}
	register(variants[0], config.At("initConfiguration.nodeRegistration"), true)
	register(variants[1], config.At("joinConfiguration.nodeRegistration"), true)
	if replicas := r.Root.At("spec.replicas").Scalar(); replicas.Is("1") && !config.Get("joinConfiguration").Present() {
		variants = variants[:1]
	}
	addShared(d, variants, r.Root)
}

func infrastructure(r *poolspec.Reading, reference *document.Node) *document.Node {
	return r.Find(capiInfrastructure, reference.Str("kind"), reference.Get("name").Scalar().Text)
}

var capiMachineSize = poolspec.SizeLayout{
	Types: paths{"instanceType", "vmSize"}, SharedGPUs: paths{"guestAccelerators"},
}

// machineSize reads the machine type from the provider's template, and the most nodes from the object itself.
func machineSize(d *poolspec.Draft, reference *document.Node) {
	r := d.Reading
	capiMachineSize.Read(d, infrastructure(r, reference).At("spec.template.spec"), "")
	d.MaxNodes(replicasOf(r.Root, capiGroup), 1)
}

// replicasOf returns the most machines of a set: the cluster autoscaler's limit, or else its replicas.
func replicasOf(set *document.Node, group string) model.Value {
	annotations := set.Get("metadata", "annotations")
	if annotations.Get(group+"/replicas-managed-by") != nil {
		return model.Value{}
	}
	limit := annotations.Get(group + "/cluster-api-autoscaler-node-group-max-size").Scalar()
	return limit.Or(set.At("spec.replicas").Scalar())
}

// machineTemplate reads the labels and taints that Cluster API copies from a machine to its node.
func machineTemplate(d *poolspec.Draft, template *document.Node) {
	for _, field := range template.At("metadata.labels").Entries() {
		domain, _, _ := strings.Cut(field.Key.Text, "/")
		inDomain := func(parent string) bool { return strings.HasSuffix("."+domain, "."+parent) }
		if domain == "node-role.kubernetes.io" || inDomain("node-restriction.kubernetes.io") ||
			inDomain("node.cluster.x-k8s.io") {
			d.DeclareLabel(field.Key, field.Value.Value)
		}
	}
	d.ReadTaints(template.Get("spec"), "taints", poolspec.TaintShape{
		Fields: append(slices.Clip(poolspec.TaintFields), "propagation"),
	})
	for _, written := range template.At("spec.taints").List() {
		at := slices.IndexFunc(d.Taints, func(t model.Taint) bool { return t.Span == written.Span })
		if at >= 0 && written.Str("propagation") == "OnInitialization" { // set once, and not restored if it is removed
			d.Taints[at].Uncertain = true
		}
	}
}

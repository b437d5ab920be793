package snapshot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/platform"
)

// Resource is a kind of object that is listed.
type Resource struct {
	schema.GroupResource
	Kind string
	// Fields is a field selector, or "".
	Fields string
	// OnlyLive is set on what no file keeps, and only why and whatif need.
	OnlyLive bool
	add      adder
}

// adder keeps a little of one object, whose kind is in head.
type adder func(o *Observation, head head, text []byte) error

type head struct{ APIVersion, Kind string }

func listed(group, name, kind, fields string, add adder) Resource {
	resource := schema.GroupResource{Group: group, Resource: name}
	return Resource{GroupResource: resource, Kind: kind, Fields: fields, add: add}
}

func onlyLive(r Resource) Resource {
	r.OnlyLive = true
	return r
}

const notEnded = "status.phase!=Succeeded,status.phase!=Failed"

// The resources that other code refers to.
var (
	Nodes            = listed("", "nodes", "Node", "", addNode)
	pods             = listed("", "pods", "Pod", notEnded, typed((*Observation).addPod))
	namespaces       = listed("", "namespaces", "Namespace", "", typed((*Observation).addNamespace))
	autoscalerStatus = listed("", "configmaps", "ConfigMap", "metadata.name="+statusName, typed((*Observation).addStatus))
	poolResources    = []Resource{
		autoscalerStatus,
		listed("karpenter.sh", "nodepools", "NodePool", "", picked(`spec.limits spec.template.metadata.labels
			spec.template.spec.taints spec.template.spec.startupTaints spec.template.spec.requirements
			spec.template.spec.nodeClassRef`)),
		listed("karpenter.sh", "provisioners", "Provisioner", "", picked(`spec.limits spec.labels
			spec.taints spec.startupTaints spec.requirements`)),
		listed("cloud.google.com", "computeclasses", "ComputeClass", "", picked(`spec.autopilot spec.whenUnsatisfiable
			spec.nodePoolAutoCreation spec.nodePoolConfig.nodeLabels spec.nodePoolConfig.taints spec.nodePoolConfig.taintConfig
			spec.priorities.nodeLabels spec.priorities.taints spec.priorities.machineType spec.priorities.machineFamily
			spec.priorities.gpu spec.priorities.tpu`)),
	}
)

// Resources are all that a snapshot is made from. The manual's ClusterRole allows exactly these.
var Resources = slices.Concat([]Resource{Nodes, pods, namespaces}, poolResources, []Resource{
	listed("", "limitranges", "LimitRange", "", picked("spec.limits")),
	listed("", "persistentvolumes", "PersistentVolume", "", typed((*Observation).addVolume)),
	listed("node.k8s.io", "runtimeclasses", "RuntimeClass", "", picked("scheduling overhead")),
	listed("apps", "replicasets", "ReplicaSet", "", addOwner),
	listed("apps", "deployments", "Deployment", "", addOwner),
	listed("apps", "statefulsets", "StatefulSet", "", addOwner),
	listed("apps", "daemonsets", "DaemonSet", "", addOwner),
	listed("batch", "jobs", "Job", "", addOwner),
	listed("batch", "cronjobs", "CronJob", "", addOwner),
	listed("source.toolkit.fluxcd.io", "gitrepositories", "GitRepository", "", typed((*Observation).addRepository)),
	listed("kustomize.toolkit.fluxcd.io", "kustomizations", "Kustomization", "", typed((*Observation).addKustomization)),
	listed("argoproj.io", "applications", "Application", "", typed((*Observation).addApplication)),
	onlyLive(listed("", "persistentvolumeclaims", "PersistentVolumeClaim", "", typed((*Observation).addClaim))),
	onlyLive(listed("policy", "poddisruptionbudgets", "PodDisruptionBudget", "", typed((*Observation).addBudget))),
})

// Observation is what was seen of one cluster.
type Observation struct {
	// Version is the server's. Without it, the nodes' stands in.
	Version string
	// Unlisted holds the resources that were forbidden.
	Unlisted []string

	nodes map[string]node
	// passing holds the names and hostnames of the nodes that a group replaces.
	passing map[string]bool
	pods    map[reference]*pod
	// podSets are found by all that they hold, as JSON.
	podSets map[string]*podSet
	owners  map[reference]*owner
	// objects holds those that the file keeps in their own form.
	objects map[reference]map[string]any
	volumes map[reference]*corev1.PersistentVolume
	// groups is nil unless the autoscaler's status was seen.
	groups         map[string]groupStatus
	isStatusUnread bool
	repositories   map[reference]gitSource
	deployments    []deployment

	namespaceLabels map[string]map[string]string
	claims          map[reference]corev1.PersistentVolumeClaimPhase
	budgets         []*policyv1.PodDisruptionBudget
	isDump          bool
}

// NewObservation returns one that has seen nothing.
func NewObservation() *Observation {
	return &Observation{
		nodes: map[string]node{}, passing: map[string]bool{},
		pods: map[reference]*pod{}, podSets: map[string]*podSet{},
		owners: map[reference]*owner{}, objects: map[reference]map[string]any{},
		volumes: map[reference]*corev1.PersistentVolume{}, repositories: map[reference]gitSource{},
		namespaceLabels: map[string]map[string]string{}, claims: map[reference]corev1.PersistentVolumeClaimPhase{},
	}
}

// Add takes one object of a resource, as JSON.
func (o *Observation) Add(resource Resource, apiVersion string, text []byte) error {
	if err := resource.add(o, head{apiVersion, resource.Kind}, text); err != nil {
		return fmt.Errorf("a %s cannot be read: %w", resource.Kind, err)
	}
	return nil
}

func typed[T any](add func(*Observation, *T)) adder {
	return func(o *Observation, _ head, text []byte) error {
		var object T
		err := json.Unmarshal(text, &object)
		if err == nil {
			add(o, &object)
		}
		return err
	}
}

// Options say how to make a file.
type Options struct {
	Name string
	// Last is the cluster's last file. It may be nil.
	Last *File
	// IsOurs reports whether a path of a git repository is one of this repository's.
	IsOurs func(url, path string) bool
	// Apart names nodes that stay out of their groups, and pods that stay out of their owners.
	Apart []string
	// Waiting also makes residents of the pods that have no node yet.
	Waiting bool
}

// File makes the snapshot.
func (o *Observation) File(options Options) (*File, error) {
	last := cmp.Or(options.Last, &File{})
	f := &File{APIVersion: APIVersion, Kind: Kind, KubernetesVersion: o.minorVersion(), Deployers: o.deployers(options)}
	f.Metadata.Name, f.Unlisted, f.Objects = options.Name, o.unlisted(), o.keptObjects()
	poolOf := o.describePools(f, last, options.Apart)
	if len(o.nodes) == 0 && len(f.ScalingGroups) == 0 && !slices.ContainsFunc(f.Objects, isKarpenters) {
		return nil, errors.New("there is no Node, so nothing can be said of the cluster's pools")
	}
	f.Residents = o.residents(poolOf, options)
	o.rememberResidents(f, last, poolOf)
	return f, nil
}

// minorVersion leaves out the patch, which managed clusters change by themselves.
func (o *Observation) minorVersion() string {
	var newest *version.Version
	texts := []string{o.Version}
	if o.Version == "" {
		texts = list.Map(list.Values(o.nodes), func(n node) string { return n.Status.NodeInfo.KubeletVersion })
	}
	for _, text := range texts {
		if parsed, err := version.ParseMajorMinor(text); err == nil && parsed.AtLeast(cmp.Or(newest, parsed)) {
			newest = parsed
		}
	}
	if newest == nil {
		return ""
	}
	return newest.String()
}

func (o *Observation) unlisted() []string {
	names := slices.Clone(o.Unlisted)
	for _, n := range o.nodes {
		if n.Labels[platform.KarpenterPoolKey] != "" && !o.hasSpec(n.pool) && o.isDump {
			names = append(names, "nodepools.karpenter.sh")
		}
	}
	isUnseen := o.groups == nil && o.mayHaveAutoscaler()
	if isUnseen || o.isStatusUnread {
		names = append(names, autoscalerStatus.String())
	}
	return list.SortedSet(names)
}

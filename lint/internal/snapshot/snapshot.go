// Package snapshot turns a cluster's objects into a file that is short enough to review, and that file into the model.
// It does no I/O.
//
// An Observation takes the objects one at a time, from the API server or from kubectl's output, and keeps a little of
// each. File then groups the nodes (pools.go), matches the autoscaler's groups with them (autoscaler.go), and folds the
// pods into their owners (residents.go). It keeps nothing that changes while the cluster does its usual work, and takes
// from the last file what cannot be seen today, such as a group at zero nodes.
//
// Read gives a file's pools, residents and other objects, each with its position.
//
// An Observation also knows where each pod is, so it can say why one is Pending, and whether evicted ones fit elsewhere
// (scheduler.go).
package snapshot

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
)

// The names of the format, and of the folder in the root where snapshots are kept.
const (
	APIVersion = "taintlint/v1"
	Kind       = "ClusterSnapshot"
	Folder     = ".taintlint"
)

// File is a ClusterSnapshot. Users commit it, so every later release must read it. schema/snapshot.json describes it.
type File struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	KubernetesVersion string           `json:"kubernetesVersion,omitempty"`
	Unlisted          []string         `json:"unlisted,omitempty"`
	MakesPools        bool             `json:"makesPools,omitempty"`
	FargateNamespaces []string         `json:"fargateNamespaces,omitempty"`
	Pools             []pool           `json:"pools,omitempty"`
	ScalingGroups     []scalingGroup   `json:"scalingGroups,omitempty"`
	Objects           []map[string]any `json:"objects,omitempty"`
	Deployers         []deployer       `json:"deployers,omitempty"`
	Residents         []resident       `json:"residents,omitempty"`
	// Digest comes last, so that a file that was cut short lacks it.
	Digest string `json:"digest,omitempty"`
}

type pool struct {
	Name     string            `json:"name"`
	IsNode   bool              `json:"node,omitempty"`
	Labels   map[string]values `json:"labels,omitempty"`
	Taints   []string          `json:"taints,omitempty"`
	Machines []machine         `json:"machines,omitempty"`
}

// These stand among a label's values. Neither is a valid one.
const (
	anyValue = "(any)"
	noValue  = "(none)"
)

// values are a label's, on the nodes of one pool. A single one is written without a list.
type values []string

func (v values) MarshalJSON() ([]byte, error) {
	if len(v) == 1 {
		return json.Marshal(v[0])
	}
	return json.Marshal([]string(v))
}

func (v *values) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = []byte("[" + string(text) + "]")
	}
	return json.Unmarshal(text, (*[]string)(v))
}

type machine struct {
	Type        string            `json:"type,omitempty"`
	Allocatable map[string]string `json:"allocatable"`
}

// scalingGroup is one that the cluster autoscaler manages.
type scalingGroup struct {
	Name string `json:"name"`
	// Pool is "" if the group's nodes were seen, and nothing tells which they are.
	Pool     string `json:"pool,omitempty"`
	MinNodes int    `json:"minNodes"`
	MaxNodes int    `json:"maxNodes"`
}

// reference names an object.
type reference struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func (r reference) object() model.Object {
	return model.Object{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
}

func (r reference) compare(other reference) int {
	return strings.Compare(r.Namespace+" "+r.Name+" "+r.Kind, other.Namespace+" "+other.Name+" "+other.Kind)
}

// deployer takes a path of this repository into the cluster.
type deployer struct {
	reference
	Path     string `json:"path"`
	Revision string `json:"revision,omitempty"`
}

// resident is the top owner of some running pods that are scheduled alike.
type resident struct {
	reference
	Deployer reference         `json:"deployer,omitzero"`
	Pools    []string          `json:"pools,omitempty"`
	PerNode  bool              `json:"perNode,omitempty"`
	Labels   map[string]string `json:"labels,omitempty"`
	Requests map[string]string `json:"requests,omitempty"`
	scheduling
	// Added is what its pods have and their template lacks. It is not known if NoTemplate is set.
	Added      scheduling `json:"added,omitzero"`
	NoTemplate bool       `json:"noTemplate,omitempty"`
}

// scheduling holds the fields of a pod's spec that can keep it off a node.
type scheduling struct {
	NodeSelector map[string]string                 `json:"nodeSelector,omitempty"`
	Tolerations  []corev1.Toleration               `json:"tolerations,omitempty"`
	Affinity     corev1.Affinity                   `json:"affinity,omitzero"`
	Spread       []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// asJSON is for this package's own plain data, which always encodes.
func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// plain returns a struct or a map as JSON would.
func plain(value any) (fields map[string]any) {
	_ = json.Unmarshal([]byte(asJSON(value)), &fields) // it was just encoded
	return fields
}

package placement

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
	"github.com/taintlint/taintlint/lint/spelling"
)

// mention is a label or a taint, as a pool has it or a workload asks for it.
type mention struct {
	key, value string
	anyValue   bool
}

// mentions holds the labels or the taints of some pools.
type mentions struct {
	values map[string]map[string]bool
	// answers remembers those of has, since many workloads ask the same.
	answers map[mention]bool
}

func newMentions() mentions { return mentions{map[string]map[string]bool{}, map[mention]bool{}} }

func (m mentions) add(key, value string) {
	if m.values[key] == nil {
		m.values[key] = map[string]bool{}
	}
	m.values[key][value] = true
}

// has reports whether a workload's mention is one of them, or misses it by one typo. It passes over some keys.
func (m mentions) has(asked mention, passOver func(key string) bool) bool {
	answer, seen := m.answers[asked]
	if seen {
		return answer
	}
	for key, values := range m.values {
		hasValue := asked.anyValue || values[asked.value]
		isMeant := hasValue && spelling.Typo(asked.key, key)
		if key == asked.key {
			isMeant = hasValue || isTypoOfAny(asked.value, values)
		}
		if isMeant && !passOver(key) {
			answer = true
			break
		}
	}
	m.answers[asked] = answer
	return answer
}

func isTypoOfAny(word string, words map[string]bool) bool {
	for each := range words {
		if spelling.Typo(word, each) {
			return true
		}
	}
	return false
}

// vocabulary holds the labels and taints by which a workload can name the pools of one cluster.
type vocabulary struct {
	cluster *model.Cluster
	nodes   map[string]bool
	// labels and taints are those that tell the cluster from others.
	labels, taints mentions
	// values remembers the answers of valuesOf.
	values map[labelQuery]map[string]bool
}

func newVocabulary(cluster *model.Cluster) *vocabulary {
	v := &vocabulary{
		cluster: cluster, nodes: map[string]bool{}, labels: newMentions(), taints: newMentions(),
		values: map[labelQuery]map[string]bool{},
	}
	for _, pool := range cluster.Pools {
		if pool.IsNode() {
			v.nodes[pool.Name] = true
			v.labels.add(corev1.LabelHostname, pool.Name)
		}
		for name := range pool.Nodes {
			v.nodes[name] = true
		}
		for key, label := range pool.Labels {
			for _, value := range label.Values {
				if isDistinctive(key, value, label) {
					v.labels.add(key, value)
				}
			}
		}
		for _, taint := range pool.Taints {
			if taint.Known() && !taint.Transient {
				v.taints.add(taint.Key.Text, taint.Value.Text)
			}
		}
	}
	return v
}

var (
	genericKeys = []string{
		"CriticalAddonsOnly", "aws.amazon.com/neuron", "google.com/tpu", "vpc.amazonaws.com/efa",
		corev1.LabelInstanceTypeStable, corev1.LabelWindowsBuild, "node.kubernetes.io/os",
		corev1.LabelNodeExcludeBalancers,
	}
	// genericRoles follow node-role.kubernetes.io/ in a key.
	genericRoles = []string{"control-plane", "controlplane", "master", "etcd", "api-server", "worker", "node"}
	// commonRoles are values that the pools of any cluster may have, under any key.
	commonRoles = []string{"user", "worker", "general", "default"}
	// defaultPoolNames are those that gcloud and az give to the first pool of any cluster.
	defaultPoolNames = []string{"default-pool", "nodepool1"}
	// chosenKeys belong to a platform, and take values that the user makes up.
	chosenKeys = []string{corev1.LabelHostname, "cloud.google.com/compute-class"}
)

// isDistinctive reports whether one value of a pool's label may tell its cluster from others.
func isDistinctive(key, value string, label model.Label) bool {
	switch {
	case label.State != model.LabelListed:
		return false
	case label.NamesPool:
		return !slices.Contains(defaultPoolNames, value)
	}
	return !isGeneric(key)
}

// isGeneric reports whether any cluster may have a label or a taint with this key.
func isGeneric(key string) bool {
	domain, name, _ := strings.Cut(key, "/")
	isForUsers := domain == "node.kubernetes.io" || strings.HasSuffix(domain, "node-restriction.kubernetes.io")
	switch {
	case slices.Contains(genericKeys, key) || platform.LifetimeOf(key) != platform.Lasting:
		return true
	case domain == "node-role.kubernetes.io":
		return slices.Contains(genericRoles, name)
	case isForUsers || slices.Contains(chosenKeys, key):
		return false
	}
	return platform.SetAtRunTime(key)
}

func (v *vocabulary) hasLabel(asked mention) bool {
	return v.labels.has(asked, func(key string) bool {
		// Every node has a hostname, and every node of a platform the label that names its pool.
		everyNodeHasKey := isGeneric(key) || key == corev1.LabelHostname
		return asked.anyValue && everyNodeHasKey
	})
}

func (v *vocabulary) hasTaint(asked mention) bool {
	// Any cluster has a generic taint, but none means to misspell one.
	return v.taints.has(asked, func(key string) bool { return asked.key == key && isGeneric(key) })
}

// selectedKeys counts the label keys by which some scheduling fields name the cluster's pools.
func (v *vocabulary) selectedKeys(s *model.Scheduling) int {
	requirements := slices.Clip(s.NodeSelector)
	for _, term := range s.Required {
		requirements = append(requirements, term.Expressions...)
	}
	keys := map[string]bool{}
	for _, r := range requirements {
		isOwn := func(value model.Value) bool { return v.hasLabel(mention{key: r.Key.Text, value: value.Text}) }
		byValue := r.Operator.Is("In") && slices.ContainsFunc(r.Values, isOwn)
		byKey := r.Operator.Is("Exists") && v.hasLabel(mention{key: r.Key.Text, anyValue: true})
		if byValue || byKey {
			keys[r.Key.Text] = true
		}
	}
	return len(keys)
}

// isTolerated counts a toleration that lacks its value, which still tells which taint was meant.
func (v *vocabulary) isTolerated(s *model.Scheduling) bool {
	return slices.ContainsFunc(s.Tolerations, func(t model.Toleration) bool {
		return isUsersOwn(t) && v.hasTaint(mention{key: t.Key.Text, value: t.Value.Text, anyValue: t.Value.Empty()})
	})
}

// isUsersOwn is false for a toleration that a remote chart gives to everybody.
func isUsersOwn(t model.Toleration) bool { return t.Key.Known() && t.Key.Span.StandIn == 0 }

// labelKind chooses among the labels of known pools.
type labelKind uint8

const (
	// ownLabels are declared by a pool itself, and unlikely to be on a pool that is in no file.
	ownLabels labelKind = iota
	// poolNameLabels hold a pool's name.
	poolNameLabels
)

type labelQuery struct {
	key  string
	kind labelKind
}

// valuesOf returns the values that the pools list for a key. It is nil if none has such a label.
func (v *vocabulary) valuesOf(key string, kind labelKind) map[string]bool {
	query := labelQuery{key, kind}
	values, seen := v.values[query]
	if seen {
		return values
	}
	for _, pool := range v.cluster.Pools {
		label := LabelOf(pool, key)
		if !IsPresent(label) || !v.isOfKind(label, kind) {
			continue
		}
		if values == nil {
			values = map[string]bool{}
		}
		for _, value := range label.Values {
			values[value] = true
		}
	}
	v.values[query] = values
	return values
}

// IsPresent reports whether a pool's nodes are known to carry a label.
func IsPresent(label model.Label) bool {
	return label.State == model.LabelListed || label.State == model.LabelOpen
}

func (v *vocabulary) isOfKind(label model.Label, kind labelKind) bool {
	switch {
	case kind == poolNameLabels:
		return label.NamesPool
	case !label.Own:
		return false
	}
	return label.NamesPool || !slices.ContainsFunc(label.Values, v.isCommonRole)
}

// isCommonRole holds for a value that unknown pools may share, unless a pool's name or taint makes it that pool's own.
func (v *vocabulary) isCommonRole(value string) bool {
	inTaint := func(taint model.Taint) bool { return strings.Contains(taint.String(), value) }
	claims := func(pool *model.Pool) bool {
		return strings.Contains(pool.Name, value) || slices.ContainsFunc(pool.Taints, inTaint)
	}
	return slices.Contains(commonRoles, value) && !slices.ContainsFunc(v.cluster.Pools, claims)
}

package placement

import (
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// LabelOf returns what is known of one label on a pool's nodes, whether the pool mentions it or not.
// An entry "prefix/*" or "prefix/word-*" of the pool's labels stands for all keys with that prefix.
func LabelOf(pool *model.Pool, key string) model.Label {
	if label, found := pool.Labels[key]; found {
		return label
	}
	unknown := pool.PartialLabels
	switch pool.Type {
	case model.LiveNode, model.NodeGroup:
	case model.TypedNode:
		if key == "kubernetes.io/hostname" && !unknown { // some clouds give a node another name than its host's
			return model.Label{State: model.LabelListed, Values: []string{pool.Name}, Own: true, Presumed: true, Span: pool.Span}
		}
		unknown = unknown || platform.KubeletLabels.Has(key)
	case model.Spec:
		if label, found := pool.Labels[platform.CurrentKey(key)]; found {
			return label
		}
		if label, found := labelByPrefix(pool, key); found {
			return label
		}
		if label, found := platformLabel(pool, key); found {
			return label
		}
		mayBeSetLater := platform.SetAtRunTime(key) && !ofAnotherCloud(pool.Platform, key)
		unknown = unknown || mayBeSetLater
	}
	if unknown {
		return model.Label{State: model.LabelUnknown, Span: pool.Span}
	}
	return model.Label{Span: pool.Span}
}

// platformLabel returns a label that the pool's platform gives to every node.
func platformLabel(pool *model.Pool, key string) (model.Label, bool) {
	value := platform.AlwaysSets(pool.Platform, key)
	if value == platform.AnyValue {
		return model.Label{State: model.LabelUnknown, Patterns: []string{value}, Presumed: true, Span: pool.Span}, true
	}
	return model.Label{State: model.LabelListed, Values: []string{value}, Span: pool.Span}, value != ""
}

// labelByPrefix returns the longest entry with a wildcard that covers a key.
func labelByPrefix(pool *model.Pool, key string) (model.Label, bool) {
	slash := strings.IndexByte(key, '/')
	for end := len(key) - 1; slash > 0 && end >= slash; end-- {
		if key[end] != '-' && end != slash {
			continue
		}
		if label, found := pool.Labels[key[:end+1]+"*"]; found {
			return label, true
		}
	}
	return model.Label{}, false
}

// ofAnotherCloud reports whether a label is set only on the nodes of another cloud's service.
func ofAnotherCloud(own model.Platform, key string) bool {
	owner := platform.ManagedOwner(key)
	return owner != "" && owner != own && platform.IsManaged(own)
}

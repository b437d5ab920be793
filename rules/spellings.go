package rules

import (
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// deviceKeys are the taints that the vendors' device plug-ins tolerate.
var deviceKeys = []string{"nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron", "google.com/tpu"}

// phrase is a key, alone or with the value or the effect that goes with it.
type phrase struct{ field, key, value, effect string }

func phraseOf(field, key, value, effect string) phrase {
	switch field {
	case "key":
		return phrase{field: field, key: key}
	case "value":
		return phrase{field: field, key: key, value: value}
	}
	return phrase{field, key, value, effect}
}

// spellings holds how all files spell taints, to tell which side of a near miss has slipped.
type spellings struct {
	tolerated map[phrase]bool
	// firstTaint holds where a taint spells a phrase, and repeated whether another does too.
	firstTaint map[phrase]model.Span
	repeated   map[phrase]bool
	requested  func() map[string]bool
}

func (c *Checker) spellings() spellings {
	words := spellings{
		map[phrase]bool{}, map[phrase]model.Span{}, map[phrase]bool{}, sync.OnceValue(c.requestedResources),
	}
	for _, w := range c.inventory.Workloads {
		words.addTolerations(w.Tolerations)
	}
	for _, class := range c.inventory.RuntimeClasses {
		words.addTolerations(class.Tolerations)
	}
	for _, cluster := range c.inventory.Clusters {
		for taint := range taintsOf(cluster) {
			fields := map[string]model.Value{"key": taint.Key, "value": taint.Value, "effect": taint.Effect}
			for field, text := range fields {
				words.addTaint(phraseOf(field, taint.Key.Text, taint.Value.Text, taint.KubernetesEffect()), text.Span)
			}
		}
	}
	return words
}

func (c *Checker) requestedResources() map[string]bool {
	requested := map[string]bool{}
	for _, w := range c.inventory.Workloads {
		for resource := range w.Requests {
			requested[resource] = true
		}
	}
	return requested
}

func (s spellings) addTolerations(tolerations []model.Toleration) {
	for _, t := range tolerations {
		if s.tolerated[phraseOf("effect", t.Key.Text, t.Value.Text, t.Effect.Text)] {
			continue // that phrase is the whole of it
		}
		for _, field := range []string{"key", "value", "effect"} {
			s.tolerated[phraseOf(field, t.Key.Text, t.Value.Text, t.Effect.Text)] = true
		}
	}
}

func (s spellings) addTaint(p phrase, at model.Span) {
	if first, seen := s.firstTaint[p]; !seen {
		s.firstTaint[p] = at
	} else if first.Compare(at) != 0 {
		s.repeated[p] = true
	}
}

// confirm reports whether anything else spells one field as the taint does.
func (s spellings) confirm(taint poolTaint, field string) bool {
	p := phraseOf(field, taint.Key.Text, taint.Value.Text, taint.KubernetesEffect())
	if s.tolerated[p] || s.repeated[p] {
		return true
	}
	switch field {
	case "key":
		return s.knownKey(p.key) || poolSpells(taint, taint.Key)
	case "value":
		return poolSpells(taint, taint.Value)
	}
	return s.tolerated[phraseOf(field, p.key, "", p.effect)] || s.tolerated[phraseOf(field, p.key, p.value, "")]
}

// knownKey reports whether Kubernetes, an add-on or a requested resource settles how a key is spelled.
func (s spellings) knownKey(key string) bool {
	isListed := isSystemKey(key) || slices.Contains(managedKeys, key) || slices.Contains(deviceKeys, key)
	return isListed || platform.LifetimeOf(key) != platform.Lasting || s.requested()[key]
}

// poolSpells reports whether a word of a taint is also a part of its pool's name, or in one of its labels.
func poolSpells(taint poolTaint, word model.Value) bool {
	return strings.Contains("-"+taint.pool.Name+"-", "-"+word.Text+"-") || labelSpells(taint.pool, word.Text)
}

func labelSpells(pool *model.Pool, word string) bool {
	for key, label := range pool.Labels {
		spells := key == word || slices.Contains(label.Values, word)
		if label.Own && spells {
			return true
		}
	}
	return false
}

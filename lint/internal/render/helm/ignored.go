package helm

import (
	"bytes"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// schedulingValue is a value that the user wrote to place pods.
type schedulingValue struct {
	document.Field
	key key
	// meant is the field of a pod that its key names, or misspells.
	meant string
}

var affinityKinds = []string{"nodeAffinity", "podAffinity", "podAntiAffinity"}

// fieldMeant returns the scheduling field that a key of the values names or misspells, or "".
func fieldMeant(name string) string {
	if meant, schedules := workloads.SchedulingField(name); schedules {
		return meant
	}
	for _, field := range []string{"tolerations", "nodeSelector"} {
		if sets(name, field) {
			return field
		}
	}
	for _, field := range []string{"topologySpreadConstraints", "podAffinity", "podAntiAffinity"} {
		if name == field || spelling.Typo(name, field) {
			return field
		}
	}
	return ""
}

func isSchedulingKey(name string) bool { return fieldMeant(name) != "" }

func schedulingValues(values *document.Node) (found []schedulingValue) {
	walkKeys(values, nil, func(here key, field document.Field) bool {
		meant := fieldMeant(here.last())
		if meant != "" {
			found = append(found, schedulingValue{field, here, meant})
		}
		return meant == ""
	})
	return found
}

// ignoredValues finds the user's scheduling values that can be changed with no change to what the chart prints.
// Any output counts, since an application may start pods from a ConfigMap or a Secret.
func (r *rendering) ignoredValues(outputs []worker.File) (losses []render.Loss) {
	written := schedulingValues(r.own)
	suspects := list.Without(written, func(v schedulingValue) bool {
		isSet := v.Value.Known() && len(scalarsIn(v.Value)) > 0
		return !isSet || !r.isLoaded(v.key) || r.isPlainlyPrinted(v, outputs) || r.holdsAnchor(v)
	})
	suspects = slices.DeleteFunc(suspects, func(v schedulingValue) bool { return r.isSwitchedOff(v, outputs) })
	suspects = r.prober.withoutEffect(r.Try, suspects, outputs)
	others := slices.DeleteFunc(written, func(other schedulingValue) bool {
		return slices.ContainsFunc(suspects, func(v schedulingValue) bool { return v.key.equal(other.key) })
	})
	for _, v := range suspects {
		if r.prober.isFallback(r.Try, v, others) {
			continue
		}
		loss := render.Loss{Loss: model.Loss{
			Span: v.Key.Span, Field: v.key.String(), Ignored: true, Instead: r.keysInstead(v),
			Remote: r.holderOf(v.key).isRemote(),
		}}
		if !loss.Remote {
			loss.NamedAt = r.chart.placeThatNames(v.key)
		}
		if v.meant == "tolerations" {
			loss.Tolerations = v.Value.Items
		}
		losses = append(losses, loss)
	}
	return losses
}

// scalarsIn returns the texts of a value that are not empty.
func scalarsIn(value *document.Node) (texts []string) {
	value.Map(func(node *document.Node) *document.Node {
		if node.Present() && node.Text != "" {
			texts = append(texts, node.Text)
		}
		return node
	})
	return texts
}

// isPlainlyPrinted saves a render in the usual case: a template names the key, and its output holds all of the value.
func (r *rendering) isPlainlyPrinted(v schedulingValue, outputs []worker.File) bool {
	parts := append(scalarsIn(v.Value), v.meant+":")
	return slices.ContainsFunc(outputs, func(output worker.File) bool {
		lacks := func(part string) bool { return !bytes.Contains(output.Data, []byte(part)) }
		if slices.ContainsFunc(parts, lacks) {
			return false
		}
		t, _ := r.chart.template(output.Name)
		return t != nil && slices.ContainsFunc(t.keysNamed(prefixOf(output.Name)), v.key.equal)
	})
}

// holdsAnchor reports whether a value is written at its key, and used under another one by an alias.
func (r *rendering) holdsAnchor(v schedulingValue) bool {
	if v.Value.Span.Compare(v.Key.Span) < 0 { // it is the alias
		return false
	}
	places := 0
	r.own.Map(func(node *document.Node) *document.Node {
		isSamePlace := node.Type == v.Value.Type && node.Span.Compare(v.Value.Span) == 0
		if isSamePlace && len(node.Fields) == len(v.Value.Fields) {
			places++
		}
		return node
	})
	return places > 1
}

// markRead tells the session of the scheduling values that the chart may read, since other releases may share them.
func (r *rendering) markRead(layers []*document.Node, losses []render.Loss) {
	for _, layer := range ownValues(layers) {
		for _, v := range schedulingValues(layer) {
			ignores := func(loss render.Loss) bool { return loss.Ignored && loss.Field == v.key.String() }
			if !slices.ContainsFunc(losses, ignores) {
				r.MarkRead(v.Key.Span)
			}
		}
	}
}

package helm

import (
	"bytes"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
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

// maxHelped limits the ignored values of a release for which renders look for a better key.
const maxHelped = 20

// ignoredValues finds the user's scheduling values that can be changed with no change to what the chart prints.
// Any output counts, since an application may start pods from a ConfigMap or a Secret.
func (r *rendering) ignoredValues() (losses []render.Loss) {
	written, holdsAnchor := schedulingValues(r.own), anchorsIn(r.own)
	suspects := list.Without(written, func(v schedulingValue) bool {
		isSet := v.Value.Known() && len(scalarsIn(v.Value)) > 0
		return !isSet || !r.isLoaded(v.key) || r.isPlainlyPrinted(v) || holdsAnchor(v) || r.isSwitchedOff(v)
	})
	suspects = r.prober.withoutEffect(suspects, r.outputs)
	others := except(written, suspects)
	for _, field := range list.SortedSet(list.Map(suspects, func(v schedulingValue) string { return v.meant })) {
		suspects = except(suspects, r.prober.fallbacks(field, suspects, others))
	}
	for i, v := range suspects {
		loss := render.Loss{Loss: model.Loss{
			Span: v.Key.Span, Field: v.key.String(), Ignored: true, Remote: r.chart.holderOf(v.key).isRemote(),
		}}
		if i < maxHelped {
			loss.Instead = r.keysInstead(v)
		}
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

func except(values, dropped []schedulingValue) []schedulingValue {
	isDropped := map[string]bool{}
	for _, v := range dropped {
		isDropped[v.key.String()] = true
	}
	return list.Without(values, func(v schedulingValue) bool { return isDropped[v.key.String()] })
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
func (r *rendering) isPlainlyPrinted(v schedulingValue) bool {
	parts := append(scalarsIn(v.Value), v.meant+":")
	return slices.ContainsFunc(r.chart.referencesTo(v.key), func(ref reference) bool {
		printed := r.printedAs(ref.output)
		return list.All(parts, func(part string) bool { return bytes.Contains(printed, []byte(part)) })
	})
}

// anchorsIn returns a test of whether a value is written at its key, and used under another one by an alias.
func anchorsIn(values *document.Node) func(schedulingValue) bool {
	type place struct {
		file                 string
		line, column, fields int
		kind                 model.Type
	}
	placeOf := func(n *document.Node) place {
		return place{n.Span.File, n.Span.Line, n.Span.Column, len(n.Fields), n.Type}
	}
	uses := sync.OnceValue(func() map[place]int {
		uses := map[place]int{}
		values.Map(func(node *document.Node) *document.Node {
			uses[placeOf(node)]++
			return node
		})
		return uses
	})
	return func(v schedulingValue) bool {
		isAlias := v.Value.Span.Compare(v.Key.Span) < 0
		return !isAlias && uses()[placeOf(v.Value)] > 1
	}
}

// markRead tells the session of the scheduling values that the chart may read, since other releases may share them.
func (r *rendering) markRead(layers []*document.Node, ignored []render.Loss) {
	isIgnored := map[string]bool{}
	for _, loss := range ignored {
		isIgnored[loss.Field] = true
	}
	for _, v := range list.FlatMap(ownLayers(layers), schedulingValues) {
		if !isIgnored[v.key.String()] {
			r.MarkRead(v.Key.Span)
		}
	}
}

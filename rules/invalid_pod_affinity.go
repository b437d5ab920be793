package rules

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// invalidPodAffinity follows validatePodAffinityTerm in
// https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/apis/core/validation/validation.go
var invalidPodAffinity = rule{name: "invalid-pod-affinity", severity: model.Error, workload: func(p *workloadPass) {
	w := p.workload
	found := mistakes(misshapen(w.Oddities, model.InPodAffinity))
	mayGain := p.mayGainFields(found)
	for _, term := range w.AffinityTerms() {
		term.Partial = term.Partial || mayGain
		if term.Preferred {
			found.weight(term.Weight, term.Span, term.Partial)
		}
		found.podTerm(w, term.PodTerm, labelKey)
		found.labelSelector(term.NamespaceSelector)
		for _, name := range term.Namespaces {
			found.name(namespaceName, "namespace", name)
		}
		found.labelKeys("mismatchLabelKeys", term.MismatchLabelKeys, term.PodTerm)
		for _, key := range term.MismatchLabelKeys {
			if slices.ContainsFunc(term.MatchLabelKeys, func(other model.Value) bool { return other.Is(key.Text) }) {
				found = append(found, mistake{
					at: key.Span, has: "the key " + key.Text + " in both matchLabelKeys and mismatchLabelKeys",
					label: "cannot both match and differ", help: "remove it from one of them", subject: key.Text,
				})
			}
		}
	}
	p.refuseAll(found)
}}

// mayGainFields reports whether a field that is missing is no mistake of its own: a patch leaves it to its base,
// and a wrong shape or an unknown field is the cause of whatever then seems to be missing.
func (p *workloadPass) mayGainFields(shapes []mistake) bool {
	isPatch := !p.workload.InValues && model.Ceiling(p.doubts) == model.Off
	return len(shapes) > 0 || isPatch
}

// refuseAll reports mistakes in fields that an operator or a chart may rewrite on their way to a pod.
func (p *workloadPass) refuseAll(found []mistake) {
	for _, m := range found {
		if p.workload.MayBeRewritten() {
			m.doubts = append(m.doubts, mayBeRewritten)
		}
		p.refuse("", m)
	}
}

// podTerm checks what pod affinity and spread have in common.
func (s *mistakes) podTerm(w *model.Workload, term model.PodTerm, topologyKey syntax) {
	if term.TopologyKey.Empty() && !term.Partial {
		*s = append(*s, mistake{
			at: cmp.Or(term.TopologyKey.Span, term.Span), has: "a term without a topologyKey", label: "no topologyKey",
			help: "add one, such as kubernetes.io/hostname or topology.kubernetes.io/zone", subject: "topologyKey",
			unfilled: true,
		})
	}
	s.add("topologyKey", topologyKey, "topologyKey", term.TopologyKey)
	s.labelSelector(term.Selector)
	s.labelKeys("matchLabelKeys", term.MatchLabelKeys, term)
	isStored := w.Waiting || !w.NodeName.Empty()
	for _, key := range term.MatchLabelKeys {
		// The API server adds an expression for each of these keys that a pod has, and refuses a second one.
		hasKey := func(r model.Requirement) bool { return r.Key.Is(key.Text) }
		uses := len(list.Filter(term.Selector.Requirements, hasKey))
		_, has := w.PodLabels[key.Text]
		gainsSecond := uses == 1 && has && !isStored
		if uses > 1 || gainsSecond {
			*s = append(*s, mistake{
				at: key.Span, has: "the key " + key.Text + " in both matchLabelKeys and labelSelector",
				label: "is in the selector too", help: "remove it from one of them", subject: key.Text,
				ofPods: uses == 1,
			})
		}
	}
}

func (s *mistakes) labelSelector(selector model.LabelSelector) {
	for _, r := range selector.Requirements {
		s.expression("label selector", r, labelValue, "In", "NotIn", "Exists", "DoesNotExist")
	}
}

func (s *mistakes) labelKeys(field string, keys []model.Value, term model.PodTerm) {
	if len(keys) > 0 && keys[0].Known() && !term.Selector.Exists() && !term.Partial {
		*s = append(*s, mistake{
			at: keys[0].Span, has: field + " without a labelSelector", label: "needs a labelSelector beside it",
			help: "add a labelSelector for the pods' own labels", subject: field,
		})
	}
	for _, key := range keys {
		s.name(labelKey, "key of "+field, key)
	}
}

// name checks an item of a list of names, which must not be empty.
func (s *mistakes) name(form syntax, what string, name model.Value) {
	if name.Empty() {
		*s = append(*s, mistake{
			at: name.Span, has: "an empty " + what, label: "is empty", help: "remove it", subject: what,
		})
	}
	s.add(name.Text, form, what, name)
}

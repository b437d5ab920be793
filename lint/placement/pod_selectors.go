package placement

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// controllerLabels are those that a controller adds to the labels of a pod's template.
var controllerLabels = []string{
	appsv1.DefaultDeploymentUniqueLabelKey, appsv1.ControllerRevisionHashLabelKey, "pod-template-generation",
	appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel,
	batchv1.JobNameLabel, batchv1.ControllerUidLabel, batchv1.JobCompletionIndexAnnotation, "job-name", "controller-uid",
}

// Selects tells whether a selector matches a workload's pods.
func Selects(selector model.LabelSelector, w *model.Workload) Match {
	return matchLabels(selector, w.PodLabels, w.PartialPodLabels)
}

// matchLabels is asked of many pairs, so it does without upstream's matcher, which validates first.
// If the labels are partial, only what is there proves anything.
func matchLabels(selector model.LabelSelector, labels map[string]string, partial bool) Match {
	answer := matchOf(selector.Exists())
	if selector.Partial {
		answer = Maybe
	}
	for _, r := range selector.Requirements {
		value, has := labels[r.Key.Text]
		isListed := has && slices.ContainsFunc(r.Values, func(each model.Value) bool { return each.Text == value })
		holds := isListed
		if r.Operator.Is("Exists") || r.Operator.Is("DoesNotExist") {
			holds = has
		}
		mayBeAdded := !has && slices.Contains(controllerLabels, r.Key.Text)
		switch {
		case !isPlain(r), mayBeAdded, partial && !holds:
			answer = min(answer, Maybe)
		case holds != asksForLabel(&r):
			return No
		}
	}
	return answer
}

func matchOf(holds bool) Match {
	if holds {
		return Yes
	}
	return No
}

// isPlain holds for a label selector's requirement with no hole and no unknown operator.
func isPlain(r model.Requirement) bool {
	hasOperator := asksForLabel(&r) || r.Operator.Is("NotIn") || r.Operator.Is("DoesNotExist")
	return hasOperator && r.Key.Known() && list.All(r.Values, model.Value.Known)
}

// TermsSelect tells whether all of a workload's terms match the pods of another, or its own.
func TermsSelect(w, other *model.Workload, terms ...model.AffinityTerm) Match {
	answer := Yes
	for _, term := range terms {
		answer = min(answer, Selects(term.Selector, other), coversNamespace(term, w.Namespace, other.Namespace))
	}
	return answer
}

// countsOwnPods reports whether a term is proven to count the workload's other pods. In a rollout those are
// of an older revision, which matchLabelKeys is there to leave out.
func countsOwnPods(w *model.Workload, term model.PodTerm, inRollout bool) bool {
	mayDiffer := func(key model.Value) bool {
		namesOnePod := key.Is(appsv1.StatefulSetPodNameLabel) || key.Is(appsv1.PodIndexLabel)
		return inRollout || !key.Known() || namesOnePod
	}
	return !slices.ContainsFunc(term.MatchLabelKeys, mayDiffer) && Selects(term.Selector, w) == Yes
}

// repelsOwnPods reports whether a term keeps the workload's pods from each other.
func repelsOwnPods(w *model.Workload, term model.AffinityTerm, inRollout bool) bool {
	// A mismatch key leaves out all pods with the same value, and is ignored on a pod without it.
	mayHave := func(key model.Value) bool {
		_, has := w.PodLabels[key.Text]
		isRevision := key.Is(appsv1.DefaultDeploymentUniqueLabelKey) || key.Is(appsv1.ControllerRevisionHashLabelKey)
		isUnknown := !key.Known() || w.PartialPodLabels
		return has || isRevision || isUnknown
	}
	return term.Repels && !slices.ContainsFunc(term.MismatchLabelKeys, mayHave) && TermsSelect(w, w, term) == Yes &&
		countsOwnPods(w, term.PodTerm, inRollout)
}

// coversNamespace tells whether a term of a pod in one namespace looks at the pods of another. "" may be any.
func coversNamespace(term model.AffinityTerm, own, other string) Match {
	names := term.Namespaces
	if len(names) == 0 && !term.NamespaceSelector.Exists() {
		names = []model.Value{model.Literal(own)}
	}
	answer := No
	for _, name := range names {
		if name.Is(other) {
			return Yes
		}
		if !name.Known() || name.Text == "" || other == "" {
			answer = Maybe
		}
	}
	selected := matchLabels(term.NamespaceSelector, map[string]string{corev1.LabelMetadataName: other}, true)
	return max(answer, selected)
}

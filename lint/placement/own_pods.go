package placement

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// selects reports whether a selector is proven to match some labels.
// If they are partial, only what is there proves anything.
func selects(selector model.LabelSelector, set labels.Set, partial bool) bool {
	return selector.Set && !slices.ContainsFunc(selector.Requirements, func(r model.Requirement) bool {
		if partial && !r.Operator.Is("In") && !r.Operator.Is("Exists") {
			return true
		}
		matcher, err := platform.CompileRequirement(&r)
		isInvalid := err != nil || matcher == nil
		return isInvalid || !r.Key.Known() || !matcher.Matches(set)
	})
}

// countsOwnPods reports whether a term is proven to count the workload's other pods. In a rollout those are
// of an older revision, which matchLabelKeys is there to leave out.
func countsOwnPods(w *model.Workload, term model.PodTerm, inRollout bool) bool {
	mayDiffer := func(key model.Value) bool {
		namesOnePod := key.Is(appsv1.StatefulSetPodNameLabel) || key.Is(appsv1.PodIndexLabel)
		return inRollout || !key.Known() || namesOnePod
	}
	return namesKey(term) && !slices.ContainsFunc(term.MatchLabelKeys, mayDiffer) &&
		selects(term.Selector, w.PodLabels, w.Spacing.PartialLabels)
}

func namesKey(term model.PodTerm) bool {
	return term.TopologyKey.Type == model.String && term.TopologyKey.Text != ""
}

// repelsOwnPods reports whether a term keeps the workload's pods from each other.
func repelsOwnPods(w *model.Workload, term model.AntiAffinity, inRollout bool) bool {
	// A mismatch key leaves out all pods with the same value, and is ignored on a pod without it.
	mayHave := func(key model.Value) bool {
		_, has := w.PodLabels[key.Text]
		isRevision := key.Is(appsv1.DefaultDeploymentUniqueLabelKey) || key.Is(appsv1.ControllerRevisionHashLabelKey)
		isUnknown := !key.Known() || w.Spacing.PartialLabels
		return has || isRevision || isUnknown
	}
	return !slices.ContainsFunc(term.MismatchLabelKeys, mayHave) && coversNamespace(term, w.Namespace) &&
		countsOwnPods(w, term.PodTerm, inRollout)
}

func coversNamespace(term model.AntiAffinity, own string) bool {
	if slices.ContainsFunc(term.Namespaces, func(name model.Value) bool { return name.Is(own) }) {
		return true
	}
	if term.NamespaceSelector == nil {
		return len(term.Namespaces) == 0
	}
	return selects(*term.NamespaceSelector, labels.Set{corev1.LabelMetadataName: own}, true)
}

package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// affinityMatchesNoPod reads all workloads, so it runs once for the inventory.
var affinityMatchesNoPod = rule{name: "affinity-matches-no-pod", severity: model.Warning, inventory: func(p *pass) {
	pods := placement.PodsOf(p.inventory)
	for _, w := range p.inventory.Workloads {
		if w.Spacing == nil || w.UnknownKind || w.PartialPodLabels || !placement.HasVerdicts(w) {
			continue
		}
		if finding, found := unmetAffinity(w, pods); found {
			p.reportFor(w, nowhereToRun, finding)
		}
		for _, term := range w.AffinityTerms() {
			if finding, found := idleAntiAffinity(w, term, pods); found {
				p.reportFor(w, "", finding)
			}
		}
	}
}}

// firstSelected returns another workload that may match all of the terms, or nil.
func firstSelected(w *model.Workload, pods *placement.Pods, terms ...model.AffinityTerm) *model.Workload {
	for other := range pods.Selected(w, terms...) {
		return other
	}
	return nil
}

// unmetAffinity follows the scheduler: one pod must match all terms, and a first pod may match them itself.
func unmetAffinity(w *model.Workload, pods *placement.Pods) (model.Finding, bool) {
	isMet := func(terms ...model.AffinityTerm) bool {
		return placement.TermsSelect(w, w, terms...) != placement.No || firstSelected(w, pods, terms...) != nil
	}
	terms := w.RequiredAffinity()
	if len(terms) == 0 || !w.NodeName.Empty() || isMet(terms...) {
		return model.Finding{}, false
	}
	finding := model.Finding{
		Message: w.Title() + " must run beside a pod that does not exist, so its pods stay Pending",
		Help:    "select the labels of the pod that it needs, or make the affinity preferred",
	}
	at := slices.IndexFunc(terms, func(term model.AffinityTerm) bool { return !isMet(term) })
	term := terms[max(at, 0)]
	finding.Subject = describeSelector(term.Selector)
	finding.Span, finding.Label = cmp.Or(term.Selector.Span, term.Span), "no pod has "+finding.Subject
	inAnyNamespace := term
	inAnyNamespace.NamespaceSelector = model.LabelSelector{Span: term.Span}
	elsewhere := firstSelected(w, pods, inAnyNamespace)
	slip := finding
	switch {
	case at < 0:
		finding.Label = "one pod must match all terms, and none does"
		finding.Help = "keep one term, and make the others preferred"
	case !term.Selector.Exists():
		finding.Label = "without a labelSelector it matches no pod"
		return finding, true
	case elsewhere != nil:
		finding.Label += " in the namespaces that this term covers"
		finding.Help = "list " + elsewhere.Namespace + " under the term's namespaces"
		finding.Related = []model.Related{{Span: elsewhere.Span, Message: elsewhere.Title() + " has these labels"}}
	case blameMissedLabel(&slip, term.Selector, w):
		return slip, true
	}
	finding.Doubts = mayHaveOtherPods(w, term, pods)
	return finding, true
}

// mayHaveOtherPods returns the doubt of a finding that a pod in no file would undo.
func mayHaveOtherPods(w *model.Workload, term model.AffinityTerm, pods *placement.Pods) []model.Doubt {
	doubt := model.Doubt{Kind: model.DoubtNoEvidence, Allows: model.Note, Remedy: model.Advice("suppress it if so")}
	isOperators := func(r model.Requirement) bool {
		key := r.Key.Text
		return strings.Contains(key, "/") && !strings.HasPrefix(key, "app.kubernetes.io/") && !pods.HasKey(key)
	}
	isSystem := func(namespace model.Value) bool { return namespace.Is("kube-system") }
	switch unseen, exists := pods.Unseen(w, term); {
	case exists:
		doubt.Why = unseen.Title() + " may make such pods"
	case slices.ContainsFunc(term.Selector.Requirements, isOperators):
		doubt.Why = "an operator may make pods with such a label"
	case w.Namespace == "kube-system", slices.ContainsFunc(term.Namespaces, isSystem), term.NamespaceSelector.Exists():
		doubt.Why = "the platform or another repository may run such pods"
	default:
		return nil
	}
	return []model.Doubt{doubt}
}

// idleAntiAffinity finds a term that was meant to keep the workload's own pods apart, and does not.
func idleAntiAffinity(w *model.Workload, term model.AffinityTerm, pods *placement.Pods) (model.Finding, bool) {
	selectsOwn := func(term model.AffinityTerm) bool {
		return term.Repels && placement.TermsSelect(w, w, term) != placement.No
	}
	if !term.Repels || term.Partial || w.PerNode || selectsOwn(term) {
		return model.Finding{}, false
	}
	finding := model.Finding{
		Message: w.Title() + " has an anti-affinity that misses its own pods, so they may all land together",
		Span:    cmp.Or(term.Selector.Span, term.Span), Subject: describeSelector(term.Selector),
		Label: "without a labelSelector it matches no pod",
		Help:  helpToSelectOwn(w),
	}
	if w.Replicas.Is("1") {
		finding.Doubts = []model.Doubt{mayBeIntended("it has only one pod")}
	}
	isSlip := blameMissedLabel(&finding, term.Selector, w)
	other := firstSelected(w, pods, term)
	hasKey := func(r model.Requirement) bool { return w.PodLabels[r.Key.Text] != "" }
	wantsRoomApart := placement.PodsWanted(w) > 1 && !slices.ContainsFunc(w.AffinityTerms(), selectsOwn)
	switch {
	case len(term.Namespaces) > 0 || term.NamespaceSelector.Exists():
		return model.Finding{}, false
	case other == nil && (isSlip || !term.Selector.Exists()):
		return finding, true
	case !wantsRoomApart || !list.All(term.Selector.Requirements, hasKey):
		return model.Finding{}, false
	case other == nil:
		finding.Doubts = []model.Doubt{mayAvoidUnseenPods}
		return finding, true
	}
	isOriginal := func(theirs model.AffinityTerm) bool {
		isAlike := theirs.Repels && theirs.Preferred == term.Preferred && theirs.TopologyKey.Is(term.TopologyKey.Text)
		return isAlike && describeSelector(theirs.Selector) == finding.Subject
	}
	at := slices.IndexFunc(other.AffinityTerms(), isOriginal)
	if at >= 0 {
		finding.Related = []model.Related{{
			Span: other.AffinityTerms()[at].Span, Message: "it seems to be a copy of this one, of " + other.Title(),
		}}
	}
	return finding, at >= 0
}

func describeSelector(selector model.LabelSelector) string {
	describe := func(r model.Requirement) string { return placement.Describe(&r) }
	return strings.Join(list.Map(selector.Requirements, describe), ", ")
}

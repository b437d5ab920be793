package placement

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/platform"
)

// taintFilter tests the pool's taints.
var taintFilter = filter{judge: (*Pod).judgeTaints, key: tolerationKey, poolKey: taintsKey}

func taintsKey(key *keyBuffer, pool *model.Pool, _ interest) {
	key.flags(pool.IsNode())
	key.texts(string(pool.Platform))
	for _, t := range pool.Taints {
		key.flags(t.Transient, t.Uncertain, t.SelectorTolerates)
		key.values(t.Key, t.Value)
		key.texts(t.KubernetesEffect())
	}
}

// tolerationKey holds the written tolerations, and what makes Kubernetes add others.
func tolerationKey(key *keyBuffer, w *model.Workload) {
	key.flags(w.Kind == daemonSet, w.PartialRequests)
	key.values(w.RuntimeClass, w.HostNetwork)
	for _, t := range w.Tolerations {
		key.flags(t.Partial, t.Conditional)
		key.values(t.Key, t.Operator, t.Value, t.Effect, t.Seconds)
	}
	addedTolerationsKey(key, w)
	for _, need := range w.Needs { // it has the names of Requests, in order
		if IsExtendedResource(need.Resource) {
			key.texts(need.Resource)
		}
	}
}

func (p *Pod) judgeTaints(pool *model.Pool, record func(Reason)) Result {
	var result Result
	for i := range pool.Taints {
		if reason, matters := p.judgeTaint(pool, &pool.Taints[i]); matters {
			record(reason)
			result.add(Result{Verdict: reason.Verdict, Evicts: reason.Evicts, EvictedAfter: reason.EvictedAfter})
		}
	}
	return result
}

// Match is the answer to a question that the files may leave open.
type Match uint8

// The answers.
const (
	No Match = iota
	Maybe
	Yes
)

// Tolerates reports whether one toleration matches one taint.
func Tolerates(written *model.Toleration, taint *model.Taint) Match {
	return upstream(written).matches(taint, true)
}

// matches asks upstream, with each hole filled in the way that would match.
func (t toleration) matches(taint *model.Taint, comparisons bool) Match {
	theirs := corev1.Taint{
		Key: taint.Key.Text, Value: taint.Value.Text, Effect: corev1.TaintEffect(taint.KubernetesEffect()),
	}
	ours, answer := t.Toleration, Yes
	if written := t.written; written != nil && !written.Known() {
		if !written.Key.Known() {
			ours.Key, answer = "", Maybe
		}
		if !written.Effect.Known() {
			ours.Effect, answer = "", Maybe
		}
		if !written.Operator.Known() || !written.Value.Known() || written.Partial {
			ours.Operator, answer = corev1.TolerationOpExists, Maybe
		}
	}
	if t.written != nil && t.written.Conditional {
		answer = Maybe
	}
	if ours.Key != "" && !keyKnown(taint) {
		ours.Key, answer = "", Maybe
	}
	if ours.Effect != "" && theirs.Effect == "" {
		ours.Effect, answer = "", Maybe
	}
	if ours.Operator != corev1.TolerationOpExists && !taint.Value.Known() {
		ours.Operator, answer = corev1.TolerationOpExists, Maybe
	}
	if !ours.ToleratesTaint(logr.Discard(), &theirs, comparisons) {
		return No
	}
	return answer
}

func keyKnown(taint *model.Taint) bool { return taint.Key.Known() && taint.Key.Text != "" }

// judgeTaint tests one taint, and reports whether it matters to this pod at all.
func (p *Pod) judgeTaint(pool *model.Pool, taint *model.Taint) (Reason, bool) {
	effect := taint.KubernetesEffect()
	isGoneOnceReady := taint.Transient && !pool.IsNode()
	isSkipped := p.skipsScheduler() && effect != model.NoExecute && effect != ""
	if isGoneOnceReady || isSkipped {
		return Reason{}, false
	}
	reason := Reason{Taint: taint, PodSpan: p.workload.Span, PoolSpan: taint.Anchor()}
	first, match := p.firstMatch(taint)
	if match == Yes {
		reason.tolerateBy(first)
		return reason, true
	}
	gained, how := p.gains(pool, taint)
	switch {
	case gained == Yes:
		reason.text = how
	case effect == model.PreferNoSchedule:
		if match == No && taint.Known() {
			reason.Verdict = Avoids
		}
		return reason, reason.Verdict == Avoids
	case gained == Maybe:
		reason.Verdict, reason.text = Unknown, how
	case match == Maybe && p.mayAdd(taint) != nil:
		reason.Verdict, reason.text = Unknown, p.mayAdd(taint).Title()+" may add a toleration"
	case match == Maybe:
		reason.Verdict, reason.text = Unknown, "it or a toleration holds a value that the files do not tell"
	case taint.Uncertain || effect == "" || !keyKnown(taint):
		reason.Verdict, reason.text = Unknown, "the files do not prove its key and effect"
	default:
		reason.Verdict, reason.Evicts = Blocked, effect == model.NoExecute
	}
	return reason, true
}

func (r *Reason) tolerateBy(first toleration) {
	switch {
	case first.written == nil:
		r.text = ", by a toleration that Kubernetes adds"
	case first.addedBy != nil:
		r.text, r.PodSpan = ", by a toleration that "+first.addedBy.Title()+" adds", first.written.Anchor()
	default:
		r.Toleration, r.PodSpan = first.written, first.written.Anchor()
	}
	if first.TolerationSeconds != nil && r.Taint.Known() && r.Taint.KubernetesEffect() == model.NoExecute {
		r.Evicts, r.EvictedAfter = true, max(*first.TolerationSeconds, 0)
	}
}

// firstMatch returns the toleration that counts for eviction: the first that matches.
func (p *Pod) firstMatch(taint *model.Taint) (toleration, Match) {
	best := No
	for i, each := range p.tolerations {
		// The DaemonSet controller picks nodes before admission adds the class's tolerations.
		if each.fromClass && p.workload.Kind == daemonSet {
			break
		}
		match := each.matches(taint, p.comparisons)
		if match == Yes {
			each = p.survivor(i, taint)
			if best == Maybe {
				each.TolerationSeconds = nil // an earlier one may count instead
			}
			return each, Yes
		}
		best = max(best, match)
	}
	return toleration{}, best
}

// survivor returns the first matching toleration, from index on, that merging a RuntimeClass keeps.
func (p *Pod) survivor(index int, taint *model.Taint) toleration {
	if p.class == nil || len(p.class.Tolerations) == 0 {
		return p.tolerations[index]
	}
	for i, each := range p.tolerations[index:] {
		redundant := slices.ContainsFunc(p.tolerations[index+i+1:], func(later toleration) bool {
			return later.covers(each) && !each.covers(later)
		})
		if !redundant && each.matches(taint, p.comparisons) == Yes {
			return each
		}
	}
	return p.tolerations[index]
}

// gains reports whether something outside the files gives the pod a toleration for the taint, and says what.
func (p *Pod) gains(pool *model.Pool, taint *model.Taint) (Match, string) {
	if taint.SelectorTolerates && p.selectsValue(taint.Key.Text, taint.Value.Text) {
		return Yes, ", by a toleration that the platform adds for its selector"
	}
	_, requested := p.workload.Requests[taint.Key.Text]
	// Admission comes after the DaemonSet controller has picked the nodes.
	earned := p.workload.Kind != daemonSet && IsExtendedResource(taint.Key.Text) &&
		taint.KubernetesEffect() == model.NoSchedule
	mayBeRequested := !requested && p.workload.PartialRequests
	if earned && mayBeRequested && acceleratorKey.MatchString(taint.Key.Text) {
		return Maybe, "a hole in its resources may ask for it, and so add a toleration"
	}
	if earned && requested {
		switch pool.Platform {
		case model.EKS, model.GKE, model.AKS:
			return Yes, ", by a toleration that the platform adds for the requested resource"
		case model.KOps:
		default:
			return Maybe, "some platforms add a toleration for the requested resource"
		}
	}
	if p.mayGainTolerations {
		return Maybe, "its RuntimeClass is not in the files, and may add a toleration"
	}
	return No, ""
}

// acceleratorKey matches the taint keys that are likely to be the name of a resource.
var acceleratorKey = regexp.MustCompile(`/(gpu|tpu|neuron|efa)`)

// selectsValue reports whether the pod asks for this label value by name.
func (p *Pod) selectsValue(key, value string) bool {
	if key == "node.kubernetes.io/os" {
		key = corev1.LabelOSStable // GKE's Windows taint has a key of its own
	}
	asks := func(r model.Requirement) bool {
		return platform.CurrentKey(r.Key.Text) == key && r.Operator.Is("In") &&
			slices.ContainsFunc(r.Values, func(v model.Value) bool { return !v.Known() || v.Text == value })
	}
	termAsks := func(term model.Term) bool { return slices.ContainsFunc(term.Expressions, asks) }
	return slices.ContainsFunc(p.workload.NodeSelector, asks) ||
		slices.ContainsFunc(p.workload.AddedSelector(), asks) ||
		slices.ContainsFunc(p.workload.Required, termAsks)
}

// IsExtendedResource reports whether a resource comes from a device plug-in, as nvidia.com/gpu does.
func IsExtendedResource(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, corev1.ResourceDefaultNamespacePrefix)
}

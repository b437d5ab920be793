package placement_test

import (
	"flag"
	"os"
	"testing"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

func TestMain(m *testing.M) {
	// Flags on the command line are parsed later, and so override these.
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "3000") != nil {
		os.Exit(2)
	}
	os.Exit(m.Run())
}

// The alphabets are small, so that matches are common.
var (
	keys    = rapid.SampledFrom([]string{"a", "b", "example.com/c"})
	values  = rapid.SampledFrom([]string{"", "x", "1", "7"})
	effects = rapid.SampledFrom([]corev1.TaintEffect{"NoSchedule", "PreferNoSchedule", "NoExecute"})

	nodes = rapid.Custom(func(t *rapid.T) *corev1.Node {
		taint := rapid.Custom(func(t *rapid.T) corev1.Taint {
			return corev1.Taint{Key: keys.Draw(t, "key"), Value: values.Draw(t, "value"), Effect: effects.Draw(t, "effect")}
		})
		return &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: "node", Labels: rapid.MapOfN(keys, values, 0, 3).Draw(t, "labels")},
			Spec:       corev1.NodeSpec{Taints: rapid.SliceOfN(taint, 0, 2).Draw(t, "taints")},
		}
	})
	tolerations = rapid.Custom(func(t *rapid.T) corev1.Toleration {
		toleration := corev1.Toleration{
			Key:      rapid.OneOf(keys, rapid.Just("")).Draw(t, "key"),
			Operator: rapid.SampledFrom([]corev1.TolerationOperator{"", "Equal", "Exists", "Gt", "Lt"}).Draw(t, "operator"),
			Effect:   rapid.OneOf(effects, rapid.Just(corev1.TaintEffect(""))).Draw(t, "effect"),
		}
		if toleration.Key == "" {
			toleration.Operator = "Exists"
		} else if toleration.Operator != "Exists" {
			toleration.Value = values.Draw(t, "value")
		}
		return toleration
	})
	terms = rapid.Custom(func(t *rapid.T) corev1.NodeSelectorTerm {
		return corev1.NodeSelectorTerm{MatchExpressions: rapid.SliceOfN(rapid.Custom(func(t *rapid.T) corev1.NodeSelectorRequirement {
			operator := rapid.SampledFrom([]corev1.NodeSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"}).Draw(t, "operator")
			most := map[corev1.NodeSelectorOperator]int{"In": 2, "NotIn": 2, "Gt": 1, "Lt": 1}[operator]
			return corev1.NodeSelectorRequirement{
				Key: keys.Draw(t, "key"), Operator: operator, Values: rapid.SliceOfN(values, min(most, 1), most).Draw(t, "values"),
			}
		}), 0, 2).Draw(t, "expressions")}
	})
	pods = rapid.Custom(func(t *rapid.T) *corev1.Pod {
		spec := corev1.PodSpec{
			NodeSelector: rapid.MapOfN(keys, values, 0, 1).Draw(t, "selector"), Tolerations: rapid.SliceOfN(tolerations, 0, 3).Draw(t, "tolerations"),
		}
		if required := rapid.SliceOfN(terms, 0, 2).Draw(t, "terms"); len(required) > 0 {
			spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
				RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: required},
			}}
		}
		return &corev1.Pod{Spec: spec}
	})
)

func text[S ~string](s S) model.Value { return model.Literal(string(s)) }

func asPool(node *corev1.Node) *model.Pool {
	pool := &model.Pool{Type: model.LiveNode, Labels: map[string]model.Label{}}
	for key, value := range node.Labels {
		pool.Labels[key] = model.Label{State: model.LabelListed, Values: []string{value}}
	}
	for _, taint := range node.Spec.Taints {
		pool.Taints = append(pool.Taints, model.Taint{Key: text(taint.Key), Value: text(taint.Value), Effect: text(taint.Effect)})
	}
	return pool
}

func asRequirement(key string, operator corev1.NodeSelectorOperator, values ...string) model.Requirement {
	requirement := model.Requirement{Key: text(key), Operator: text(operator)}
	for _, value := range values {
		requirement.Values = append(requirement.Values, text(value))
	}
	return requirement
}

func asWorkload(pod *corev1.Pod) *model.Workload {
	w := &model.Workload{}
	for _, t := range pod.Spec.Tolerations {
		w.Tolerations = append(w.Tolerations, model.Toleration{Key: text(t.Key), Operator: text(t.Operator), Value: text(t.Value), Effect: text(t.Effect)})
	}
	for key, value := range pod.Spec.NodeSelector {
		w.NodeSelector = append(w.NodeSelector, asRequirement(key, "In", value))
	}
	if pod.Spec.Affinity == nil {
		return w
	}
	for _, term := range pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		var converted model.Term
		for _, r := range term.MatchExpressions {
			converted.Expressions = append(converted.Expressions, asRequirement(r.Key, r.Operator, r.Values...))
		}
		w.Required = append(w.Required, converted)
	}
	return w
}

func upstreamVerdict(pod *corev1.Pod, node *corev1.Node) placement.Verdict {
	untolerated := func(counts func(*corev1.Taint) bool) bool {
		_, found := helpers.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, pod.Spec.Tolerations, counts, true)
		return found
	}
	matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node) // the scheduler ignores the error too
	switch {
	case !matches || untolerated(func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }):
		return placement.Blocked
	case untolerated(nil):
		return placement.Avoids
	}
	return placement.Fits
}

func verdict(w *model.Workload, pool *model.Pool) placement.Verdict {
	return placement.Admit(w, &model.Cluster{FeatureGates: []string{placement.ComparisonGate}}).On(pool).Verdict
}

func TestVerdictIsUpstreams(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pod, node := pods.Draw(t, "pod"), nodes.Draw(t, "node")
		if got, want := verdict(asWorkload(pod), asPool(node)), upstreamVerdict(pod, node); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestToleratesIsToleratesTaint(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pod, node := pods.Draw(t, "pod"), nodes.Draw(t, "node")
		for i, toleration := range asWorkload(pod).Tolerations {
			for j, taint := range asPool(node).Taints {
				want := pod.Spec.Tolerations[i].ToleratesTaint(logr.Discard(), &node.Spec.Taints[j], true)
				if got := placement.Tolerates(&toleration, &taint); got == placement.Maybe || (got == placement.Yes) != want {
					t.Fatalf("%s on %s: got %v, want %t", toleration, taint, got, want)
				}
			}
		}
	})
}

// TestAPoolIsItsBestNode holds a pool whose label has a choice of values against each node that it can make.
func TestAPoolIsItsBestNode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pod, node := pods.Draw(t, "pod"), nodes.Draw(t, "node")
		pool, key, choices := asPool(node), keys.Draw(t, "key"), rapid.SliceOfN(values, 1, 3).Draw(t, "choices")
		pool.Labels[key] = model.Label{State: model.LabelListed, Values: choices}
		want := placement.Blocked
		for _, node.Labels[key] = range choices {
			want = min(want, upstreamVerdict(pod, node))
		}
		if got := verdict(asWorkload(pod), pool); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

// TestHolesProveNothing hides one value. The answer may become unknown, but never the opposite.
func TestHolesProveNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pod, node := pods.Draw(t, "pod"), nodes.Draw(t, "node")
		w, pool, fields := asWorkload(pod), asPool(node), []*model.Value{{}}
		for i := range w.Tolerations {
			each := &w.Tolerations[i]
			fields = append(fields, &each.Key, &each.Operator, &each.Value, &each.Effect)
		}
		for i := range pool.Taints {
			fields = append(fields, &pool.Taints[i].Key, &pool.Taints[i].Value, &pool.Taints[i].Effect)
		}
		for _, entry := range w.NodeSelector {
			fields = append(fields, &entry.Values[0])
		}
		*rapid.SampledFrom(fields).Draw(t, "hidden") = model.Value{Text: "${X}", Type: model.Hole}
		if got, truth := verdict(w, pool), upstreamVerdict(pod, node); got != placement.Unknown && got.Lands() != truth.Lands() {
			t.Fatalf("got %s, and the truth is %s", got, truth)
		}
	})
}

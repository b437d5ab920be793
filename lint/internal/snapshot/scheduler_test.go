package snapshot_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/clitest/plane"
)

// generator draws from a few words, so that pods and nodes often meet.
type generator struct{ *rand.Rand }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) key() string { return oneOf(g, "team", "disk", "example.com/tier") }

func (g generator) value() string { return oneOf(g, "a", "b") }

func (g generator) zone() string { return oneOf(g, "z1", "z2", "z3") }

func (g generator) effect() corev1.TaintEffect {
	return oneOf(g, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute, corev1.TaintEffectPreferNoSchedule)
}

// nodes returns the nodes of some groups, and machines that are in none. A group's nodes differ in their zones.
func (g generator) nodes() (nodes []corev1.Node) {
	for group := range 5 {
		node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{}}}
		groupKey := oneOf(g, "", "eks.amazonaws.com/nodegroup", "cloud.google.com/gke-nodepool", "kops.k8s.io/instancegroup")
		if groupKey != "" {
			node.Labels[groupKey] = fmt.Sprint("group", group)
		}
		for range g.IntN(3) {
			node.Labels[g.key()] = g.value()
		}
		if g.IntN(3) > 0 {
			node.Spec.Taints = []corev1.Taint{{Key: g.key(), Value: g.value(), Effect: g.effect()}}
		}
		// A node is too small for one pod, or large enough for all of them.
		node.Status.Allocatable = corev1.ResourceList{
			"cpu": resource.MustParse(oneOf(g, "2", "1000")), "pods": resource.MustParse("1000"),
		}
		for i := range 1 + g.IntN(3) {
			each := node.DeepCopy()
			each.Name, each.Labels[corev1.LabelTopologyZone] = fmt.Sprint("group", group, "-", i), g.zone()
			nodes = append(nodes, *each)
		}
	}
	return nodes
}

func (g generator) pod(name string) corev1.Pod {
	pod := corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: metav1.ObjectMeta{Name: name}}
	cpu := corev1.ResourceList{"cpu": resource.MustParse(oneOf(g, "0", "0", "0", "3", "3", "2000"))}
	pod.Spec.Containers = []corev1.Container{{Name: "c", Image: "c"}}
	pod.Spec.Containers[0].Resources.Requests = cpu
	pod.Spec.NodeSelector = oneOf(g, nil,
		map[string]string{g.key(): g.value()}, map[string]string{corev1.LabelTopologyZone: g.zone()})
	for range g.IntN(4) {
		pod.Spec.Tolerations = append(pod.Spec.Tolerations, oneOf(g,
			corev1.Toleration{Key: g.key(), Value: g.value(), Effect: g.effect()},
			corev1.Toleration{Key: g.key(), Operator: corev1.TolerationOpExists}))
	}
	var terms []corev1.NodeSelectorTerm
	for range g.IntN(3) {
		operator := oneOf(g, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn)
		presence := oneOf(g, corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist)
		terms = append(terms, corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{oneOf(g,
			corev1.NodeSelectorRequirement{Key: g.key(), Operator: operator, Values: []string{g.value()}},
			corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: operator, Values: []string{g.zone()}},
			corev1.NodeSelectorRequirement{Key: g.key(), Operator: presence},
		)}})
	}
	if terms != nil {
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: terms},
		}}
	}
	return pod
}

// TestVerdictsAreTheSchedulers takes each snapshot before there is a pod, so that no resident gives the answer away.
func TestVerdictsAreTheSchedulers(t *testing.T) {
	const podsPath, clusters, podsEach = "/api/v1/namespaces/default/pods", 4, 80
	p := plane.Start(t)
	p.StartScheduler()
	placed := 0
	for seed := range uint64(clusters) {
		g, dir := generator{rand.New(rand.NewPCG(seed, 26))}, t.TempDir()
		for _, node := range g.nodes() {
			p.Must("POST", "/api/v1/nodes", node)
		}
		clitest.Succeed(t, dir, "taintlint", "snapshot", "--kubeconfig", p.Kubeconfig(plane.Admin, "random"))
		var manifests []string
		for i := range podsEach {
			text, err := json.Marshal(g.pod(fmt.Sprint("pod-", seed, "-", i)))
			clitest.Must(t, err)
			p.Must("POST", podsPath, string(text))
			manifests = append(manifests, string(text))
		}
		clitest.WriteFile(t, dir, "pods.yaml", strings.Join(manifests, "\n---\n"))
		nodeOf := map[string]string{}
		p.WaitFor("the scheduler", func() bool {
			pods := plane.List[corev1.Pod](p, podsPath)
			for _, pod := range pods {
				nodeOf["Pod/"+pod.Name] = pod.Spec.NodeName
			}
			return !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return len(pod.Status.Conditions) == 0 })
		})
		matrix := clitest.Ask[struct {
			Workloads []struct {
				Object string
				Pools  []struct{ Pool, Verdict string }
			}
		}](t, dir, "matrix")
		if len(matrix.Workloads) != podsEach {
			t.Fatalf("seed %d: the matrix has %d pods", seed, len(matrix.Workloads))
		}
		for _, row := range matrix.Workloads {
			node := nodeOf[row.Object]
			agrees := node == ""
			for _, cell := range row.Pools {
				if node == "" {
					agrees = agrees && cell.Verdict == "blocked"
				} else if strings.HasPrefix(node, cell.Pool) {
					agrees = agrees || cell.Verdict == "fits" || cell.Verdict == "avoids"
				}
			}
			if node != "" {
				placed++
			}
			if !agrees {
				t.Errorf("seed %d: the scheduler put %s on %q, and the verdicts are %v", seed, row.Object, node, row.Pools)
			}
		}
		p.Must("DELETE", podsPath+"?gracePeriodSeconds=0", nil)
		p.Must("DELETE", "/api/v1/nodes", nil)
	}
	if all := clusters * podsEach; placed < all/5 || placed > all*4/5 {
		t.Errorf("%d of %d pods were placed, which tests too little", placed, all)
	}
}

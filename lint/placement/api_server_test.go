package placement_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/clitest/plane"
)

// To record anew: go test ./lint/placement -run CRD -crd /path/to/karpenter.sh_nodepools.yaml
var nodePoolCRD = flag.String("crd", "", "the file of Karpenter's NodePool CRD, with which to record answers anew")

// answer is what an API server said of an object, with strict field validation.
type answer struct {
	ID       string `json:"id"`
	Object   object `json:"object"`
	Accepted bool   `json:"accepted"`
	Message  string `json:"-"`
}

func ask(server *plane.Plane, path, id string, o object) answer {
	o["metadata"] = map[string]any{"name": id, "labels": map[string]any{"app": "w"}}
	status, body := server.Call(http.MethodPost, path+"?dryRun=All&fieldValidation=Strict", o)
	return answer{id, o, status == http.StatusCreated, string(body)}
}

// agree wants an error for each object that the server refuses, and for no other. A warning with a text will do.
func agree(t *testing.T, answers []answer, mayOnlyWarn string) {
	t.Helper()
	dir, accepted := t.TempDir(), 0
	for _, each := range answers {
		each.Object.save(t, dir)
	}
	refused, warned := map[string]string{}, map[string]bool{}
	for _, f := range clitest.Findings(t, dir) {
		id := strings.TrimSuffix(f.File, ".json")
		if f.Severity == "error" && f.Rule != "unschedulable-pod" {
			refused[id] = f.Message
		}
		if f.Severity == "warning" && mayOnlyWarn != "" && strings.Contains(f.Message, mayOnlyWarn) {
			warned[id] = true
		}
	}
	for _, each := range answers {
		if each.Accepted {
			accepted++
		}
		isTold := refused[each.ID] != "" || !each.Accepted && warned[each.ID]
		if isTold == each.Accepted {
			text, _ := json.Marshal(each.Object["spec"])
			t.Errorf("%s\ntaintlint: %s\naccepted=%t %.400s", text, refused[each.ID], each.Accepted, each.Message)
		}
	}
	if accepted < len(answers)/10 || accepted > len(answers)*9/10 {
		t.Errorf("%d of %d objects are accepted, which tests too little", accepted, len(answers))
	}
}

func parsed[T any](t *testing.T, text string) (value T) {
	t.Helper()
	clitest.Must(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

// mutator makes one slip at a time, anywhere in a value.
type mutator struct {
	*rand.Rand
	keys   []string
	values []any
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func (m mutator) mutated(value any) any {
	switch typed := value.(type) {
	case map[string]any:
		if len(typed) == 0 || m.IntN(25) == 0 {
			break
		}
		key := pick(m.Rand, slices.Sorted(maps.Keys(typed))...)
		switch m.IntN(12) {
		case 0:
			delete(typed, key)
		case 1:
			typed[pick(m.Rand, m.keys...)] = typed[key]
		default:
			typed[key] = m.mutated(typed[key])
		}
		return typed
	case []any:
		if len(typed) == 0 || m.IntN(25) == 0 {
			break
		}
		at := m.IntN(len(typed))
		if m.IntN(12) == 0 {
			return append(typed, typed[at])
		}
		typed[at] = m.mutated(typed[at])
		return typed
	}
	return pick(m.Rand, m.values...)
}

const (
	validAffinity = `
podAffinity:
  requiredDuringSchedulingIgnoredDuringExecution:
    - topologyKey: zone
      labelSelector: {matchLabels: {app: w}, matchExpressions: [{key: tier, operator: In, values: [a]}]}
      namespaces: [shop]
      matchLabelKeys: [rev]
podAntiAffinity:
  preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 1
      podAffinityTerm:
        topologyKey: kubernetes.io/hostname
        labelSelector: {matchExpressions: [{key: app, operator: Exists}]}
        namespaceSelector: {matchLabels: {team: a}}
        mismatchLabelKeys: [rev]`
	validSpread = `
- {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, nodeTaintsPolicy: Honor}
- maxSkew: 2
  topologyKey: zone
  whenUnsatisfiable: ScheduleAnyway
  nodeAffinityPolicy: Ignore
  labelSelector: {matchLabels: {app: w}}
  matchLabelKeys: [rev]`
	validResources = `
requests: {cpu: "1", memory: 1Gi, example.com/gpu: 1}
limits: {cpu: 2, example.com/gpu: 1, hugepages-2Mi: 4Mi}
claims: [{name: a}]`
	validPodResources = `{requests: {cpu: 2}, limits: {cpu: 2, memory: 1Gi}}`
)

func TestRefusalsAgreeWithARealAPIServer(t *testing.T) {
	t.Parallel()
	server := plane.Start(t)
	m := mutator{
		Rand: rand.New(rand.NewPCG(1, 2)),
		keys: strings.Fields(`topologykey weight values matchLabels matchLabelKeys mismatchLabelKeys labelSelector
			minDomains app a/ gpu cpu memory ephemeral-storage storage hugepages-1Gi requests.example.com/gpu request limits`),
		values: parsed[[]any](t, `[null, true, 0, 1, 2, 3, -1, 101, 1.5, "", "1", 500m, 3Mi, 2Gi, a, a b, A_a, app,
			rev, zone, In, NotIn, Exists, Gt, in, DoNotSchedule, ScheduleAnyway, Honor, [], [a], {}, {a: b}]`),
	}
	// Whether a null quantity is dropped or taken for zero depends on the client.
	withoutNull := m
	withoutNull.values = m.values[1:]
	var answers []answer
	for i := range 1500 {
		container := map[string]any{"name": "c", "image": "app"}
		spec := map[string]any{
			"containers": []any{container}, "resourceClaims": parsed[any](t, "[{name: a, resourceClaimName: a}]"),
		}
		switch i % 5 {
		case 0, 1:
			spec["affinity"] = m.mutated(parsed[any](t, validAffinity))
		case 2:
			spec["topologySpreadConstraints"] = m.mutated(parsed[any](t, validSpread))
		case 3:
			container["resources"] = withoutNull.mutated(parsed[any](t, validResources))
		default:
			container["resources"] = parsed[any](t, "{requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}")
			spec["resources"] = withoutNull.mutated(parsed[any](t, validPodResources))
		}
		path, o := "/api/v1/namespaces/default/pods", object{"apiVersion": "v1", "kind": "Pod", "spec": spec}
		if i%2 == 0 {
			labels := map[string]any{"app": "w"}
			path, o = "/apis/apps/v1/namespaces/default/deployments", object{
				"apiVersion": "apps/v1", "kind": "Deployment", "spec": object{
					"selector": object{"matchLabels": labels},
					"template": object{"metadata": object{"labels": labels}, "spec": spec},
				},
			}
		}
		answers = append(answers, ask(server, path, fmt.Sprint("m", i), o))
	}
	agree(t, answers, "")
}

const validNodePool = `
labels: {team: a, karpenter.sh/capacity-type: spot}
requirements:
  - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m5, c5], minValues: 2}
  - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["4"]}
  - {key: tier, operator: Exists}`

func recordNodePools(t *testing.T) {
	t.Helper()
	const path = "/apis/karpenter.sh/v1/nodepools"
	server := plane.Start(t)
	server.Create(clitest.ReadFile(t, *nodePoolCRD))
	server.WaitFor("the CRD", func() bool {
		status, _ := server.Call(http.MethodGet, path, nil)
		return status == http.StatusOK
	})
	m := mutator{
		Rand: rand.New(rand.NewPCG(3, 4)),
		keys: strings.Fields(`value values minValues karpenter.sh/nodepool kubernetes.io/hostname
			a/ node-role.kubernetes.io/a`),
		values: parsed[[]any](t, `[null, true, 0, 1, 3, 51, 1.5, "", "1", "-1", a, a b, In, NotIn, Exists,
			DoesNotExist, Lt, Gte, in, Equals, karpenter.sh/nodepool, karpenter.sh/a,
			karpenter.k8s.aws/a, kubernetes.io/hostname, [], [a], {}]`),
	}
	var lines []byte
	seen := map[string]bool{}
	for len(seen) < 250 {
		parts := parsed[map[string]any](t, validNodePool)
		part := pick(m.Rand, "labels", "requirements", "requirements", "requirements")
		if parts[part] = m.mutated(parts[part]); seen[fmt.Sprintf("%#v", parts)] || parts["requirements"] == nil {
			continue
		}
		seen[fmt.Sprintf("%#v", parts)] = true
		o := object{"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "spec": object{"template": object{
			"metadata": object{"labels": parts["labels"]},
			"spec": object{
				"requirements": parts["requirements"],
				"nodeClassRef": object{"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "a"},
			},
		}}}
		line, err := json.Marshal(ask(server, path, fmt.Sprint("n", len(seen)), o))
		clitest.Must(t, err)
		lines = append(append(lines, line...), '\n')
	}
	clitest.Must(t, os.WriteFile("testdata/conformance/nodepools.jsonl", lines, 0o600))
}

func TestNodePoolsAgreeWithKarpentersCRD(t *testing.T) {
	if *nodePoolCRD != "" {
		recordNodePools(t)
	}
	agree(t, recorded[answer](t, "nodepools"), "the unknown label")
}

// TestPodAffinityAgreesWithARealScheduler holds a partner to each node in turn, and tries its follower on every node.
func TestPodAffinityAgreesWithARealScheduler(t *testing.T) {
	t.Parallel()
	server, dir, random := plane.Start(t), t.TempDir(), rand.New(rand.NewPCG(5, 6))
	create := func(path, text string) object {
		server.Must(http.MethodPost, path, text)
		return parsed[object](t, text)
	}
	nodes := []string{"zone: a, rack: x", "zone: a", "zone: b, rack: x", "zone: b, rack: z", "zone: c"}
	for i, labels := range nodes {
		node := create("/api/v1/nodes", fmt.Sprintf(`{apiVersion: v1, kind: Node, status: {allocatable: {pods: "500"}},
			metadata: {name: n%d, labels: {kubernetes.io/hostname: n%[1]d, pin: n%[1]d, %s}}}`, i, labels))
		node.metadata()["uid"] = "from-a-cluster"
		node.save(t, dir)
	}
	const podsPath = "/api/v1/namespaces/default/pods"
	const cases, pod = 30, `{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: default, labels: {app: %s}},
		spec: {containers: [{name: c, image: app}], %s}}`
	for i := range cases {
		app := fmt.Sprint("app", i)
		for _, node := range random.Perm(len(nodes))[:1+random.IntN(2)] {
			name := fmt.Sprintf("partner%d-%d", i, node)
			create(podsPath, fmt.Sprintf(pod, name, app, fmt.Sprint("nodeName: n", node))).save(t, dir)
		}
		var terms []string
		for range 1 + random.IntN(2) {
			terms = append(terms, fmt.Sprintf("{topologyKey: %s, labelSelector: {matchLabels: {app: %s}}}",
				pick(random, "zone", "rack", "kubernetes.io/hostname"), app))
		}
		affinity := fmt.Sprintf("affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}}",
			strings.Join(terms, ", "))
		parsed[object](t, fmt.Sprintf(pod, fmt.Sprint("follower", i), "follower", affinity)).save(t, dir)
		for node := range nodes {
			pinned := fmt.Sprintf("nodeSelector: {pin: n%d}, %s", node, affinity)
			create(podsPath, fmt.Sprintf(pod, fmt.Sprintf("follower%d-n%d", i, node), "follower", pinned))
		}
	}
	server.StartScheduler()
	bound := map[string]bool{}
	server.WaitFor("the scheduler", func() bool {
		pods := plane.List[corev1.Pod](server, "/api/v1/pods")
		for _, each := range pods {
			bound[each.Name] = each.Spec.NodeName != ""
		}
		isUntried := func(p corev1.Pod) bool { return !bound[p.Name] && len(p.Status.Conditions) == 0 }
		return !slices.ContainsFunc(pods, isUntried)
	})
	matrix, verdicts := matrixOf(t, dir), map[string]int{}
	for i := range cases {
		for _, got := range matrix[fmt.Sprint("follower", i)] {
			verdicts[got.Verdict]++
			if name := fmt.Sprintf("follower%d-%s", i, got.Name); (got.Verdict == "fits") != bound[name] {
				t.Errorf("%s: %s, and the scheduler says bound=%t", name, got.Verdict, bound[name])
			}
		}
	}
	if verdicts["fits"] < cases/2 || verdicts["fits"]+verdicts["blocked"] != cases*len(nodes) {
		t.Errorf("the verdicts are %v", verdicts)
	}
}

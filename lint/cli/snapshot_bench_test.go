//go:build linux

package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/clitest/plane"
)

const (
	liveNodes, livePods, podsPerOwner, liveGroups = 5000, 150_000, 30, 20

	liveNode = `{apiVersion: v1, kind: Node, spec: {providerID: "aws:///a/i-1"},
  metadata: {labels: {kubernetes.io/os: linux, node.kubernetes.io/instance-type: m5.4xlarge}},
  status: {allocatable: {cpu: "16", memory: 60Gi, pods: "110"}, conditions: [{type: Ready, status: "True"}]}}`
	livePod = `{apiVersion: v1, kind: Pod, metadata: {annotations: {prometheus.io/scrape: "true"}},
  spec: {tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}],
    containers: [{name: app, image: "example.com/app:1.2.3", ports: [{containerPort: 8080}],
      env: [{name: MODE, value: production}, {name: LEVEL, value: info}],
      resources: {requests: {cpu: 100m, memory: 128Mi}}}]},
  status: {phase: Running, podIP: 10.1.2.3,
    conditions: [{type: PodScheduled, status: "True"}, {type: Ready, status: "True"}],
    containerStatuses: [{name: app, ready: true, image: "example.com/app:1.2.3", state: {running: {}}}]}}`
)

// store writes objects straight into etcd, as the API server would, which takes a small part of the time.
type store struct {
	b     *testing.B
	url   string
	batch []any
	// dump gets the same objects as YAML streams, in files that are small enough to be read. They are not held here,
	// since a child's peak memory starts from its parent's.
	dump  string
	part  bytes.Buffer
	parts int
}

func (s *store) put(key, kind string, object interface{ Marshal() ([]byte, error) }) {
	raw, err := object.Marshal()
	clitest.Must(s.b, err)
	wrapped, err := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: "v1", Kind: kind}, Raw: raw}).Marshal()
	clitest.Must(s.b, err)
	put := map[string][]byte{"key": []byte("/registry/" + key), "value": append([]byte("k8s\x00"), wrapped...)}
	if s.batch = append(s.batch, map[string]any{"requestPut": put}); len(s.batch) == 100 {
		body, err := json.Marshal(map[string]any{"success": s.batch})
		clitest.Must(s.b, err)
		answer, err := http.Post(s.url+"/v3/kv/txn", "application/json", bytes.NewReader(body))
		clitest.Must(s.b, err)
		if answer.Body.Close() != nil || answer.StatusCode != http.StatusOK {
			s.b.Fatal(answer.Status)
		}
		s.batch = nil
	}
	s.part.WriteString("---\n")
	clitest.Must(s.b, json.NewEncoder(&s.part).Encode(object))
	if s.batch == nil {
		s.parts++
		clitest.WriteFile(s.b, s.dump, fmt.Sprint("dump/", s.parts, ".yaml"), s.part.String())
		s.part.Reset()
	}
}

func (s *store) fill() {
	var node corev1.Node
	var pod corev1.Pod
	clitest.Must(s.b, yaml.Unmarshal([]byte(liveNode), &node))
	clitest.Must(s.b, yaml.Unmarshal([]byte(livePod), &pod))
	for i := range liveNodes {
		node.Name, node.UID = fmt.Sprint("node-", i), types.UID(fmt.Sprint("n", i))
		node.Labels["kubernetes.io/hostname"] = node.Name
		node.Labels["topology.kubernetes.io/zone"] = fmt.Sprint("zone-", i%3)
		node.Labels["eks.amazonaws.com/nodegroup"] = fmt.Sprint("group-", i%liveGroups)
		s.put("minions/"+node.Name, "Node", &node)
	}
	for i := range livePods {
		owner := i / podsPerOwner
		name, group := fmt.Sprint("app-", owner), owner%liveGroups
		pod.Name, pod.Namespace = fmt.Sprint(name, "-abc-", i), fmt.Sprint("team-", owner%100)
		pod.UID = types.UID(fmt.Sprint("p", i))
		pod.Labels = map[string]string{"app": name, "pod-template-hash": "abc"}
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: name + "-abc"}}
		pod.Spec.NodeSelector = map[string]string{"eks.amazonaws.com/nodegroup": fmt.Sprint("group-", group)}
		pod.Spec.NodeName = fmt.Sprint("node-", (i*liveGroups+group)%liveNodes)
		s.put("pods/"+pod.Namespace+"/"+pod.Name, "Pod", &pod)
	}
}

// BenchmarkSnapshot also reports CPU time, since the programs share the machine with the API server.
func BenchmarkSnapshot(b *testing.B) {
	p, withSnapshot, withDump := plane.Start(b), b.TempDir(), b.TempDir()
	(&store{b: b, url: p.Store, dump: withDump}).fill()
	p.WaitFor("the API server's cache", func() bool {
		_, answer := p.Call("GET", "/api/v1/namespaces/team-99/pods/app-4999-abc-149999?resourceVersion=0", nil)
		return strings.Contains(string(answer), "Running")
	})
	for _, dir := range []string{withSnapshot, withDump} {
		clitest.WriteFile(b, dir, "pod.yaml", clitest.CatchAllPod)
	}
	measure := func(name, dir string, args ...string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "TAINTLINT_CACHE="+b.TempDir())
				if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 1 {
					b.Fatal(err)
				}
				usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
				b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
				b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MiB")
			}
		})
	}
	command, kubeconfig := clitest.Command(b), "--kubeconfig="+p.Kubeconfig(plane.Admin, "large")
	measure("take", withSnapshot, command, "snapshot", kubeconfig)
	written := clitest.ReadFile(b, withSnapshot, ".taintlint/large.yaml")
	if got := strings.Count(written, "- kind: Deployment"); got != livePods/podsPerOwner {
		b.Errorf("the snapshot has %d residents", got)
	}
	measure("kubectl", b.TempDir(), "kubectl", "get", "nodes,pods", "-A", "-o", "json", kubeconfig, "--cache-dir=.")
	measure("check", withSnapshot, command)
	measure("dump", withDump, command)
}

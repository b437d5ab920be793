package reader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools"
)

const (
	podSpec = "spec: {containers: [{name: c}]}\n"
	podJSON = `"apiVersion": "v1", "spec": {"containers": [{"name": "c"}]}`
)

// filterSeeds each hold something to find.
var filterSeeds = []string{
	"kind: Pod\n" + podSpec,
	"kind: Pod\t# web\n" + podSpec,
	"kind:\tPod\r\n" + podSpec,
	"kind: # web\n  Pod\n" + podSpec,
	"kind:" + strings.Repeat(" ", 200) + "!!str &k Pod\n" + podSpec,
	"kind: >-\n  Pod\n" + podSpec,
	"a: &k Pod\nkind: *k\n" + podSpec,
	"a: &k kind\n*k : Pod\n" + podSpec,
	"? kind\n: Pod\n" + podSpec,
	"<<: {kind: Pod}\n" + podSpec,
	"kind: Secret\n'kind' : Pod\n" + podSpec,
	"kind: \"P\\x6fd\"\n" + podSpec,
	"kind: \"P\\\n  od\"\n" + podSpec,
	"  kind: Pod\n  " + podSpec,
	"kind: Secret\r---\rkind: Pod\r" + podSpec,
	"kind: List\t# all\nitems:\n- kind: Pod\n  " + podSpec,
	"kind: PodList\nitems:\n- " + podSpec,
	`{"\u006bind": "Pod", ` + podJSON + `}`,
	`{"metadata": {"labels": {"terraform_version": "1", "root_module": "a"}}, "kind": "Pod", ` + podJSON + `}`,
	`{"terraform_version": "1", "nodeSelector": {"a": "b"}}`,
	`{"metadata": {"labels": {"terraform_version": "1", "root_module": a}}, "kind": "Pod", ` + podJSON + `}`,
	`{"kind": "Secret"} {"kind": "Pod", ` + podJSON + `}`,
	"apiVersion: serving.knative.dev/v1\nkind: Service\nspec: {template: {spec: {nodeSelector: {a: b}}}}\n",
	"apiVersion: v1\nkind: Namespace\nmetadata: {annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: '[]'}}\n",
	"apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: a}\n",
	"releases:\n- chart: a\n  values: [{kind: Widget}]\n",
	`{"releases": [{"chart": "a"}]}`,
	"apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n",
	"apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n",
	"apiVersion: argoproj.io/v1alpha1\nkind: Application\n",
	"apiVersion: taintlint/v1\nkind: NodePools\npools: [{name: a}]\n",
	"apiVersion:  'taintlint/v1'\nkind: NodePool\npools: [{name: a}]\n",
	"apiVersion: v1\nkind: Node\nmetadata: {name: a}\n",
	"'machine' :\n  type: worker\n  nodeTaints: {a: 'b:NoSchedule'}\n",
	"kind: ''\nnodegroup: {nodegroupName: a}\n",
	"a:\n  tolerations: [{key: a}]\n",
	"apiVersion: v1\nkind: ConfigMap\ndata: {a: \"{\\\"nodeSelector\\\" : {a: b}}\"}\n",
	"a: |\n  [[runners]]\n  kubernetes.node_selector.a = 'b'\n",
	"clouds: [{kubernetes: {templates: [{containers: [{resourceRequestCpu: 1}]}]}}]\n",
	"jobs: [{node_selector: {a: b}}]\n",
}

func findingsIn(contents *Contents) string {
	contents.addPools(pools.Read(contents.specs))
	var found strings.Builder
	for _, workload := range contents.Workloads {
		fmt.Fprintln(&found, "workload", workload.Object, workload.Part, len(workload.Tolerations))
	}
	for _, declaration := range contents.declarations {
		for _, pool := range declaration.Pools {
			fmt.Fprintln(&found, "pool", pool.Name)
		}
	}
	found.WriteString(strings.Repeat("deployer\n", len(contents.deployers)))
	found.WriteString(strings.Repeat("class\n", len(contents.RuntimeClasses)))
	found.WriteString(strings.Repeat("taints\n", len(contents.TaintLists)))
	found.WriteString(strings.Repeat("companion\n", len(contents.companions)))
	found.WriteString(strings.Repeat("unread\n", len(contents.Unread)))
	return found.String()
}

// parseEverything reads a text with no filter. It fails where the filtered path reports a document instead of reading it.
func parseEverything(text []byte) (found string, ok bool) {
	contents := &Contents{}
	for chunk := range document.Split(text) {
		docs, failure := chunk.Parse("config.yaml")
		if failure != nil || chunk.OddSpace("config.yaml") != nil {
			return "", false
		}
		for _, doc := range docs {
			Request{}.extract(contents, doc)
		}
	}
	return findingsIn(contents), true
}

// FuzzFilter holds that passing over documents by their text loses nothing that parsing all of them finds.
func FuzzFilter(f *testing.F) {
	for _, seed := range filterSeeds {
		if found, _ := parseEverything([]byte(seed)); found == "" {
			f.Errorf("there is nothing to find in %q", seed)
		}
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text := document.Decode(data)
		want, ok := parseEverything(text)
		if !ok {
			return
		}
		filtered := &Contents{}
		Request{}.readManifests(filtered, "config.yaml", text)
		if got := findingsIn(filtered); got != want {
			t.Errorf("in %q\ngot  %q\nwant %q", text, got, want)
		}
	})
}

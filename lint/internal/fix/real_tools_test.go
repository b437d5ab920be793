package fix_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// mistake is a pod's scheduling fields with one slip, and what mends that in the rendered pod.
type mistake struct {
	selector, toleration string
	mend                 func(spec map[string]any)
}

func setInToleration(field, value string) func(map[string]any) {
	return func(spec map[string]any) {
		tolerations, _ := spec["tolerations"].([]any)
		for _, each := range tolerations {
			if toleration, _ := each.(map[string]any); toleration["key"] == "dedicated" {
				toleration[field] = value
			}
		}
	}
}

var mistakes = []mistake{
	{"pool: gpu", "{key: dedicated, value: gpu, effect: NoSchedul}", setInToleration("effect", "NoSchedule")},
	{"pool: gpu", "{key: dedicated, value: gpus, effect: NoSchedule}", setInToleration("value", "gpu")},
	{"pool: gpu", "{key: dedicated, effect: NoSchedule}", setInToleration("operator", "Exists")},
	{"spot: true", "", func(spec map[string]any) { spec["nodeSelector"] = map[string]any{"spot": "true"} }},
	{"pool: gpu", "", func(spec map[string]any) {
		tolerations, _ := spec["tolerations"].([]any)
		spec["tolerations"] = append(tolerations, map[string]any{"key": "dedicated", "value": "gpu", "effect": "NoSchedule"})
	}},
}

const generatedPools = `{apiVersion: taintlint/v1, kind: NodePools, metadata: {name: a}, pools: [
  {name: spot, labels: {spot: "true"}}, {name: gpu, labels: {pool: gpu}, taints: ["dedicated=gpu:NoSchedule"]}]}`

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// fields writes the mistake after a toleration of its own, in some style.
func (m mistake) fields(random *rand.Rand, indent string) string {
	items := []string{pick(random, "{key: team, value: red}", `{key: team, value: "red"}`, "{key: team, value: 'red'}")}
	if m.toleration != "" {
		items = append(items, m.toleration)
	}
	list := pick(random,
		" ["+strings.Join(items, ", ")+"] # [a]",
		" [\n    "+strings.Join(items, ", # it's ]\n    ")+",\n  ]",
		"\n- "+strings.Join(items, "\n# between\n- "),
		"\n  - "+strings.Join(items, "\n\n  - ")+" # last",
	)
	return strings.ReplaceAll("\nnodeSelector:\n  "+m.selector+"\ntolerations:"+list, "\n", "\n"+indent) + "\n"
}

const podHead = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: %s\nspec:\n  containers: [{name: a}]"

// writeChart writes a chart that may use the values elsewhere too. It returns the command that renders it.
func writeChart(t *testing.T, random *rand.Rand, dir string, m mistake) []string {
	t.Helper()
	clitest.WriteFile(t, dir, "Chart.yaml", "{apiVersion: v2, name: "+filepath.Base(dir)+", version: 1.0.0}")
	clitest.WriteFile(t, dir, "values.yaml", m.fields(random, ""))
	clitest.WriteFile(t, dir, "templates/pod.yaml", fmt.Sprintf(podHead, filepath.Base(dir))+`
  nodeSelector: {{- toYaml .Values.nodeSelector | nindent 4 }}
  tolerations: {{- toYaml .Values.tolerations | nindent 4 }}
`)
	use := pick(random, `fixed`, `{{ (first .Values.tolerations).key }}`, `{{ len .Values.tolerations | quote }}`,
		`{{ toJson .Values | sha256sum | quote }}`, `{{ (last .Values.tolerations).value | quote }}`,
		`{{ if eq (toString (last .Values.tolerations).effect) "NoSchedule" }}hard{{ else }}soft{{ end }}`,
		`{{ ternary "a" "b" (.Values.nodeSelector.spot | default false) }}`)
	clitest.WriteFile(t, dir, "templates/other.yaml", "apiVersion: v1\nkind: "+pick(random, "ConfigMap", "Secret")+
		"\nmetadata:\n  name: other\n  annotations:\n    use: "+use+"\n")
	if random.IntN(3) == 0 {
		clitest.WriteFile(t, dir, "values.schema.json",
			`{"properties": {"tolerations": {"maxItems": 2}, "nodeSelector": {"properties": {"spot": {"type": "boolean"}}}}}`)
	}
	return []string{"helm", "template", "."}
}

// writeOverlay writes a base, and an overlay that may depend on its tolerations. It returns the command that builds that.
func writeOverlay(t *testing.T, random *rand.Rand, dir string, m mistake) []string {
	t.Helper()
	name := filepath.Base(dir)
	clitest.WriteFile(t, dir, "base/pod.yaml", fmt.Sprintf(podHead, name)+m.fields(random, "  "))
	clitest.WriteFile(t, dir, "base/other.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {use: none}}")
	clitest.WriteFile(t, dir, "base/kustomization.yaml", "resources: [pod.yaml, other.yaml]")
	patch := func(operations string) string {
		return "patches:\n- target: {kind: Pod}\n  patch: |\n    - " + operations
	}
	copied := func(path string) string {
		return "replacements: [{source: {kind: Pod, fieldPath: " + path + "}, targets: [{select: {kind: ConfigMap}, fieldPaths: [data.use]}]}]"
	}
	uses := []string{
		"namePrefix: prod-",
		patch("{op: remove, path: /spec/tolerations/0}"),
		patch("{op: replace, path: /spec/tolerations/0/value, value: blue}"),
		patch("{op: test, path: /spec/tolerations/0/key, value: team}"),
		copied("spec.tolerations.0.key"),
	}
	if m.toleration != "" {
		uses = append(uses, copied("spec.tolerations.1.effect"), patch("{op: test, path: /spec/tolerations/1, value: "+m.toleration+"}"))
	}
	clitest.WriteFile(t, dir, "prod/kustomization.yaml", "resources: [../base]\n"+pick(random, uses...)+"\n")
	return []string{"kustomize", "build", "prod"}
}

func rendered(t *testing.T, dir string, command []string) (objects []map[string]any) {
	t.Helper()
	got := clitest.Run(t, dir, command[0], command[1:]...)
	if got.Code != 0 {
		t.Errorf("%s does not render: %s", dir, got.Stderr)
	}
	nodes, err := kio.FromBytes([]byte(got.Stdout))
	clitest.Must(t, err)
	for _, node := range nodes {
		object, err := node.Map()
		clitest.Must(t, err)
		objects = append(objects, object)
	}
	return objects
}

// TestFixChangesOnlyItsField renders generated charts and overlays with the real tools, before and after --fix.
func TestFixChangesOnlyItsField(t *testing.T) {
	t.Parallel()
	clitest.Needs(t, "helm")
	clitest.Needs(t, "kustomize")
	const seed, count = 1, 40
	type sample struct {
		dir     string
		command []string
		mistake
		before []map[string]any
	}
	random, root := rand.New(rand.NewPCG(seed, 0)), t.TempDir() //nolint:gosec // it must repeat
	clitest.WriteFile(t, root, "pools.yaml", generatedPools)
	samples := make([]sample, count)
	for i := range samples {
		s := sample{dir: filepath.Join(root, fmt.Sprint("case-", i)), mistake: mistakes[i%len(mistakes)]}
		s.command = pick(random, writeChart, writeOverlay)(t, random, s.dir, s.mistake)
		s.before = rendered(t, s.dir, s.command)
		samples[i] = s
	}
	messages := clitest.Run(t, root, "taintlint", "--fix", "--unsafe-fixes").Stderr
	mended := 0
	for _, s := range samples {
		after := rendered(t, s.dir, s.command)
		if reflect.DeepEqual(after, s.before) {
			continue
		}
		pod := slices.IndexFunc(s.before, func(object map[string]any) bool { return object["kind"] == "Pod" })
		spec, _ := s.before[pod]["spec"].(map[string]any)
		s.mend(spec)
		if mended++; !reflect.DeepEqual(after, s.before) {
			t.Errorf("%s: got\n%v\nwant\n%v", filepath.Base(s.dir), after, s.before)
		}
	}
	if mended < count/2 || mended == count {
		t.Errorf("%d of %d were mended:\n%s", mended, count, messages)
	}
}

package kustomize

import (
	"bytes"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/provider"

	"github.com/taintlint/taintlint/lint/internal/worker"
)

func TestObjectsArePrintedAsKustomizePrintsThem(t *testing.T) {
	values := []string{
		"a", "${A}", `"${A:=b: c}"`, "yes", `"true"`, "True", "1", `"1"`, "010", "0x1f", "1.0", "1e3", "", "null", `""`, "{}", "[]",
		"2001-01-02", "!!str 1", "{1: a}", "{b10: 1, b9: [x, false]}", "|\n    a\n     b\n", strings.Repeat("long ", 40), "<é>",
	}
	for _, value := range values {
		text := "kind: A\nmetadata: {name: a}\nspec:\n  key: " + value + "\n"
		object, err := provider.NewDefaultDepProvider().GetResourceFactory().FromBytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		want, wantErr := object.AsYAML()
		if got, err := yamlOf(object); !bytes.Equal(got, want) || (err == nil) != (wantErr == nil) {
			t.Errorf("%s: got %s (%v), want %s (%v)", value, got, err, want, wantErr)
		}
	}
}

func TestSkippedCRDsStillTakeAPatchOfTheirSchema(t *testing.T) {
	const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: a}
spec:
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object}}}]
`
	const patch = `, "patches": [{"target": {"name": "a"},
		"patch": "- {op: replace, path: /spec/versions/0/schema/openAPIV3Schema/type, value: array}"}]`
	for _, more := range []string{"", patch} {
		files := map[string]worker.Entry{
			"/a":          {Exists: true, IsDir: true},
			"/a/crd.yaml": {Exists: true, Data: []byte(crd)},
			"/a/kustomization.yaml": {
				Exists: true, Data: []byte(`{"resources": ["crd.yaml"]` + more + "}"),
			},
		}
		read := func(name string) worker.Entry { return files[name] }
		if skipped := (buildTask{Dir: "/a", SkipsCRDs: true}).Do(read); skipped.Failure != "" || len(skipped.Files) > 0 {
			t.Errorf("with %q: got %s %s", more, skipped.Failure, skipped.Files)
		}
		whole := buildTask{Dir: "/a"}.Do(read)
		if len(whole.Files) != 1 || !bytes.Contains(whole.Files[0].Data, []byte(schemaField)) {
			t.Errorf("with %q: got %s %s", more, whole.Failure, whole.Files)
		}
	}
}

func TestAMarkInPlaceMovesNoLineOfAnError(t *testing.T) {
	files := map[string]worker.Entry{
		"/a":                    {Exists: true, IsDir: true},
		"/a/pod.yaml":           {Exists: true, Data: []byte("apiVersion: v1\nkind: Pod\nmetadata: a: b\n")},
		"/a/kustomization.yaml": {Exists: true, Data: []byte(`{"resources": ["pod.yaml"]}`)},
	}
	result := buildTask{Dir: "/a"}.Do(func(name string) worker.Entry { return files[name] })
	if !strings.Contains(result.Failure, "line 3:") {
		t.Errorf("got %q", result.Failure)
	}
}

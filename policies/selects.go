package policies

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/taintlint/taintlint/lint/model"
)

// selectsQuery panics on an error, as parseBundled does.
var selectsQuery = sync.OnceValue(func() rego.PreparedEvalQuery {
	modules, _ := parseBundled([]string{"lib"})
	query := rego.New(rego.ParsedModule(modules[0]), rego.Query("data.bundled.lib.selects(input.entry)"))
	prepared, err := query.PrepareForEval(context.Background())
	if err != nil {
		panic(err)
	}
	return prepared
})

// Selects returns the test by which the bundled policies choose the workloads of an entry. It asks their Rego.
// The test serves one goroutine.
func Selects(namespaces []string, labels map[string]string) func(*model.Workload) bool {
	entry := fields{"labels": stringsTerm(labels)}
	if len(namespaces) > 0 {
		entry["namespaces"] = listOf(namespaces, ast.StringTerm)
	}
	keys, answers := slices.Collect(maps.Keys(labels)), map[string]bool{}
	return func(w *model.Workload) bool {
		likeness := fmt.Sprintf("%q %t %q %q",
			w.Namespace, w.UnknownKind, only(w.Labels, keys), only(w.PodLabels, keys))
		if _, known := answers[likeness]; !known {
			input := fields{"entry": entry.term(), "workload": workloadTerm(w)}.term()
			results, err := selectsQuery().Eval(context.Background(), rego.EvalParsedInput(input.Value))
			answers[likeness] = err == nil && results.Allowed()
		}
		return answers[likeness]
	}
}

func only(labels map[string]string, keys []string) map[string]string {
	kept := maps.Clone(labels)
	maps.DeleteFunc(kept, func(key, _ string) bool { return !slices.Contains(keys, key) })
	return kept
}

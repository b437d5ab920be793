package policies_test

import (
	"slices"
	"testing"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/policies"
	"github.com/taintlint/taintlint/rules"
)

func TestWorkloadDoubtsCapRulesAndPolicies(t *testing.T) {
	set, err := policies.Load(t.Context(), policies.Options{
		Modules:  map[string]string{"own.rego": "package taintlint.own\n\ndeny contains \"no\" if input.workload\n"},
		Settings: map[string]any{"allowed-tolerations": []any{map[string]any{"keys": []any{}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	label := model.Label{State: model.LabelListed, Values: []string{"a"}}
	cluster := &model.Cluster{Name: "one", Pools: []*model.Pool{{Labels: map[string]model.Label{"pool": label}}}}
	scheduling := model.Scheduling{
		NodeSelector: []model.Requirement{{Key: model.Literal("pool"), Operator: model.Literal("In"), Values: []model.Value{model.Literal("b")}}},
		Tolerations:  []model.Toleration{{Key: model.Literal("team"), Operator: model.Literal("Exists")}},
	}
	doubt := func(allows model.Severity) []model.Doubt { return []model.Doubt{{Why: "a reason", Allows: allows}} }
	const e, w, n, off = model.Error, model.Warning, model.Note, model.Off
	for name, each := range map[string]struct {
		workload model.Workload
		// want holds the severities of a rule, a bundled policy and a user's policy.
		want []model.Severity
	}{
		"deployed":         {model.Workload{}, []model.Severity{e, e, e}},
		"unknown kind":     {model.Workload{UnknownKind: true}, []model.Severity{w, w, e}},
		"allows a warning": {model.Workload{Doubts: doubt(w)}, []model.Severity{w, w, w}},
		"allows a note":    {model.Workload{Doubts: doubt(n)}, []model.Severity{n, n, n}},
		"allows nothing":   {model.Workload{Doubts: doubt(off)}, []model.Severity{off, off, off}},
	} {
		workload, table := &each.workload, new(placement.Table)
		workload.Scheduling = scheduling
		findings, err := set.Workload(t.Context(), workload, cluster, table)
		if err != nil {
			t.Fatal(err)
		}
		checker := rules.NewChecker(&model.Inventory{Clusters: []*model.Cluster{cluster}}, table, func(string) bool { return false })
		severities := map[string]model.Severity{}
		for _, finding := range append(findings, checker.Workload(workload, cluster)...) {
			severities[finding.Rule] = finding.Severity
		}
		got := []model.Severity{severities["unschedulable-pod"], severities["allowed-tolerations"], severities["own"]}
		if !slices.Equal(got, each.want) {
			t.Errorf("%s: got %v, want %v", name, got, each.want)
		}
	}
}

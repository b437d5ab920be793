package placement_test

import (
	"slices"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestAgreesWithTheDeploymentController(t *testing.T) {
	rows := recorded[struct {
		ID, Rollout string
		Nodes       []object
		Workload    object
	}](t, "replicas")
	// A row without a rollout is one whose replicas did not all run.
	rules := map[string][]string{"": {"too-few-nodes", "unschedulable-pod"}, "stuck": {"stuck-rollout"}, "done": {""}}
	dir := t.TempDir() // each workload selects the nodes of its own row
	for _, row := range rows {
		for _, node := range row.Nodes {
			node.save(t, dir)
		}
		row.Workload.save(t, dir)
	}
	found := map[string]string{}
	for _, f := range clitest.Findings(t, dir) {
		if f.Severity != "note" {
			found[f.File] += f.Rule
		}
	}
	for _, row := range rows {
		if got := found[row.ID+".json"]; !slices.Contains(rules[row.Rollout], got) {
			t.Errorf("%s: got %q, want one of %q", row.ID, got, rules[row.Rollout])
		}
	}
}

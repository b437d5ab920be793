package cli_test

import (
	"testing"
)

func TestAPolicyIsStoppedAtItsLimit(t *testing.T) {
	t.Parallel()
	dir := copyOf(t, project, "examples", "own-policy")
	writeFile(t, dir, "policy/slow.rego", `package taintlint.slow

deny contains "x" if {
	steps := numbers.range(1, 10000)
	some a in steps; some b in steps; some c in steps
	a + b + c < 0
}`)
	if got := run(t, dir, "taintlint"); got.code != 2 || got.stderr != "taintlint: policy/slow.rego:3: the policy slow ran past the limit of 10s\n" {
		t.Errorf("got %+v", got)
	}
}

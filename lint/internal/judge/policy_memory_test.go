package judge_test

import (
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestAPolicyIsStoppedAtItsMemoryLimit(t *testing.T) {
	t.Parallel()
	const text = `text := sprintf("%1000000d", [1]); `
	for name, body := range map[string]string{
		"range":     `count(numbers.range(1, 1000000000)) > 0`,
		"shift":     `bits.lsh(1, 100000000000) > 0`,
		"concat":    text + `concat(text, split(text, "")) == ""`,
		"replace":   text + `replace(text, " ", text) == ""`,
		"marshal":   text + `json.marshal([text | some _ in numbers.range(1, 600)]) == ""`,
		"template":  text + `strings.render_template("{{range 2000}}{{$.a}}{{end}}", {"a": text}) == ""`,
		"piecewise": text + `count([concat("", [text, format_int(i, 10)]) | some i in numbers.range(1, 2000)]) == 0`,
	} {
		dir := clitest.CopyOf(t, clitest.Project, "examples", "own-policy")
		clitest.WriteFile(t, dir, "policy/big.rego", "package taintlint.big\n\ndeny contains \"x\" if {"+body+"}")
		const want = "taintlint: policy/big.rego:3: the policy big ran past the limit of 512 MiB of memory\n"
		if got := clitest.Run(t, dir, "taintlint"); got.Code != 2 || got.Stderr != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestARegoTestIsStoppedAtItsMemoryLimit(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	clitest.WriteFile(t, dir, "a_test.rego", "package a_test\n\ntest_big if count(numbers.range(1, 1000000000)) > 0")
	const want = "taintlint: a_test.rego:3: a test ran past the limit of 512 MiB of memory\n"
	if got := clitest.Run(t, dir, "taintlint", "policy", "test"); got.Code != 2 || got.Stderr != want {
		t.Errorf("got %+v", got)
	}
}

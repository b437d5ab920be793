package cli_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func TestWorkflows(t *testing.T) {
	needs(t, "actionlint")
	succeed(t, project, "actionlint", ".github/workflows/ci.yml", ".github/workflows/release.yml", "examples/github-action/taintlint.yml")
}

// job is what a runner gets from the action.
type job struct {
	outcome
	outputs, summary string
}

var inputReference = regexp.MustCompile(`\$\{\{ inputs\.([\w-]+) \}\}`)

// runAction runs the scripts of action.yml as a runner would. It leaves out the cache, and so always misses it.
func runAction(t *testing.T, workspace string, inputs map[string]string, env ...string) job {
	t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				If, Run string
				Dir     string `yaml:"working-directory"`
				Env     map[string]string
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(readFile(t, project, "action.yml")), &action))
	expand := func(text string) string {
		return inputReference.ReplaceAllStringFunc(text, func(reference string) string {
			name := inputReference.FindStringSubmatch(reference)[1]
			if value, given := inputs[name]; given {
				return value
			}
			return action.Inputs[name].Default
		})
	}
	temp := t.TempDir()
	writeFile(t, temp, "outputs", "")
	writeFile(t, temp, "summary", "")
	env = append(env, "GITHUB_ACTION_PATH="+project, "GITHUB_WORKSPACE="+workspace, "RUNNER_TEMP="+temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
		"GITHUB_OUTPUT="+filepath.Join(temp, "outputs"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"))
	var last outcome
	for _, step := range action.Runs.Steps {
		if step.Run == "" || last.code != 0 || step.If != "" && !strings.Contains(readFile(t, temp, "outputs"), "key=") {
			continue
		}
		for name, value := range step.Env {
			env = append(env, name+"="+expand(value))
		}
		last = run(t, filepath.Join(workspace, expand(step.Dir)), "env", append(env, "bash", "-eo", "pipefail", "-c", step.Run)...)
	}
	return job{last, readFile(t, temp, "outputs"), readFile(t, temp, "summary")}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func TestActionReports(t *testing.T) {
	workspace := copyOf(t, project, "examples", "shop")
	commitAll(t, workspace)
	got := runAction(t, workspace, map[string]string{"working-directory": "broken", "sarif-file": "out.sarif"})
	if got.code != 1 || got.outputs != "errors=2\nwarnings=2\n" {
		t.Errorf("got %+v", got)
	}
	contains(t, got.stdout, "::error file=broken/apps/trainer.yaml,line=17,col=18,endColumn=22,title=unschedulable-pod::Deployment ml/trainer",
		"::warning file=broken/apps/web.yaml,line=14,")
	contains(t, got.summary, "2 errors, 2 warnings", "| error | unschedulable-pod | broken/apps/trainer.yaml:17 |")
	contains(t, readFile(t, workspace, "broken/out.sarif"), `"uri": "broken/apps/trainer.yaml"`)

	lenient := map[string]string{"paths": "broken/apps/web.yaml broken/apps/mailer.yaml", "pools": "broken/infra\n", "fail-on": "error"}
	if got := runAction(t, workspace, lenient); got.code != 0 || got.outputs != "errors=0\nwarnings=2\n" {
		t.Errorf("with fail-on: %+v", got)
	}
	if got := runAction(t, workspace, map[string]string{"paths": "$(false)"}); got.code != 2 || !strings.Contains(got.stderr, "$(false): no such file") {
		t.Errorf("with a missing path: %+v", got)
	}
}

func TestActionBuildsItself(t *testing.T) {
	got := runAction(t, copyOf(t, project, "examples", "shop", "mended"), nil, pathWithoutTaintlint())
	if got.code != 0 || !regexp.MustCompile(`errors=0\nwarnings=0\n$`).MatchString(got.outputs) {
		t.Errorf("got %+v", got)
	}
}

func TestActionFetchesItsBase(t *testing.T) {
	origin := copyOf(t, project, "examples", "shop", "broken")
	commitAll(t, origin)
	base := succeed(t, origin, "git", "rev-parse", "HEAD")
	succeed(t, origin, "sh", "-c", `git switch -qc topic && sed -i.bak 's/value: "true"/value: "yes"/;s/pool: gpu/pool: ml/' infra/cluster.yaml &&
		sed 's/web/shop/' apps/web.yaml >apps/shop.yaml && git add apps && git commit -qm one && git commit -qm two --allow-empty`)
	for _, rev := range []string{"main", "origin/main", base, "HEAD~2"} {
		workspace := t.TempDir()
		succeed(t, workspace, "git", "clone", "-q", "--depth=1", "--branch=topic", "file://"+origin, ".")
		got := runAction(t, workspace, map[string]string{"base": rev})
		if got.code != 1 || got.outputs != "errors=0\nwarnings=1\n" {
			t.Errorf("%s: %+v", rev, got)
		}
		contains(t, got.summary, "## What this change does to pods", "| Deployment shop/shop | apps/shop.yaml:4 | gains: general, gpu, spot |")
	}
}

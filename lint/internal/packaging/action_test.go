package packaging_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestWorkflows(t *testing.T) {
	clitest.Needs(t, "actionlint")
	clitest.Succeed(t, clitest.Project, "actionlint", ".github/workflows/ci.yml", ".github/workflows/release.yml", "examples/github-action/taintlint.yml")
}

// job is what a runner gets from the action.
type job struct {
	clitest.Outcome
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
	clitest.Must(t, yaml.Unmarshal([]byte(clitest.ReadFile(t, clitest.Project, "action.yml")), &action))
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
	clitest.WriteFile(t, temp, "outputs", "")
	clitest.WriteFile(t, temp, "summary", "")
	env = append([]string{"GITHUB_BASE_REF="}, env...)
	env = append(env, "GITHUB_ACTION_PATH="+clitest.Project, "GITHUB_WORKSPACE="+workspace, "RUNNER_TEMP="+temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
		"GITHUB_OUTPUT="+filepath.Join(temp, "outputs"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"))
	var last clitest.Outcome
	for _, step := range action.Runs.Steps {
		if step.Run == "" || last.Code != 0 || step.If != "" && !strings.Contains(clitest.ReadFile(t, temp, "outputs"), "key=") {
			continue
		}
		for name, value := range step.Env {
			env = append(env, name+"="+expand(value))
		}
		last = clitest.Run(t, filepath.Join(workspace, expand(step.Dir)), "env", append(env, "bash", "-eo", "pipefail", "-c", step.Run)...)
	}
	return job{last, clitest.ReadFile(t, temp, "outputs"), clitest.ReadFile(t, temp, "summary")}
}

func TestActionReports(t *testing.T) {
	workspace := clitest.CopyOf(t, clitest.Project, "examples", "shop")
	clitest.CommitAll(t, workspace)
	got := runAction(t, workspace, map[string]string{"working-directory": "broken", "sarif-file": "out.sarif"})
	if got.Code != 1 || got.outputs != "errors=2\nwarnings=2\n" {
		t.Errorf("got %+v", got)
	}
	clitest.Contains(t, got.Stdout, "::error file=broken/apps/trainer.yaml,line=17,col=18,endColumn=22,title=unschedulable-pod::Deployment ml/trainer",
		"::warning file=broken/apps/web.yaml,line=14,")
	clitest.Contains(t, got.summary, "2 errors, 2 warnings", "| error | unschedulable-pod | broken/apps/trainer.yaml:17 |")
	clitest.Contains(t, clitest.ReadFile(t, workspace, "broken/out.sarif"), `"uri": "broken/apps/trainer.yaml"`)

	lenient := map[string]string{"paths": "broken/apps/web.yaml broken/apps/mailer.yaml", "pools": "broken/infra\n", "fail-on": "error"}
	if got := runAction(t, workspace, lenient); got.Code != 0 || got.outputs != "errors=0\nwarnings=2\n" {
		t.Errorf("with fail-on: %+v", got)
	}
	if got := runAction(t, workspace, map[string]string{"paths": "$(false)"}); got.Code != 2 || !strings.Contains(got.Stderr, "$(false): no such file") {
		t.Errorf("with a missing path: %+v", got)
	}
}

func TestActionSummarizesAPlan(t *testing.T) {
	workspace := t.TempDir()
	var pods strings.Builder
	for i := range 500 {
		const pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: web-%d}, spec: {containers: [{name: a}]}}\n"
		fmt.Fprintf(&pods, pod, i)
	}
	clitest.WriteFile(t, workspace, "pods.yaml", pods.String())
	plan := filepath.Join(clitest.Project, "lint", "internal", "query", "testdata", "plans", "evicts.json")
	got := runAction(t, workspace, map[string]string{"plan": plan})
	if got.Code != 1 || got.outputs != "errors=0\nwarnings=1\n" {
		t.Errorf("got %+v", got)
	}
	unfolded := regexp.MustCompile(`(?s)<details>.*?</details>`).ReplaceAllString(got.summary, "")
	if !strings.HasPrefix(unfolded, "## What this change does to pods") || strings.Count(unfolded, "\n") > 50 {
		t.Errorf("the summary is\n%s", unfolded)
	}
	clitest.Contains(t, unfolded, "| pool main of cluster prod |",
		"| 500 evicted | pool main: taint dedicated=web:NoExecute", "and 497 more |")
	clitest.Contains(t, got.summary, "| Pod web-499 |")
}

func TestActionFetches(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, clitest.CatchAllPod) }))
	defer server.Close()
	workspace := t.TempDir()
	clitest.WriteFile(t, workspace, "kustomization.yaml", "resources: ["+server.URL+"/pod.yaml]")
	for _, each := range []struct {
		fetch, hosts string
		code         int
		says         string
	}{
		{"false", "", 0, "1 source is not fetched"},
		{"true", "localhost", 0, "is not among the hosts"},
		{"true", "localhost 127.0.0.1", 0, "1 meets no known pools"},
		{"yes", "", 2, "must be true or false"},
	} {
		got := runAction(t, workspace, map[string]string{"fetch": each.fetch, "allow-hosts": each.hosts, "fail-on": "never"})
		if got.Code != each.code || !strings.Contains(got.Stderr+got.summary, each.says) {
			t.Errorf("%+v: got %+v", each, got)
		}
	}
}

func TestAPullRequestCannotChooseTheActionsHosts(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("contacted") }))
	defer server.Close()
	origin, workspace := t.TempDir(), t.TempDir()
	clitest.WriteFile(t, origin, "pod.yaml", clitest.CatchAllPod)
	clitest.CommitAll(t, origin)
	clitest.Succeed(t, workspace, "git", "clone", "-q", origin, ".")
	clitest.WriteFile(t, workspace, "kustomization.yaml", "resources: ["+server.URL+"/pod.yaml]")
	for _, base := range []string{"", "main"} {
		got := runAction(t, workspace, map[string]string{"fetch": "true", "base": base}, "GITHUB_BASE_REF=main")
		clitest.Contains(t, got.Stderr, "is left out", "allow-hosts")
	}
}

func TestActionInAFolderOfTheCheckout(t *testing.T) {
	workspace := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum", "main.go", "lint/a", "rules/a", "policies/a"} {
		clitest.WriteFile(t, workspace, "tools/taintlint/"+name, name)
	}
	clitest.CommitAll(t, workspace)
	clitest.Succeed(t, workspace, "env", pathWithoutTaintlint(t), "GITHUB_ACTION_PATH=tools/taintlint", "RUNNER_OS=Linux",
		"RUNNER_ARCH=X64", "GITHUB_OUTPUT="+filepath.Join(workspace, "outputs"),
		"bash", filepath.Join(clitest.Project, "action", "locate.sh"))
	clitest.Contains(t, clitest.ReadFile(t, workspace, "outputs"), "key=taintlint-Linux-X64-")
}

func TestActionHoldsToAMinimumCoverage(t *testing.T) {
	workspace := clitest.CopyOf(t, clitest.Project, "examples", "shop", "mended", "apps")
	got := runAction(t, workspace, map[string]string{"min-coverage": "50", "fail-on": "never"})
	if got.Code != 1 {
		t.Errorf("got %+v", got)
	}
	clitest.Contains(t, got.Stdout, "below the minimum of 50%")
	clitest.Contains(t, got.summary, "below the minimum of 50%")
}

func TestActionBuildsItself(t *testing.T) {
	buildsFromSource(t)
	got := runAction(t, clitest.CopyOf(t, clitest.Project, "examples", "shop", "mended"), nil, pathWithoutTaintlint(t))
	if got.Code != 0 || !regexp.MustCompile(`errors=0\nwarnings=0\n$`).MatchString(got.outputs) {
		t.Errorf("got %+v", got)
	}
}

func TestActionFetchesItsBase(t *testing.T) {
	origin := clitest.CopyOf(t, clitest.Project, "examples", "shop", "broken")
	clitest.CommitAll(t, origin)
	base := clitest.Succeed(t, origin, "git", "rev-parse", "HEAD")
	clitest.Succeed(t, origin, "sh", "-c", `git switch -qc topic && sed -i.bak 's/value: "true"/value: "yes"/;s/pool: gpu/pool: ml/' infra/cluster.yaml &&
		sed 's/web/shop/' apps/web.yaml >apps/shop.yaml && git add apps && git commit -qm one && git commit -qm two --allow-empty`)
	for _, rev := range []string{"main", "origin/main", base, "HEAD~2"} {
		workspace := t.TempDir()
		clitest.Succeed(t, workspace, "git", "clone", "-q", "--depth=1", "--branch=topic", "file://"+origin, ".")
		got := runAction(t, workspace, map[string]string{"base": rev})
		if got.Code != 1 || got.outputs != "errors=0\nwarnings=1\n" {
			t.Errorf("%s: %+v", rev, got)
		}
		clitest.Contains(t, got.summary, "## What this change does to pods", "| Deployment shop/shop | apps/shop.yaml:4 | gains: general, gpu, spot |")
	}
}

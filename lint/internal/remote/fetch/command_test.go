package fetch_test

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestFetchesUntilNothingIsNew(t *testing.T) {
	p, upstream := newProject(t), t.TempDir()
	repository := serve(t, charts{}.add(t, "db", "1.0.0").add(t, "web", "1.0.0").serve)
	files := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, pod("from-a-file")) })
	clitest.WriteFile(t, upstream, "a/kustomization.yaml", "resources: ['"+files.URL+"/pod.yaml']")
	clitest.CommitAll(t, upstream)
	p.base("web", serve(t, gitServer(t, upstream)).URL+"/org/repo.git//a")
	p.write("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0, dependencies: [{name: db, version: 1.x, repository: '"+repository.URL+"'}]}")
	p.write("helmfile.yaml", "releases: [{name: web, chart: '"+repository.URL+"/web-1.0.0.tgz'}]")
	p.write("other/helmfile.yaml", "bases: ['"+serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "releases: []") }).URL+"/base.yaml']")
	clitest.Contains(t, p.expect(0, "check", "--verbose", "other"), "is kept elsewhere", "run taintlint fetch, or pass --fetch")
	p.fetch(0, "", "5 fetched")
	p.sees("from-a-file", "db-1-0-0", "web-1-0-0")
}

func TestFetchingIsAdvisedOnlyWhereItCouldHelp(t *testing.T) {
	p, upstream := newProject(t), t.TempDir()
	commitBases(t, upstream, "x")
	s := serve(t, gitServer(t, upstream))
	p.base("web", s.URL+"/org/repo.git//nowhere")
	p.release("bucket", "s3://bucket/charts", "web", "1.0.0")
	p.release("unknown", s.URL, "web", "${version}")
	clitest.Contains(t, p.expect(0, "coverage"), "1 source is not fetched (run taintlint fetch)", "2 charts are remote", "pass --fetch")
	p.fetch(0, "", "1 fetched")
	if output := p.expect(0, "check", "--verbose"); strings.Contains(output, "taintlint fetch") {
		t.Error(output)
	}
}

func TestMirrorsAndAllowedHosts(t *testing.T) {
	p := newProject(t)
	mirror := serve(t, charts{}.add(t, "web", "1.0.0").serve)
	origin := serve(t, stall)
	moved := serve(t, redirectTo(origin))
	p.release("mirrored", "http://me:"+password+"@"+origin.host()+"/stable", "web", "1.0.0")
	p.release("direct", origin.URL+"/other", "web", "1.0.0")
	p.release("moved", moved.URL, "web", "1.0.0")
	p.write(".taintlint.yaml", "mirrors: {'"+origin.URL+"/stable/': '"+mirror.URL+"/copy', '"+origin.URL+"/s': '"+moved.URL+"/s'}")
	output := p.expect(1, "fetch", "--allow-host", mirror.host(), "--allow-host", moved.host())
	wantCount(t, "refusals", strings.Count(output, origin.host()+" is not among the hosts"), 2)
	wantCount(t, "requests to a host that is not allowed", origin.count(anyRequest), 0)
	wantCount(t, "logins sent to the mirror", mirror.count(withLogin), 0)
	p.sees("web-1-0-0")
	p.write(".taintlint.yaml", "version: 1")
	clitest.Contains(t, p.expect(0, "check"), "3 charts are not fetched")

	p.fetch(2, "--allow-host http://127.0.0.1", "is no host")
	p.write(".taintlint.yaml", "mirrors: {a: b}")
	p.fetch(2, "", ".taintlint.yaml:1: a mirror is FROM: TO")
}

func TestProxyVariables(t *testing.T) {
	p := newProject(t)
	proxy := serve(t, charts{}.add(t, "web", "1.0.0").serve)
	p.env = append(p.env, "HTTP_PROXY="+proxy.URL, "NO_PROXY=", "no_proxy=")
	p.release("web", "http://charts.invalid", "web", "1.0.0")
	p.fetch(0, "", "1 fetched")
}

func TestFetchFirst(t *testing.T) {
	p := newProject(t)
	tolerant := func(version, tolerations string) []byte {
		return pack(t, member{name: "web/Chart.yaml", text: "{apiVersion: v2, name: web, version: " + version + "}"}, member{
			name: "web/templates/pod.yaml",
			text: "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a}], tolerations: " + tolerations + "}}",
		})
	}
	s := serve(t, charts{"web": {"1.0.0": tolerant("1.0.0", "[{key: CriticalAddonsOnly, operator: Exists}]"), "2.0.0": tolerant("2.0.0", "[]")}}.serve)
	p.write("pod.yaml", "")
	p.write(".taintlint.yaml", "clusters: [{name: prod, workloads: [.], open: false, pools: [{name: system, taints: ['CriticalAddonsOnly=true:NoSchedule']}]}]")
	p.release("web", s.URL, "web", "1.0.0")
	p.release("gone", serve(t, http.NotFound).URL, "gone", "1.0.0")
	clitest.CommitAll(t, p.dir)
	p.release("web", s.URL, "web", "2.0.0")
	p.expect(0, "check")
	clitest.Contains(t, p.expect(2, "check", "--allow-host", "127.0.0.1"), "--allow-host needs --fetch")
	wantCount(t, "requests without --fetch", s.count(anyRequest), 0)

	for command, says := range map[string]string{"diff HEAD --fetch": "stranded", "check --base HEAD --fetch": "unschedulable-pod", "fetch --base HEAD": "2 fetched"} {
		p.expect(0, "cache", "clean")
		clitest.Contains(t, strings.ToLower(p.expect(1, strings.Fields(command)...)), "fetched web 1.0.0", "fetched web 2.0.0", "cannot fetch gone", says)
	}
	p.release("web", s.URL, "web", "1.0.0")
	p.expect(0, "check", "--fetch")
}

func TestInterruptLeavesNothing(t *testing.T) {
	p := newProject(t)
	repository, begun := charts{}.add(t, "web", "1.0.0"), make(chan struct{})
	p.release("web", serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, ".tgz") {
			repository.serve(w, r)
			return
		}
		_, _ = w.Write(repository["web"]["1.0.0"][:50])
		w.(http.Flusher).Flush()
		close(begun)
		stall(w, r)
	}).URL, "web", "1.0.0")
	cmd := exec.CommandContext(t.Context(), clitest.Command(t), "fetch")
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	clitest.Must(t, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	select {
	case <-begun:
	case err := <-ended:
		t.Fatal("it ended before the download: ", err)
	}
	clitest.Must(t, cmd.Process.Signal(os.Interrupt))
	<-ended
	wantCount(t, "as the exit code", cmd.ProcessState.ExitCode(), 130)
	p.keepsNo("/")
}

func TestReplacedSourcesAreRemoved(t *testing.T) {
	p := newProject(t)
	p.release("web", serve(t, charts{}.add(t, "web", "1.0.0").serve).URL, "web", "1.x")
	p.fetch(0, "", "1 fetched")
	p.fetch(0, "--refresh", "1 fetched")
	clitest.Succeed(t, p.cache(), "sh", "-c", "touch -t 200001010000 sources/*")
	p.fetch(0, "", "1 already in the cache")
	wantCount(t, "charts kept", strings.Count(p.kept(), "/Chart.yaml"), 1)
}

func TestCacheCommand(t *testing.T) {
	p := newProject(t)
	p.release("web", serve(t, charts{}.add(t, "web", "1.0.0").serve).URL, "web", "1.0.0")
	clitest.Contains(t, p.expect(0, "cache", "dir"), p.cache()+"\n")
	p.expect(0, "cache", "clean")
	p.fetch(0, "", "1 fetched")
	mine := []string{
		"./mine", "./refs/0123456789abcdef.json", "./renders/" + strings.Repeat("a", 40), "./rule-pages/notes.md",
		"./sources/fetched-2024/mine",
	}
	for _, name := range mine {
		clitest.WriteFile(t, p.cache(), name, "my text")
	}
	p.expect(0, "check")
	p.expect(0, "cache", "clean")
	if left := clitest.Succeed(t, p.cache(), "sh", "-c", "find . -type f | sort | xargs"); left != strings.Join(mine, " ") {
		t.Error(left)
	}

	p.env = append(p.env, "TAINTLINT_CACHE="+filepath.Join(p.cache(), "mine"))
	p.fetch(2, "", "the cache cannot be written")
	clitest.Contains(t, p.expect(0, "check", "--fetch"), "nothing is fetched")
}

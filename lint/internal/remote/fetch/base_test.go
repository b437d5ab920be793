package fetch_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// A change names the other server in each way that it can. The base names only the known one.
func TestAChangeCannotChooseTheHosts(t *testing.T) {
	changes := map[string]func(p *project, known, other string){
		"source":         func(p *project, _, other string) { p.release("new", other, "web", "1.0.0") },
		"git":            func(p *project, _, other string) { p.base("new", other+"/org/repo.git//a") },
		"redirect":       func(p *project, known, _ string) { p.base("new", known+"/moved.yaml") },
		"fetched source": func(p *project, known, _ string) { p.base("new", known+"/org/repo.git//a") },
		"mirror": func(p *project, known, other string) {
			p.write(".taintlint.yaml", "mirrors: {'"+known+"/': '"+other+"/'}")
		},
		"config": func(p *project, _, other string) {
			release := "{name: new, chart: web, version: 1.0.0, repository: '" + other + "'}"
			p.write(".taintlint.yaml", "clusters: [{name: prod, releases: ["+release+"]}]")
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			p, upstream := newProject(t), t.TempDir()
			repository := charts{}.add(t, "web", "1.0.0")
			other := serve(t, repository.serve)
			clitest.WriteFile(t, upstream, "a/kustomization.yaml", "resources: ['"+other.URL+"/pod.yaml']")
			clitest.CommitAll(t, upstream)
			routes := http.NewServeMux()
			routes.Handle("/org/", gitServer(t, upstream))
			routes.Handle("/moved.yaml", redirectTo(other))
			routes.HandleFunc("/", repository.serve)
			known := serve(t, routes.ServeHTTP)
			p.release("web", known.URL, "web", "1.0.0")
			clitest.CommitAll(t, p.dir)
			change(p, known.URL, other.URL)
			clitest.CommitAll(t, p.dir)

			advice := "--allow-host " + other.host()
			p.fetch(1, "--base HEAD~1", "fetched web 1.0.0", other.host()+" is left out", advice)
			p.fetch(1, "--base HEAD~1 --refresh", advice)
			clitest.Contains(t, p.expect(0, "check", "--fetch", "--base", "HEAD~1"), advice)
			clitest.Contains(t, p.expect(0, "diff", "--fetch", "HEAD~1"), advice)
			wantCount(t, "requests to the other host", other.count(anyRequest), 0)

			p.expect(0, "check", "--fetch", "--base=HEAD~1", "--allow-host="+known.host(), "--allow-host="+other.host())
			if other.count(anyRequest) == 0 {
				t.Error("--allow-host does not let the other host in")
			}
		})
	}
}

func TestAChangeMayUseTheHostsOfItsBase(t *testing.T) {
	p := newProject(t)
	repository := charts{}.add(t, "web", "1.0.0", "2.0.0")
	mirror, storage := serve(t, repository.serve), serve(t, repository.serve)
	front := serve(t, redirectTo(storage))
	p.write(".taintlint.yaml", "mirrors: {'http://charts.invalid/': '"+mirror.URL+"/'}")
	p.release("web", front.URL, "web", "1.0.0")
	clitest.CommitAll(t, p.dir)
	p.fetch(0, "", "1 fetched")
	p.release("web", front.URL, "web", "2.0.0")
	p.release("mirrored", "http://charts.invalid", "web", "2.0.0")
	p.fetch(0, "--base HEAD", "2 fetched, 1 already in the cache")
}

func TestASignInPageIsNotKept(t *testing.T) {
	pages := []string{"<!DOCTYPE html>\n<html>Sign in</html>", "Please sign in", `{"message": "Unauthorized"}`}
	for _, page := range pages {
		t.Run(page, func(t *testing.T) {
			p := newProject(t)
			s := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) })
			p.base("file", s.URL+"/all.yaml")
			p.release("index", s.URL, "web", "1.0.0")
			p.write("helmfile.yaml", "releases: [{name: web, chart: '"+s.URL+"/web.tgz'}]")
			p.fetch(1, "", "0 fetched", "3 failed", "it may want a login")
			p.keepsNo(page)
		})
	}
}

func TestACachedSignInPageIsFetchedAgain(t *testing.T) {
	p := newProject(t)
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, pod("upstream")) })
	p.base("file", s.URL+"/all.yaml")
	p.fetch(0, "", "1 fetched")
	clitest.Succeed(t, p.cache(), "sh", "-c", "for f in sources/*/all.yaml; do echo '<html>' >$f; done")
	p.sees("pass --fetch")
	p.fetch(0, "", "1 fetched")
	p.sees("upstream")
}

func TestACacheInsideTheRepositoryIsNotRead(t *testing.T) {
	p := newProject(t)
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, pod("upstream")) })
	p.base("file", s.URL+"/all.yaml")
	p.fetch(0, "", "1 fetched")
	want := p.expect(0, "check", "--verbose")
	p.env = append(p.env, "TAINTLINT_CACHE="+p.dir+"/.cache")
	p.fetch(0, "", "1 fetched")
	same := func(flags string) {
		t.Helper()
		if got := p.expect(0, strings.Fields("check --verbose "+flags)...); got != want {
			t.Errorf("%q: got\n%swant\n%s", flags, got, want)
		}
	}
	same("")
	clitest.CommitAll(t, p.dir)
	same("--staged")
	same("--rev HEAD")
	// Older caches have these names.
	clitest.Succeed(t, p.dir, "sh", "-c",
		`cd .cache && sed -i.bak s/taintlint-// refs/* && rm refs/*.bak && cd sources && for f in *; do mv $f ${f#*-}; done`)
	same("")
}

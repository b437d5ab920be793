package fetch_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestVersionsOfAnIndex(t *testing.T) {
	p := newProject(t)
	s := serve(t, charts{}.add(t, "web", "1.2.0", "1.2.10", "1.2.9", "2.0.0", "3.0.0-rc.1").add(t, "db", "v0.1.0").serve)
	p.release("exact", s.URL+"/stable/", "web", "1.2.0")
	p.release("minor", s.URL+"/stable", "web", "1.2")
	p.release("latest", s.URL+"/stable", "web", "")
	p.release("early", s.URL+"/stable", "web", ">0.0.0-0")
	p.release("prefixed", s.URL+"/stable", "db", "0.1.0")
	clitest.Contains(t, p.expect(0, "check"), "5 charts are not fetched (run taintlint fetch)")
	wantCount(t, "requests without fetch", s.count(anyRequest), 0)

	p.fetch(0, "", "5 fetched, 0 already in the cache, 0 failed", "fetched web 1.2 from "+s.URL+"/stable (1.2.10)")
	p.sees("web-1-2-0", "web-1-2-10", "web-2-0-0", "web-3-0-0-rc-1", "db-v0-1-0")
	p.fetch(0, "", "0 fetched, 5 already in the cache")
	wantCount(t, "requests", s.count(anyRequest), 6)
	p.fetch(0, "--refresh", "4 fetched, 1 already in the cache")
	wantCount(t, "requests for the index", s.count(endingIn("index.yaml")), 2)
}

func TestIndexThatHelmWrote(t *testing.T) {
	clitest.Needs(t, "helm")
	p := newProject(t)
	site := t.TempDir()
	clitest.WriteFile(t, site, "web/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0, annotations: {changes: \"- a\\nentries:\\n  b: c\\n\"}}")
	clitest.WriteFile(t, site, "web/templates/pod.yaml", pod("packed-by-helm"))
	clitest.Succeed(t, site, "sh", "-c", "helm package web -d yaml && helm package web -d json && helm repo index yaml && helm repo index --json json")
	s := serve(t, http.FileServer(http.Dir(site)).ServeHTTP)
	p.release("a", s.URL+"/yaml", "web", "1.x")
	p.release("b", s.URL+"/json", "web", "1.x")
	p.fetch(0, "", "2 fetched")
	p.sees("packed-by-helm")
}

func TestOddIndexes(t *testing.T) {
	p := newProject(t)
	archives, images := serve(t, charts{}.add(t, "web", "1.0.0").serve), newRegistry()
	images.push(t, "charts/web", "2.0.0", helmLayer, chart(t, "web", "2.0.0"))
	urls := "[" + archives.URL + "/web-1.0.0.tgz]"
	indexes := map[string]string{
		"flow":     "entries: {web: [{version: 1.0.0, urls: " + urls + "}]}",
		"alias":    "entries:\n  a:\n  - urls: &u " + urls + "\n  web:\n  - {version: 1.0.0, urls: *u}\n",
		"indented": "entries:\r\n    bad:\r\n        - urls: 5\r\n# note\r\n    \"web\":\r\n        - version: 1.10\r\n          urls: " + urls + "\r\ngenerated: x\r\n",
		"oci":      "entries:\n  web:\n  - {version: 2.0.0, urls: ['oci://" + serve(t, images.ServeHTTP).host() + "/charts/web:2.0.0']}",
	}
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, indexes[strings.Split(r.URL.Path, "/")[1]])
	})
	for name := range indexes {
		p.release(name, s.URL+"/"+name, "web", "*")
	}
	p.fetch(0, "", "4 fetched", "/indented (1.10)")
	p.sees("web-1-0-0", "web-2-0-0")
}

func TestBadArchivesAreNotKept(t *testing.T) {
	p := newProject(t)
	repository := charts{
		"up":       {"1.0.0": chart(t, "up", "1.0.0", member{name: "up/../../escaped", text: "x"})},
		"absolute": {"1.0.0": chart(t, "absolute", "1.0.0", member{name: filepath.Join(p.home, "escaped"), text: "x"})},
		"link":     {"1.0.0": chart(t, "link", "1.0.0", member{name: "link/out", target: p.home})},
		"through":  {"1.0.0": chart(t, "through", "1.0.0", member{name: "through/out", target: p.home}, member{name: "through/out/escaped", text: "x"})},
		"bomb":     {"1.0.0": chart(t, "bomb", "1.0.0", member{name: "bomb/zeros", text: strings.Repeat("\x00", 101<<20)})},
		"page":     {"1.0.0": []byte("<html>")},
		"cut":      {"1.0.0": chart(t, "cut", "1.0.0")[:60]},
		"hollow":   {"1.0.0": pack(t, member{name: "hollow/README"})},
	}.add(t, "good", "1.0.0").add(t, "swapped", "1.0.0")
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = strings.ReplaceAll(r.URL.Path, "swapped", "good")
		repository.serve(w, r)
	})
	for name := range repository {
		p.release(name, s.URL, name, "1.0.0")
	}
	from := " 1.0.0 from " + s.URL + ": "
	p.fetch(1, "", "1 fetched, 0 already in the cache, 9 failed",
		"up"+from+"the archive names a path outside itself", "absolute"+from+"the archive names a path outside itself",
		"link"+from+"the archive names a path outside itself", "cannot fetch through", "bomb"+from+"unpacked, it is larger than 100 MiB",
		"page"+from+"the archive is damaged", "cut"+from+"the archive is damaged", "hollow"+from+"the archive holds no chart",
		"swapped"+from+"the download differs from its digest")
	wantCount(t, "charts kept", strings.Count(p.kept(), "/Chart.yaml"), 1)
	if _, err := os.Lstat(filepath.Join(p.home, "escaped")); err == nil {
		t.Error("a file was written outside the cache")
	}
}

func TestBadServersEachGiveOneLine(t *testing.T) {
	p := newProject(t)
	repository := charts{}.add(t, "web", "1.0.0")
	half := func(w http.ResponseWriter) {
		w.Header().Set("Content-Length", "1000")
		_, _ = io.WriteString(w, "entries:")
		w.(http.Flusher).Flush()
	}
	var tries atomic.Int32
	cases := map[string]struct {
		handle http.HandlerFunc
		says   string
	}{
		"silent": {stall, "the server stopped answering"},
		"stalls": {func(w http.ResponseWriter, r *http.Request) { half(w); stall(w, r) }, "the server stopped answering"},
		"drops":  {func(w http.ResponseWriter, _ *http.Request) { half(w) }, "the server dropped the connection"},
		"locked": {guarded(repository.serve), "refused the login, or needs one (401 Unauthorized)"},
		"gone":   {http.NotFound, "/gone/index.yaml answered 404 Not Found"},
		"page":   {func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") }, "no index of a Helm repository"},
		"loops":  {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) }, "redirects without end"},
		"old":    {charts{}.add(t, "web", "0.9.0").serve, "there is no such version; the newest is 0.9.0"},
		"other":  {charts{}.add(t, "db", "1.0.0").serve, "the index has no such chart"},
		"endless": {func(w http.ResponseWriter, _ *http.Request) {
			for block, err := make([]byte, 1<<20), error(nil); err == nil; {
				_, err = w.Write(block)
			}
		}, "the index is larger than 64 MiB"},
		"flaky": {func(w http.ResponseWriter, r *http.Request) {
			switch tries.Add(1) {
			case 1:
				w.WriteHeader(http.StatusServiceUnavailable)
			case 3:
				half(w)
			default:
				repository.serve(w, r)
			}
		}, "taintlint: fetched web"},
	}
	s := serve(t, func(w http.ResponseWriter, r *http.Request) { cases[strings.Split(r.URL.Path, "/")[1]].handle(w, r) })
	for name := range cases {
		p.release(name, s.URL+"/"+name, "web", "1.0.0")
	}
	output := p.expect(1, "fetch", "--timeout", "2s")
	wantCount(t, "lines", strings.Count(output, "\n"), len(cases)+1)
	for line := range strings.Lines(output) {
		for name, each := range cases {
			if strings.Contains(line, "from "+s.URL+"/"+name) {
				clitest.Contains(t, line, each.says)
			}
		}
	}
	p.sees("web-1-0-0")
}

func TestLoginsStayWithTheirHost(t *testing.T) {
	p := newProject(t)
	repository := charts{}.add(t, "web", "1.0.0")
	storage := serve(t, repository.serve)
	s := serve(t, guarded(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/elsewhere/index.yaml":
			fmt.Fprintf(w, "entries: {web: [{version: 1.0.0, urls: ['%s/web-1.0.0.tgz']}]}", storage.URL)
		case "/moved/web-1.0.0.tgz":
			redirectTo(storage)(w, r)
		default:
			repository.serve(w, r)
		}
	}))
	logins := "repositories:\n"
	for _, name := range []string{"own", "elsewhere", "moved"} {
		p.release(name, s.URL+"/"+name, "web", "1.0.0")
		logins += fmt.Sprintf("- {name: %s, url: '%s/%[1]s', username: me, password: %[3]s}\n", name, s.URL, password)
	}
	clitest.WriteFile(t, p.home, "repositories.yaml", logins)
	p.release("inline", "http://me:"+password+"@"+s.host()+"/inline", "web", "1.0.0")
	p.release("wrong", "http://you:"+password+"@"+s.host()+"/wrong?token="+password, "web", "1.0.0")
	p.release("malformed", "http://you:"+password+"/x@"+s.host(), "web", "1.0.0")
	p.release("unlisted", s.URL+"/owner", "web", "1.0.0")
	p.fetch(1, "", "4 fetched, 0 already in the cache, 3 failed")
	wantCount(t, "downloads from the other host", storage.count(anyRequest), 2)
	wantCount(t, "logins sent to the other host", storage.count(withLogin), 0)
	p.keepsNo(password)
}

func TestCertificateAuthorityOfARepository(t *testing.T) {
	p := newProject(t)
	s := httptest.NewTLSServer(http.HandlerFunc(charts{}.add(t, "web", "1.0.0").serve))
	defer s.Close()
	p.release("web", s.URL, "web", "1.0.0")
	p.fetch(1, "", "certificate")
	clitest.WriteFile(t, p.home, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	clitest.WriteFile(t, p.home, "repositories.yaml", fmt.Sprintf("repositories: [{url: %q, caFile: %q}]", s.URL, filepath.Join(p.home, "ca.pem")))
	p.fetch(0, "", "1 fetched")
}

func TestABusyServerIsLeftAloneAsLongAsItAsks(t *testing.T) {
	p := newProject(t)
	images := newRegistry()
	images.push(t, "web", "1.0.0", helmLayer, chart(t, "web", "1.0.0"))
	// Three tries take 1.25 s if the header is not heeded.
	busyAtFirst := func(next http.HandlerFunc) http.HandlerFunc {
		ready := sync.OnceValue(func() time.Time { return time.Now().Add(2 * time.Second) })
		return func(w http.ResponseWriter, r *http.Request) {
			if time.Now().Before(ready()) {
				w.Header().Set("Retry-After", "2")
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			next(w, r)
		}
	}
	closed := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	p.release("index", serve(t, busyAtFirst(charts{}.add(t, "db", "1.0.0").serve)).URL, "db", "1.0.0")
	p.release("registry", "oci://"+serve(t, busyAtFirst(images.ServeHTTP)).host(), "web", "1.0.0")
	p.release("closed", closed.URL, "web", "1.0.0")
	p.fetch(1, "", "2 fetched", "503 Service Unavailable, and asks to wait")
	wantCount(t, "requests", closed.count(anyRequest), 1)
}

func TestAliasesAreThoseOfHelm(t *testing.T) {
	p := newProject(t)
	s := serve(t, guarded(charts{}.add(t, "web", "1.0.0").add(t, "db", "1.0.0").add(t, "queue", "1.0.0").serve))
	p.write("app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: web, version: 1.x, repository: '@acme'}]}")
	p.write("helmfile.yaml", "releases: [{name: db, chart: acme/db}]")
	p.write("main.tf", "resource \"helm_release\" \"queue\" {\n  name = \"queue\"\n  repository = \"acme\"\n  chart = \"queue\"\n}\n")
	p.fetch(0, "", "0 fetched", "from @acme: Helm knows no such repository")
	clitest.WriteFile(t, p.home, "repositories.yaml", fmt.Sprintf("repositories: [{name: acme, url: %q, username: me, password: %s}]", s.URL, password))
	p.fetch(0, "", "3 fetched")
	p.sees("web-1-0-0", "db-1-0-0", "queue-1-0-0")
}

func TestAVersionThatItsRepositoryLacksIsUndeployable(t *testing.T) {
	p := newProject(t)
	var published atomic.Value
	published.Store(charts{}.add(t, "web", "1.0.0"))
	s := serve(t, func(w http.ResponseWriter, r *http.Request) { published.Load().(charts).serve(w, r) })
	p.release("web", s.URL, "web", "1.1.0")
	p.expect(0, "check")
	p.fetch(1, "", "there is no such version")
	clitest.Contains(t, p.expect(1, "check"), "undeployable", "the newest is 1.0.0")

	published.Store(charts{}.add(t, "web", "1.1.0"))
	p.fetch(0, "", "1 fetched")
	p.expect(0, "check")

	// The run that finds it out is the one that fails.
	p.release("web", s.URL, "web", "1.3.0")
	clitest.Contains(t, p.expect(1, "check", "--fetch"), "undeployable")

	// A mirror may hold less than its origin.
	p.write(".taintlint.yaml", fmt.Sprintf("mirrors: {'https://charts.example.invalid': %q}", s.URL))
	p.release("web", "https://charts.example.invalid", "web", "1.2.0")
	p.fetch(1, "", "there is no such version")
	p.expect(0, "check")
}

func TestRegistryWithAPrivateAuthority(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only there does SSL_CERT_FILE add an authority")
	}
	p := newProject(t)
	images := newRegistry()
	images.push(t, "web", "1.0.0", helmLayer, chart(t, "web", "1.0.0"))
	s := httptest.NewTLSServer(images)
	defer s.Close()
	p.release("web", "oci://"+s.Listener.Addr().String(), "web", "1.0.0")
	p.fetch(1, "", "certificate")
	clitest.WriteFile(t, p.home, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})))
	p.env = append(p.env, "SSL_CERT_FILE="+filepath.Join(p.home, "ca.pem"))
	p.fetch(0, "", "1 fetched")
	p.sees("web-1-0-0")
}

package fetch_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

const ociRepository = `apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: %s}
spec: {url: %q, ref: %s}
---
`

func TestRegistry(t *testing.T) {
	p := newProject(t)
	images := newRegistry()
	pinned := images.push(t, "charts/web", "0.1.0", helmLayer, chart(t, "web", "0.1.0"))
	for _, version := range []string{"1.0.0", "1.1.0+build", "2.0.0", "3.0.0-rc.1"} {
		images.push(t, "charts/web", strings.ReplaceAll(version, "+", "_"), helmLayer, chart(t, "web", version))
	}
	images.push(t, "charts/web", "20240101", helmLayer, chart(t, "web", "9.0.0"))
	images.push(t, "manifests", "latest", fluxLayer, pack(t, member{name: "apps/pod.yaml", text: pod("from-artifact")}))
	url := "oci://" + serve(t, images.ServeHTTP).host()
	for i, version := range []string{"1.0.0", "1.1.0+build", "1.x", "*", "4.0.0"} {
		p.release(fmt.Sprint("r", i), url+"/charts", "web", version)
	}
	p.write("pinned.yaml", fmt.Sprintf(ociRepository, "pinned", url+"/charts/web", "{digest: '"+pinned+"'}")+
		"{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: pinned}, spec: {chartRef: {kind: OCIRepository, name: pinned}}}")
	p.write("apps.yaml", fmt.Sprintf(ociRepository, "apps", url+"/manifests", "{}")+
		"{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps}, spec: {path: ./apps, sourceRef: {kind: OCIRepository, name: apps}}}")
	p.write("filtered.yaml", fmt.Sprintf(ociRepository, "filtered", url+"/charts/web", "{semver: '>=0.0.0-0', semverFilter: '^[01]'}")+
		"{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: filtered}, spec: {chartRef: {kind: OCIRepository, name: filtered}}}")
	p.fetch(1, "", "web >=0.0.0-0 (1.1.0+build)", "7 fetched, 0 already in the cache, 1 failed", "web 1.x (1.1.0+build)", "web * (2.0.0)", "web 4.0.0: there is no such version")
	p.sees("web-0-1-0", "web-1-0-0", "web-1-1-0-build", "web-2-0-0", "from-artifact")

	images.push(t, "manifests", "latest", fluxLayer, pack(t, member{name: "apps/pod.yaml", text: pod("pushed-later")}))
	p.fetch(1, "--refresh", "6 fetched, 1 already in the cache")
	p.sees("pushed-later")
}

func TestArgoPinsAShortVersion(t *testing.T) {
	p := newProject(t)
	images := newRegistry()
	for _, tag := range []string{"1.2", "1.2.1", "1.3.1"} {
		images.push(t, "manifests", tag, fluxLayer, pack(t, member{name: "pod.yaml", text: pod("at-" + strings.ReplaceAll(tag, ".", "-") + "-only")}))
	}
	url := "oci://" + serve(t, images.ServeHTTP).host() + "/manifests"
	for name, revision := range map[string]string{"found": "1.2", "absent": "1.3"} {
		p.write(name+".yaml", fmt.Sprintf(
			"{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s}, spec: {source: {repoURL: %q, path: ., targetRevision: %q}}}", name, url, revision))
	}
	p.fetch(1, "", "1 fetched", "1.3: there is no such version")
	p.sees("at-1-2-only")
}

func TestLayerThatDiffersFromItsDigest(t *testing.T) {
	p := newProject(t)
	images, archive := newRegistry(), chart(t, "web", "1.0.0")
	images.push(t, "web", "1.0.0", helmLayer, archive)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/blobs/") {
			_, _ = w.Write(make([]byte, len(archive)))
			return
		}
		images.ServeHTTP(w, r)
	})
	p.release("web", "oci://"+s.host(), "web", "1.0.0")
	p.fetch(1, "", "the download differs from its digest")
	p.keepsNo("/")
}

func TestRegistryLogins(t *testing.T) {
	p := newProject(t)
	images := newRegistry()
	images.push(t, "web", "1.0.0", helmLayer, chart(t, "web", "1.0.0"))
	storage := serve(t, images.ServeHTTP)
	tokens := serve(t, guarded(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"token": "granted"}`) }))
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer granted":
			w.Header().Set("WWW-Authenticate", `Bearer realm="`+tokens.URL+`",service="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case strings.Contains(r.URL.Path, "/blobs/"):
			redirectTo(storage)(w, r)
		default:
			images.ServeHTTP(w, r)
		}
	})
	p.release("web", "oci://"+s.host(), "web", "1.0.0")
	p.fetch(1, "--allow-host "+s.host(), tokens.host()+" is not among the hosts of --allow-host")
	wantCount(t, "requests for a token", tokens.count(anyRequest), 0)
	p.fetch(1, "", "refused the login")

	clitest.WriteFile(t, p.home, "docker-credential-test", "#!/bin/sh\necho '{\"Username\": \"me\", \"Secret\": \""+password+"\"}'\n")
	clitest.Must(t, os.Chmod(filepath.Join(p.home, "docker-credential-test"), 0o755))
	clitest.WriteFile(t, p.home, "config.json", `{"credsStore": "test"}`)
	p.env = append(p.env, "PATH="+p.home+string(os.PathListSeparator)+os.Getenv("PATH"))
	p.fetch(0, "", "1 fetched")

	clitest.WriteFile(t, p.home, "config.json", "{}")
	clitest.WriteFile(t, p.home, "registry.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, s.host(), base64.StdEncoding.EncodeToString([]byte("me:"+password))))
	p.fetch(0, "--refresh", "1 fetched")
	wantCount(t, "logins sent to the storage", storage.count(withLogin), 0)
	p.keepsNo(password, "granted")
}

func TestArgoTakesAnOCIURLForTheWholeArtifact(t *testing.T) {
	p := newProject(t)
	images := newRegistry()
	images.push(t, "org/web", "1.0.0", helmLayer, chart(t, "web", "1.0.0"))
	p.write("app.yaml", fmt.Sprintf(
		"{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {source: {repoURL: %q, chart: web, targetRevision: 1.0.0}}}",
		"oci://"+serve(t, images.ServeHTTP).host()+"/org/web"))
	p.fetch(0, "", "1 fetched")
	p.sees("web-1-0-0")
}

func TestLayerSelector(t *testing.T) {
	p := newProject(t)
	images := newRegistry()
	images.push(t, "manifests", "latest", fluxLayer, pack(t, member{name: "pod.yaml", text: pod("in-first")}),
		layer{"application/x.deploy", pack(t, member{name: "pod.yaml", text: pod("in-second")})})
	url := "oci://" + serve(t, images.ServeHTTP).host() + "/manifests"
	for name, mediaType := range map[string]string{"found": "application/x.deploy", "absent": "application/x.other"} {
		p.write(name+".yaml", fmt.Sprintf(ociRepository, name, url, "{}, layerSelector: {mediaType: "+mediaType+"}")+fmt.Sprintf(
			"{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %s}, spec: {path: ./, sourceRef: {kind: OCIRepository, name: %[1]s}}}", name))
	}
	p.fetch(1, "", "1 fetched", "has no layer of the type application/x.other")
	p.sees("in-second")
	p.keepsNo("in-first")
}

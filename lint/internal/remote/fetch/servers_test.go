package fetch_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// server is a server on loopback that remembers its requests.
type server struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []*http.Request
}

func serve(t *testing.T, handle http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.requests = append(s.requests, r)
		s.mutex.Unlock()
		handle(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) host() string { return s.Listener.Addr().String() }

func (s *server) count(matches func(*http.Request) bool) (n int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, r := range s.requests {
		if matches(r) {
			n++
		}
	}
	return n
}

func anyRequest(*http.Request) bool { return true }

func withLogin(r *http.Request) bool { return r.Header.Get("Authorization") != "" }

func endingIn(suffix string) func(*http.Request) bool {
	return func(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, suffix) }
}

const password = "s3cret-word"

func guarded(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if user, given, _ := r.BasicAuth(); user != "me" || given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "wrong: "+given, http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func redirectTo(other *server) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
	}
}

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// member is a file of an archive, or a link if it has a target.
type member struct{ name, text, target string }

func pack(t *testing.T, members ...member) []byte {
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	files := tar.NewWriter(zipped)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Size: int64(len(m.text)), Mode: 0o644}
		if m.target != "" {
			header.Typeflag, header.Linkname = tar.TypeSymlink, m.target
		}
		clitest.Must(t, files.WriteHeader(header))
		_, err := io.WriteString(files, m.text)
		clitest.Must(t, err)
	}
	clitest.Must(t, files.Close())
	clitest.Must(t, zipped.Close())
	return packed.Bytes()
}

func pod(name string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + "}, spec: {containers: [{name: a, image: a}]}}\n"
}

func chart(t *testing.T, name, version string, more ...member) []byte {
	return pack(t, append([]member{
		{name: name + "/Chart.yaml", text: fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version)},
		{name: name + "/templates/pod.yaml", text: pod(name + "-" + strings.NewReplacer(".", "-", "+", "-").Replace(version))},
	}, more...)...)
}

// charts is a Helm repository: the archives by chart and version.
type charts map[string]map[string][]byte

func (c charts) add(t *testing.T, name string, versions ...string) charts {
	c[name] = map[string][]byte{}
	for _, version := range versions {
		c[name][version] = chart(t, name, version)
	}
	return c
}

func (c charts) serve(w http.ResponseWriter, r *http.Request) {
	index := "apiVersion: v1\nentries:\n"
	for name, versions := range c {
		index += "  " + name + ":\n"
		for version, archive := range versions {
			file := name + "-" + version + ".tgz"
			if strings.HasSuffix(r.URL.Path, "/"+file) {
				_, _ = w.Write(archive)
				return
			}
			index += fmt.Sprintf("  - digest: %x\n    urls:\n    - %s\n    version: %s\n", sha256.Sum256(archive), file, version)
		}
	}
	if !strings.HasSuffix(r.URL.Path, "/index.yaml") {
		http.NotFound(w, r)
		return
	}
	_, _ = io.WriteString(w, index)
}

type ociRegistry struct{ http.Handler }

func newRegistry() ociRegistry {
	return ociRegistry{registry.New(registry.Logger(log.New(io.Discard, "", 0)))}
}

const (
	helmLayer = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	fluxLayer = "application/vnd.cncf.flux.content.v1.tar+gzip"
)

func digest(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

type layer struct {
	mediaType string
	archive   []byte
}

// push returns the manifest's digest.
func (o ociRegistry) push(t *testing.T, name, tag, mediaType string, archive []byte, more ...layer) string {
	send := func(method, path string, body []byte) {
		request, answer := httptest.NewRequest(method, "/v2/"+name+path, bytes.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		o.ServeHTTP(answer, request)
		if answer.Code != http.StatusCreated {
			t.Fatal(answer)
		}
	}
	blob := func(mediaType string, data []byte) map[string]any {
		send(http.MethodPost, "/blobs/uploads/?digest="+digest(data), data)
		return map[string]any{"mediaType": mediaType, "digest": digest(data), "size": len(data)}
	}
	layers := []any{blob(mediaType, archive)}
	for _, each := range more {
		layers = append(layers, blob(each.mediaType, each.archive))
	}
	manifest, err := json.Marshal(map[string]any{"schemaVersion": 2, "config": blob("application/json", []byte("{}")), "layers": layers})
	clitest.Must(t, err)
	send(http.MethodPut, "/manifests/"+tag, manifest)
	return digest(manifest)
}

// gitServer serves the repository in a folder as /org/repo.git, with git http-backend.
func gitServer(t *testing.T, dir string) http.HandlerFunc {
	git, err := exec.LookPath("git")
	clitest.Must(t, err)
	top := t.TempDir()
	clitest.Must(t, os.Mkdir(filepath.Join(top, "org"), 0o755))
	clitest.Must(t, os.Symlink(filepath.Join(dir, ".git"), filepath.Join(top, "org", "repo.git")))
	handler := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + top, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard}
	return handler.ServeHTTP
}

package fetch_test

import (
	"archive/zip"
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// poolModule makes one pool, which is tainted for the team that it is given.
func poolModule(name string) string {
	return fmt.Sprintf(`variable "team" {}
resource "aws_eks_cluster" "this" { name = var.team }
resource "aws_eks_node_group" "this" {
  cluster_name    = aws_eks_cluster.this.name
  node_group_name = %q
  taint {
    key    = "team"
    value  = var.team
    effect = "NO_SCHEDULE"
  }
}
`, name)
}

func (p *project) module(name, source, version string) {
	if version != "" {
		version = fmt.Sprintf("version = %q", version)
	}
	p.write(name+"/main.tf", fmt.Sprintf("module \"m\" {\nsource = %q\n%s\nteam = %q\n}\n", source, version, name))
}

func (p *project) unit(source string) {
	p.write("unit/terragrunt.hcl", fmt.Sprintf("terraform { source = %q }\ninputs = { team = \"unit\" }", source))
}

func (p *project) hasPools(names ...string) {
	p.Helper()
	clitest.Contains(p.T, p.expect(0, "pools"), names...)
}

// moduleRepository has the module at the tag v1, behind a wrapper that calls it by a path.
func moduleRepository(t *testing.T) *server {
	dir := t.TempDir()
	clitest.WriteFile(t, dir, "pool/main.tf", poolModule("from-git"))
	clitest.WriteFile(t, dir, "wrapper/main.tf",
		"variable \"team\" {}\nmodule \"m\" {\nsource = \"../pool\"\nteam = var.team\n}")
	clitest.CommitAll(t, dir)
	clitest.Succeed(t, dir, "git", "tag", "v1")
	return serve(t, gitServer(t, dir))
}

// moduleRegistry serves acme/pool/aws over TLS to those who have the token, and returns its host.
func (p *project) moduleRegistry(locations map[string]string) string {
	registry := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		version, isDownload := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/v1/acme/pool/aws/"), "/download")
		switch {
		case r.URL.Path == "/.well-known/terraform.json":
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"modules.v1": "/v1/"}`)
		case r.URL.Path == "/packed":
			_, _ = w.Write(pack(p.T, member{name: "pool-4f2a/main.tf", text: poolModule("from-tar")}))
		case r.Header.Get("Authorization") != "Bearer "+password:
			w.WriteHeader(http.StatusUnauthorized)
		case version == "versions":
			var versions []string
			for each := range locations {
				versions = append(versions, fmt.Sprintf(`{"version": %q}`, each))
			}
			fmt.Fprintf(w, `{"modules": [{"versions": [%s]}]}`, strings.Join(versions, ","))
		case isDownload && strings.HasPrefix(version, "1."):
			w.Header().Set("X-Terraform-Get", locations[version])
			w.WriteHeader(http.StatusNoContent)
		case isDownload:
			fmt.Fprintf(w, `{"location": %q}`, locations[version])
		default:
			http.NotFound(w, r)
		}
	}))
	p.Cleanup(registry.Close)
	host := registry.Listener.Addr().String()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: registry.Certificate().Raw})
	clitest.WriteFile(p, p.home, "ca.pem", string(authority))
	clitest.WriteFile(p, p.home, "tfrc", fmt.Sprintf("credentials %q { token = %q }", host, password))
	p.env = append(p.env, "HOME="+p.home, "SSL_CERT_FILE="+filepath.Join(p.home, "ca.pem"),
		"TF_CLI_CONFIG_FILE="+filepath.Join(p.home, "tfrc"))
	return host
}

func zipped(t *testing.T, name, text string) http.HandlerFunc {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	clitest.Must(t, archive.AddFS(fstest.MapFS{name: {Data: []byte(text)}}))
	clitest.Must(t, archive.Close())
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(packed.Bytes()) }
}

const onLoopback = "--allow-host 127.0.0.1"

func TestModulesFromGitAndArchives(t *testing.T) {
	p, git := newProject(t), moduleRepository(t)
	p.module("ledger", "git::"+git.URL+"/org/repo.git//wrapper?ref=v1", "")
	p.module("search", serve(t, zipped(t, "pool/main.tf", poolModule("from-zip"))).URL+"/m.zip//pool", "")
	p.module("public", "terraform-aws-modules/vpc/aws", "")
	p.unit("git::" + git.URL + "/org/repo.git//pool?ref=v1")
	p.fetch(0, onLoopback, "2 fetched")
	p.hasPools("team=ledger:NoSchedule", "from-zip  terraform, search/main.tf:1", "team=unit:NoSchedule")
	p.write(".taintlint.yaml", "clusters: [{name: ledger, pools: [ledger], workloads: [pod.yaml]}]")
	found := p.expect(1, "check", "--verbose")
	if !strings.Contains(found, "ledger/main.tf:") || strings.Contains(found, "@remote") {
		t.Errorf("it should point at the call:\n%s", found)
	}
}

func TestModulesFromARegistry(t *testing.T) {
	p, git := newProject(t), moduleRepository(t)
	files := serve(t, zipped(t, "main.tf", poolModule("from-zip")))
	host := p.moduleRegistry(map[string]string{
		"1.2.0": "/nothing", "1.10.0": "git::" + git.URL + "/org/repo.git//wrapper?ref=v1", "1.11.0-rc1": "/nothing",
		"2.0.0": files.URL + "/m.zip?signature=" + password, "3.0.0": "/packed//*?archive=tar.gz",
	})
	p.module("range", host+"/acme/pool/aws", "~> 1.2")
	p.module("newest", host+"/acme/pool/aws", "")
	p.unit("tfr://" + host + "/acme/pool/aws?version=2.0.0")
	p.fetch(1, "--allow-host "+host, "1 fetched", "is not among the hosts of --allow-host")
	wantCount(t, "requests to other hosts", git.count(anyRequest)+files.count(anyRequest), 0)
	p.fetch(0, onLoopback, "2 fetched", "~> 1.2 (1.10.0)")
	p.hasPools("from-git  terraform, range/main.tf:1", "from-tar", "from-zip  terraform, unit/terragrunt.hcl:1")
	wantCount(t, "logins at other hosts", git.count(withLogin)+files.count(withLogin), 0)
	p.keepsNo(password)

	p.module("range", host+"/acme/pool/aws", "~> 4.0")
	p.fetch(1, onLoopback, "there is no such version")
	clitest.Must(t, os.Remove(filepath.Join(p.home, "tfrc")))
	p.module("range", host+"/acme/pool/aws", "1.10.0")
	p.fetch(1, onLoopback, "refused the login, or needs one")
	clitest.WriteFile(t, p.home, ".terraform.d/credentials.tfrc.json",
		fmt.Sprintf(`{"credentials": {%q: {"token": %q}}}`, host, password))
	p.fetch(0, onLoopback, "1 fetched")
}

func TestMirrorOfARegistryGetsNoTokenInTheClear(t *testing.T) {
	p := newProject(t)
	mirror := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") })
	p.env = append(p.env, "TF_TOKEN_"+mirror.host()+"="+password)
	p.module("live", "registry.example.invalid/acme/pool/aws", "")
	p.write(".taintlint.yaml", fmt.Sprintf("mirrors: {https://registry.example.invalid: %q}", mirror.URL))
	p.fetch(1, onLoopback, "does not answer as a module registry")
	wantCount(t, "logins", mirror.count(withLogin), 0)
}

func TestModulesThatTofuHasInstalled(t *testing.T) {
	clitest.Needs(t, "tofu")
	p, git := newProject(t), moduleRepository(t)
	host := p.moduleRegistry(map[string]string{"1.10.0": "git::" + git.URL + "/org/repo.git//wrapper?ref=v1"})
	p.module("listed", host+"/acme/pool/aws", "~> 1.2")
	p.module("cloned", "git::"+git.URL+"/org/repo.git//pool?ref=v1", "")
	for _, root := range []string{"listed", "cloned"} {
		clitest.Succeed(t, filepath.Join(p.dir, root), "env", append(p.env[:len(p.env):len(p.env)], "tofu", "get")...)
	}
	p.hasPools("team=listed:NoSchedule", "team=cloned:NoSchedule")
	p.module("listed", host+"/acme/pool/aws", "~> 2.0")
	p.module("cloned", "git::"+git.URL+"/org/repo.git//pool?ref=v2", "")
	p.hasPools("no pools")
}

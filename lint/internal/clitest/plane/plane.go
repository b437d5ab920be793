// Package plane runs a real Kubernetes control plane on loopback, for the length of one test.
//
// It has no kubelets. A Node is whatever a test creates, and a pod that is bound to one stays Pending.
package plane

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// The users that can log in. Guest may do only what a test grants with RBAC, and is the only one that is audited.
const (
	Admin = "admin"
	Guest = "guest"
)

const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [ResponseComplete]
rules: [{level: Metadata, users: [` + Guest + `]}]`

// Plane is etcd and an API server. Its methods end the test on an error.
type Plane struct {
	// URL is the API server's, and Store that of etcd.
	URL, Store string
	tb         testing.TB
	dir        string
	tokens     map[string]string
	client     *http.Client
	// hasEnded is set once one of the programs has.
	hasEnded atomic.Bool
}

// Start starts a control plane, or skips the test if its programs are missing. The flags go to kube-apiserver.
func Start(tb testing.TB, flags ...string) *Plane {
	tb.Helper()
	for _, program := range []string{"etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "kubectl"} {
		clitest.Needs(tb, program)
	}
	ports := freePorts(tb, 3)
	store, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	p := &Plane{
		URL: "https://127.0.0.1:" + ports[2], Store: store, tb: tb, dir: tb.TempDir(),
		tokens: map[string]string{Admin: rand.Text(), Guest: rand.Text()},
	}
	clitest.WriteFile(tb, p.dir, "tokens.csv",
		fmt.Sprintf("%s,%s,1,system:masters\n%s,%s,2\n", p.tokens[Admin], Admin, p.tokens[Guest], Guest))
	clitest.WriteFile(tb, p.dir, "audit.yaml", auditPolicy)
	clitest.WriteFile(tb, p.dir, "accounts.key", signingKey(tb))
	p.run("etcd", "--data-dir=data", "--unsafe-no-fsync",
		"--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	p.run("kube-apiserver", append([]string{
		"--etcd-servers=" + store, "--cert-dir=.", "--secure-port=" + ports[2],
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC",
		"--audit-policy-file=audit.yaml", "--audit-log-path=audit.json",
		"--service-account-key-file=accounts.key", "--service-account-signing-key-file=accounts.key",
		"--service-account-issuer=" + p.URL, "--service-cluster-ip-range=10.0.0.0/24",
		"--enable-priority-and-fairness=false", "--delete-collection-workers=4",
		// These two wait for controllers and kubelets that do not run here.
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
	}, flags...)...)
	p.WaitFor("the API server", p.connect)
	return p
}

// StartScheduler starts kube-scheduler.
func (p *Plane) StartScheduler() {
	p.tb.Helper()
	p.run("kube-scheduler", p.clientFlags()...)
}

// StartControllers starts the controllers that turn Deployments, StatefulSets, DaemonSets and Jobs into pods.
func (p *Plane) StartControllers() {
	p.tb.Helper()
	p.run("kube-controller-manager",
		append(p.clientFlags(), "--controllers=deployment,replicaset,statefulset,daemonset,job")...)
}

func (p *Plane) clientFlags() []string {
	return []string{
		"--kubeconfig=" + p.Kubeconfig(Admin, "plane"), "--leader-elect=false", "--secure-port=0",
		"--bind-address=127.0.0.1", "--kube-api-qps=2000", "--kube-api-burst=2000",
	}
}

// Kubeconfig writes a kubeconfig for a user, and returns its path. Its first context is the current one.
func (p *Plane) Kubeconfig(user string, contexts ...string) string {
	p.tb.Helper()
	text := fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: %q
clusters: [{name: plane, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: user, user: {token: %q}}]
contexts:
`, contexts[0], p.URL, p.Certificate(), p.Token(user))
	for _, name := range contexts {
		text += fmt.Sprintf("- {name: %q, context: {cluster: plane, user: user}}\n", name)
	}
	dir := p.tb.TempDir()
	clitest.WriteFile(p.tb, dir, "kubeconfig", text)
	return filepath.Join(dir, "kubeconfig")
}

// Token returns a user's bearer token.
func (p *Plane) Token(user string) string { return p.tokens[user] }

// Certificate returns the path of the API server's certificate.
func (p *Plane) Certificate() string { return filepath.Join(p.dir, "apiserver.crt") }

// AuditLog returns one JSON event for each request that Guest has made.
func (p *Plane) AuditLog() []string {
	p.tb.Helper()
	return strings.FieldsFunc(clitest.ReadFile(p.tb, p.dir, "audit.json"), func(r rune) bool { return r == '\n' })
}

// WaitFor returns once the condition holds. If it never does, the test ends with the programs' last words.
func (p *Plane) WaitFor(what string, holds func() bool) {
	p.tb.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if p.hasEnded.Load() || time.Now().After(deadline) {
			log := clitest.ReadFile(p.tb, p.dir, "programs.log")
			p.tb.Fatalf("gave up waiting for %s; the log ends:\n%s", what, log[max(0, len(log)-4000):])
		}
	}
}

func (p *Plane) run(program string, args ...string) {
	p.tb.Helper()
	log, err := os.OpenFile(filepath.Join(p.dir, "programs.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	clitest.Must(p.tb, err)
	defer log.Close()
	cmd := exec.CommandContext(p.tb.Context(), program, args...)
	// An empty environment keeps proxies and other kubeconfigs out.
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, []string{}, log, log
	cmd.SysProcAttr = endWithParent()
	clitest.Must(p.tb, cmd.Start())
	var running sync.WaitGroup
	running.Go(func() {
		_ = cmd.Wait() // It fails when the end of the test's context kills the program.
		p.hasEnded.Store(true)
	})
	p.tb.Cleanup(running.Wait)
}

func freePorts(tb testing.TB, count int) (ports []string) {
	tb.Helper()
	for range count {
		listener, err := new(net.ListenConfig).Listen(tb.Context(), "tcp", "127.0.0.1:0")
		clitest.Must(tb, err)
		defer listener.Close() // All stay open until the last is chosen, so that they differ.
		_, port, _ := strings.Cut(listener.Addr().String(), ":")
		ports = append(ports, port)
	}
	return ports
}

func signingKey(tb testing.TB) string {
	tb.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	clitest.Must(tb, err)
	encoded, err := x509.MarshalECPrivateKey(key)
	clitest.Must(tb, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}))
}

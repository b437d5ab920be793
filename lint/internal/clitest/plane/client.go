package plane

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// connect reports whether the API server is ready. It writes its certificate as it starts.
func (p *Plane) connect() bool {
	certificate, err := os.ReadFile(p.Certificate())
	if err != nil {
		return false
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	p.client = &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13}, ForceAttemptHTTP2: true,
	}}
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		if status, _, err := p.send(http.MethodGet, path, nil); err != nil || status != http.StatusOK {
			return false
		}
	}
	return true
}

// Call sends a request as Admin, and returns the status and the body of the answer.
// The body is nil, YAML or JSON in a string, or a value to encode. That of a PATCH is a merge patch.
func (p *Plane) Call(method, path string, body any) (int, []byte) {
	p.tb.Helper()
	var data []byte
	var err error
	if text, isText := body.(string); isText {
		data, err = yaml.YAMLToJSON([]byte(text))
	} else if body != nil {
		data, err = json.Marshal(body)
	}
	clitest.Must(p.tb, err)
	status, answer, err := p.send(method, path, data)
	clitest.Must(p.tb, err)
	return status, answer
}

// Must is Call for a request that has to succeed.
func (p *Plane) Must(method, path string, body any) []byte {
	p.tb.Helper()
	status, answer := p.Call(method, path, body)
	if status >= http.StatusMultipleChoices {
		p.tb.Fatalf("%s %s: %d %s", method, path, status, answer)
	}
	return answer
}

// List returns the objects at a path such as /api/v1/pods.
func List[T any](p *Plane, path string) []T {
	p.tb.Helper()
	var list struct{ Items []T }
	clitest.Must(p.tb, json.Unmarshal(p.Must(http.MethodGet, path, nil), &list))
	return list.Items
}

// Kubectl runs kubectl as Admin with the text as its input, and returns its output. It costs far more than Call.
func (p *Plane) Kubectl(input string, args ...string) string {
	p.tb.Helper()
	own := []string{"--kubeconfig=" + p.Kubeconfig(Admin, "plane"), "--cache-dir=" + p.dir}
	cmd := exec.CommandContext(p.tb.Context(), "kubectl", append(own, args...)...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{}, strings.NewReader(input), &stderr
	output, err := cmd.Output()
	if err != nil {
		p.tb.Fatalf("kubectl %v: %v\n%s", args, err, &stderr)
	}
	return string(output)
}

// Create creates the objects of a YAML stream. A Node keeps its status.
func (p *Plane) Create(manifests string) {
	p.tb.Helper()
	// kubectl takes a stream that starts with a brace for JSON.
	p.Kubectl("---\n"+manifests, "create", "--validate=false", "--filename=-")
}

func (p *Plane) send(method, path string, body []byte) (int, []byte, error) {
	request, err := http.NewRequestWithContext(p.tb.Context(), method, p.URL+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+p.Token(Admin))
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := p.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

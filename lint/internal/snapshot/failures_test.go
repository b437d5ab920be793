package snapshot_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func status(code int, reason string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_, _ = fmt.Fprintf(w, `{"apiVersion":"v1","kind":"Status","status":"Failure","code":%d,"reason":%q,"message":%[2]q}`,
			code, reason)
	}
}

func answer(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, text)
	}
}

// TestSecondPage has a server that gives one page of nodes, and then what no real one does on demand.
func TestSecondPage(t *testing.T) {
	for name, test := range map[string]struct {
		page http.HandlerFunc
		want string
	}{
		"the login expires":    {status(401, "Unauthorized"), "refuses the login (Unauthorized), which may have expired"},
		"the token expires":    {status(410, "Expired"), "the token for the next page has expired"},
		"the role is taken":    {status(403, "Forbidden"), "listing nodes: Forbidden"},
		"the server fails":     {status(500, "InternalError"), "listing nodes: InternalError"},
		"a proxy answers":      {answer("<html>"), "the answer is not that of an API server"},
		"a node cannot be one": {answer(`{"items": [{"spec": 1}]}`), "a Node cannot be read"},
		"the server dies": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "1000")
			answer(`{"items": [`)(w, r)
		}, "listing nodes: the connection to the server broke"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, secondPage := t.TempDir(), answer(`{"items": [{"metadata": {"name": "second"}}]}`)
			run := func(page http.HandlerFunc) clitest.Outcome {
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					switch {
					case r.URL.Path != "/api/v1/nodes":
						answer("{}")(w, r)
					case r.URL.Query().Has("continue"):
						page(w, r)
					default:
						answer(`{"metadata": {"continue": "more"}, "items": [{"metadata": {"name": "first"}}]}`)(w, r)
					}
				}))
				defer server.Close()
				clitest.WriteFile(t, dir, "kubeconfig", fmt.Sprintf(`current-context: prod
clusters: [{name: c, cluster: {server: %q}}]
contexts: [{name: prod, context: {cluster: c}}]`, server.URL))
				return clitest.Run(t, dir, "taintlint", "snapshot", "--kubeconfig", "kubeconfig")
			}
			clitest.Contains(t, run(secondPage).Stderr, "with 2 pools")
			old := clitest.ReadFile(t, dir, snapshotFile)
			got := run(test.page)
			clitest.Contains(t, got.Stderr, "cluster prod: ", test.want)
			if got.Code != 2 || clitest.ReadFile(t, dir, snapshotFile) != old {
				t.Errorf("it must exit 2 and leave the file: %+v", got)
			}
		})
	}
}

package remote_test

import (
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/remote"
)

// FuzzAddress holds that no reading of an address prints the password that is put into it.
func FuzzAddress(f *testing.F) {
	for _, seed := range [][2]string{
		{"git::https", "host/a.git//b?ref=v1"}, {"oci", "host:5000/a/b:1@sha256:c"}, {"https", "host/a.tgz?archive=tgz&b"},
		{"ssh", "github.com/a/b/c"}, {"tfr", "host/a/b/aws?version=1"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, scheme, rest string) {
		const password = "hunter2"
		if strings.ContainsAny(scheme, "/?") || strings.Contains(scheme+rest, password) {
			return
		}
		for _, address := range []string{rest, scheme + "://user:" + password + "@" + rest} {
			module, _ := remote.ModuleRef(address, "")
			for _, ref := range []remote.Ref{
				module, remote.ChartRef(address, "web", "1"), remote.ChartRef("", address, ""), remote.AliasedRef(address, ""),
			} {
				if shown := ref.String() + " " + ref.BaseName(); strings.Contains(shown, password) {
					t.Errorf("%q prints as %q", address, shown)
				}
			}
		}
	})
}

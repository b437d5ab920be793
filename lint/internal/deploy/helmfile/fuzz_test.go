package helmfile

import (
	"strings"
	"testing"
)

// FuzzInGit holds that a chart's folder is the end of its address.
func FuzzInGit(f *testing.F) {
	for _, seed := range []string{"https://host/a.git@charts/web?ref=v1", "ssh://git@host/a//b", "a@b//c?%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		address, _, _ := strings.Cut(written, "?")
		if ref := inGit(written); !strings.HasSuffix(address, ref.Path) {
			t.Errorf("it does not end with %q", ref.Path)
		}
	})
}

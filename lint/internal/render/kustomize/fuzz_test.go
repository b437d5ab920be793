package kustomize

import (
	"strings"
	"testing"
)

// FuzzRemoteRef holds that the folder of a remote base is a part of its address.
func FuzzRemoteRef(f *testing.F) {
	for _, seed := range []string{
		"github.com/a/b/c?ref=v1", "git::ssh://git@host/a.git//b", "git@host:a/_git/b/c", "https://host/a.yaml", "file:///a",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		address, _, _ := strings.Cut(entry, "?")
		if ref := remoteRef(entry); !strings.Contains(address, ref.Path) {
			t.Errorf("%q is no part of it", ref.Path)
		}
	})
}

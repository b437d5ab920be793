package source_test

import (
	"regexp"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/source"
)

var hostAndPath = regexp.MustCompile(`^[a-z]+(?:\.[a-z]+)+:[a-z]+(?:/[a-z]+)+$`)

// FuzzCanonicalURL holds that the spellings of one repository are the same.
func FuzzCanonicalURL(f *testing.F) {
	f.Add("example.com", "acme/fleet")
	f.Add("ssh://git@[::1]:22", "v3/_git/%zz")
	f.Fuzz(func(t *testing.T, host, path string) {
		web, scp := source.CanonicalURL("https://"+host+"/"+path), source.CanonicalURL("git@"+host+":"+path+".git")
		if hostAndPath.MatchString(host+":"+path) && web != scp {
			t.Errorf("%q and %q", web, scp)
		}
	})
}

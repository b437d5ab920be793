package confidential_test

import (
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/confidential"
)

// FuzzRedact holds that no text before or after a URL makes its password show.
func FuzzRedact(f *testing.F) {
	f.Add("kubectl --token \\\n  ", "/a.git?ref=v1&sig=b")
	f.Add(`"a:b@c.d/`, `" --password 'e`)
	f.Fuzz(func(t *testing.T, before, after string) {
		const password = "hunter2"
		shown := confidential.Redact(before + " https://ci:" + password + "@host" + after)
		if strings.Count(shown, password) > strings.Count(before+" "+after, password) {
			t.Errorf("got %q", shown)
		}
	})
}

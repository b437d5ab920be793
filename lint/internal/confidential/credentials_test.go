package confidential_test

import (
	"testing"

	"github.com/taintlint/taintlint/lint/internal/confidential"
)

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"https://ci:pw@host/a.git@charts/web?ref=v1":   "https://***@host/a.git@charts/web?ref=v1",
		"git::https://token@host/a is remote":          "git::https://***@host/a is remote",
		"https://ci:p/w@host/a":                        "https://***@host/a",
		"https://ci:p@w@host/a":                        "https://***@host/a",
		"apps/https:/ci:pw@host/a":                     "apps/https:/***@host/a",
		"from ci:pw@registry.example.com/charts":       "from ***@registry.example.com/charts",
		`"https://host/a.yaml?ref=v1&sig=b%2F&c": 404`: `"https://host/a.yaml?ref=v1&sig=***&***": 404`,
		"a.tgz?token=b, which":                         "a.tgz?token=***, which",
		"kubectl --token=a taint --password 'b c' n":   "kubectl --token=*** taint --password *** n",
		"kubectl --token \\\n  a taint":                "kubectl --token \\\n  *** taint",
		`["--client-secret", "a"]`:                     `["--client-secret", ***]`,

		"ssh://git@host/a and git@host.com:org/a.git": "",
		"oci://host:5000/web@sha256:abc":              "",
		"nginx:1.2@sha256:abc":                        "",
		`did you mean "a/b"? or a/b?`:                 "",
		"--token --all, API_TOKEN=a:NoSchedule":       "",
	} {
		if want == "" {
			want = text
		}
		if got := confidential.Redact(text); got != want || confidential.Redact(got) != got {
			t.Errorf("%q gives %q, want %q, also the second time", text, got, want)
		}
	}
}

func TestScrub(t *testing.T) {
	for _, each := range []struct{ message, value, want string }{
		{"pin 42 is not 420", "42", "pin *** is not 420"},
		{"a.yaml:12:1: line 12: bad pin 12", "12", "a.yaml:12:1: line 12: bad pin ***"},
		{"got x! and eCE=", "x!", "got *** and ***"},
		{"got HUNTER22", "hunter22", "got ***"},
		{"cannot unmarshal `correct...`", "correcthorse", "cannot unmarshal `***...`"},
	} {
		if got := confidential.Scrub(each.message, []string{each.value}); got != each.want {
			t.Errorf("%+v: got %q", each, got)
		}
	}
}

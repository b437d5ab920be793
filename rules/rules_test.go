package rules_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// check compares a folder with its last commit, if it has one.
func check(t *testing.T, dir string) []model.Finding {
	t.Helper()
	options := lint.Options{Dir: dir}
	if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
		options.Base = "HEAD"
	}
	result, err := lint.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

// fixture copies the file NAME.yaml, or the folder NAME, of a rule to a folder of its own.
// A rule's before.yaml is committed there first, under that name.
func fixture(t *testing.T, rule, name string) string {
	t.Helper()
	dir, from := t.TempDir(), filepath.Join("testdata", rule, name)
	if data, err := os.ReadFile(filepath.Join("testdata", rule, "before.yaml")); err == nil {
		write(t, filepath.Join(dir, name+".yaml"), string(data))
		commit(t, dir)
	}
	if data, err := os.ReadFile(from + ".yaml"); err == nil {
		write(t, filepath.Join(dir, name+".yaml"), string(data))
	} else if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func commit(t *testing.T, dir string) {
	t.Helper()
	const script = "git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm before"
	command := exec.CommandContext(t.Context(), "sh", "-c", script)
	command.Dir, command.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// want is a comment `# want SEVERITY "text"`: the rule reports this line, with the text in its message, label or help.
type want struct {
	file, severity, text string
	line                 int
}

var wantComment = regexp.MustCompile(`# want (\w+) "(.*)"`)

func wantsIn(t *testing.T, dir string) []want {
	t.Helper()
	var wants []want
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, file))
		for i, line := range strings.Split(string(data), "\n") {
			if match := wantComment.FindStringSubmatch(line); match != nil {
				wants = append(wants, want{file, match[1], match[2], i + 1})
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return wants
}

func TestFixtures(t *testing.T) {
	for _, rule := range rules.All() {
		for _, name := range []string{"bad", "ok"} {
			t.Run(rule.Name+"/"+name, func(t *testing.T) {
				dir := fixture(t, rule.Name, name)
				wants := wantsIn(t, dir)
				if name == "bad" && len(wants) == 0 {
					t.Error("the fixture wants no finding")
				}
				for _, f := range check(t, dir) {
					at := slices.IndexFunc(wants, func(w want) bool {
						return f.Rule == rule.Name && w == want{f.Span.File, f.Severity.String(), w.text, f.Span.Line} &&
							strings.Contains(f.Message+f.Label+f.Help, w.text)
					})
					switch {
					case at >= 0 && f.Help != "":
						wants = slices.Delete(wants, at, at+1)
					case f.Rule == rule.Name || f.Severity > model.Note:
						t.Errorf("unwanted: %s: %s[%s] %s; %s; help: %s", f.Span, f.Severity, f.Rule, f.Message, f.Label, f.Help)
					}
				}
				for _, missing := range wants {
					t.Errorf("missing: %+v", missing)
				}
			})
		}
	}
}

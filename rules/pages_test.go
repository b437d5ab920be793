package rules_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

var (
	yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	namedFile = regexp.MustCompile(`^# (\S+\.yaml)\n`)
)

// writeExample completes the YAML of a page's section. A block that starts with a file's name is that file.
// In any other, a document is a pod's spec, a list of pools, or a whole object.
func writeExample(t *testing.T, dir, page, heading string) string {
	t.Helper()
	_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	blocks := yamlBlock.FindAllStringSubmatch(section, -1)
	if len(blocks) == 0 {
		t.Fatalf("the page has no %s example", heading)
	}
	for _, block := range blocks {
		if name := namedFile.FindStringSubmatch(block[1]); name != nil {
			write(t, filepath.Join(dir, name[1]), block[1])
			continue
		}
		documents := strings.Split(block[1], "---\n")
		for i, text := range documents {
			documents[i] = complete(text)
		}
		write(t, filepath.Join(dir, "example.yaml"), strings.Join(documents, "\n---\n"))
	}
	return dir
}

func complete(text string) string {
	kind := "Deployment"
	switch {
	case strings.Contains(text, "kind:"):
		return text
	case strings.HasPrefix(text, "pools:"):
		return "apiVersion: taintlint/v1\nkind: NodePools\n" + text
	case strings.Contains(text, "# in a DaemonSet"):
		kind = "DaemonSet"
	}
	return "apiVersion: apps/v1\nkind: " + kind + "\nmetadata: {name: web}\nspec:\n template:\n  spec:" +
		strings.ReplaceAll("\ncontainers: [{name: web}]\n"+text, "\n", "\n   ")
}

func TestPages(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			if !strings.HasPrefix(rule.Page, "# "+rule.Name+"\n") || rule.Summary == "" || !strings.Contains(rule.Page, "\n## Fix or suppress\n") {
				t.Errorf("the page lacks its title, summary or remedy")
			}
			dir := t.TempDir() // the good example may replace only some files of the bad one
			if strings.Contains(rule.Page, "\n## Before\n") {
				commit(t, writeExample(t, dir, rule.Page, "Before"))
			}
			own := func(f model.Finding) bool { return f.Rule == rule.Name }
			if !slices.ContainsFunc(check(t, writeExample(t, dir, rule.Page, "Bad")), own) {
				t.Error("the bad example passes")
			}
			for _, f := range check(t, writeExample(t, dir, rule.Page, "Good")) {
				if own(f) || f.Severity > model.Note {
					t.Errorf("the good example draws %s: %s", f.Rule, f.Message)
				}
			}
		})
	}
}

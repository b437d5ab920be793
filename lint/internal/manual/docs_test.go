// These tests have a package of their own, so that an edit to the docs leaves the results of the others cached.

package manual_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
	"github.com/taintlint/taintlint/lint/internal/pools"
)

var (
	consoleBlock   = regexp.MustCompile("(?s)```console\n(.*?)```\n")
	generatedBlock = regexp.MustCompile(`(?s)<!-- generated: (\w+) -->\n.*?<!-- end -->\n`)
)

// generators make the tables that the docs mark as generated.
var generators = map[string]func(*testing.T) string{"rules": rulesTable, "formats": formatsTable}

// TestDocs runs every console block of the manual, and checks its generated tables and its links.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(clitest.Project, "docs", "*.md"))
	clitest.Must(t, err)
	for _, name := range []string{"README.md", "CONTRIBUTING.md", "CHANGELOG.md"} {
		pages = append(pages, filepath.Join(clitest.Project, name))
	}
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			written := clitest.ReadFile(t, page)
			console := newConsole(t, page)
			current := consoleBlock.ReplaceAllStringFunc(written, func(block string) string {
				return console.replay(t, block)
			})
			current = generatedBlock.ReplaceAllStringFunc(current, func(block string) string {
				name := generatedBlock.FindStringSubmatch(block)[1]
				return "<!-- generated: " + name + " -->\n" + generators[name](t) + "<!-- end -->\n"
			})
			if *clitest.Update {
				clitest.WriteFile(t, "", page, current)
			} else if current != written {
				t.Errorf("out of date; run: go test ./lint/internal/manual -run TestDocs -update\n%s", current)
			}
			checkLinks(t, page)
		})
	}
}

func formatsTable(*testing.T) string {
	table, last := "| Format | Recognised by |\n|---|---|\n", ""
	for _, format := range pools.Describe() {
		if format.Name == last {
			table = strings.TrimSuffix(table, " |\n") + "; " + format.What + " |\n"
		} else {
			table += fmt.Sprintf("| %s | %s |\n", format.Name, format.What)
		}
		last = format.Name
	}
	return table
}

func rulesTable(t *testing.T) string {
	t.Helper()
	table := "| Rule | Severity | What it reports |\n|---|---|---|\n"
	for _, rule := range clitest.Ask[struct {
		Rules []struct{ Name, Severity, Summary string }
	}](t, t.TempDir(), "rules").Rules {
		if _, err := os.Stat(filepath.Join(clitest.Project, "rules", rule.Name+".md")); err == nil {
			table += fmt.Sprintf("| [%s](../rules/%[1]s.md) | %s | %s |\n", rule.Name, rule.Severity, rule.Summary)
		}
	}
	return table
}

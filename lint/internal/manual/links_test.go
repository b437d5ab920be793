package manual_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```.*?^ *```$")
	localLink   = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// checkLinks fails the test for each link to a file, or to a heading, that is not there.
func checkLinks(t *testing.T, page string) {
	t.Helper()
	for _, link := range localLink.FindAllStringSubmatch(prose(t, page), -1) {
		name, anchor, hasAnchor := strings.Cut(link[1], "#")
		target := page
		if name != "" {
			target = filepath.Join(filepath.Dir(page), name)
		}
		if _, err := os.Stat(target); err != nil {
			t.Errorf("dead link: %s", link[1])
		} else if hasAnchor && !slices.Contains(anchors(t, target), anchor) {
			t.Errorf("dead link: %s; the page has %s", link[1], anchors(t, target))
		}
	}
}

func prose(t *testing.T, page string) string {
	t.Helper()
	return fencedBlock.ReplaceAllString(clitest.ReadFile(t, page), "")
}

// anchors names a page's headings as GitHub does.
func anchors(t *testing.T, page string) (names []string) {
	t.Helper()
	earlier := map[string]int{}
	for _, title := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
		if earlier[name] == 0 {
			names = append(names, name)
		} else {
			names = append(names, fmt.Sprintf("%s-%d", name, earlier[name]))
		}
		earlier[name]++
	}
	return names
}

func TestLinksOfRulePages(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(clitest.Project, "rules", "*.md"))
	clitest.Must(t, err)
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) { checkLinks(t, page) })
	}
}

package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// links words the links of a chain: "clusters/prod/apps.yaml:9 deploys it to clusters/prod".
func links(s *inventory.Result, chain []model.Related) []string {
	return list.Map(chain, func(link model.Related) string {
		if link.Span.IsZero() {
			return link.Message
		}
		return fileLine(s, link.Span) + " " + link.Message
	})
}

// because says why something is in its cluster. It is "" if nothing shows that.
func because(s *inventory.Result, tie *model.Tie) string {
	if tie.Grade == model.Ungraded {
		return ""
	}
	return strings.Join(links(s, tie.Chain), "; ")
}

// tie prints "runs in prod: ...", if anything shows where an item runs.
func (p page) tie(s *inventory.Result, item coverage.Item) {
	if why := because(s, item.Tie()); why != "" && len(item.Candidates) > 0 {
		names := list.Map(item.Candidates, func(c *model.Cluster) string { return c.Name })
		p.hang("  runs in "+Clean(strings.Join(names, " or "))+": ", color.Reset, why, 4)
	}
}

// ties prints the reasons for which a cluster's items are in it, the commonest first.
func (p page) ties(s *inventory.Result, items coverage.Items) {
	count := map[string]int{}
	for _, item := range items {
		count[because(s, item.Tie())]++
	}
	delete(count, "")
	reasons := slices.Sorted(maps.Keys(count))
	slices.SortStableFunc(reasons, func(a, b string) int { return count[b] - count[a] })
	for i, reason := range reasons {
		if i == shownCauses && !p.Verbose {
			p.printf("  ... and %s; --verbose shows all\n", english.Count(len(reasons)-i, "other reason"))
			break
		}
		p.hang(fmt.Sprintf("  %d here because ", count[reason]), color.Faint, reason, 4, color.Faint)
	}
}

package report

import (
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// mark shows a verdict as one character, so that it can be read without colour.
type mark struct {
	sign    string
	meaning string
	hue     color.Attribute
}

var (
	verdictMarks = []mark{
		placement.Fits:    {"+", "fits", color.FgGreen},
		placement.Avoids:  {"~", "avoids", color.FgYellow},
		placement.Unknown: {"?", "unknown", color.FgCyan},
		placement.Blocked: {".", "blocked", color.Faint},
	}
	evictionMark = mark{"!", "lands, then is evicted", color.FgRed}
)

func markOf(result placement.Result) mark {
	if result.Evicts && result.Verdict.Lands() {
		return evictionMark
	}
	return verdictMarks[result.Verdict]
}

func writeMatrixText(p page, matrix *query.Matrix) {
	s := matrix.Workspace
	for _, cluster := range s.Inventory.Clusters {
		p.clusterHeading(cluster)
		p.grid(matrix, cluster)
	}
	p.unjudged(s, matrix.Unjudged)
	if len(s.Inventory.Clusters) == 0 {
		p.noPools()
	} else {
		explain := func(m mark) string { return p.paint(m.sign, m.hue, color.Bold) + " " + m.meaning }
		p.printf("%s   %s\n", strings.Join(list.Map(verdictMarks, explain), "   "), explain(evictionMark))
	}
}

// grid prints a cluster in as many bands of pools as the terminal needs.
// Pool names stand as a staircase above their columns.
func (p page) grid(matrix *query.Matrix, cluster *model.Cluster) {
	workloads := matrix.In(cluster)
	titles, names := 0, 0
	for _, w := range workloads {
		titles = max(titles, width(Clean(w.Title())))
	}
	for _, pool := range cluster.Pools {
		names = max(names, width(Clean(pool.Name)))
	}
	band := max(len(cluster.Pools), 1)
	if p.Width > 0 {
		titles, names = min(titles, p.Width/2), min(names, p.Width/4)
		band = max((p.Width-titles-names-2)/2+1, 1)
	}
	for first := 0; first < len(cluster.Pools); first += band {
		last := min(first+band, len(cluster.Pools))
		for i, pool := range cluster.Pools[first:last] {
			room := width(pool.Name)
			if p.Width > 0 {
				room = p.Width - titles - 2 - 2*i
			}
			p.printf("%s  %s%s\n", pad("", titles), p.paint(strings.Repeat("| ", i), color.Faint),
				runewidth.Truncate(Clean(pool.Name), room, "…"))
		}
		for _, w := range workloads {
			row := matrix.Row(w, cluster)
			title := pad(runewidth.Truncate(Clean(w.Title()), titles, "…"), titles)
			if row.Best == placement.Blocked {
				title = p.paint(title, color.FgRed)
			}
			p.printf("%s ", title)
			for i := first; i < last; i++ {
				m := markOf(row.On(i))
				p.printf(" %s", p.paint(m.sign, m.hue, color.Bold))
			}
			p.printf("\n")
		}
		p.printf("\n")
	}
}

package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// PoolFormats are the formats of "taintlint pools".
var PoolFormats = []Format[*inventory.Result]{{"text", writePoolsText}, {"json", writePoolsJSON}}

type jsonPools struct {
	Version  int           `json:"version"`
	Pools    []jsonPool    `json:"pools"`
	Clusters []jsonCluster `json:"clusters"`
	Skipped  []jsonSkipped `json:"skipped"`
}

type jsonPool struct {
	Name            string            `json:"name"`
	Cluster         string            `json:"cluster"`
	Format          string            `json:"format"`
	File            string            `json:"file"`
	Line            int               `json:"line"`
	Labels          map[string]string `json:"labels"`
	Complete        bool              `json:"complete"`
	Taints          []string          `json:"taints"`
	TransientTaints []string          `json:"transientTaints"`
	Unknown         []jsonGap         `json:"unknown"`
	Size            jsonSize          `json:"size"`
}

type jsonGap struct {
	Part   string `json:"part"`
	Why    string `json:"why"`
	Remedy string `json:"remedy"`
	File   string `json:"file"`
	Line   int    `json:"line"`
}

type jsonCluster struct {
	Name        string   `json:"name"`
	Closed      bool     `json:"closed"`
	OpenBecause string   `json:"openBecause,omitempty"`
	Because     []string `json:"because,omitempty"`
}

func taintTexts(pool *model.Pool, transient bool) []string {
	texts := []string{}
	for _, taint := range pool.Taints {
		if taint.Known() && taint.Transient == transient {
			texts = append(texts, taint.String())
		}
	}
	return texts
}

func writePoolsJSON(w io.Writer, s *inventory.Result, _ Style) error {
	result := jsonPools{Version: jsonVersion, Pools: []jsonPool{}, Clusters: []jsonCluster{}}
	result.Skipped = jsonSkips(skippedIn(s))
	for _, cluster := range s.Inventory.Clusters {
		result.Clusters = append(result.Clusters, jsonCluster{cluster.Name, cluster.Closed(), cluster.MorePools.Why, links(s, cluster.Because)})
		for _, pool := range cluster.Pools {
			result.Pools = append(result.Pools, jsonPool{
				Name:            pool.Name,
				Cluster:         cluster.Name,
				Format:          pool.Format,
				File:            s.Display(pool.Span.File),
				Line:            pool.Span.Line,
				Labels:          pool.SingleLabels(),
				Complete:        pool.Complete(),
				Taints:          taintTexts(pool, false),
				TransientTaints: taintTexts(pool, true),
				Size:            jsonSizeOf(&pool.Size),
				Unknown: list.Map(pool.Gaps, func(gap model.Gap) jsonGap {
					return jsonGap{gap.Part, gap.Why, gap.Remedy.String(), s.Display(gap.Span.File), gap.Span.Line}
				}),
			})
		}
	}
	return JSON(w, result)
}

func writePoolsText(w io.Writer, s *inventory.Result, style Style) error {
	p := newPage(w, style)
	for i, cluster := range s.Inventory.Clusters {
		if i > 0 {
			p.printf("\n")
		}
		p.clusterHeading(cluster)
		for _, link := range links(s, cluster.Because) {
			p.hang("  because ", color.Faint, link, 4, color.Faint)
		}
		for _, pool := range cluster.Pools {
			p.pool(s, pool)
		}
	}
	p.skipped(skippedIn(s))
	if len(s.Inventory.Clusters) == 0 {
		p.hang("no pools: ", color.FgYellow, noPools, 2)
	}
	return p.Flush()
}

func (p page) clusterHeading(cluster *model.Cluster) {
	state := "closed: all of its pools are known"
	if !cluster.Closed() {
		state = "open: " + cluster.MorePools.Why
	}
	p.hang("cluster "+Clean(cluster.Name)+" ", color.FgBlue, "("+state+")", 2)
}

func (p page) pool(s *inventory.Result, pool *model.Pool) {
	p.hang("  "+Clean(pool.Name)+"  ", color.Reset, pool.Format+", "+fileLine(s, pool.Span), 4)
	var labels []string
	single := pool.SingleLabels()
	for _, key := range slices.Sorted(maps.Keys(single)) {
		if pool.Labels[key].Own || p.Verbose {
			labels = append(labels, key+"="+single[key])
		}
	}
	row := func(title string, items []string) {
		if len(items) > 0 {
			p.hang("    "+pad(title, 11), color.Faint, strings.Join(items, ", "), 15)
		}
	}
	row("labels", labels)
	row("taints", taintTexts(pool, false))
	row("transient", taintTexts(pool, true))
	row("size", sizeTexts(&pool.Size))
	for _, doubt := range pool.Doubts {
		row("in doubt", []string{doubt.Why})
	}
	for _, gap := range pool.Gaps {
		row("unknown", []string{fmt.Sprintf("%s (%s): %s; %s", gap.Part, fileLine(s, gap.Span), gap.Why, gap.Remedy)})
	}
}

func fileLine(s *inventory.Result, span model.Span) string {
	return fmt.Sprintf("%s:%d", s.Display(span.File), span.Line)
}

// repositoryLine is fileLine for a format that a code host shows.
func repositoryLine(s *inventory.Result, span model.Span) string {
	return fmt.Sprintf("%s:%d", s.InRepository(span.File), span.Line)
}

// titleIn adds the cluster to an object's title, if there are several and its own is known.
func titleIn(s *inventory.Result, object model.Object, cluster *model.Cluster) string {
	if cluster == nil || len(s.Inventory.Clusters) == 1 {
		return object.Title()
	}
	return object.Title() + " in " + cluster.Name
}

package report

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

//go:embed matrix.html
var matrixPage string

type htmlCluster struct {
	Name        string         `json:"name"`
	OpenBecause string         `json:"openBecause"`
	Pools       []htmlPool     `json:"pools"`
	Workloads   []htmlWorkload `json:"workloads"`
	// Rows are shared by the workloads that are scheduled alike.
	Rows [][]jsonCell `json:"rows"`
}

type htmlPool struct {
	Name   string   `json:"name"`
	Place  string   `json:"place"`
	Taints []string `json:"taints"`
}

type htmlWorkload struct {
	Title string `json:"title"`
	Place string `json:"place"`
	Row   int    `json:"row"`
}

type htmlItem struct {
	Title string         `json:"title"`
	Place string         `json:"place"`
	State coverage.State `json:"state"`
	Why   string         `json:"why"`
}

func writeMatrixHTML(w io.Writer, m *query.Matrix, _ Style) error {
	s := m.Workspace
	unjudged := list.Map(m.Unjudged, func(item coverage.Item) htmlItem {
		return htmlItem{titleIn(s, item.Object, item.Cluster), fileLine(s, item.Span), item.State, item.Why}
	})
	clusters := list.Map(s.Inventory.Clusters, func(cluster *model.Cluster) htmlCluster {
		result, rows := htmlCluster{Name: cluster.Name, OpenBecause: cluster.MorePools.Why}, map[query.Likeness]int{}
		result.Pools = list.Map(cluster.Pools, func(pool *model.Pool) htmlPool {
			return htmlPool{pool.Name, fileLine(s, pool.Span), taintTexts(pool, false)}
		})
		result.Workloads = list.Map(m.In(cluster), func(workload *model.Workload) htmlWorkload {
			row := m.LikenessOf(workload, cluster)
			if _, seen := rows[row]; !seen {
				rows[row] = len(result.Rows)
				result.Rows = append(result.Rows, list.Map(m.Cells(workload, cluster), jsonCellOf))
			}
			return htmlWorkload{workload.Title(), fileLine(s, workload.Span), rows[row]}
		})
		return result
	})
	// json.Marshal escapes <, > and &, so no text can end the script element.
	data, err := json.Marshal(struct {
		Clusters []htmlCluster `json:"clusters"`
		Unjudged []htmlItem    `json:"unjudged"`
	}{clusters, unjudged})
	if err == nil {
		_, err = io.WriteString(w, strings.Replace(matrixPage, "MATRIX", redactJSON(string(data)), 1))
	}
	return err
}

func writeMatrixMarkdown(p page, m *query.Matrix) {
	s := m.Workspace
	for _, cluster := range s.Inventory.Clusters {
		p.printf("## Cluster %s\n\n", PlainMarkdown(cluster.Name))
		if !cluster.Closed() {
			p.printf("It is open: %s.\n\n", PlainMarkdown(cluster.MorePools.Why))
		}
		names := list.Map(cluster.Pools, func(pool *model.Pool) string { return pool.Name })
		header := append([]string{"Workload"}, names...)
		workloads := m.In(cluster)
		p.streamTable(header, len(workloads), func(i int) []string {
			cells, row := []string{workloads[i].Title()}, m.Row(workloads[i], cluster)
			for pool := range cluster.Pools {
				cells = append(cells, resultText(row.On(pool)))
			}
			return cells
		})
	}
	if len(m.Unjudged) > 0 {
		p.printf("## Not judged\n\n")
		p.itemTable(s, m.Unjudged)
	}
	if len(s.Inventory.Clusters) == 0 {
		p.printf("**No pools:** %s\n", noPools)
	}
}

func resultText(result placement.Result) string {
	switch {
	case !evicts(result):
		return result.Verdict.String()
	case result.Verdict == placement.Unknown:
		return fmt.Sprintf("unknown, may be evicted after %d s", result.EvictedAfter)
	}
	return fmt.Sprintf("%s, evicted after %d s", result.Verdict, result.EvictedAfter)
}

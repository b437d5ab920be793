package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/taintlint/taintlint/lint/internal/query"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// MatrixFormats are the formats of "taintlint matrix".
var MatrixFormats = []Format[*query.Matrix]{
	{"text", onPage(writeMatrixText)},
	{"json", writeMatrixJSON},
	{"markdown", onPage(writeMatrixMarkdown)},
	{"html", writeMatrixHTML},
}

type jsonRow struct {
	Object    string     `json:"object"`
	Namespace string     `json:"namespace"`
	Cluster   string     `json:"cluster"`
	File      string     `json:"file"`
	Line      int        `json:"line"`
	Pools     []jsonCell `json:"pools"`
}

type jsonCell struct {
	Name         string   `json:"name"`
	Verdict      string   `json:"verdict"`
	Reasons      []string `json:"reasons"`
	EvictedAfter *int64   `json:"evictedAfter,omitempty"`
}

func jsonCellOf(cell query.Cell) jsonCell {
	result := jsonCell{Name: cell.Pool.Name, Verdict: cell.Verdict.String(), Reasons: cell.Reasons}
	if evicts(cell.Result) {
		result.EvictedAfter = &cell.EvictedAfter
	}
	return result
}

func evicts(result placement.Result) bool {
	return result.Evicts && result.Verdict != placement.Blocked
}

// writeMatrixJSON prints row by row, since the rows of a large cluster do not fit in memory together.
func writeMatrixJSON(w io.Writer, m *query.Matrix, _ Style) error {
	out := bufio.NewWriter(w)
	// Flush returns a failure to write.
	_, _ = fmt.Fprintf(out, "{\n  \"version\": %d,\n  \"workloads\": [", jsonVersion)
	separator, end := "", "]"
	for _, workload := range m.Workloads {
		for _, row := range jsonRows(m, workload) {
			_, _ = out.WriteString(separator + "\n    ")
			if err := nestedJSON(out, row, "    "); err != nil {
				return err
			}
			separator, end = ",", "\n  ]"
		}
	}
	_, _ = out.WriteString(end + ",\n  \"unjudged\": ")
	if err := nestedJSON(out, jsonItems(m.Workspace, m.Unjudged), "  "); err != nil {
		return err
	}
	_, _ = out.WriteString("\n}\n")
	return out.Flush()
}

// jsonRows returns a workload's row in each of its clusters, or else one without pools.
func jsonRows(m *query.Matrix, w *model.Workload) []jsonRow {
	row := jsonRow{
		Object:    w.ID(),
		Namespace: w.Namespace,
		File:      m.Workspace.Display(w.Span.File),
		Line:      w.Span.Line,
		Pools:     []jsonCell{},
	}
	if len(w.Tie.Candidates) == 0 {
		return []jsonRow{row}
	}
	return list.Map(w.Tie.Candidates, func(cluster *model.Cluster) jsonRow {
		row.Cluster, row.Pools = cluster.Name, list.Map(m.Cells(w, cluster), jsonCellOf)
		return row
	})
}

package query

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Matrix holds the verdicts of the workloads under the paths.
type Matrix struct {
	Workspace *inventory.Result
	// Workloads are those that have verdicts.
	Workloads []*model.Workload
	Unjudged  coverage.Items

	cells map[Likeness][]Cell
	// kept counts the cells in cells.
	kept int
	// short remembers which requests are too large for some pool.
	short map[Likeness]bool
}

// mostCellsKept bounds the memory that a matrix takes while it is printed.
const mostCellsKept = 100_000

// Cell is a workload's result on one pool.
type Cell struct {
	placement.Result
	Pool *model.Pool
	// Reasons are the tests that it does not pass, and those that evict it.
	Reasons []string
}

// NewMatrix returns a workspace's matrix. Its cells are worked out when they are asked for.
func NewMatrix(s *inventory.Result) *Matrix {
	return &Matrix{
		Workspace: s,
		Workloads: list.Filter(s.Workloads(), placement.HasVerdicts),
		Unjudged:  coverage.Of(s).Unjudged(),
		cells:     map[Likeness][]Cell{},
		short:     map[Likeness]bool{},
	}
}

// In returns the workloads that meet a cluster.
func (m *Matrix) In(cluster *model.Cluster) []*model.Workload {
	return list.Filter(m.Workloads, func(w *model.Workload) bool { return slices.Contains(w.Tie.Candidates, cluster) })
}

// Row returns a workload's results. Workloads that are scheduled alike share them.
func (m *Matrix) Row(w *model.Workload, cluster *model.Cluster) *placement.Verdicts {
	return m.Workspace.Table.Verdicts(w, cluster)
}

// Likeness is equal for workloads that have the same cells.
type Likeness struct {
	row *placement.Verdicts
	// requests tells apart the workloads of one row, since a reason may quote them.
	requests string
}

// LikenessOf returns what decides a workload's cells in a cluster.
func (m *Matrix) LikenessOf(w *model.Workload, cluster *model.Cluster) Likeness {
	like := Likeness{row: m.Row(w, cluster)}
	blocks := func(result placement.Result) bool { return result.Verdict == placement.Blocked }
	if !w.Resized.IsZero() || like.row.First(blocks) < 0 {
		return like
	}
	sized := Likeness{like.row, fmt.Sprint(w.Requests)}
	short, known := m.short[sized]
	if !known {
		pod := placement.Admit(w, cluster)
		short = slices.ContainsFunc(cluster.Pools, func(pool *model.Pool) bool {
			return pod.Shortage(pool, placement.Daemons{}) != nil
		})
		m.short[sized] = short
	}
	if short {
		return sized
	}
	return like
}

// Cells returns a workload's row with its reasons.
func (m *Matrix) Cells(w *model.Workload, cluster *model.Cluster) []Cell {
	like := m.LikenessOf(w, cluster)
	row := like.row
	if cells, found := m.cells[like]; found {
		return cells
	}
	pod := placement.Admit(w, cluster)
	cells := make([]Cell, len(cluster.Pools))
	for i, pool := range cluster.Pools {
		cells[i] = newCell(pool, row.On(i), pod.Explain(pool))
	}
	if m.kept > mostCellsKept {
		clear(m.cells)
		m.kept = 0
	}
	m.cells[like] = cells
	m.kept += len(cells)
	return cells
}

func newCell(pool *model.Pool, result placement.Result, tests []placement.Reason) Cell {
	cell := Cell{Result: result, Pool: pool, Reasons: []string{}}
	for _, test := range tests {
		if test.Verdict != placement.Fits || test.Evicts {
			cell.Reasons = append(cell.Reasons, test.String())
		}
	}
	return cell
}

package inventory

import (
	"maps"
	"reflect"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/admission"
	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory/reader"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Memory lets a run on a whole work tree use again what the last one read. A cluster or workload that is as it was
// keeps its pointer. The zero Memory is ready for use, by one run at a time. A nil one keeps nothing.
type Memory struct {
	reader    reader.Memory
	clusters  []*model.Cluster
	admission map[admission.Key][]tiedObject
	// workloads holds each workload of the last inventory, by what it was made from.
	workloads map[*model.Workload]*model.Workload
}

func (m *Memory) ofReader() *reader.Memory {
	if m == nil {
		return nil
	}
	return &m.reader
}

func (m *Memory) begin(c *config.Config) {
	if m != nil {
		m.reader.Begin(c)
	}
}

func (m *Memory) sweep() {
	if m != nil {
		m.reader.Sweep()
	}
}

// keepClusters gives a topology the last run's clusters if they are the same.
func (m *Memory) keepClusters(solved *topology.Topology) {
	if m == nil {
		return
	}
	now := list.Map(solved.Clusters, func(c *topology.Cluster) *model.Cluster { return c.Cluster })
	if slices.EqualFunc(m.clusters, now, sameCluster) {
		solved.Reuse(m.clusters)
	} else {
		m.clusters, m.workloads = now, nil
	}
}

// sameCluster compares RuntimeClasses by pointer, as the rules do.
func sameCluster(a, b *model.Cluster) bool {
	return maps.Equal(a.RuntimeClasses, b.RuntimeClasses) && reflect.DeepEqual(a, b)
}

// admitting returns the function that finishes each of a run's workloads.
func (m *Memory) admitting(index admissionIndex) func(reader.Workload, model.Tie) *model.Workload {
	if m == nil {
		return index.admit
	}
	earlier := m.workloads
	if !reflect.DeepEqual(m.admission, index.byKey) {
		earlier = nil
	}
	m.admission, m.workloads = index.byKey, make(map[*model.Workload]*model.Workload, len(earlier))
	return func(read reader.Workload, tie model.Tie) *model.Workload {
		w := earlier[read.Workload]
		if w == nil || !reflect.DeepEqual(&w.Tie, &tie) {
			w = index.admit(read, tie)
		}
		m.workloads[read.Workload] = w
		return w
	}
}

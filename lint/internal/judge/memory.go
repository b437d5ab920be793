package judge

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/policies"
)

// Memory keeps the policies and each object's findings from one run to the next. It pays off on workspaces that share
// a workspace.Memory. The zero Memory is ready for use, by one run at a time.
type Memory struct {
	config   *config.Config
	modules  map[string]string
	policies *policies.Set
	rules    []model.Rule

	surroundings surroundings
	// table gains a row for each new way to schedule, so it is dropped once it has served tableRuns runs.
	table *placement.Table
	runs  int
	// earlier and current hold the judgements of the last run and of this one.
	earlier, current map[judged]*judgement
}

const tableRuns = 100

// surroundings are all that the rules read of an inventory when they judge one workload.
type surroundings struct {
	clusters   []*model.Cluster
	classes    []*model.RuntimeClass
	taints     []model.TaintList
	daemonSets []*model.Workload
}

// judged is a workload, or a manifest by its text. Both keep their pointers only while they stay the same.
type judged struct {
	workload *model.Workload
	manifest *byte
}

type judgement struct {
	done     bool
	findings []model.Finding
}

// loadPolicies compiles them again only if they or the config have changed.
func (m *Memory) loadPolicies(ctx context.Context, c *config.Config, options policies.Options) (*policies.Set, error) {
	if m == nil {
		return policies.Load(ctx, options)
	}
	if m.policies == nil || !maps.Equal(m.modules, options.Modules) || !reflect.DeepEqual(m.config, c) {
		set, err := policies.Load(context.WithoutCancel(ctx), options) // some are compiled in a later run
		if err != nil {
			return nil, err
		}
		*m = Memory{config: c, modules: options.Modules, policies: set}
	}
	return m.policies.Clone(), nil
}

// begin starts a run, and forgets all findings if what they rest on has changed. It returns the table to use.
func (m *Memory) begin(s *inventory.Result) *placement.Table {
	if m == nil {
		return &s.Table
	}
	inventory := &s.Inventory
	if m.table == nil || m.runs == tableRuns || !slices.Equal(m.surroundings.clusters, inventory.Clusters) {
		m.table, m.runs = &placement.Table{}, 0
	}
	m.runs++
	m.table.Settle(inventory.Workloads)
	now := surroundings{clusters: inventory.Clusters, classes: inventory.RuntimeClasses, taints: inventory.TaintLists}
	for _, w := range inventory.Workloads {
		if w.IsDaemonSet() {
			now.daemonSets = append(now.daemonSets, w)
		}
	}
	m.earlier, m.current = m.current, make(map[judged]*judgement, len(m.current))
	if !reflect.DeepEqual(m.surroundings, now) {
		m.earlier = nil
	}
	m.surroundings = now
	return m.table
}

// once returns a task that does the work only if no earlier run has.
func (m *Memory) once(object judged, work task) task {
	if m == nil {
		return work
	}
	known := m.earlier[object]
	if known == nil || m.current[object] != nil { // two tasks must not share one
		known = &judgement{}
	}
	m.current[object] = known
	return func() ([]model.Finding, error) {
		if !known.done {
			findings, err := work()
			if err != nil {
				return nil, err
			}
			// Later stages may append to these.
			for i := range findings {
				f := &findings[i]
				f.Related, f.Clusters, f.Doubts = slices.Clip(f.Related), slices.Clip(f.Clusters), slices.Clip(f.Doubts)
			}
			known.findings, known.done = findings, true
		}
		return known.findings, nil
	}
}

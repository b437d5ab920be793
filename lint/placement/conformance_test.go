package placement_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

// object is a Kubernetes object as it was recorded.
type object map[string]any

func (o object) metadata() map[string]any {
	metadata, _ := o["metadata"].(map[string]any)
	return metadata
}

func (o object) save(t *testing.T, dir string) {
	t.Helper()
	data, err := json.MarshalIndent(o, "", " ")
	clitest.Must(t, err)
	name, _ := o.metadata()["name"].(string)
	clitest.WriteFile(t, dir, name+".json", string(data))
}

func recorded[Row any](t *testing.T, name string) []Row {
	t.Helper()
	var rows []Row
	for line := range strings.Lines(clitest.ReadFile(t, "testdata", "conformance", name+".jsonl")) {
		var row Row
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.UseNumber() // some rows hold the largest int64
		clitest.Must(t, decoder.Decode(&row))
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no rows", name)
	}
	return rows
}

func TestAgreesWithTheAPIServer(t *testing.T) {
	type validation struct {
		ID, Message string
		Object      object
		Accepted    bool
	}
	rows := slices.Concat(recorded[validation](t, "validation"), recorded[validation](t, "validation-pods"))
	nodes, others := t.TempDir(), t.TempDir()
	for _, row := range rows {
		row.Object.metadata()["name"] = row.ID
		if row.Object["kind"] == "Node" {
			row.Object.save(t, nodes)
		} else {
			row.Object.save(t, others)
		}
	}
	refused := map[string]bool{}
	for _, f := range slices.Concat(clitest.Findings(t, nodes), clitest.Findings(t, others)) {
		if f.Severity == "error" {
			refused[strings.TrimSuffix(f.File, ".json")] = true
		}
	}
	for _, row := range rows {
		if refused[row.ID] == row.Accepted {
			t.Errorf("%s: the API server says accepted=%t %s", row.ID, row.Accepted, row.Message)
		}
	}
}

type cell struct {
	Name, Verdict string
	EvictedAfter  *int
}

// matrixOf maps each workload's name to its cells.
func matrixOf(t *testing.T, dir string) map[string][]cell {
	t.Helper()
	rows := map[string][]cell{}
	for _, row := range clitest.Ask[struct {
		Workloads []struct {
			Object string
			Pools  []cell
		}
	}](t, dir, "matrix").Workloads {
		_, name, _ := strings.Cut(row.Object, "/")
		rows[name] = row.Pools
	}
	return rows
}

func TestAgreesWithTheScheduler(t *testing.T) {
	rows := recorded[struct {
		ID, Cluster string
		Workload    object
		Feasible    []string
	}](t, "placement")
	matrices := map[string]map[string][]cell{}
	for _, cluster := range recorded[struct {
		Name                  string
		Nodes, RuntimeClasses []object
	}](t, "clusters") {
		dir := t.TempDir()
		for _, each := range slices.Concat(cluster.Nodes, cluster.RuntimeClasses) {
			each.metadata()["uid"] = "from-a-cluster"
			each.save(t, dir)
		}
		for _, row := range rows {
			if row.Cluster == cluster.Name {
				row.Workload.save(t, dir)
			}
		}
		matrices[cluster.Name] = matrixOf(t, dir)
	}
	for _, row := range rows {
		cells := matrices[row.Cluster][row.ID]
		if len(cells) == 0 {
			t.Errorf("%s was not judged", row.ID)
		}
		for _, got := range cells {
			if got.Verdict == "unknown" || (got.Verdict != "blocked") != slices.Contains(row.Feasible, got.Name) {
				t.Errorf("%s: %s on %s, and the scheduler bound it to %v", row.ID, got.Verdict, got.Name, row.Feasible)
			}
		}
	}
}

type evictionRow struct {
	ID          string
	Tolerations []object
	Taints      []map[string]string
	Seconds     *int
}

// bound writes the row's pod, bound to a node with these taints.
func (row evictionRow) bound(t *testing.T, taints []map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	object{"apiVersion": "v1", "kind": "Node", "metadata": map[string]any{"name": "node", "uid": "1"}, "spec": object{"taints": taints}}.save(t, dir)
	object{"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": "pod"}, "spec": object{
		"nodeName": "node", "containers": []object{{"name": "app"}}, "tolerations": row.Tolerations,
	}}.save(t, dir)
	return dir
}

func TestAgreesWithTheEvictionController(t *testing.T) {
	for _, row := range recorded[evictionRow](t, "eviction") {
		t.Run(row.ID, func(t *testing.T) {
			t.Parallel()
			got := matrixOf(t, row.bound(t, row.Taints))["pod"][0]
			if got.Verdict == "blocked" {
				got.EvictedAfter = new(0)
			}
			if got.Verdict == "unknown" || !reflect.DeepEqual(got.EvictedAfter, row.Seconds) {
				t.Errorf("got %+v, want %+v", got, row)
			}
		})
	}
}

func TestWhatIfAgreesWithTheEvictionController(t *testing.T) {
	for _, row := range recorded[evictionRow](t, "eviction") {
		t.Run(row.ID, func(t *testing.T) {
			t.Parallel()
			args := []string{"whatif", "node"}
			for _, taint := range row.Taints {
				args = append(args, taint["key"]+"="+taint["value"]+":"+taint["effect"])
			}
			var after *int
			for _, change := range clitest.Ask[struct {
				Changes []struct{ Evicted []struct{ After int } }
			}](t, row.bound(t, nil), args...).Changes {
				for _, eviction := range change.Evicted {
					after = &eviction.After
				}
			}
			if !reflect.DeepEqual(after, row.Seconds) {
				t.Errorf("evicted after %v, want %+v", after, row)
			}
		})
	}
}

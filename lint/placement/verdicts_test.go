package placement_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// mostly draws the usual value three times in four, so that pools often differ in one thing alone.
func mostly[T any](usual T, others ...T) *rapid.Generator[T] {
	return rapid.SampledFrom(append(slices.Repeat([]T{usual}, 3*len(others)), others...))
}

var (
	rarely    = mostly(false, true)
	somewhere = mostly(model.Span{}, model.Span{File: "f", Line: 1})
	nodeNames = rapid.SampledFrom([]string{"1", "2", "3"})
	labelKeys = rapid.SampledFrom([]string{"a", "kubernetes.io/hostname"})

	texts = rapid.Custom(func(t *rapid.T) model.Value {
		return model.Value{Text: nodeNames.Draw(t, "text"), Type: mostly(model.String, model.Hole).Draw(t, "type")}
	})
	requirements = rapid.Custom(func(t *rapid.T) model.Requirement {
		operator := rapid.SampledFrom([]string{"In", "In", "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"}).Draw(t, "operator")
		count := map[string]int{"In": 1, "NotIn": 1, "Gt": 1, "Lt": 1}[operator]
		return model.Requirement{
			Key: model.Literal(labelKeys.Draw(t, "key")), Operator: model.Literal(operator), Values: rapid.SliceOfN(texts, count, count).Draw(t, "values"),
		}
	})
	poolLabels = rapid.Custom(func(t *rapid.T) model.Label {
		label := model.Label{State: mostly(model.LabelListed, model.LabelOpen, model.LabelUnknown).Draw(t, "state"), Optional: rarely.Draw(t, "optional")}
		label.Presumed = rarely.Draw(t, "presumed")
		if label.State == model.LabelListed {
			label.Values = rapid.SliceOfN(nodeNames, 1, 2).Draw(t, "values")
		} else {
			label.Limits = rapid.SliceOfN(requirements, 0, 1).Draw(t, "limits")
		}
		return label
	})
	poolTaints = rapid.Custom(func(t *rapid.T) model.Taint {
		return model.Taint{
			Key: model.Literal(mostly("a", "example.com/gpu").Draw(t, "key")), Value: texts.Draw(t, "value"), Effect: model.Literal(string(effects.Draw(t, "effect"))),
			Transient: rarely.Draw(t, "transient"), Uncertain: rarely.Draw(t, "uncertain"), SelectorTolerates: rarely.Draw(t, "selector tolerates"),
		}
	})
	clusters = rapid.Custom(func(t *rapid.T) *model.Cluster {
		cluster, usualTaints := &model.Cluster{}, rapid.SliceOfN(poolTaints, 0, 1).Draw(t, "usual taints")
		usualSize := sizes.Draw(t, "usual size")
		for range rapid.IntRange(0, 8).Draw(t, "pools") {
			pool := &model.Pool{
				Object: model.Object{Name: nodeNames.Draw(t, "name")}, Type: mostly(model.LiveNode, model.TypedNode, model.Spec).Draw(t, "type"),
				Platform: mostly(model.EKS, model.KOps).Draw(t, "platform"), NoNodes: somewhere.Draw(t, "no nodes"), Frozen: somewhere.Draw(t, "frozen"),
				Labels: rapid.MapOfN(labelKeys, poolLabels, 0, 2).Draw(t, "labels"), Taints: usualTaints, Size: usualSize,
			}
			if rarely.Draw(t, "has its own taints") {
				pool.Taints = rapid.SliceOfN(poolTaints, 0, 2).Draw(t, "taints")
			}
			if rarely.Draw(t, "has its own size") {
				pool.Size = sizes.Draw(t, "size")
			}
			cluster.Pools = append(cluster.Pools, pool)
		}
		return cluster
	})
	workloads = rapid.Custom(func(t *rapid.T) *model.Workload {
		w := &model.Workload{Object: model.Object{Kind: mostly("Pod", "DaemonSet").Draw(t, "kind")}}
		w.PerNode = w.Kind == "DaemonSet"
		w.Needs, w.Resized = needs.Draw(t, "needs"), somewhere.Draw(t, "resized")
		if rarely.Draw(t, "asks for a device") {
			w.Needs = append(slices.Clip(w.Needs), model.Need{Resource: "example.com/gpu", Amount: model.Whole})
			w.Requests = map[string]string{"example.com/gpu": "1"}
		}
		if rarely.Draw(t, "is bound") {
			w.NodeName = texts.Draw(t, "node")
		}
		for range rapid.IntRange(0, 2).Draw(t, "terms") {
			term := model.Term{Expressions: rapid.SliceOfN(requirements, 0, 2).Draw(t, "expressions")}
			if rarely.Draw(t, "has a field") {
				operator := model.Literal(mostly("In", "NotIn").Draw(t, "operator"))
				term.Fields = []model.Requirement{{Key: model.Literal("metadata.name"), Operator: operator, Values: []model.Value{texts.Draw(t, "name")}}}
			}
			w.Required = append(w.Required, term)
		}
		if rarely.Draw(t, "has a volume") {
			w.Volumes = []model.Volume{{Terms: []model.Term{{Expressions: rapid.SliceOfN(requirements, 1, 2).Draw(t, "reach")}}}}
		}
		if rapid.Bool().Draw(t, "tolerates") {
			seconds := mostly(model.Value{}, model.Value{Text: "5", Type: model.Number}).Draw(t, "seconds")
			w.Tolerations = []model.Toleration{{Key: model.Literal("a"), Value: texts.Draw(t, "value"), Seconds: seconds, Conditional: rarely.Draw(t, "conditional")}}
		}
		if rarely.Draw(t, "is mutated") {
			w.Added = []model.Addition{{
				NodeSelector: rapid.SliceOfN(requirements, 0, 1).Draw(t, "added selector"),
				Tolerations:  []model.Toleration{{Key: model.Literal("a"), Value: texts.Draw(t, "added value")}},
				Late:         rarely.Draw(t, "late"), Replaces: rarely.Draw(t, "replaces"), Uncertain: rarely.Draw(t, "uncertain"),
			}}
		}
		return w
	})
)

func TestSharedVerdictsEqualUnshared(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cluster, table := clusters.Draw(t, "cluster"), new(placement.Table)
		for _, w := range rapid.SliceOfN(workloads, 1, 6).Draw(t, "workloads") {
			var unshared []placement.Result
			best := placement.Blocked
			for _, pool := range cluster.Pools {
				result := placement.Admit(w, cluster).On(pool)
				unshared, best = append(unshared, result), min(best, result.Verdict)
			}
			if len(unshared) == 0 {
				best = placement.Unknown
			}
			row := table.Verdicts(w, cluster)
			if row.Best != best {
				t.Fatalf("the best verdict is %v, not %v", best, row.Best)
			}
			for i, pool := range cluster.Pools {
				if row.On(i) != unshared[i] {
					t.Fatalf("the result on pool %d is %v, not %v", i, unshared[i], row.On(i))
				}
				doubts := placement.Admit(w, cluster).Doubts(pool)
				if len(doubts) > 0 && !slices.Contains(row.Candidates(), i) {
					t.Fatalf("pool %d is ruled out in spite of %v", i, doubts)
				}
			}
			for verdict := range placement.Blocked + 1 {
				var got, want []int
				for pool := range row.Where(func(r placement.Result) bool { return r.Verdict == verdict }) {
					got = append(got, pool)
				}
				for pool, result := range unshared {
					if result.Verdict == verdict {
						want = append(want, pool)
					}
				}
				if !slices.Equal(got, want) {
					t.Fatalf("the pools with the verdict %v are %v, not %v", verdict, want, got)
				}
			}
		}
	})
}

package policies

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

const (
	inputVersion = 1
	requiredKey  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredKey = "preferredDuringSchedulingIgnoredDuringExecution"
)

//go:embed input.schema.json
var schemaText []byte

func inputSchema() *ast.SchemaSet {
	schemas := ast.NewSchemaSet()
	schemas.Put(ast.SchemaRootRef, util.MustUnmarshalJSON(schemaText))
	return schemas
}

// WorkloadInput returns what a policy sees of a workload, as JSON-like data.
func WorkloadInput(w *model.Workload, cluster *model.Cluster) (any, error) {
	return ast.JSON((&inputs{withProof: true}).forWorkload(w, cluster, new(placement.Table).Verdicts(w, cluster)))
}

// PoolInput returns what a policy sees of a pool, as JSON-like data.
func PoolInput(pool *model.Pool, cluster *model.Cluster) (any, error) {
	return ast.JSON(new(inputs).forPool(pool, cluster))
}

// inputs builds what policies see. The parts that many workloads share are converted once.
type inputs struct {
	shared sync.Map
	// withProof is set when a policy mentions proven.
	// Others may compare whole verdicts, which one more field would break.
	withProof bool
}

type fields map[string]*ast.Term

func (f fields) term() *ast.Term {
	object := ast.NewObjectWithCapacity(len(f))
	for key, value := range f {
		object.Insert(ast.InternedTerm(key), value)
	}
	return ast.NewTerm(object)
}

func listOf[T any](items []T, convert func(T) *ast.Term) *ast.Term {
	return ast.ArrayTerm(list.Map(items, convert)...)
}

func stringsTerm(texts map[string]string) *ast.Term {
	converted := make(fields, len(texts))
	for key, text := range texts {
		converted[key] = ast.StringTerm(text)
	}
	return converted.term()
}

func once[K comparable](in *inputs, key K, build func() *ast.Term) *ast.Term {
	known, found := in.shared.Load(key)
	if !found {
		known, _ = in.shared.LoadOrStore(key, build())
	}
	term, _ := known.(*ast.Term)
	return term
}

func (in *inputs) forWorkload(w *model.Workload, cluster *model.Cluster, row *placement.Verdicts) ast.Value {
	return fields{
		"version":           ast.InternedTerm(inputVersion),
		"workload":          workloadTerm(w),
		"placement":         in.wholePlacement(w, cluster, row),
		"tolerationsByPool": in.answers(w, cluster),
		"cluster":           in.cluster(cluster),
	}.term().Value
}

// forBundle holds only what the bundled policies read: the workload and, if any has settings, the pools on which it
// lands or is missing.
func (in *inputs) forBundle(
	w *model.Workload, cluster *model.Cluster, row *placement.Verdicts, configured bool,
) ast.Value {
	input := fields{"workload": workloadTerm(w)}
	if configured {
		input["placement"] = in.placement(cluster, row, placement.Result.Lands, nil)
		input["tolerationsByPool"] = in.answers(w, cluster)
		input["cluster"] = in.cluster(cluster)
	}
	if configured && w.PerNode && w.Kind != "Pod" {
		input["blockedOn"] = blockedOn(cluster, row)
	}
	return input.term().Value
}

// blockedOn names the pools that can have nodes, and on which the workload cannot land.
func blockedOn(cluster *model.Cluster, row *placement.Verdicts) *ast.Term {
	var names []string
	for i := range row.Where(blocked) {
		if pool := cluster.Pools[i]; pool.NoNodes.IsZero() {
			names = append(names, pool.Name)
		}
	}
	return listOf(names, ast.StringTerm)
}

func blocked(r placement.Result) bool { return r.Verdict == placement.Blocked }

// wholePlacement holds every verdict, and says whether each rests on no doubt.
func (in *inputs) wholePlacement(w *model.Workload, cluster *model.Cluster, row *placement.Verdicts) *ast.Term {
	if !in.withProof {
		return once(in, row, func() *ast.Term { return in.placement(cluster, row, anyResult, nil) })
	}
	key := rowOf{row, model.Ceiling(placement.WorkloadDoubts(w)) == model.Error}
	return once(in, key, func() *ast.Term {
		// Workloads of any size share a row that blocks them for another reason, so their size must not count there.
		small := *w
		small.Needs = nil
		pod, smallPod := placement.Admit(w, cluster), placement.Admit(&small, cluster)
		return in.placement(cluster, row, anyResult, func(pool *model.Pool) bool {
			judged := pod
			if smallPod.On(pool).Verdict == placement.Blocked {
				judged = smallPod
			}
			return key.whole && len(judged.Doubts(pool)) == 0
		})
	})
}

func anyResult(placement.Result) bool { return true }

func (in *inputs) answers(w *model.Workload, cluster *model.Cluster) *ast.Term {
	key := tolerationsIn{cluster, listOf(knownTolerations(w), tolerationKey).String()}
	return once(in, key, func() *ast.Term { return answersTerm(w, cluster) })
}

func (in *inputs) forPool(pool *model.Pool, cluster *model.Cluster) ast.Value {
	return fields{
		"version": ast.InternedTerm(inputVersion),
		"pool":    poolTerm(pool),
		"cluster": in.cluster(cluster),
	}.term().Value
}

func (in *inputs) cluster(cluster *model.Cluster) *ast.Term {
	return once(in, cluster, func() *ast.Term {
		return fields{
			"name":   ast.StringTerm(cluster.Name),
			"closed": ast.BooleanTerm(cluster.Closed()),
			"pools":  listOf(cluster.Pools, poolTerm),
		}.term()
	})
}

// answersTerm maps pools to the indexes of the tolerations that match a lasting taint of theirs.
func answersTerm(w *model.Workload, cluster *model.Cluster) *ast.Term {
	byPool, tolerations := fields{}, knownTolerations(w)
	for _, pool := range cluster.Pools {
		var indexes []int
		for i := range tolerations {
			matches := func(t model.Taint) bool {
				return !t.Transient && placement.Tolerates(&tolerations[i], &t) == placement.Yes
			}
			if slices.ContainsFunc(pool.Taints, matches) {
				indexes = append(indexes, i)
				byPool[pool.Name] = listOf(indexes, ast.IntNumberTerm)
			}
		}
	}
	return byPool.term()
}

// tolerationsIn, rowOf and resultOn are keys of shared parts. A dump of a cluster has a row for each node.
type (
	tolerationsIn struct {
		cluster     *model.Cluster
		tolerations string
	}
	rowOf struct {
		row *placement.Verdicts
		// whole is set when nothing may still change the workload.
		whole bool
	}
	resultOn struct {
		pool              *model.Pool
		result            placement.Result
		withProof, proven bool
	}
)

func tolerationKey(t model.Toleration) *ast.Term {
	return ast.StringTerm(t.Operator.Text + " " + t.String())
}

// placement leaves out proven if isProven is nil.
func (in *inputs) placement(
	cluster *model.Cluster, row *placement.Verdicts,
	wanted func(placement.Result) bool, isProven func(*model.Pool) bool,
) *ast.Term {
	var cells []*ast.Term
	for i, result := range row.Where(wanted) {
		key := resultOn{pool: cluster.Pools[i], result: result, withProof: isProven != nil}
		key.proven = key.withProof && result.Verdict != placement.Unknown && isProven(key.pool)
		cells = append(cells, once(in, key, func() *ast.Term {
			cell := fields{
				"pool":    ast.StringTerm(cluster.Pools[i].Name),
				"verdict": ast.StringTerm(result.Verdict.String()),
			}
			if key.withProof {
				cell["proven"] = ast.BooleanTerm(key.proven)
			}
			if result.Evicts && result.Verdict != placement.Blocked {
				cell["evictedAfter"] = ast.IntNumberTerm(int(result.EvictedAfter))
			}
			return cell.term()
		}))
	}
	return ast.ArrayTerm(cells...)
}

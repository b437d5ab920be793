package placement

import (
	"strconv"
	"sync"

	"github.com/taintlint/taintlint/lint/model"
)

// Table remembers results. Most workloads of a repository are scheduled alike, and share a row.
// The zero Table is ready for use, from several goroutines.
type Table struct {
	mutex    sync.Mutex
	verdicts map[rowKey]*Verdicts
	indexes  map[*model.Cluster]*poolIndex
}

type rowKey struct {
	cluster    *model.Cluster
	scheduling string
}

// Verdicts judges a workload on every pool of a cluster. Workloads that are scheduled alike get the same pointer.
func (t *Table) Verdicts(workload *model.Workload, cluster *model.Cluster) *Verdicts {
	key, _ := keyBuffers.Get().(*keyBuffer)
	defer keyBuffers.Put(key)
	key.setScheduling(workload)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.verdicts == nil {
		t.verdicts, t.indexes = map[rowKey]*Verdicts{}, map[*model.Cluster]*poolIndex{}
	}
	index := t.indexes[cluster]
	if index == nil {
		index = newPoolIndex(cluster)
		t.indexes[cluster] = index
	}
	verdicts := t.verdicts[rowKey{cluster, string(*key)}]
	if verdicts == nil {
		pod := Admit(workload, cluster)
		pod.sizeless = true
		verdicts = newVerdicts(pod, index)
		t.verdicts[rowKey{cluster, string(*key)}] = verdicts
	}
	return index.sizes.apply(verdicts, workload)
}

// Likeness is equal for workloads that get the same Verdicts in every cluster.
func Likeness(w *model.Workload) string {
	key, _ := keyBuffers.Get().(*keyBuffer)
	defer keyBuffers.Put(key)
	key.setScheduling(w)
	key.flags(w.Resized.IsZero(), hasOverhead(w))
	for _, need := range w.Needs {
		key.texts(need.Resource, strconv.FormatInt(int64(need.Amount), 10))
	}
	return string(*key)
}

// keyBuffer separates its parts with bytes that valid UTF-8 never holds.
type keyBuffer []byte

var keyBuffers = sync.Pool{New: func() any { return new(keyBuffer) }}

// setScheduling encodes all that Admit and On read from a workload, positions and size aside.
func (k *keyBuffer) setScheduling(w *model.Workload) {
	*k = (*k)[:0]
	for _, each := range filters {
		each.key(k, w)
		*k = append(*k, 0xFD)
	}
}

func (k *keyBuffer) flags(flags ...bool) {
	for _, set := range flags {
		if set {
			*k = append(*k, 0xF8)
		}
		*k = append(*k, 0xF9)
	}
}

func (k *keyBuffer) texts(texts ...string) {
	for _, text := range texts {
		*k = append(append(*k, text...), 0xFA)
	}
}

func (k *keyBuffer) values(values ...model.Value) {
	for _, value := range values {
		*k = append(append(*k, value.Text...), 0xFA, byte(value.Type))
	}
}

func (k *keyBuffer) requirements(requirements []model.Requirement) {
	for _, r := range requirements {
		k.values(r.Key, r.Operator)
		k.values(r.Values...)
		*k = append(*k, 0xFB)
	}
	*k = append(*k, 0xFC)
}

func (k *keyBuffer) terms(terms []model.Term) {
	for _, term := range terms {
		k.flags(term.Partial)
		k.requirements(term.Expressions)
		k.requirements(term.Fields)
	}
}

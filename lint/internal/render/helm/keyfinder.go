package helm

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// keyFinder finds the key that sets a field of a remote chart's pod, by a render with a mark at each key that may.
// A rule asks it, after the session has ended.
type keyFinder struct {
	prober
	chart *chart
	releaseValues
	renders sync.Map
}

var markTexts = map[string]string{
	"tolerations":  `[{"key": %q, "operator": "Exists"}]`,
	"nodeSelector": `{%q: "x"}`,
	"affinity": `{"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": ` +
		`{"nodeSelectorTerms": [{"matchExpressions": [{"key": %q, "operator": "Exists"}]}]}}}`,
}

// mark returns a value for a field that holds a number, in a string if the chart takes one there.
func mark(field string, number int, now *document.Node) (value any) {
	text := fmt.Sprintf(markTexts[field], markText(number))
	if now.Is(model.String) {
		return text
	}
	_ = json.Unmarshal([]byte(text), &value) // the texts are fixed, and parse
	return value
}

// withMarks returns the output with a mark at each key, or nil.
func (f *keyFinder) withMarks(field string, keys []key) []worker.File {
	return parallel.Once(&f.renders, fmt.Sprint(field, keys), func() []worker.File {
		var marks []edit
		for i, each := range keys {
			marks = append(marks, edit{each, mark(field, i, f.values.Get(each...))})
		}
		return f.render(marks)
	})
}

// pod names a pod in a release's output. Its object's name may change with the values, so index counts those of its
// kind.
type pod struct {
	output, kind, name, part string
	index                    int
}

func (wanted pod) in(outputs []worker.File) *model.Workload {
	at := slices.IndexFunc(outputs, func(output worker.File) bool { return output.Name == wanted.output })
	if at < 0 {
		return nil
	}
	var alike []document.Document
	for chunk := range document.Split(outputs[at].Data) {
		docs, _ := chunk.Parse(wanted.output) // what a mark breaks, it does not reach
		alike = append(alike, slices.DeleteFunc(docs, func(doc document.Document) bool {
			return doc.Kind != wanted.kind
		})...)
	}
	index := slices.IndexFunc(alike, func(doc document.Document) bool { return doc.Object().Name == wanted.name })
	if index < 0 {
		index = wanted.index
	}
	if index >= len(alike) {
		return nil
	}
	found := workloads.Read(alike[index])
	if found == nil {
		found = workloads.ReadShaped(alike[index], alike[index].Object())
	}
	if at := slices.IndexFunc(found, func(w *model.Workload) bool { return w.Part == wanted.part }); at >= 0 {
		return found[at]
	}
	return nil
}

// marksOn returns the keys whose marks a workload has.
func marksOn(w *model.Workload, keys []key) (reached []key) {
	texts := list.Map(w.Tolerations, func(toleration model.Toleration) string { return toleration.Key.Text })
	entries := slices.Clone(w.NodeSelector)
	for _, term := range w.Required {
		entries = append(entries, term.Expressions...)
	}
	for _, entry := range entries {
		texts = append(texts, entry.Key.Text)
	}
	for i, each := range keys {
		if slices.Contains(texts, markText(i)) {
			reached = append(reached, each)
		}
	}
	return reached
}

// keyOf returns the key that sets a pod's field. searched is false if a render did not show the pod.
// The keys in use come first, since another one may replace what they give.
func (f *keyFinder) keyOf(wanted pod, field string) (found key, searched bool) {
	all := distinctKeys(slices.Concat(f.chart.declaredKeys(field), keysIn(f.given, nil, field)))
	inUse := list.Filter(all, func(each key) bool { return f.values.Get(each...).Filled() })
	searched = true
	for _, keys := range [][]key{inUse, all, f.guessedKeys(field)} {
		if len(keys) == 0 {
			continue
		}
		w := wanted.in(f.withMarks(field, keys))
		if w == nil {
			searched = false
			continue
		}
		reached := marksOn(w, keys)
		written := list.Without(reached, func(each key) bool { return f.given.Get(each...) == nil })
		if len(written) > 0 {
			return narrowest(written), true
		}
		if len(reached) > 0 {
			return narrowest(reached), true
		}
	}
	return nil, searched
}

package helm

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// prober learns which value reaches which pod. It renders a release again with a mark at each key that may, since
// templates pass values through helpers, merges and tpl, which their text does not show.
type prober struct {
	task chartTask
	// given are the release's layers, and values those over the chart's defaults.
	given, values *document.Node
	// declared holds, by field, the keys that the chart shows.
	declared  map[string][]key
	subcharts []key
	// later may be called after the session has ended.
	later tryFunc
	memo  sync.Map
}

type tryFunc = func(worker.Task, func(string) worker.Entry) (worker.Result, error)

var probedFields = []string{"tolerations", "nodeSelector", "affinity"}

const markPrefix = "taintlint-mark-"

var markPattern = regexp.MustCompile(markPrefix + `(\d+)`)

var markTexts = map[string]string{
	"tolerations":  `[{"key": %q, "operator": "Exists"}]`,
	"nodeSelector": `{%q: "x"}`,
	"affinity": `{"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": ` +
		`{"nodeSelectorTerms": [{"matchExpressions": [{"key": %q, "operator": "Exists"}]}]}}}`,
}

// mark returns a value for a field that holds a number, in a string if the chart takes one there.
func mark(field string, number int, now *document.Node) *document.Node {
	text := document.NewScalar(model.String, fmt.Sprintf(markTexts[field], markPrefix+strconv.Itoa(number)),
		model.Span{})
	if now.Is(model.String) {
		return text
	}
	docs, _ := document.ParseEmbedded(text) // the texts are fixed, and parse
	return docs[0].Root
}

// render returns the output with a mark at each key, or nil.
func (p *prober) render(try tryFunc, field string, keys []key) []worker.File {
	return parallel.Once(&p.memo, fmt.Sprint(field, keys), func() []worker.File {
		marked := p.given
		for i, each := range keys {
			marked = mergeValues(marked, each.layer(mark(field, i, p.values.Get(each...))))
		}
		task := p.task
		task.Values = render.JSON(marked)
		result, _ := try(task, nil) // without output, the key stays unknown
		return result.Files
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
	var texts []string
	for _, toleration := range w.Tolerations {
		texts = append(texts, toleration.Key.Text)
	}
	entries := slices.Clone(w.NodeSelector)
	for _, term := range w.Required {
		entries = append(entries, term.Expressions...)
	}
	for _, entry := range entries {
		texts = append(texts, entry.Key.Text)
	}
	for i, each := range keys {
		if slices.Contains(texts, markPrefix+strconv.Itoa(i)) {
			reached = append(reached, each)
		}
	}
	return reached
}

// keyOf returns the key that sets a pod's field. searched is false if a render did not show the pod.
// The keys in use come first, since another one may replace what they give.
func (p *prober) keyOf(wanted pod, field string) (found key, searched bool) {
	all := distinctKeys(slices.Concat(p.declared[field], keysIn(p.given, nil, field)))
	inUse := slices.DeleteFunc(slices.Clone(all), func(each key) bool { return !p.values.Get(each...).Filled() })
	searched = true
	for _, keys := range [][]key{inUse, all, guessedKeys(p.values, p.subcharts, field)} {
		if len(keys) == 0 {
			continue
		}
		w := wanted.in(p.render(p.later, field, keys))
		if w == nil {
			searched = false
			continue
		}
		reached := marksOn(w, keys)
		written := slices.DeleteFunc(slices.Clone(reached), func(each key) bool { return p.given.Get(each...) == nil })
		if len(written) > 0 {
			return narrowest(written), true
		}
		if len(reached) > 0 {
			return narrowest(reached), true
		}
	}
	return nil, searched
}

// unread returns the keys whose marks are nowhere in the output. It is not sure of them if there is no output, or if
// a template prints something else than before and no mark, since it may encode one.
func (p *prober) unread(try tryFunc, field string, keys []key, before []worker.File) (unread []key, sure bool) {
	outputs := p.render(try, field, keys)
	printed := map[string]bool{}
	sure = len(outputs) > 0
	for _, output := range outputs {
		marks := markPattern.FindAllSubmatch(output.Data, -1)
		for _, match := range marks {
			printed[string(match[1])] = true
		}
		same := func(was worker.File) bool { return was.Name == output.Name && bytes.Equal(was.Data, output.Data) }
		if len(marks) == 0 && output.Name != lookedUp {
			sure = sure && slices.ContainsFunc(before, same)
		}
	}
	for i, each := range keys {
		if !printed[strconv.Itoa(i)] {
			unread = append(unread, each)
		}
	}
	return unread, sure
}

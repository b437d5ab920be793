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
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// prober learns which value reaches which pod. It renders a release again with a mark at each key that may, since
// templates pass values through helpers, merges and tpl, which their text does not show.
type prober struct {
	task chartTask
	// given are the release's layers, and values those over the chart's defaults.
	given, values *document.Node
	// declared holds, by field, the keys that the chart shows, if a part of it is remote.
	declared  map[string][]key
	subcharts []key
	// later may be called after the session has ended.
	later tryFunc
	memo  sync.Map
}

type tryFunc = func(worker.Task, func(string) worker.Entry) (worker.Result, error)

var probedFields = []string{"tolerations", "nodeSelector", "affinity"}

func markText(number int) string { return "taintlint-mark-" + strconv.Itoa(number) + "x" }

var markTexts = map[string]string{
	"tolerations":  `[{"key": %q, "operator": "Exists"}]`,
	"nodeSelector": `{%q: "x"}`,
	"affinity": `{"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": ` +
		`{"nodeSelectorTerms": [{"matchExpressions": [{"key": %q, "operator": "Exists"}]}]}}}`,
}

// mark returns a value for a field that holds a number, in a string if the chart takes one there.
func mark(field string, number int, now *document.Node) *document.Node {
	text := document.NewScalar(model.String, fmt.Sprintf(markTexts[field], markText(number)), model.Span{})
	if now.Is(model.String) {
		return text
	}
	docs, _ := document.ParseEmbedded(text) // the texts are fixed, and parse
	return docs[0].Root
}

// render returns the output with one more layer of values, or nil.
func (p *prober) render(try tryFunc, layer *document.Node) []worker.File {
	task := p.task
	task.Values = render.JSON(mergeValues(p.given, layer))
	result, _ := try(task, nil) // without output, nothing is learned
	outputs, _ := withoutLookedUp(result.Files)
	return outputs
}

// withMarks returns the output with a mark at each key, or nil.
func (p *prober) withMarks(field string, keys []key) []worker.File {
	return parallel.Once(&p.memo, fmt.Sprint(field, keys), func() []worker.File {
		var marks *document.Node
		for i, each := range keys {
			marks = mergeValues(marks, each.layer(mark(field, i, p.values.Get(each...))))
		}
		return p.render(p.later, marks)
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
func (p *prober) keyOf(wanted pod, field string) (found key, searched bool) {
	all := distinctKeys(slices.Concat(p.declared[field], keysIn(p.given, nil, field)))
	inUse := list.Filter(all, func(each key) bool { return p.values.Get(each...).Filled() })
	searched = true
	for _, keys := range [][]key{inUse, all, guessedKeys(p.values, p.subcharts, field)} {
		if len(keys) == 0 {
			continue
		}
		w := wanted.in(p.withMarks(field, keys))
		if w == nil {
			searched = false
			continue
		}
		reached := marksOn(w, keys)
		written := list.Without(reached, func(each key) bool { return p.given.Get(each...) == nil })
		if len(written) > 0 {
			return narrowest(written), true
		}
		if len(reached) > 0 {
			return narrowest(reached), true
		}
	}
	return nil, searched
}

// hasMark reports whether a mark is printed.
func hasMark(outputs []worker.File, number int) bool {
	text := []byte(markText(number))
	return slices.ContainsFunc(outputs, func(output worker.File) bool { return bytes.Contains(output.Data, text) })
}

// changed returns a layer in which each value keeps its shape and has other scalars. Its texts end in its own mark.
func changed(values []schedulingValue) (layer *document.Node) {
	for i, v := range values {
		layer = mergeValues(layer, v.key.layer(v.Value.Map(func(node *document.Node) *document.Node {
			switch node.Type {
			case model.String, model.Hole:
				node.Text += markText(i)
			case model.Bool:
				node.Text = strconv.FormatBool(!node.True())
			case model.Number:
				number, _ := node.Int()
				node.Text = strconv.FormatInt(number+1, 10)
			}
			return node
		})))
	}
	return layer
}

// unmarked returns the values whose marks are not printed.
func unmarked(values []schedulingValue, outputs []worker.File) (rest []schedulingValue) {
	for i, v := range values {
		if !hasMark(outputs, i) {
			rest = append(rest, v)
		}
	}
	return rest
}

var checksum = regexp.MustCompile(`[0-9a-f]{32,}`)

// isSameOutput passes over checksums, which many charts take of all their values.
func isSameOutput(a, b worker.File) bool {
	if a.Name != b.Name {
		return false
	}
	return bytes.Equal(a.Data, b.Data) || bytes.Equal(checksum.ReplaceAll(a.Data, nil), checksum.ReplaceAll(b.Data, nil))
}

// withoutEffect returns the values whose change leaves the output as it was.
// It changes them all at once, and tries again with fewer if something else than their marks is printed.
func (p *prober) withoutEffect(try tryFunc, values []schedulingValue, before []worker.File) []schedulingValue {
	if len(values) == 0 {
		return nil
	}
	after := p.render(try, changed(values))
	switch rest := unmarked(values, after); {
	case slices.EqualFunc(before, after, isSameOutput):
		return values
	case len(rest) < len(values):
		return p.withoutEffect(try, rest, before)
	case len(values) == 1:
		return nil
	}
	half := len(values) / 2
	return slices.Concat(p.withoutEffect(try, values[:half], before), p.withoutEffect(try, values[half:], before))
}

// isFallback reports whether a value may be printed once the user's other values for the same field are gone.
func (p *prober) isFallback(try tryFunc, v schedulingValue, others []schedulingValue) bool {
	var removed *document.Node
	for _, other := range others {
		if other.meant == v.meant && other.Value.Filled() {
			removed = mergeValues(removed, other.key.layer(document.NewScalar(model.Null, "", model.Span{})))
		}
	}
	if removed == nil || !sets(v.Key.Text, v.meant) {
		return false
	}
	outputs := p.render(try, mergeValues(removed, changed([]schedulingValue{v})))
	return len(outputs) == 0 || hasMark(outputs, 0)
}

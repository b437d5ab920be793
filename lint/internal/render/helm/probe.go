package helm

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// prober learns which values have an effect. It renders a release again with numbered marks in them, since templates
// pass values through helpers, merges and tpl, which their text does not show.
type prober struct {
	task chartTask
	try  func(worker.Task, func(string) worker.Entry) (worker.Result, error)
}

// edit is plain data to lay over a release's values, at a key.
type edit struct {
	key   key
	value any
}

func (e edit) apply(values map[string]any) {
	for _, step := range e.key[:len(e.key)-1] {
		below, isMap := values[step].(map[string]any)
		if !isMap {
			below = map[string]any{}
			values[step] = below
		}
		values = below
	}
	old, wasMap := values[e.key.last()].(map[string]any)
	values[e.key.last()] = e.value
	if top, isMap := e.value.(map[string]any); isMap && wasMap {
		values[e.key.last()] = loader.MergeMaps(old, top)
	}
}

// render returns the output with some edits, or nil.
func (p prober) render(edits []edit) []worker.File {
	values := map[string]any{}
	_ = json.Unmarshal(p.task.Values, &values) // they were encoded here
	for _, each := range edits {
		each.apply(values)
	}
	p.task.Values, _ = json.Marshal(values) // plain data always has an encoding
	result, _ := p.try(p.task, nil)         // without output, nothing is learned
	outputs, _ := withoutLookedUp(result.Files)
	return outputs
}

func markText(number int) string { return "taintlint-mark-" + strconv.Itoa(number) + "x" }

var anyMark = regexp.MustCompile(`taintlint-mark-\d+x`)

// splitByMark returns the values whose marks are printed, and the others.
func splitByMark(values []schedulingValue, outputs []worker.File) (marked, unmarked []schedulingValue) {
	printed := map[string]bool{}
	for _, output := range outputs {
		for _, mark := range anyMark.FindAll(output.Data, -1) {
			printed[string(mark)] = true
		}
	}
	for i, v := range values {
		if printed[markText(i)] {
			marked = append(marked, v)
		} else {
			unmarked = append(unmarked, v)
		}
	}
	return marked, unmarked
}

// changed returns edits by which each value keeps its shape and has other scalars. Its texts end in its own mark.
func changed(values []schedulingValue) (edits []edit) {
	for i, v := range values {
		other := v.Value.Map(func(node *document.Node) *document.Node {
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
		})
		edits = append(edits, edit{v.key, other.Plain()})
	}
	return edits
}

var checksum = regexp.MustCompile(`[0-9a-f]{32,}`)

// isSameOutput passes over checksums, which many charts take of all their values.
func isSameOutput(a, b worker.File) bool {
	plain := func(file worker.File) []byte { return checksum.ReplaceAll(file.Data, nil) }
	isSame := bytes.Equal(a.Data, b.Data) || bytes.Equal(plain(a), plain(b))
	return a.Name == b.Name && isSame
}

// withoutEffect returns the values whose change leaves the output as it was.
// It changes them all at once, and tries again with fewer if something else than their marks is printed.
func (p prober) withoutEffect(values []schedulingValue, before []worker.File) []schedulingValue {
	if len(values) == 0 {
		return nil
	}
	after := p.render(changed(values))
	switch marked, rest := splitByMark(values, after); {
	case slices.EqualFunc(before, after, isSameOutput):
		return values
	case len(marked) > 0:
		return p.withoutEffect(rest, before)
	case len(values) == 1:
		return nil
	}
	half := len(values) / 2
	return slices.Concat(p.withoutEffect(values[:half], before), p.withoutEffect(values[half:], before))
}

// fallbacks returns those of some values for a field that may be printed once the user's others for it are gone.
func (p prober) fallbacks(field string, values, others []schedulingValue) []schedulingValue {
	values = list.Filter(values, func(v schedulingValue) bool { return v.meant == field && v.key.sets(field) })
	others = list.Filter(others, func(v schedulingValue) bool { return v.meant == field && v.Value.Filled() })
	if len(values) == 0 || len(others) == 0 {
		return nil
	}
	removed := list.Map(others, func(other schedulingValue) edit { return edit{key: other.key} })
	outputs := p.render(slices.Concat(removed, changed(values)))
	if len(outputs) == 0 {
		return values
	}
	marked, _ := splitByMark(values, outputs)
	return marked
}

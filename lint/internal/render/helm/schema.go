package helm

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

const schemaFile = "values.schema.json"

// violations returns the values that the schemas of the chart and its subcharts refuse.
func (r *rendering) violations(task chartTask) (found []violation) {
	if len(r.chart.schemas) == 0 || r.skipsSchema {
		return nil
	}
	needed := []string{"Chart.yaml", "requirements.yaml", "values.yaml"}
	isNeeded := func(file worker.File) bool { return slices.Contains(needed, path.Base(file.Name)) }
	task.Files = append(list.Filter(task.Files, isNeeded), r.chart.schemas...)
	// The render says what is wrong with a chart that does not load.
	if result, _ := r.Try(schemaTask{task}, nil); len(result.Files) > 0 {
		_ = json.Unmarshal(result.Files[0].Data, &found) // the task has just encoded it
	}
	return found
}

// refuseValues reports the violations that hold whatever the files leave unknown, since Helm then renders nothing.
// It returns the ignored values that are not reported with them.
func (r *rendering) refuseValues(task chartTask, ignored []render.Loss) []render.Loss {
	isFinal := !r.IsLoneChart() && len(r.Route.Doubts) == 0 && r.chart.isWhole()
	for _, v := range r.violations(task) {
		at, isOwn := placeOf(v.Key, r.values)
		written, _ := valueAt(v.Key, r.given)
		// An empty value and a map may be filled in by whoever installs the chart.
		isWritten := written.Present() && !written.Empty() && !written.Is(model.Map)
		isOwnUnknownKey := v.IsUnknownKey && isOwn
		isProven := isFinal || isWritten || isOwnUnknownKey
		if !isProven || v.mayRestOnHole(r.values) {
			if r.ChecksSchemas {
				why := "the schema refuses the value at /" + strings.Join(v.Key, "/")
				r.Note(r.Start(path.Join(r.chart.dir, schemaFile)), why)
			}
			continue
		}
		isUnderIt := func(loss render.Loss) bool {
			return v.IsUnknownKey && strings.HasPrefix(loss.Field+".", v.Key.String()+".")
		}
		meant := list.FlatMap(list.Filter(ignored, isUnderIt), func(loss render.Loss) []string { return loss.Instead })
		if v.Meant != "" {
			meant = []string{v.Meant}
		}
		ignored = list.Without(ignored, isUnderIt)
		help := "correct it, as the chart's " + schemaFile + " says"
		if len(meant) > 0 {
			help = "the chart reads " + strings.Join(list.Distinct(meant), ", ") + "; rename or move it"
		}
		why := cmp.Or(v.Key.String(), "the top of the values") + " " + v.Why + ", by the chart's schema"
		r.Route = r.Route.Doubting(r.Refuse("Helm", cmp.Or(at, r.Owner.Span), why, model.Advice(help)))
	}
	return ignored
}

// mayRestOnHole reports whether a value that is not known may be what a schema refuses.
func (v violation) mayRestOnHole(values *document.Node) (found bool) {
	if v.IsUnknownKey && v.DecidedBy == len(v.Key) {
		return document.HasHole(v.Key.last())
	}
	deciding, _ := valueAt(v.Key[:v.DecidedBy], values)
	deciding.Map(func(node *document.Node) *document.Node {
		// Helm validates what it leaves for tpl as the text that it is.
		if node.Incomplete() && !isForTpl(node.Text) {
			found = true
		}
		return node
	})
	return found
}

// valueAt follows a key through maps and lists, and returns the position of its last step too.
func valueAt(k key, node *document.Node) (*document.Node, model.Span) {
	var at model.Span
	for _, step := range k {
		index, err := strconv.Atoi(step)
		switch field := node.Field(step); {
		case field != nil:
			node, at = field.Value, field.Key.Span
		case err == nil && index < len(node.List()):
			node, at = node.Items[index], node.Items[index].Span
		default:
			return nil, model.Span{}
		}
	}
	return node, at
}

// placeOf returns where the user wrote a key, or else the nearest one above it.
func placeOf(k key, values *document.Node) (at model.Span, isOwn bool) {
	for length := len(k); length > 0; length-- {
		if _, at := valueAt(k[:length], values); !at.IsZero() && !source.IsRemote(at.File) {
			return at, length == len(k)
		}
	}
	return model.Span{}, false
}

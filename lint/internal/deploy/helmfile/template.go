package helmfile

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/internal/deploy/helmfile/gotmpl"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// scope is what a template sees.
type scope struct {
	environment
	// release is nil outside a release.
	release *document.Node
}

// task returns the task that runs a template in the scope.
func (sc scope) task(name, text, dir string) gotmpl.Task {
	task := gotmpl.Task{
		Name: name, Text: text, Dir: dir, Environment: sc.name, KubeContext: sc.kubeContext, Namespace: sc.namespace,
		Labels: render.JSON(hidingSecrets(picked(sc.release.Get("labels"), gotmpl.AllValues))),
	}
	if sc.release != nil {
		text := func(key string) string { return sc.release.Get(key).Scalar().Text }
		task.Release = map[string]string{
			"Name": text("name"), "Namespace": text("namespace"), "Chart": text("chart"),
			"ChartVersion": text("version"), "KubeContext": text("kubeContext"),
		}
	}
	return task
}

// picked returns a map with some keys of the values, which may be absent.
func picked(values *document.Node, keys ...string) *document.Node {
	if values.Is(model.Map) && slices.Contains(keys, gotmpl.AllValues) {
		return values
	}
	isAsked := func(field document.Field) bool { return slices.Contains(keys, field.Key.Text) }
	return document.NewMap(values.Scalar().Span, list.Filter(values.Entries(), isAsked)...)
}

// hidingSecrets makes a hole of each value that is encrypted, or is fetched by a ref+ address.
func hidingSecrets(values *document.Node) *document.Node {
	return holesWhere(values, func(node *document.Node) bool {
		isValsAddress := strings.Contains(node.Text, "ref+") && strings.Contains(node.Text, "://")
		return node.Text == document.Encrypted || isValsAddress
	})
}

func hole(at model.Span) *document.Node {
	return document.NewScalar(model.Hole, gotmpl.Hole+"value", at)
}

// holesWhere makes holes of some scalars.
func holesWhere(values *document.Node, isUnknown func(*document.Node) bool) *document.Node {
	return values.ReplaceScalars(func(node *document.Node) *document.Node {
		if isUnknown(node) {
			return hole(node.Span)
		}
		return node
	})
}

// inputs are what a template has read.
type inputs struct {
	files []string
	// values is nil if it reads nothing of its scope.
	values *document.Node
}

// execute runs a template. It returns the doubt if that failed.
func execute(
	s *render.Step, text, dir string, sc scope, at model.Span,
) (out gotmpl.Output, read inputs, failure *model.Doubt) {
	result, err := s.Try(sc.task(path.Base(at.File), text, dir), func(name string) worker.Entry {
		if keys, asks := gotmpl.Asked(name); asks {
			read.values = picked(sc.all(), keys...)
			answer := document.NewList(at, read.values)
			if sc.defaults != nil {
				answer.Items = append(answer.Items, picked(sc.values, keys...))
			}
			return worker.Entry{Exists: true, Data: render.JSON(hidingSecrets(answer))}
		}
		if name == "" || source.MountOf(path.Clean(name)) != source.MountOf(dir) {
			return worker.Entry{}
		}
		name = s.Resolve(name, ".")
		switch {
		case name == "":
			return worker.Entry{}
		case s.IsDir(name):
			return worker.Entry{Exists: true, IsDir: true, Data: []byte(strings.Join(namesIn(s.Session, name), "\n"))}
		case len(s.Confidential().Text(s.Shown(name)).Values()) > 0:
			return worker.Entry{Exists: true, Data: []byte(gotmpl.Hole + "secret")}
		}
		read.files = append(read.files, name)
		return worker.Entry{Exists: true, Data: s.Text(name)}
	})
	if err == nil && result.Failure == "" {
		err = json.Unmarshal(result.Files[0].Data, &out)
	}
	if err != nil {
		result.Failure = err.Error()
	}
	if result.Failure != "" {
		why, _, _ := strings.Cut(confidential.Scrub(result.Failure, s.Confidential().Values(sc.all())), "\n")
		reason := "it does not render in the environment " + sc.name + ": " + strings.TrimPrefix(why, "template: ")
		failure = new(render.Unplaced(render.Template, at, reason))
	}
	return out, read, failure
}

// rendered is the YAML that a text gives.
type rendered struct {
	roots   []*document.Node
	guesses []guess
	failure *model.Doubt
	// readsScope is set if another scope may give another text.
	readsScope bool
}

// renderYAML runs a template that starts on a line of a file, and parses its output.
func renderYAML(s *render.Step, text, dir string, sc scope, start model.Span) rendered {
	out, read, failure := execute(s, text, dir, sc, start)
	if failure != nil {
		return rendered{failure: failure}
	}
	places := newSourceMap(text, out, start)
	result := parseYAML(out.Text, model.Span{File: start.File, Line: 1})
	if result.failure != nil {
		at, _ := places.written(result.failure.Span)
		why := "what it gives in the environment " + sc.name + " does not parse"
		return rendered{failure: new(render.Unplaced(render.Template, at, why))}
	}
	sources := []*document.Node{read.values}
	for _, name := range slices.Compact(read.files) {
		if render.IsYAML(name) {
			sources = append(sources, s.Root(name))
		}
	}
	for i, root := range result.roots {
		result.roots[i] = places.locate(root, sources)
	}
	result.guesses, result.readsScope = places.guesses(), read.values != nil
	return result
}

func parseYAML(text string, start model.Span) (result rendered) {
	for chunk := range document.Split([]byte(text)) {
		chunk.Line += start.Line - 1
		docs, failure := chunk.Parse(start.File)
		if failure != nil {
			return rendered{failure: new(render.Unplaced(render.FailedBuild, failure.Span, failure.Reason))}
		}
		for _, doc := range docs {
			if doc.Template {
				const why = "it is a template, and its name does not end in .gotmpl"
				return rendered{failure: new(render.Unplaced(render.Template, doc.Root.Span, why))}
			}
			result.roots = append(result.roots, doc.Root)
		}
	}
	return result
}

package render

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/model"
)

// Release is a release that the config lists. Its paths are those of the tree.
type Release struct {
	Chart, Name, Namespace string
	Values                 []string
	Unit                   string
	At                     model.Span
}

// release is one use of a chart.
type release struct {
	// chart is nil if it is not here. source names it.
	chart  *chart
	source string
	name   string
	// owner is the object that asks for the release, and at its field that names the chart.
	owner model.Object
	at    model.Span
	// layers are the values on top of the chart's own, lowest first.
	layers []*document.Node
	route  Route
	// keepAll emits objects of every kind, and follows none.
	keepAll bool
}

func (rel *release) add(values *document.Node) {
	if values.Is(model.Map) {
		rel.layers = append(rel.layers, values)
	}
	rel.route.Partial = rel.route.Partial || values.Present() && hasHole(values)
}

// addText adds values that are YAML in a string.
func (rel *release) addText(s *step, text *document.Node) {
	docs, failure := document.ParseEmbedded(text)
	if text.Is(model.Hole) && (len(docs) == 0 || !docs[0].Root.Is(model.Map)) {
		rel.unplaced(s, text.Span, "these values are not known until they are applied")
	}
	if failure != nil {
		rel.lacks(s, failure.Span, "these values do not parse: "+failure.Reason)
	}
	for _, doc := range docs {
		rel.add(doc.Root)
		rel.route.Partial = rel.route.Partial || doc.Template
	}
}

// addFile adds the values file that a node names, if it names one.
func (rel *release) addFile(s *step, dir string, reference *document.Node) {
	if !reference.Present() {
		return
	}
	name := s.resolve(dir, reference.Text)
	if document.HasHole(reference.Text) {
		rel.unplaced(s, reference.Span, "the files do not tell which values file "+reference.Text+" is")
		return
	}
	if !s.Tree.IsFile(name) {
		rel.lacks(s, reference.Span, "the values file "+reference.Text+" is not in the repository")
		return
	}
	file := s.parse(name)
	if file.failure != nil {
		rel.lacks(s, reference.Span, "the values file "+reference.Text+" does not parse")
		return
	}
	s.used, rel.route.Entries = append(s.used, s.shown(name)), append(slices.Clip(rel.route.Entries), s.shown(name))
	for _, doc := range file.docs {
		rel.add(doc.Root)
		if doc.Template && len(doc.Root.Fields) == 0 || doc.Root.Is(model.Hole) {
			rel.unplaced(s, reference.Span, "the values file "+reference.Text+" is a template")
		}
		rel.route.Partial = rel.route.Partial || doc.Template
	}
}

func (rel *release) unplaced(s *step, at model.Span, reason string) {
	rel.route.Unplaced = true
	rel.lacks(s, at, reason+", so its pods are not placed")
}

func (rel *release) lacks(s *step, at model.Span, reason string) {
	rel.route.Partial = true
	s.note(at, reason)
}

func (s *step) configured(given Release) {
	rel := release{chart: s.localChart(s.resolve(".", given.Chart)), source: given.Chart, name: given.Name, at: given.At}
	rel.owner = model.Object{Kind: "Release", Name: given.Name, Namespace: given.Namespace, Span: given.At}
	rel.route = Route{Unit: given.Unit, Namespace: given.Namespace}.through(given.At, "release "+given.Name)
	for _, name := range given.Values {
		rel.addFile(s, ".", document.NewScalar(model.String, name, given.At))
	}
	s.release(rel)
}

func (s *step) release(rel release) {
	if rel.chart == nil {
		s.note(rel.at, "the chart "+rel.source+" is not in the repository, so only its values are checked")
		s.emitValues(rel, rel.layers)
		s.unresolved = append(s.unresolved, rel.source)
		return
	}
	c, layers := rel.chart, slices.Concat(rel.chart.defaults(s.renderer), rel.layers)
	if rel.at.IsZero() {
		rel.at = s.start(c.file())
		rel.owner = model.Object{Kind: "Chart", Name: rel.name, Span: rel.at}
	}
	job := worker.Job{Chart: c.files, Release: rel.name, Namespace: cmp.Or(rel.route.Namespace, "default"), Values: asJSON(merged(rel.layers))}
	if rel.name == "" || document.HasHole(rel.name) {
		job.Release = c.metadata.Str("name")
	}
	result := s.job(job, nil, rel.at, "the chart "+s.shown(c.dir))
	if len(result.Files) == 0 && result.Failure != "" {
		for _, t := range c.allTemplates() {
			s.unjudged = append(s.unjudged, t.file)
		}
		s.used = append(s.used, s.shown(c.file()), s.shown(c.dir+"/values.yaml"))
		s.emitValues(rel, layers)
		return
	}
	s.used, rel.route.Partial = append(s.used, c.judged(s.renderer)...), rel.route.Partial || result.Failure != ""
	values := merged(layers)
	for _, dependency := range c.absent {
		s.absentSubchart(rel, dependency, values, layers)
	}
	index, losses := indexValues(values), slices.Concat(replacedIn(values, layers), c.ignoredIn(values, nil, result.Files, aliasedIn(values)))
	losses = slices.DeleteFunc(losses, func(loss Loss) bool {
		return slices.ContainsFunc(s.objects, func(o Object) bool { return o.has(loss) })
	})
	first := len(s.objects)
	for _, output := range result.Files {
		s.emitOutput(rel, output, index, losses)
	}
	if len(s.objects) == first && len(losses) > 0 {
		s.objects = append(s.objects, Object{Document: document.Document{Root: document.NewMap(rel.at)}, Release: &rel.owner, Losses: losses})
	}
}

func (o Object) has(loss Loss) bool {
	return slices.ContainsFunc(o.Losses, func(other Loss) bool { return other.Span == loss.Span })
}

func (s *step) emitValues(rel release, layers []*document.Node) {
	values := merged(layers)
	s.objects = append(s.objects, Object{Document: document.Document{Root: values}, Route: rel.route, Release: &rel.owner, Losses: replacedIn(values, layers)})
}

// absentSubchart leaves the values of a remote dependency to be found by their shape.
func (s *step) absentSubchart(rel release, dependency, values *document.Node, layers []*document.Node) {
	for condition := range strings.SplitSeq(dependency.Str("condition"), ",") {
		if enabled := values.Get(strings.Split(strings.TrimSpace(condition), ".")...).Scalar(); enabled.Type == model.Bool && !enabled.True() {
			return
		}
	}
	s.note(dependency.Span, fmt.Sprintf("the subchart %s is not in the repository, so only its values are checked", dependency.Str("name")))
	var own []*document.Node
	for _, layer := range layers {
		part := layer.Copy()
		part.Fields = slices.DeleteFunc(part.Fields, func(f document.Field) bool { return f.Key.Text != keyOf(dependency) && f.Key.Text != "global" })
		own = append(own, part)
	}
	s.emitValues(rel, own)
}

// asksTheCluster finds scheduling fields that depend on which APIs a cluster has.
var asksTheCluster = regexp.MustCompile(`\.Capabilities\.APIVersions.*\s*(tolerations:|nodeSelector:|affinity:|- key:)`)

func (s *step) emitOutput(rel release, output worker.File, index *valueIndex, losses []Loss) {
	source, holder := rel.chart.template(output.Name)
	locator := templateLocator{template: source, chart: rel.chart, values: index, output: output.Data, fallback: derived(s.start(holder.file()))}
	rel.route.Partial = rel.route.Partial || source != nil && bytes.Contains(source.text, []byte("APIVersions")) && asksTheCluster.Match(source.text)
	for chunk := range document.Split(output.Data) {
		if !rel.keepAll && !s.Matters(chunk) {
			continue
		}
		docs, failure := chunk.Parse(output.Name)
		if failure != nil {
			at := locator.line(failure.Span.Line)
			s.unread = append(s.unread, model.Unread{
				Span: at, Reason: "what this template gives does not parse: " + failure.Reason, Help: "run helm template to see its output",
				Broken: !rel.route.Partial && !failure.Template && len(rel.layers) > 0,
			})
		}
		for _, doc := range docs {
			object := Object{Document: doc, Route: rel.route, Losses: losses}
			for _, at := range locator.locate(doc) {
				object.Route = object.noting(at, "set here")
			}
			if rel.route.Namespace == "" { // "default" only stood in for it
				forgetNamespace(doc)
			}
			if rel.keepAll {
				s.objects = append(s.objects, object)
			} else {
				s.deploy(object, nil)
			}
		}
	}
}

func forgetNamespace(doc document.Document) {
	if metadata := doc.Root.Get("metadata"); metadata.Str("namespace") == "default" {
		metadata.Fields = slices.DeleteFunc(metadata.Fields, func(f document.Field) bool { return f.Key.Text == "namespace" })
	}
}

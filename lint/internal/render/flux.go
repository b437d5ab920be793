package render

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// fluxPath returns the folder that a Kustomization deploys, or "" if it seems to be in another repository.
func (r *renderer) fluxPath(doc document.Document) string {
	spec := doc.Root.Get("spec")
	if written := spec.Get("path").Scalar(); path.Clean("./"+written.Text) != "." {
		return r.fromTop(doc, written.Text)
	}
	if spec.Str("sourceRef.name") == "flux-system" && spec.Get("path").Present() {
		return "."
	}
	return ""
}

// picked returns a map with some entries of another, under new names.
func picked(from *document.Node, names map[string]string) *document.Node {
	result := document.NewMap(from.Scalar().Span)
	for _, theirs := range sortedKeys(names) {
		if value := from.Get(theirs); value.Present() {
			result.Put(model.Literal(names[theirs]), value)
		}
	}
	return result
}

func (s *step) fluxKustomization(pointer Object) {
	spec, object, dir := pointer.Root.Get("spec"), pointer.Object(), s.fluxPath(pointer.Document)
	if dir == "" || !s.Tree.IsDir(dir) {
		s.note(object.Span, "the path of Kustomization "+object.Name+" is not in the repository")
		s.unapplied(spec.Get("patches").List(), pointer.Route)
		return
	}
	b := build{dir: dir, route: pointer.through(object.Span, "Flux Kustomization "+object.Name), extra: picked(spec, map[string]string{
		"targetNamespace": "namespace", "namePrefix": "namePrefix", "nameSuffix": "nameSuffix", "patches": "patches", "components": "components",
	})}
	// What could not be rendered above it leaves this build whole.
	b.route.Strict, b.route.Partial, b.route.Unplaced = true, false, false
	if post := spec.Get("postBuild"); post.Filled() {
		b.substitute = func(output []byte) []byte {
			return substitute(output, post.Get("substitute"), post.Get("substituteFrom").Filled())
		}
		for _, variable := range post.Get("substitute").Entries() {
			b.given = append(b.given, variable.Value)
		}
	}
	s.later(strings.Join([]string{"flux", pointer.Unit, dir, object.Namespace, object.Name}, "\n"), func(s *step) { s.build(b) })
}

var fluxVariable = regexp.MustCompile(`\$?\$\{(\w+)(?::?[=-]([^{}]*))?\}`)

// substitute fills in the variables that are given inline. A default counts only if no other source could set the variable.
func substitute(output []byte, variables *document.Node, hasOthers bool) []byte {
	var result []byte
	for chunk := range document.Split(output) {
		if chunk.Mentions("kustomize.toolkit.fluxcd.io/substitute: disabled") {
			result = append(result, chunk.Text...)
			continue
		}
		result = append(result, fluxVariable.ReplaceAllFunc(chunk.Text, func(hole []byte) []byte {
			parts := fluxVariable.FindSubmatch(hole)
			switch value := variables.Get(string(parts[1])); {
			case bytes.HasPrefix(hole, []byte("$$")):
			case value.Present() && (value.Text != "" || parts[2] == nil):
				return []byte(value.Text)
			case parts[2] != nil && !hasOthers:
				return parts[2]
			}
			return hole
		})...)
	}
	return result
}

func (s *step) fluxRelease(pointer Object, siblings func() []document.Document) {
	spec, object := pointer.Root.Get("spec"), pointer.Object()
	source := spec.At("chart.spec.chart").Scalar().Or(spec.At("chartRef.name").Scalar())
	if !source.Set() { // a patch
		s.objects = append(s.objects, Object{Document: pointer.Document, Route: pointer.Route, Fragment: true})
		return
	}
	rel := release{source: source.Text, at: source.Span, owner: object, route: pointer.through(object.Span, "HelmRelease "+object.Name)}
	rel.name = cmp.Or(spec.Str("releaseName"), strings.TrimPrefix(spec.Str("targetNamespace")+"-"+object.Name, "-"))
	rel.route.Strict, rel.route.Namespace = true, cmp.Or(spec.Str("targetNamespace"), object.Namespace)
	if kind := spec.Str("chart.spec.sourceRef.kind"); kind == "GitRepository" || kind == "Bucket" {
		rel.chart = s.localChart(s.fromTop(pointer.Document, source.Text))
	}
	for _, file := range spec.At("chart.spec.valuesFiles").List() {
		if rel.chart != nil {
			rel.addFile(s, ".", document.NewScalar(file.Type, cmp.Or(s.fromTop(pointer.Document, file.Text), s.resolve(rel.chart.dir, file.Text), file.Text), file.Span))
		}
	}
	var targeted []*document.Node
	for _, reference := range spec.Get("valuesFrom").List() {
		text := s.referencedValues(pointer, reference, siblings)
		switch target := reference.Get("targetPath").Scalar(); {
		case text == nil && !target.Set() && !reference.Get("optional").Scalar().True():
			rel.lacks(s, reference.Span, "the values in "+reference.Str("kind")+" "+reference.Str("name")+" are not in the repository")
		case text == nil:
			rel.route.Partial = rel.route.Partial || !target.Set()
		case target.Set():
			targeted = append(targeted, assignment(target, text, false))
		default:
			if rel.addText(s, text); text.Origin != nil {
				s.used = append(s.used, text.Span.File)
			}
		}
	}
	for _, layer := range append([]*document.Node{spec.Get("values")}, targeted...) {
		rel.add(layer)
	}
	for _, renderer := range spec.Get("postRenderers").List() {
		if at := spec.Field("postRenderers").Key.Span; s.unapplied(renderer.At("kustomize.patches").List(), rel.route) {
			rel.unplaced(s, at, "postRenderers are not applied")
		} else if rel.chart != nil {
			rel.lacks(s, at, "postRenderers are not applied")
		}
	}
	if len(pointer.Losses) > 0 || pointer.Root.Get("metadata", "annotations").Filled() {
		rel.route.Annotated = pointer.Document
		s.objects = append(s.objects, Object{Document: document.Document{Root: document.NewMap(object.Span)}, Release: &object, Losses: pointer.Losses})
	}
	s.queue(rel)
}

// referencedValues returns the text that an entry of valuesFrom names, or nil. The release's own build goes first, then plain files.
func (s *step) referencedValues(pointer Object, reference *document.Node, siblings func() []document.Document) *document.Node {
	name, key := reference.Get("name").Scalar().Text, cmp.Or(reference.Str("valuesKey"), "values.yaml")
	named := func(doc document.Document) bool {
		theirs, ours := doc.Object(), pointer.Object()
		return doc.Kind == reference.Str("kind") && theirs.Name == name && (theirs.Namespace == ours.Namespace || theirs.Namespace == "" || ours.Namespace == "")
	}
	var holders []document.Document
	if siblings != nil {
		holders = slices.DeleteFunc(slices.Clone(siblings()), func(doc document.Document) bool { return !named(doc) })
	}
	for i := 0; i < len(s.ValueHolders) && (len(holders) == 0 || siblings == nil); i++ {
		if file := s.ValueHolders[i]; bytes.Contains(s.text(file), []byte(name)) {
			holders = append(holders, slices.DeleteFunc(slices.Clone(s.parse(file).docs), func(doc document.Document) bool { return !named(doc) })...)
		}
	}
	if near := slices.IndexFunc(holders, func(doc document.Document) bool { return path.Dir(doc.File()) == path.Dir(pointer.File()) }); near >= 0 {
		holders = holders[near : near+1]
	}
	if len(holders) != 1 || holders[0].Root.Get("sops").Present() {
		return nil
	}
	return cmp.Or(holders[0].Root.Get("stringData", key), valuesText(holders[0], holders[0].Root.Get("data", key)))
}

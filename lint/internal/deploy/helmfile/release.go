package helmfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/model"
)

// job returns what the release deploys. It has no Inputs if the files do not tell its chart.
func (r *releaseSpec) job(s *render.Step) render.Job {
	name, chart := r.entry.Get("name").Scalar(), r.entry.Get("chart").Scalar()
	owner := model.Object{
		Kind: "Release", Name: name.Text, Namespace: r.entry.Str("namespace"), Span: name.Or(chart).Span,
	}
	what := "release " + name.Text
	if r.name != defaultEnvironment {
		what += " in the environment " + r.name
	}
	job := render.Job{
		Owner: owner, Route: r.route.Entering(s.Shown(r.file)).Through(owner.Span, what), Source: r.source(s),
	}
	if chart.Span.Derived { // a template may give many releases their charts
		job.Source.At = owner.Span
	}
	job.Route.Namespace = cmp.Or(r.entry.Str("forceNamespace"), owner.Namespace)
	for _, file := range r.entries {
		job.Route = job.Route.Entering(file)
	}
	if !chart.Set() {
		return job
	}
	r.doubtPrograms(s)
	if s.IsDir(job.Source.Dir) && !helm.IsChart(&s.Files, job.Source.Dir) { // helmfile takes a folder of manifests too
		if len(glob(s.Session, job.Source.Dir, "*.gotmpl")) > 0 {
			r.note(s, render.Partial(render.Template, chart.Span,
				"the .gotmpl manifests in "+chart.Text+" are not rendered"))
		}
		job.Inputs = kustomize.Inputs{Overlay: r.patches(s, r.scope())}
		job.Route = job.Route.Doubting(r.doubts...)
		return job
	}
	release := helm.NewRelease(s, name.Text, job.Source, owner, job.Route)
	release.SkipTestHooks()
	const skipsSchema = "skipSchemaValidation"
	if cmp.Or(r.entry.Get(skipsSchema), r.spec.Get("helmDefaults", skipsSchema)).Scalar().True() {
		release.SkipSchema()
	}
	for _, entry := range slices.Concat(r.entry.Get("valuesTemplate").List(), r.entry.Get("values").List()) {
		layers, files := r.layers(s, "values file", entry, r.scope())
		for _, file := range files {
			release.Route = release.Route.Entering(file)
		}
		for _, layer := range layers {
			release.Add(layer)
			r.given = mergeValues(r.given, layer)
		}
	}
	apiVersions := cmp.Or(r.entry.Get("apiVersions"), r.spec.Get("apiVersions")).Texts()
	release.ForKubernetes(cmp.Or(r.entry.Str("kubeVersion"), r.spec.Str("kubeVersion")), apiVersions)
	r.addSecrets(s, release)
	r.addSettings(s, release)
	sc := r.scope()
	sc.values = mergeValues(sc.values, r.given) // patches see the values of the release too
	overlay := r.patches(s, sc)
	release.Route = release.Route.Doubting(r.doubts...)
	if overlay == nil {
		return release.Job()
	}
	return kustomize.PostRender(release.Job(), overlay)
}

var changesOutput = regexp.MustCompile(`^(--set|--values|-f|--post-renderer)\b`)

// doubtPrograms doubts what changes the output and is not followed.
func (r *releaseSpec) doubtPrograms(s *render.Step) {
	program := cmp.Or(r.entry.Get("postRenderer"), r.spec.Get("helmDefaults", "postRenderer"))
	if program.Present() && program.Text != "" {
		why := "the post-renderer " + program.Text + " is not run, so its pods are not placed"
		r.note(s, render.Unplaced(render.Plugin, program.Span, why))
	}
	for _, key := range []string{"args", "syncArgs", "templateArgs"} {
		for _, arg := range r.spec.Get("helmDefaults", key).List() {
			if changesOutput.MatchString(arg.Text) {
				const why = "this argument for Helm is not applied, so its pods are not placed"
				r.note(s, render.Unplaced(render.UnknownInput, arg.Span, why))
			}
		}
	}
	for _, key := range []string{"values", "valuesTemplate", "set", "setString", "setTemplate"} {
		if list := r.entry.Get(key); list.Incomplete() {
			why := "the files do not tell its " + key + ", so its pods are not placed"
			r.note(s, render.Unplaced(render.UnknownInput, list.Span, why))
		}
	}
}

// layers reads an entry that is a map, or names files. It returns their shown names too.
func (r *releaseSpec) layers(
	s *render.Step, what string, entry *document.Node, sc scope,
) (layers []*document.Node, shown []string) {
	if entry.Is(model.Map) {
		return []*document.Node{hidingSecrets(asYAML12(entry))}, nil
	}
	entry = entry.Copy()
	entry.Text = r.entry.Str("valuesPathPrefix") + entry.Text
	files, doubt := r.find(s, what, entry, cmp.Or(r.entry.Get("missingFileHandler"), r.spec.Get("missingFileHandler")))
	if doubt != nil {
		r.doubts = append(r.doubts, *doubt)
	}
	for _, name := range files {
		file := readYAML(s, name, sc)
		if file.failure != nil {
			r.note(s, *file.failure)
			s.Unbuilt = append(s.Unbuilt, s.Shown(name))
			continue
		}
		shown = append(shown, s.Shown(name))
		for _, root := range file.roots {
			layers = append(layers, hidingSecrets(root))
		}
		for _, g := range file.guesses {
			r.note(s, g.doubt(file.roots...))
		}
	}
	s.Used = append(s.Used, shown...)
	return layers, shown
}

func (r *releaseSpec) addSecrets(s *render.Step, release *helm.Release) {
	for _, entry := range r.entry.Get("secrets").List() {
		layers, complete := r.secrets(s, entry)
		for _, layer := range layers {
			release.Add(layer)
		}
		if !complete {
			release.Doubt(entry.Span, "these secrets may give it more values")
		}
	}
}

// addSettings adds what helmfile passes as flags. Helm applies each --set before any --set-string, and --set-file last.
func (r *releaseSpec) addSettings(s *render.Step, release *helm.Release) {
	settings := slices.Concat(r.entry.Get("setTemplate").List(), r.entry.Get("set").List())
	for _, each := range settings {
		set(release, each, helm.SetTyped)
	}
	for _, each := range r.entry.Get("env").List() {
		release.Set(each.Get("name").Scalar(), hole(each.Span), helm.SetTyped)
	}
	for _, each := range r.entry.Get("setString").List() {
		set(release, each, helm.SetString)
	}
	for _, each := range settings {
		if file := each.Get("file"); file.Present() && each.Get("value").Scalar().Text == "" {
			text := hole(file.Span)
			name := s.Resolve(r.dir, file.Text)
			if name != "" && len(s.Confidential().Text(s.Shown(name)).Values()) == 0 {
				text = document.NewScalar(model.String, string(s.Text(name)), file.Span)
				text.Span.Derived = true
			}
			release.Set(each.Get("name").Scalar(), text, helm.SetLiteral)
		}
	}
}

var escaper = strings.NewReplacer("{", `\{`, "}", `\}`, ",", `\,`)

func set(release *helm.Release, setting *document.Node, mode helm.SetMode) {
	value := setting.Get("value")
	if value.Scalar().Text == "" {
		value = setting.Get("values")
	}
	if !value.Filled() {
		return
	}
	name := setting.Get("name").Scalar()
	name.Text = escaper.Replace(name.Text)
	release.Set(name, hidingSecrets(value).Map(func(node *document.Node) *document.Node {
		if node.Is(model.String) {
			node.Text = escaper.Replace(node.Text)
		}
		return node
	}), mode)
}

// patches returns the fields of a kustomization that applies the release's patches, or nil.
func (r *releaseSpec) patches(s *render.Step, sc scope) *document.Node {
	read := func(key string) (all []*document.Node) {
		for _, entry := range r.entry.Get(key).List() {
			layers, _ := r.layers(s, "patch", entry, sc)
			all = append(all, layers...)
		}
		return all
	}
	var patches, transformers []*document.Node
	for _, patch := range read("strategicMergePatches") {
		patches = append(patches, document.NewMap(patch.Span, field("patch", encoded(patch))))
	}
	for _, patch := range read("jsonPatches") {
		entry := deploy.Picked(patch, map[string]string{"target": "target"})
		operations := patch.Get("patch")
		if !operations.Is(model.List) {
			const why = "this patch has no list of operations, so its pods are not placed"
			r.note(s, render.Unplaced(render.UnknownInput, patch.Span, why))
			continue
		}
		entry.Fields = append(entry.Fields, field("patch", encoded(operations)))
		patches = append(patches, entry)
	}
	for _, transformer := range read("transformers") {
		transformers = append(transformers, encoded(transformer))
	}
	if len(patches)+len(transformers) == 0 {
		return nil
	}
	at := slices.Concat(patches, transformers)[0].Span
	return document.NewMap(at, field("patches", document.NewList(at, patches...)),
		field("transformers", document.NewList(at, transformers...)))
}

func field(key string, value *document.Node) document.Field {
	return document.Field{Key: model.Value{Text: key, Type: model.String, Span: value.Span}, Value: value}
}

// encoded returns a value as the text that a kustomization holds inline.
func encoded(value *document.Node) *document.Node {
	text := document.NewScalar(model.String, string(render.JSON(value)), value.Span)
	text.Origin = &document.Origin{Pieces: []document.Piece{{Span: value.Span}}, Encoded: value}
	return text
}

package kustomize

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// kustomization is a kustomization without what cannot be built offline.
type kustomization struct {
	dir, file string
	// root is nil if the file does not parse.
	root    *document.Node
	removed []removal
	// charts are the entries of helmCharts, which are rendered apart.
	charts []*document.Node
	// chartHomes holds the folder in which each of them is looked for.
	chartHomes map[*document.Node]string
}

// removal is an entry that was taken out of a kustomization.
type removal struct {
	model.Doubt
	name string
	// remote is set if it is kept elsewhere.
	remote render.Ref
	// makesObjects is set if it may add objects, and changesObjects if it may edit the others.
	makesObjects, changesObjects bool
}

func isKustomization(name string) bool { return slices.Contains(fileNames, path.Base(name)) }

func (k *kustomization) isComponent() bool { return k.root.Str("kind") == "Component" }

// FileIn returns the kustomization file of a folder, or "".
func FileIn(r *render.Files, dir string) string {
	for _, name := range fileNames {
		if file := path.Join(dir, name); r.Tree.IsFile(file) {
			return file
		}
	}
	return ""
}

// kustomizationOf returns a folder's kustomization. For a folder without one, it lists every manifest, as Flux does.
func kustomizationOf(r *render.Session, dir string) *kustomization {
	return render.Once(r, "kustomization "+dir, func(r *render.Session) *kustomization {
		k := &kustomization{dir: dir, file: FileIn(&r.Files, dir)}
		if k.file == "" {
			k.file = path.Join(dir, fileNames[0])
			k.root = generated(r, dir)
		} else if root := r.Root(k.file); root.Is(model.Map) {
			k.root = root.Copy()
			k.sanitize(r)
		}
		return k
	})
}

func generated(r *render.Session, dir string) *document.Node {
	at := r.Start(dir)
	resources := document.NewList(at)
	taken := map[string]bool{}
	for _, name := range r.Tree.Files(dir) {
		entry := name
		for above := path.Dir(name); above != dir && above != "."; above = path.Dir(above) {
			if FileIn(&r.Files, above) != "" {
				entry = above
			}
		}
		if taken[entry] {
			continue
		}
		if entry == name && !isManifest(r, name) {
			continue
		}
		taken[entry] = true
		resources.Items = append(resources.Items, document.NewScalar(
			model.String, strings.TrimPrefix(entry, dir+"/"), at,
		))
	}
	return document.NewMap(at, document.Field{Key: model.Literal("resources"), Value: resources})
}

// targets returns the files and folders that the kustomization takes objects from.
func (k *kustomization) targets(r *render.Session) []string {
	var targets []string
	for _, entry := range k.references() {
		if target := k.resolve(r, entry.Text); target != "" {
			targets = append(targets, target)
		}
	}
	return targets
}

func (k *kustomization) references() []*document.Node {
	return slices.Concat(k.list("resources"), k.list("bases"), k.list("components"))
}

func (k *kustomization) list(field string) []*document.Node { return k.root.Get(field).List() }

var remoteReference = regexp.MustCompile(
	`(?i)://|^git(@|::)|^[\w.-]+@[\w.-]+:|^(\w[\w-]*\.)+[a-z]{2,}[/:]|\?(ref|version)=`)

// pathFields are those of a kustomization whose entries may name a file or a URL, plug-ins aside.
// https://pkg.go.dev/sigs.k8s.io/kustomize/api/types#Kustomization
var pathFields = []string{
	"resources", "bases", "components", "crds", "configurations",
	"patches", "patchesStrategicMerge", "patchesJson6902", "replacements",
}

func (k *kustomization) isRemote(r *render.Session, reference *document.Node) bool {
	if !reference.Present() || strings.Contains(reference.Text, "\n") || !remoteReference.MatchString(reference.Text) {
		return false
	}
	return strings.Contains(reference.Text, "://") || k.resolve(r, reference.Text) == ""
}

// remove records that an entry of a field is taken out.
func (k *kustomization) remove(field, name string, doubt model.Doubt) {
	k.removed = append(k.removed, removal{
		Doubt: doubt, name: name,
		makesObjects:   field == "resources" || field == "bases" || field == "components" || field == "generators",
		changesObjects: field != "generators",
	})
}

func (k *kustomization) filter(field string, drop func(entry *document.Node) bool) {
	if list := k.root.Get(field); list.Is(model.List) {
		list = list.Copy()
		list.Items = slices.DeleteFunc(list.Items, drop)
		k.root.Put(model.Literal(field), list)
	}
}

// leftOutFields are rendered apart, or only check or annotate the output.
var leftOutFields = []string{"helmCharts", "helmChartInflationGenerator", "validators", "buildMetadata"}

// sanitize points remote entries at their fetched copies, and takes out what would reach for the network or run a
// program.
func (k *kustomization) sanitize(r *render.Session) {
	k.confine(r)
	unavailable := func(field string, entry *document.Node) bool {
		if entry.Is(model.Map) {
			entry = entry.Get("path")
		}
		if !k.isRemote(r, entry) {
			return k.removesOutOfReach(r, field, entry)
		}
		doubt := render.Partial(render.RemoteSource, entry.Span, entry.Text+" is remote")
		k.remove(field, entry.Text, r.Unfetched(doubt, refIn(field, entry.Text)))
		k.removed[len(k.removed)-1].remote = refIn(field, entry.Text)
		return true
	}
	for _, field := range pathFields {
		k.useFetched(r, field)
		k.filter(field, func(entry *document.Node) bool { return unavailable(field, entry) })
	}
	for _, field := range []string{"generators", "transformers"} {
		k.useFetched(r, field)
		k.filter(field, func(entry *document.Node) bool {
			return unavailable(field, entry) || k.removesPlugin(r, field, entry)
		})
	}
	// A generator's file is often kept out of git, and cannot move a pod.
	for _, field := range []string{"configMapGenerator", "secretGenerator"} {
		generators := document.NewList(k.root.Span)
		for _, each := range k.list(field) {
			generator := &kustomization{dir: k.dir, root: each.Copy()}
			for _, sources := range []string{"files", "envs"} {
				generator.filter(sources, func(entry *document.Node) bool {
					return k.isRemote(r, entry) || r.Resolve(k.dir, generatorFile(entry)) == ""
				})
			}
			generator.root.Fields = slices.DeleteFunc(generator.root.Fields, func(f document.Field) bool {
				return f.Key.Text == "env" && r.Resolve(k.dir, f.Value.Text) == ""
			})
			generators.Items = append(generators.Items, generator.root)
		}
		k.root.Put(model.Literal(field), generators)
	}
	k.charts = slices.Concat(k.list("helmCharts"), k.legacyCharts(), k.charts)
	k.chartHomes = map[*document.Node]string{}
	for _, entry := range k.charts {
		k.chartHomes[entry] = k.chartHome(entry)
	}
	k.root.Fields = slices.DeleteFunc(k.root.Fields, func(f document.Field) bool {
		if f.Key.Text == "openapi" {
			return unavailable("openapi", f.Value)
		}
		return slices.Contains(leftOutFields, f.Key.Text)
	})
}

// removesOutOfReach reports whether an entry names a path that kustomize may find, and that cannot be read here.
func (k *kustomization) removesOutOfReach(r *render.Session, field string, entry *document.Node) bool {
	if !entry.Present() || strings.Contains(entry.Text, "\n") || k.resolve(r, entry.Text) != "" {
		return false
	}
	why := r.OutOfReach(path.Join(k.dir, entry.Text))
	if why != "" {
		k.remove(field, entry.Text, render.Partial(render.MissingSource, entry.Span, entry.Text+" "+why))
	}
	return why != ""
}

// configs returns the plug-in configs of an entry of generators or transformers, which is a file or YAML.
func (k *kustomization) configs(r *render.Session, entry *document.Node) []document.Document {
	if target := k.resolve(r, entry.Text); target != "" {
		return r.Parse(target).Docs
	}
	docs, _ := document.ParseEmbedded(entry) // kustomize says what is wrong with it
	return slices.DeleteFunc(docs, func(doc document.Document) bool { return doc.Kind == "" })
}

// removesPlugin reports whether an entry of generators or transformers cannot be run here.
func (k *kustomization) removesPlugin(r *render.Session, field string, entry *document.Node) bool {
	configs := k.configs(r, entry)
	if field == "generators" && len(configs) > 0 && !slices.ContainsFunc(configs, isNoChart) {
		for _, config := range configs {
			k.charts = append(k.charts, config.Root)
		}
		return true
	}
	for _, config := range configs {
		remote := false
		for _, key := range []string{"path", "paths", "files", "envs", "replacements"} {
			items := append(config.Root.Get(key).List(), config.Root.Get(key))
			remote = remote || slices.ContainsFunc(items, func(item *document.Node) bool {
				return k.isRemote(r, item) || k.isRemote(r, item.Get("path"))
			})
		}
		switch {
		case config.Group() == "taintlint":
			return true
		case remote:
			why := "the config " + config.Object().Name + " names a remote file"
			k.remove(field, config.Kind, render.Partial(render.RemoteSource, entry.Span, why))
			return true
		case config.APIVersion != "builtin" || config.Kind == "HelmChartInflationGenerator":
			why := "the plug-in " + config.Kind + " is not run"
			k.remove(field, config.Kind, render.Partial(render.Plugin, entry.Span, why))
			return true
		}
	}
	return false
}

func isManifest(r *render.Session, name string) bool {
	return render.IsYAML(name) && document.Chunk{Text: r.Text(name)}.HasKind()
}

// generatorFile returns the path in an entry of a generator's files, which may start with "key=".
func generatorFile(entry *document.Node) string {
	return entry.Text[strings.IndexByte(entry.Text, '=')+1:]
}

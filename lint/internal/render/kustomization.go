package render

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/model"
)

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// kustomization is a kustomization without what cannot be built offline.
type kustomization struct {
	dir, file string
	// root is nil if the file does not parse.
	root *document.Node
	// removed says what was taken out. partial is set if that may change objects.
	removed []model.Unread
	partial bool
	// charts are the entries of helmCharts, which are rendered apart.
	charts []*document.Node
}

func (k *kustomization) isComponent() bool { return k.root.Str("kind") == "Component" }

func (r *renderer) kustomizationIn(dir string) string {
	for _, name := range kustomizationNames {
		if file := path.Join(dir, name); r.Tree.IsFile(file) {
			return file
		}
	}
	return ""
}

// kustomization returns a folder's kustomization. For a folder without one, it lists every manifest, as Flux does.
func (r *renderer) kustomization(dir string) *kustomization {
	return parallel.Once(&r.kustomizations, dir, func() *kustomization {
		k := &kustomization{dir: dir, file: r.kustomizationIn(dir)}
		if k.file == "" {
			k.file = path.Join(dir, kustomizationNames[0])
			k.root = r.generated(dir)
		} else if root := r.root(k.file); root.Is(model.Map) {
			k.root = root.Copy()
			k.sanitize(r)
		}
		return k
	})
}

func isManifest(name string) bool { return slices.Contains([]string{".yaml", ".yml"}, path.Ext(name)) }

func (r *renderer) generated(dir string) *document.Node {
	at := r.start(dir)
	resources := document.NewList(at)
	var taken []string
	for _, name := range r.Tree.Files(dir) {
		entry := name
		for above := path.Dir(name); above != dir && above != "."; above = path.Dir(above) {
			if r.kustomizationIn(above) != "" {
				entry = above
			}
		}
		if slices.Contains(taken, entry) || entry == name && (!isManifest(name) || !(document.Chunk{Text: r.text(name)}).HasKind()) {
			continue
		}
		taken = append(taken, entry)
		resources.Items = append(resources.Items, document.NewScalar(model.String, strings.TrimPrefix(entry, dir+"/"), at))
	}
	return document.NewMap(at, document.Field{Key: model.Literal("resources"), Value: resources})
}

// targets returns the files and folders that the kustomization takes objects from.
func (k *kustomization) targets(r *renderer) []string {
	var targets []string
	for _, entry := range slices.Concat(k.list("resources"), k.list("bases"), k.list("components")) {
		if target := r.resolve(k.dir, entry.Text); target != "" {
			targets = append(targets, target)
		}
	}
	return targets
}

func (k *kustomization) list(field string) []*document.Node { return k.root.Get(field).List() }

var remoteReference = regexp.MustCompile(`(?i)://|^git(@|::)|^[\w.-]+@[\w.-]+:|^(\w[\w-]*\.)+[a-z]{2,}[/:]|\?(ref|version)=`)

func (k *kustomization) isRemote(r *renderer, reference *document.Node) bool {
	return reference.Present() && !strings.Contains(reference.Text, "\n") && remoteReference.MatchString(reference.Text) &&
		(strings.Contains(reference.Text, "://") || r.resolve(k.dir, reference.Text) == "")
}

func (k *kustomization) remove(at model.Span, reason string, mayChange bool) bool {
	k.removed, k.partial = append(k.removed, model.Unread{Span: at, Reason: reason}), k.partial || mayChange
	return true
}

func (k *kustomization) filter(field string, drop func(entry *document.Node) bool) {
	if list := k.root.Get(field); list.Is(model.List) {
		list = list.Copy()
		list.Items = slices.DeleteFunc(list.Items, drop)
		k.root.Put(model.Literal(field), list)
	}
}

// sanitize takes out what would reach for the network or run a program.
func (k *kustomization) sanitize(r *renderer) {
	remote := func(entry *document.Node) bool {
		if entry.Is(model.Map) {
			entry = entry.Get("path")
		}
		return k.isRemote(r, entry) && k.remove(entry.Span, entry.Text+" is remote", true)
	}
	for _, field := range []string{"resources", "bases", "components", "crds", "configurations", "patches", "patchesStrategicMerge", "patchesJson6902", "replacements"} {
		k.filter(field, remote)
	}
	for _, field := range []string{"generators", "transformers"} {
		k.filter(field, func(entry *document.Node) bool { return remote(entry) || k.isPlugin(r, entry, field == "transformers") })
	}
	// A generator's file is often kept out of git, and cannot move a pod.
	for _, field := range []string{"configMapGenerator", "secretGenerator"} {
		generators := document.NewList(k.root.Span)
		for _, each := range k.list(field) {
			generator := &kustomization{dir: k.dir, root: each.Copy()}
			for _, sources := range []string{"files", "envs"} {
				generator.filter(sources, func(entry *document.Node) bool {
					return k.isRemote(r, entry) || r.resolve(k.dir, entry.Text[strings.IndexByte(entry.Text, '=')+1:]) == ""
				})
			}
			generator.root.Fields = slices.DeleteFunc(generator.root.Fields, func(f document.Field) bool {
				return f.Key.Text == "env" && r.resolve(k.dir, f.Value.Text) == ""
			})
			generators.Items = append(generators.Items, generator.root)
		}
		k.root.Put(model.Literal(field), generators)
	}
	k.charts = k.list("helmCharts")
	k.root.Fields = slices.DeleteFunc(k.root.Fields, func(f document.Field) bool {
		return slices.Contains([]string{"helmCharts", "helmChartInflationGenerator", "validators"}, f.Key.Text) || f.Key.Text == "openapi" && remote(f.Value)
	})
}

// configs returns the plug-in configs of an entry of generators or transformers, which is a file or YAML.
func (k *kustomization) configs(r *renderer, entry *document.Node) []document.Document {
	if target := r.resolve(k.dir, entry.Text); target != "" {
		return r.parse(target).docs
	}
	docs, _ := document.ParseEmbedded(entry) // kustomize says what is wrong with it
	return slices.DeleteFunc(docs, func(doc document.Document) bool { return doc.Kind == "" })
}

func (k *kustomization) isPlugin(r *renderer, entry *document.Node, transforms bool) bool {
	for _, config := range k.configs(r, entry) {
		remote := false
		for _, field := range []string{"path", "paths", "files", "envs", "replacements"} {
			remote = remote || slices.ContainsFunc(append(config.Root.Get(field).List(), config.Root.Get(field)), func(item *document.Node) bool {
				return k.isRemote(r, item) || k.isRemote(r, item.Get("path"))
			})
		}
		switch {
		case config.Group() == "taintlint":
			return true
		case remote:
			return k.remove(entry.Span, "the config "+config.Object().Name+" names a remote file", transforms)
		case config.APIVersion != "builtin" || config.Kind == "HelmChartInflationGenerator":
			return k.remove(entry.Span, "the plug-in "+config.Kind+" is not run", transforms)
		}
	}
	return false
}

// asJSON returns a kustomization's text for kustomize.
func asJSON(root *document.Node) []byte {
	data, _ := json.Marshal(root.Plain()) // plain data always has an encoding
	return data
}

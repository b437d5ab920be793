package kustomize

import (
	"crypto/sha256"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// sources is what a kustomization is made from. It is gathered beside kustomize, which tells no positions.
type sources struct {
	// files holds the names, as shown, of the kustomizations and resources.
	files     []string
	resources []*resource
	// byName holds the resources by file, once the build is done.
	byName  map[string][]*resource
	patches []*patch
	// served replaces or adds files for kustomize.
	served map[string][]byte
	// roots holds the served kustomizations as nodes.
	roots map[string]*document.Node
	// generated holds the files that generators put into ConfigMaps and Secrets.
	generated []string
	// referred holds, by kind, the written objects that others may name.
	referred map[string][]document.Chunk
	removed  []removal
	// doubts say what may change the objects, and is not applied.
	doubts []model.Doubt
	// lacksCRDs is set if a chart is to give its CRDs, which are never rendered.
	lacksCRDs bool
	// matters is set if the build may give an object that is judged, or may fail.
	matters bool
}

// resource is a file of objects, with the patches that may apply to them, in order.
type resource struct {
	name    string
	patches []*patch
	// rendered holds the objects of a chart, if the file stands for one.
	rendered []render.Object
	// entry is where the user names the fetched source that holds the file, if one does.
	entry model.Span
}

// gather finds the sources of a kustomization. s renders its charts, unless it is nil.
func gather(r *render.Session, k *kustomization, s *chartStep) *sources {
	all := &sources{
		served: map[string][]byte{}, roots: map[string]*document.Node{}, referred: map[string][]document.Chunk{},
	}
	var visit func(k *kustomization, first int, above []string)
	visit = func(k *kustomization, first int, above []string) {
		if slices.Contains(above, k.dir) || len(all.files) > 100_000 {
			all.matters = true // kustomize refuses a cycle, and says where it is
			return
		}
		all.files = append(all.files, r.Shown(k.file))
		all.addRemoved(k.removed)
		targets := k.targets(r)
		all.matters = all.matters || len(targets) < len(k.references()) || r.Parse(k.file).Failure != nil
		if k.root == nil {
			return
		}
		for _, target := range targets {
			before := len(all.resources)
			if r.Tree.IsFile(target) {
				all.addFile(r, target)
			} else if inner := kustomizationOf(r, target); inner.isComponent() {
				visit(inner, first, append(above, k.dir)) // a component patches all that came before it
			} else if r.Tree.IsFile(inner.file) {
				visit(inner, len(all.resources), append(above, k.dir))
			} else {
				all.matters = true // kustomize refuses a folder without a kustomization
			}
			k.markFetched(r, target, all.resources[before:])
		}
		served := k.root.Copy()
		if s != nil {
			all.addCharts(s, k, served)
		}
		for _, each := range k.patches(r) {
			all.patches = append(all.patches, each)
			for _, patched := range all.resources[first:] {
				patched.patches = append(patched.patches, each)
			}
		}
		if !all.matters && len(all.resources) > first {
			all.matters = k.mayMakePods(r)
		}
		for _, generator := range slices.Concat(k.list("configMapGenerator"), k.list("secretGenerator")) {
			for _, entry := range generator.Get("files").List() {
				all.generated = append(all.generated, r.Resolve(k.dir, generatorFile(entry)))
			}
		}
		if len(all.doubts) > 0 || all.lacksCRDs {
			k.tolerateAbsence(r, served)
		}
		all.served[k.file], all.roots[k.file] = render.JSON(served), served
	}
	visit(k, 0, nil)
	return all
}

// editingFields are those of a kustomization that can write any field of an object.
var editingFields = []string{
	"patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "transformers", "configurations", "labels",
}

// mayMakePods reports whether the kustomization may give a pod's fields to an object that has none as it is written.
func (k *kustomization) mayMakePods(r *render.Session) (may bool) {
	for _, field := range editingFields {
		eachText(k.root.Get(field), func(text string) {
			named := k.resolve(r, text)
			if r.Tree.IsFile(named) {
				text = string(r.Text(named))
			}
			buildsConfigs := field == "transformers" && r.IsDir(named)
			may = may || buildsConfigs || render.MayPlacePods([]byte(text))
		})
	}
	// A patch may also fill in a pool, an application's settings, or a shape of the config.
	return may || slices.ContainsFunc(k.patches(r), func(each *patch) bool {
		return slices.ContainsFunc(each.parts, func(part *document.Node) bool {
			return r.Matters(document.Chunk{Text: render.JSON(part)})
		})
	})
}

func (all *sources) addFile(r *render.Session, name string) {
	all.files, all.resources = append(all.files, r.Shown(name)), append(all.resources, &resource{name: name})
	for chunk := range document.Split(r.Text(name)) {
		if all.matters {
			return
		}
		all.matters = matters(r, chunk)
		for _, kind := range chunk.Kinds() {
			if render.IsReferred(kind) {
				all.referred[kind] = append(all.referred[kind], chunk)
			}
		}
	}
}

// matters reports whether a document may bear on a finding. It asks once, since many builds hold the same objects.
func matters(r *render.Session, chunk document.Chunk) bool {
	sum := sha256.Sum256(chunk.Text)
	return render.Once(r, "matters "+string(sum[:]), func(r *render.Session) bool { return r.Matters(chunk) })
}

func (all *sources) addRemoved(removed []removal) {
	all.removed = append(all.removed, removed...)
	for _, each := range removed {
		if each.changesObjects {
			all.doubts = append(all.doubts, each.Doubt)
		}
	}
}

func (all *sources) indexByName() {
	all.byName = map[string][]*resource{}
	for _, each := range all.resources {
		all.byName[each.name] = append(all.byName[each.name], each)
	}
}

// tolerateAbsence gives each patch a target, so that one for an object of a remote base fails no build.
func (k *kustomization) tolerateAbsence(r *render.Session, served *document.Node) {
	targeted := document.NewList(served.Span)
	for _, entry := range slices.Concat(k.list("patchesStrategicMerge"), k.list("patches")) {
		patches := k.patchesOf(r, entry)
		if entry.Get("target").Present() || len(patches) == 0 {
			targeted.Items = append(targeted.Items, entry)
			continue
		}
		for _, each := range patches {
			field := func(key, text string) document.Field {
				value := document.NewScalar(model.String, text, entry.Span)
				return document.Field{Key: model.Literal(key), Value: value}
			}
			target := document.NewMap(entry.Span, field("kind", each.kind), field("name", each.name))
			targeted.Items = append(targeted.Items, document.NewMap(entry.Span,
				field("patch", string(render.JSON(each.written.Root))),
				document.Field{Key: model.Literal("target"), Value: target}))
		}
	}
	served.Put(model.Literal("patches"), targeted)
	served.Put(model.Literal("patchesStrategicMerge"), document.NewList(served.Span))
}

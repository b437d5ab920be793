package render

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	// mount is where kustomize sees the tree, and wrapper the kustomization that asks it for each object's file.
	mount            = "/repository"
	wrapper          = "/taintlint"
	originAnnotation = "config.kubernetes.io/origin"
)

// build is one use of a kustomization.
type build struct {
	dir   string
	route Route
	// extra holds the fields of a kustomization that Flux or Argo CD put on top.
	extra *document.Node
	// substitute fills the holes of the output. It may be nil.
	substitute func([]byte) []byte
	// namespace is where objects without one go.
	namespace string
	// given are more nodes that values may come from.
	given []*document.Node
}

func (s *step) build(b build) {
	k := s.kustomization(b.dir)
	top := &kustomization{dir: b.dir, root: document.Overlay(document.NewMap(s.start(k.file)), b.extra)}
	top.sanitize(s.renderer)
	all := s.survey(k, s)
	all.addTop(s.renderer, top)
	at, what := s.start(k.file), "the kustomization "+s.shown(b.dir)
	if s.Tree.IsFile(k.file) {
		b.route = b.route.through(at, what)
	} else {
		at, b.route.Entries = b.route.Via[len(b.route.Via)-1].Span, append(slices.Clip(b.route.Entries), at.File)
	}
	b.route.Partial, b.route.Namespace = b.route.Partial || all.partial, b.namespace
	for _, removed := range all.removed {
		s.note(removed.Span, removed.Reason)
	}
	if !all.matters {
		s.finishPatches(all, b.route, nil)
		s.used = append(s.used, all.files...)
		return
	}
	job := all.wrap(top)
	built := parallel.Once(&s.builds, b.dir+string(job), func() *builtOnce {
		inner := &step{renderer: s.renderer}
		result := inner.job(worker.Job{Kustomization: wrapper}, func(name string) worker.Entry { return all.serve(s.renderer, job, name) }, at, what)
		return &builtOnce{result, inner.unread, inner.err}
	})
	if s.unread, s.err = append(s.unread, built.unread...), cmp.Or(s.err, built.err); len(built.Files) == 0 {
		s.unjudged = append(s.unjudged, all.files...)
		s.finishPatches(all, b.route, nil)
		return
	}
	output := built.Files[0].Data
	if b.substitute != nil {
		output = b.substitute(output)
	}
	s.used = append(s.used, all.files...)
	s.finishPatches(all, b.route, s.deployBuilt(all, b, output))
}

type builtOnce struct {
	worker.Result
	unread []model.Unread
	err    error
}

// addTop adds the components and patches that lie on top of the whole build.
func (all *sources) addTop(r *renderer, top *kustomization) {
	patches := top.patches(r)
	for _, dir := range top.targets(r) {
		component := r.survey(r.kustomization(dir), nil)
		all.files, all.resources, patches = append(all.files, component.files...), append(all.resources, component.resources...), slices.Concat(component.patches, patches)
		all.matters, all.partial, all.removed = all.matters || component.matters, all.partial || component.partial, append(all.removed, component.removed...)
		maps.Copy(all.served, component.served)
	}
	all.patches, all.partial, all.removed = append(all.patches, patches...), all.partial || top.partial, append(all.removed, top.removed...)
	for _, each := range all.resources {
		each.patches = append(each.patches, patches...)
	}
}

// wrap returns the text of the wrapper.
func (all *sources) wrap(top *kustomization) []byte {
	root := top.root.Copy()
	list := func(field string, texts ...string) {
		items := document.NewList(root.Span)
		for _, text := range texts {
			items.Items = append(items.Items, document.NewScalar(model.String, text, root.Span))
		}
		root.Put(model.Literal(field), items)
	}
	var components []string
	for _, entry := range top.list("components") {
		components = append(components, path.Join(".."+mount, top.dir, entry.Text))
	}
	list("components", components...)
	list("resources", path.Join(".."+mount, top.dir))
	list("buildMetadata", "originAnnotations")
	return asJSON(root)
}

func (all *sources) serve(r *renderer, wrapperText []byte, name string) worker.Entry {
	within, inTree := strings.CutPrefix(name+"/", mount+"/")
	within = path.Clean("./" + within)
	if target, err := r.Tree.Resolve(within); err == nil {
		within = target
	}
	data, served := all.served[within]
	switch {
	case name == wrapper || inTree && r.Tree.IsDir(within):
		return worker.Entry{Exists: true, IsDir: true}
	case name == path.Join(wrapper, kustomizationNames[0]):
		return worker.Entry{Exists: true, Data: wrapperText}
	case !inTree || !served && !r.Tree.IsFile(within):
		return worker.Entry{}
	case !served && IsKustomization(within) && r.kustomization(path.Dir(within)).root != nil:
		data = asJSON(r.kustomization(path.Dir(within)).root)
	case !served && isManifest(within):
		data = r.text(within)
	case !served:
		data, _ = r.Tree.ReadFile(within) // one that cannot be read is empty, and kustomize says if that matters
	}
	return worker.Entry{Exists: true, Data: data}
}

// deployBuilt emits the objects of a build, and returns the patches that were applied to them.
func (s *step) deployBuilt(all *sources, b build, output []byte) map[*patch]bool {
	applied := map[*patch]bool{}
	each := func(wanted func(document.Chunk) bool, use func(Object)) {
		for chunk := range document.Split(output) {
			if !wanted(chunk) {
				continue
			}
			docs, _ := chunk.Parse(s.shown(b.dir)) // a substitution may break an object; Flux then refuses it too
			for _, doc := range docs {
				use(all.locate(s.renderer, doc, b, applied))
			}
		}
	}
	siblings := sync.OnceValue(func() (holders []document.Document) {
		each(func(chunk document.Chunk) bool { return HoldsValues(chunk.Kinds()) }, func(object Object) { holders = append(holders, object.Document) })
		return holders
	})
	each(s.Matters, func(object Object) { s.deploy(object, siblings) })
	// kustomize leaves local config out, and pools are handed over that way.
	for _, file := range all.resources {
		if file.rendered == nil && bytes.Contains(s.text(file.name), []byte("config.kubernetes.io/local-config")) {
			for _, doc := range s.parse(file.name).docs {
				if doc.Root.Get("metadata", "annotations", "config.kubernetes.io/local-config").Scalar().True() {
					s.objects = append(s.objects, Object{Document: doc, Route: b.route, Fragment: true})
				}
			}
		}
	}
	return applied
}

// finishPatches leaves the patches that met no object to the validity rules.
func (s *step) finishPatches(all *sources, route Route, applied map[*patch]bool) {
	route.Strict = true
	for _, each := range all.patches {
		if s.used = append(s.used, each.file); applied[each] {
			continue
		}
		for _, part := range each.parts {
			doc := document.Document{Root: part, Kind: each.kind}
			if each.written.Kind != "" {
				doc = each.written
			}
			s.objects = append(s.objects, Object{Document: document.AsKustomizeTypes(doc), Route: route, Fragment: true})
		}
	}
}

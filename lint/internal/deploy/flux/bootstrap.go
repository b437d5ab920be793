package flux

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// bootstrapSource is the name that Flux gives the repository which holds the cluster's own files.
const bootstrapSource = "flux-system"

func topIsKustomization(files *render.Files) bool { return kustomize.FileIn(files, ".") != "" }

// bootstrapFolder returns the folder that a Kustomization deploys if that lies above itself, as in gotk-sync.yaml, or
// "".
func bootstrapFolder(files *render.Files, doc document.Document) string {
	spec, file := doc.Root.Get("spec"), files.InTree(doc.File())
	dir := inTree(files, doc.File(), cleanPath(spec.Get("path").Scalar().Text))
	bootstrapsTop := spec.Str("sourceRef.name") == bootstrapSource && spec.Get("path").Present()
	if dir == "." && !bootstrapsTop {
		return ""
	}
	if dir == "" || !source.Under(file, dir) || path.Dir(file) == dir {
		return ""
	}
	return dir
}

// asBootstrapped returns a bootstrap's Kustomization as its own folder patches it, and any other as it is.
func asBootstrapped(s *deploy.Step, doc document.Document) document.Document {
	dir := bootstrapFolder(&s.Files, doc)
	mayPatch := func(folder string) bool {
		text := document.Chunk{Text: s.Text(kustomize.FileIn(&s.Files, folder))}
		return text.Mentions("patches", "components")
	}
	if dir == "" || !slices.ContainsFunc([]string{dir, path.Dir(s.InTree(doc.File()))}, mayPatch) {
		return doc
	}
	return render.Kept(s.Session, s.KeyOf(doc), func(s *render.Session) document.Document { return asBuilt(s, doc, dir) })
}

func asBuilt(s *render.Session, doc document.Document, dir string) document.Document {
	aside := &render.Step{Session: s} // the folder's own edge reports all else
	inputs := kustomize.Inputs{Omits: location{path: dir, found: dir}.omits(s)}
	inputs.Render(aside, render.Job{Source: render.Source{Dir: dir}})
	for _, built := range aside.Objects {
		if isKustomization(built.Document) && !built.Fragment && built.Object().ID() == doc.Object().ID() {
			return built.Document
		}
	}
	return doc
}

// bootstrapURLs returns the canonical URLs from which Flux is bootstrapped with a folder that is here.
func bootstrapURLs(s *deploy.Step) []string {
	return deploy.Once(s, "flux bootstrap URLs", func(s *deploy.Step) (urls []string) {
		add := func(url string) {
			if url != "" {
				urls = append(urls, canonical(url))
			}
		}
		for _, doc := range s.Bootstrappers() {
			if sync, found := syncOf(s.Session, doc); found {
				add(sync.settings.Str("url"))
			}
			if !isKustomization(doc) || bootstrapFolder(&s.Files, doc) == "" {
				continue
			}
			reference := doc.Root.At("spec.sourceRef")
			wanted := deploy.Reference{Kind: reference.Str("kind"), Name: reference.Str("name")}
			for _, object := range s.Written(wanted) {
				if path.Dir(object.File()) == path.Dir(doc.File()) {
					add(object.Root.Str("spec.url"))
				}
			}
		}
		return urls
	})
}

// instanceSync is the sync of a FluxInstance, for which the operator makes what gotk-sync.yaml holds.
type instanceSync struct {
	holder   document.Document
	settings *document.Node
	dir      string
}

// syncOf returns the sync of a FluxInstance, or of a release of the flux-instance chart, if its folder is here.
func syncOf(r *render.Session, doc document.Document) (instanceSync, bool) {
	sync := instanceSync{holder: doc}
	if IsInstance(doc) {
		sync.settings = doc.Root.At("spec.sync")
	} else if isRelease(doc) {
		sync.settings = doc.Root.At("spec.values.instance.sync")
	}
	written := sync.settings.Str("path")
	isForeignTop := cleanPath(written) == "." && r.WhoseURL(sync.settings.Str("url")) != render.Ours
	if written == "" || isForeignTop {
		return sync, false
	}
	sync.dir = inTree(&r.Files, doc.File(), cleanPath(written))
	return sync, r.IsDir(sync.dir)
}

// ordinaryRoot describes a deployer that deploys no folder, unless by a sync.
func ordinaryRoot(r *render.Session, doc document.Document) deploy.Root {
	root := deploy.Root{Rank: render.Ordinary, To: deploy.Target{Destination: deploy.InFolder(path.Dir(doc.File()))}}
	if sync, found := syncOf(r, doc); found {
		root.Bootstrap = sync
	}
	return root
}

// Follow implements deploy.Deployer.
func (sync instanceSync) Follow(s *deploy.Step) {
	to := deploy.Target{Destination: deploy.InFolder(s.Shown(sync.dir)), IsCluster: true}
	s.Deploy(sync.job(s.Session, render.Route{}), to)
}

func (sync instanceSync) job(r *render.Session, route render.Route) render.Job {
	holder, written := sync.holder.Object(), sync.settings.Get("path").Scalar()
	namespace := cmp.Or(holder.Namespace, bootstrapSource)
	owner := model.Object{
		Kind: "Kustomization", Namespace: namespace, Name: cmp.Or(sync.settings.Str("name"), namespace),
		Span: holder.Span,
	}
	route = route.Through(written.Span, "the sync of "+holder.Kind+" "+holder.Name)
	route.Strict, route.Doubts = true, nil
	at := location{path: cleanPath(written.Text), found: sync.dir}
	return render.Job{
		Source: render.Source{Dir: sync.dir, Name: written.Text}, Owner: owner, Route: route,
		Inputs: kustomize.Inputs{Omits: at.omits(r)},
	}
}

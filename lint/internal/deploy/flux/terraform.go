package flux

import (
	"path"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/kustomize"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// Bootstrap is a block of Terraform that has Flux sync a folder.
type Bootstrap struct {
	// From is the destination of the block's root, and By its address.
	From      deploy.Destination
	By        string
	Path, URL model.Value
}

// Follow implements deploy.Deployer.
func (b Bootstrap) Follow(s *deploy.Step) {
	dir := b.folder(s)
	isForeign := b.URL.Known() && b.URL.Text != "" && s.WhoseURL(b.URL.Text) == render.Theirs
	if dir == "" || isForeign {
		return
	}
	to := deploy.Target{Destination: deploy.InFolder(s.Shown(dir)), IsCluster: true}
	s.Bootstraps(b.From, to.Destination, b.Path.Span)
	isRoot := slices.ContainsFunc(s.Bootstrappers(), func(doc document.Document) bool {
		sync, _ := syncOf(s.Session, doc)
		bootstraps := isKustomization(doc) && bootstrapFolder(&s.Files, doc) == dir
		return sync.dir == dir || bootstraps
	})
	if isRoot || dir == "." {
		return
	}
	route := render.Route{Strict: true}.SeenThrough(b.Path.Span, "the sync of "+b.By)
	owner := model.Object{Kind: "Kustomization", Namespace: bootstrapSource, Name: bootstrapSource, Span: b.Path.Span}
	inputs := kustomize.Inputs{Omits: location{path: dir, found: dir}.omits(s.Session)}
	s.Deploy(render.Job{Source: render.Source{Dir: dir, Name: dir}, Owner: owner, Route: route, Inputs: inputs}, to)
}

var interpolation = regexp.MustCompile(`(\$\{[^}]*\})+`)

// folder returns the folder that the path names, or "".
// With a hole in its last part, as in "clusters/${var.name}", it is the only one that fits, that holds a Kustomization,
// and that no Kustomization from outside deploys.
func (b Bootstrap) folder(s *deploy.Step) string {
	parent, last := path.Split(cleanPath(interpolation.ReplaceAllString(b.Path.Text, "*")))
	if b.Path.Known() {
		if dir := inTree(&s.Files, b.Path.Span.File, parent+last); s.IsDir(dir) {
			return dir
		}
		return ""
	}
	var fitting, deployed []string
	for _, doc := range s.PlainDeployers() {
		if parent == "" || !isKustomization(doc) {
			continue
		}
		file := s.InTree(doc.File())
		for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if doublestar.MatchUnvalidated(parent+last, dir) && !slices.Contains(fitting, dir) {
				fitting = append(fitting, dir)
			}
		}
		holdsFile := func(dir string) bool { return source.Under(file, dir) }
		deployed = append(deployed, slices.DeleteFunc(kustomizationRoot(s.Session, doc).Covers, holdsFile)...)
	}
	fitting = slices.DeleteFunc(fitting, func(dir string) bool { return slices.Contains(deployed, dir) })
	if len(fitting) != 1 {
		return ""
	}
	return fitting[0]
}

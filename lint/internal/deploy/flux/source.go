package flux

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// artifact is what a sourceRef or a chartRef names.
type artifact struct {
	deploy.Reference
	// object has no Root if the files do not hold it.
	object document.Document
	spec   *document.Node
	whose  render.Whose
	// namedIn is the shown file with the reference.
	namedIn string
}

// artifactOf looks up what a reference in an object names.
func artifactOf(s *deploy.Step, from document.Document, reference *document.Node) artifact {
	a := artifact{namedIn: from.File(), Reference: deploy.Reference{
		Kind:      cmp.Or(reference.Str("kind"), "GitRepository"),
		Namespace: cmp.Or(reference.Str("namespace"), from.Object().Namespace),
		Name:      reference.Get("name").Scalar().Text,
	}}
	if a.Name != "" && render.IsReferred(a.Kind) {
		a.object = sourceObject(s, a.Reference)
		a.spec = a.object.Root.Get("spec")
	}
	a.whose = a.owner(s)
	return a
}

// sourceObject returns the source that is deployed. One that is applied by hand counts if the files agree on its URL.
func sourceObject(s *deploy.Step, reference deploy.Reference) document.Document {
	if deployed := s.Deployed(reference); len(deployed) > 0 {
		return deployed[0]
	}
	written := s.Written(reference)
	differs := func(doc document.Document) bool { return doc.Root.Str("spec.url") != written[0].Root.Str("spec.url") }
	if len(written) == 0 || slices.ContainsFunc(written, differs) {
		return document.Document{}
	}
	return written[0]
}

func (a artifact) url() string { return render.RefText(a.spec.Get("url")) }

func (a artifact) owner(s *deploy.Step) render.Whose {
	url := a.url()
	if a.Kind == "HelmRepository" {
		return render.Theirs
	}
	if url == "" || document.HasHole(url) {
		return render.Unproven
	}
	whose, bootstraps := s.WhoseURL(url), bootstrapURLs(s)
	switch {
	case whose == render.Ours || slices.Contains(bootstraps, canonical(url)):
		return render.Ours
	case a.Name == bootstrapSource:
		return render.Unproven
	case len(bootstraps) > 0:
		return render.Theirs
	}
	return whose
}

func canonical(url string) string { return cmp.Or(source.CanonicalURL(url), url) }

// remote names a path in the artifact, for fetching.
func (a artifact) remote(name string) render.Ref {
	ref := a.spec.Get("ref")
	first := func(fields ...string) string {
		if ref.Incomplete() {
			return render.UnknownRevision
		}
		for _, field := range fields {
			if text := render.RefText(ref.Get(field)); text != "" {
				return text
			}
		}
		return ""
	}
	switch {
	case a.Kind == "GitRepository" && a.url() != "":
		revision := cmp.Or(first("commit", "name", "semver", "tag", "branch"), "master")
		return render.Ref{Kind: remote.Git, URL: remote.Address(a.url()), Revision: revision, Path: cleanPath(name)}
	case a.Kind == "OCIRepository" && a.url() != "":
		whole := remote.ChartRef("", strings.TrimSuffix(a.url(), "/"),
			cmp.Or(first("digest", "semver", "tag"), "latest"))
		if first("digest") == "" && first("semver") != "" {
			whole.Filter = first("semverFilter")
		}
		if layer := render.RefText(a.spec.At("layerSelector.mediaType")); layer != remote.ChartLayer {
			whole.Layer = layer
		}
		return whole
	}
	return render.Ref{Path: cleanPath(name)}
}

// cleanPath returns a path from the top of an artifact, which nothing can leave.
func cleanPath(name string) string { return cmp.Or(strings.TrimPrefix(path.Clean("/"+name), "/"), ".") }

// location is where a path of an artifact leads, through includes and copies.
type location struct {
	artifact
	// path is the path in that artifact, and found its name in the tree, or "".
	path, found string
	doubts      []model.Doubt
}

// maxCopies ends a chain of artifacts that copy each other.
const maxCopies = 8

// locate finds a file or folder of the artifact in the tree.
func (a artifact) locate(s *deploy.Step, name string) location {
	at := location{artifact: a, path: cleanPath(name)}
	for range maxCopies {
		if !at.followCopy(s) {
			break
		}
	}
	if at.whose == render.Theirs {
		return at
	}
	at.found = inTree(&s.Files, at.namedIn, at.path)
	// Every repository has a top, so finding it shows nothing.
	buildsTop := at.Kind == "GitRepository" && topIsKustomization(&s.Files)
	isOurTop := at.whose == render.Ours || at.Name == bootstrapSource || buildsTop
	if at.path == "." && !isOurTop {
		at.found = ""
	}
	at.doubts = append(at.doubts, sourceFields[at.Kind].Doubts(at.spec)...)
	if pin := at.pin(); pin.Set() && at.Kind == "GitRepository" {
		why := "its source is pinned to " + pin.Text + ", which may differ from these files"
		at.doubts = append(at.doubts, render.Partial(render.UnknownInput, pin.Span, why))
	}
	return at
}

// isRemote reports whether the path is to be looked for in another repository or in a registry.
func (at location) isRemote() bool {
	seemsForeign := at.found == "" && at.whose != render.Ours && at.Name != bootstrapSource
	return at.whose == render.Theirs || seemsForeign
}

// fetched returns the location in the fetched copy of its artifact.
func (at location) fetched(s *deploy.Step) location {
	at.found = ""
	if !document.HasHole(at.path) {
		at.found = s.FetchedPath(at.remote(at.path), at.path)
	}
	if at.found != "" && at.whose == render.Theirs {
		at.doubts = slices.Concat(at.doubts, sourceFields[at.Kind].Doubts(at.spec))
	}
	if at.found != "" { // the copy is of the very revision that is pinned
		at.doubts = list.Without(at.doubts, func(doubt model.Doubt) bool { return doubt.Span == at.pin().Span })
	}
	return at
}

// pin returns the revision of a source that follows no branch.
func (a artifact) pin() model.Value {
	ref := a.spec.Get("ref")
	name := ref.Get("name").Scalar()
	if strings.HasPrefix(name.Text, "refs/heads/") {
		return ref.Get("commit").Scalar()
	}
	return ref.Get("commit").Scalar().Or(name).Or(ref.Get("semver").Scalar()).Or(ref.Get("tag").Scalar())
}

func inTree(files *render.Files, namedIn, name string) string {
	if name == "." {
		return "."
	}
	return files.FromTop(namedIn, name)
}

// isProvenMissing reports whether Flux is sure to look for the path in these very files, and not to find it.
func (at location) isProvenMissing(s *deploy.Step, deployer render.Object) bool {
	isBootstrapped := at.whose == render.Ours && at.Kind == "GitRepository" && at.Name == bootstrapSource
	if at.found != "" || document.HasHole(at.path) || !isBootstrapped {
		return false
	}
	isWhole := s.Tree.SubmoduleOf(at.path) == "" && cleanPath(s.Tree.PathInRepository()) == "." &&
		!at.spec.Get("recurseSubmodules").Scalar().True()
	isLive := s.To.IsCluster && len(deployer.Entries) > 0 && !deployer.Root.At("spec.suspend").Scalar().True()
	return isWhole && isLive && len(at.doubts)+len(deployer.Doubts) == 0
}

// absence says why a path was not found, and what would help.
func (at location) absence(s *deploy.Step, span model.Span, what string) model.Doubt {
	switch {
	case document.HasHole(at.path):
		return render.Unplaced(render.UnknownInput, span, "the files do not tell "+what)
	case at.whose == render.Theirs:
		doubt := render.Unplaced(render.RemoteSource, span,
			what+" is not in the repository, but in "+at.Kind+" "+at.Name)
		if at.path != "." && inTree(&s.Files, at.namedIn, at.path) != "" {
			doubt.Remedy = model.RemedyRepoURLs
		}
		return doubt
	case at.whose == render.Ours || at.Name == bootstrapSource:
		return render.Unplaced(render.MissingSource, span, what+" "+s.Absence(at.path))
	}
	return render.Unplaced(render.RemoteSource, span, what+" is not in the repository")
}

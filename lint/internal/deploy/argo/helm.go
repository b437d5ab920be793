package argo

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	tree "github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

func (d *deployment) addRelease(src source) {
	settings := src.Get("helm")
	route := src.job.Route
	route.Namespace = cmp.Or(settings.Str("namespace"), route.Namespace)
	name := cmp.Or(text(settings, "releaseName"), src.job.Owner.Name)
	release := helm.NewRelease(d.Step.Step, name, src.job.Source, src.job.Owner, route)
	release.ForKubernetes(settings.Str("kubeVersion"), settings.Get("apiVersions").Texts())
	if isTrue(settings, "skipTests") { // else the sync decides, and an annotation of Argo CD's may run a test
		release.SkipTestHooks()
	}
	if isTrue(settings, "skipSchemaValidation") {
		release.SkipSchema()
	}
	release.WithoutCluster()
	for _, key := range []string{"valueFiles", "parameters", "fileParameters", "kubeVersion"} {
		if setting := settings.Get(key); setting.Incomplete() {
			release.Lacks(setting.Span, "a part of its Helm settings is not known until they are applied")
		}
	}
	d.addValueFiles(release, src)
	if object := settings.Get("valuesObject"); object.Present() {
		release.Add(object)
	} else {
		release.AddText(settings.Get("values"))
	}
	d.addParameters(release, src)
	if src.mayBeOurs {
		release.IfAbsent(model.RemedyRepoURLs)
	}
	d.jobs = append(d.jobs, release.Job())
}

// valueFile is an entry of valueFiles or fileParameters.
type valueFile struct {
	written *document.Node
	// repository is the source that holds it, and name its path in the tree, which may be a glob.
	repository *document.Node
	name       string
	// unknown says why it cannot be read here, if it cannot.
	unknown string
	// inRemoteChart is set on a file of a chart that is not here.
	inRemoteChart bool
}

func (f valueFile) isGlob() bool { return strings.ContainsAny(f.name, "*?[") }

// findFile resolves a path that starts at the chart, at the top of its repository (/x), or at that of another source
// ($ref/x).
func (d *deployment) findFile(src source, written *document.Node) valueFile {
	file, name, dir := valueFile{written: written, repository: src.Node}, written.Text, src.job.Source.Dir
	first, rest, _ := strings.Cut(name, "/")
	lender := slices.IndexFunc(d.sources(), func(other *document.Node) bool { return "$"+text(other, "ref") == first })
	if lender >= 0 {
		file.repository, name = d.sources()[lender], "/"+rest
	}
	name = d.expanded(src, computed(name, written.Span)).Text
	whose := d.WhoseURL(text(file.repository, "repoURL"))
	switch {
	case document.HasHole(name):
		file.unknown = "the files do not tell which values file " + written.Text + " is"
	case strings.Contains(name, "://"):
		file.name = d.FetchedFile(name)
		if file.name == "" {
			file.unknown = "the values file " + written.Text + " is not in the repository"
		}
	case lender < 0 && dir == "":
		file.inRemoteChart = true
	case !path.IsAbs(name):
		file.name = joinWithin(dir, name)
	case lender < 0 && tree.IsRemote(dir):
		file.name = joinWithin(tree.MountOf(dir), name)
	default:
		var found bool
		file.name, found = d.fromTop(name)
		seemsForeign := lender >= 0 && whose == render.Unproven && !found && !d.hasLocalSource(file.repository)
		isForeign := lender >= 0 && whose == render.Theirs
		if isForeign || seemsForeign {
			if top := d.FetchedPath(refOf(file.repository), "."); top != "" {
				file.name = joinWithin(top, name)
			} else {
				file.unknown = "the values file " + written.Text + " is in another repository"
			}
		}
	}
	return file
}

// joinWithin joins a path or glob to a folder. It returns "" for one that leads into or out of a fetched source.
func joinWithin(dir, name string) string {
	name = path.Join(dir, name)
	if tree.MountOf(name) != tree.MountOf(dir) {
		return ""
	}
	return name
}

// fromTop returns the tree's name for a path or glob that starts at the top of the repository, and whether the
// path, or else its first folder, is found.
func (d *deployment) fromTop(name string) (string, bool) {
	name = path.Clean(strings.TrimLeft(name, "/"))
	for known := name; known != "."; known = path.Dir(known) {
		if found := d.FromTop(d.deployer.File(), known); found != "" {
			return path.Join(found, strings.TrimPrefix(name, known)), true
		}
	}
	return name, false
}

// hasLocalSource reports whether a source with the same URL is found here.
func (d *deployment) hasLocalSource(lender *document.Node) bool {
	return slices.ContainsFunc(d.sources(), func(other *document.Node) bool {
		return text(other, "repoURL") == text(lender, "repoURL") && d.locate(other).job.Source.Dir != ""
	})
}

func (d *deployment) addValueFiles(release *helm.Release, src source) {
	var files []valueFile
	named, added := map[string]bool{}, map[string]bool{}
	for _, written := range src.At("helm.valueFiles").List() {
		file := d.findFile(src, written)
		files, named[file.name] = append(files, file), true
	}
	for _, file := range files {
		at, names := file.written.Span, d.matches(file)
		switch {
		case file.unknown != "":
			help := model.RemedyRender
			if d.WhoseURL(text(file.repository, "repoURL")) == render.Theirs && len(names) > 0 {
				help = model.RemedyRepoURLs
			}
			release.UnplaceUntil(at, file.unknown, help)
			continue
		case file.inRemoteChart:
			if path.Clean(file.written.Text) != "values.yaml" { // those are its defaults
				release.Unplace(at, "the values file "+file.written.Text+" is kept with the chart")
			}
		case len(names) == 0 && d.OutOfReach(file.name) != "":
			release.LacksFile(file.written.Scalar(), file.name)
		case len(names) > 0 || isTrue(src.Get("helm"), "ignoreMissingValueFiles"):
		case d.provesAbsence(file.repository):
			why := "the values file " + file.written.Text + " is not in the repository"
			const help = "correct the path, add the file, or set ignoreMissingValueFiles"
			release.Route = release.Route.Doubting(d.Refuse(tool, at, why, model.Advice(help)))
		default:
			release.Lacks(at, "the values file "+file.written.Text+" is not in the repository")
		}
		for _, name := range names {
			// A file counts once, and where it is named if a glob finds it too.
			hasOwnEntry := file.isGlob() && named[name]
			if !added[name] && !hasOwnEntry {
				added[name] = true
				release.AddFound(d.Resolve(name, "."), document.NewScalar(model.String, name, at))
			}
		}
	}
}

// matches returns the files of the tree that an entry names.
// As in doublestar's walk, a folder's files come before its folders.
func (d *deployment) matches(file valueFile) (names []string) {
	if !file.isGlob() {
		if d.Tree.IsFile(d.Resolve(file.name, ".")) {
			return []string{file.name}
		}
		return nil
	}
	base, _ := doublestar.SplitPattern(file.name)
	for _, name := range d.Tree.FilesWithSubmodules(base) {
		if doublestar.MatchUnvalidated(file.name, name) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return slices.Compare(strings.Split(path.Dir(a), "/"), strings.Split(path.Dir(b), "/"))
	})
	return names
}

// addParameters follows Helm's order: --set, --set-string, --set-file.
func (d *deployment) addParameters(release *helm.Release, src source) {
	for _, mode := range []helm.SetMode{helm.SetTyped, helm.SetString} {
		for _, parameter := range src.At("helm.parameters").List() {
			if isTrue(parameter, "forceString") != (mode == helm.SetString) {
				continue
			}
			value := cmp.Or(parameter.Get("value"), computed("", parameter.Span))
			release.Set(parameter.Get("name").Scalar(), withEscapedCommas(d.expanded(src, value)), mode)
		}
	}
	for _, parameter := range src.At("helm.fileParameters").List() {
		written := cmp.Or(parameter.Get("path"), parameter)
		content := document.NewScalar(model.Hole, "$UNKNOWN", written.Span)
		file := d.findFile(src, written)
		if name := d.Resolve(file.name, "."); file.unknown == "" && d.Tree.IsFile(name) {
			content = document.NewScalar(model.String, string(d.Text(name)), d.Start(name))
			content.Origin = document.Verbatim(content.Text, content.Span, 0)
		} else {
			release.Lacks(written.Span, "the file "+written.Text+" is not in the repository")
		}
		release.Set(parameter.Get("name").Scalar(), content, helm.SetLiteral)
	}
}

var comma = regexp.MustCompile(`\\?,`)

// withEscapedCommas keeps a comma from ending a value, unless that is a {list}.
func withEscapedCommas(value *document.Node) *document.Node {
	isList := strings.HasPrefix(value.Text, "{") && strings.HasSuffix(value.Text, "}")
	if isList || !strings.Contains(value.Text, ",") {
		return value
	}
	return computed(comma.ReplaceAllLiteralString(value.Text, `\,`), value.Span)
}

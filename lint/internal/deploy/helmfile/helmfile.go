// Package helmfile follows the releases of a helmfile, in each of its environments.
//
// For each environment, the file's documents are read in order: each is rendered with the values so far, merged with
// its bases, and may add values. Nested helmfiles are loaded in the same way. Each release then gets its templates,
// values and patches, and becomes an edge to the environment's cluster. What would need a program, a secret or an
// environment variable is a hole, and leaves a doubt on the releases that it may touch.
package helmfile

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/render/helm"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Helmfiles is the driver for a helmfile.
var Helmfiles = deploy.Driver{
	Reads: func(doc document.Document) bool {
		if doc.APIVersion == wholeFile {
			return true
		}
		return doc.Kind == "" && slices.ContainsFunc(doc.Root.Get("releases").List(), func(entry *document.Node) bool {
			return entry.Field("chart") != nil || entry.Field("inherit") != nil ||
				doc.Root.Field("defaultInherit") != nil
		})
	},
	AsRoot: func(s *render.Session, doc document.Document) deploy.Root {
		to := deploy.Target{Destination: deploy.InFolder(doc.File())}
		return deploy.Root{Rank: render.Ordinary, To: to, Lists: filesUsedBy(s, doc.File())}
	},
	Follow: follow,
}

func filesUsedBy(s *render.Session, helmfile string) []string {
	return render.Kept(s, s.KeyOf("used by "+helmfile), func(s *render.Session) (files []string) {
		for _, l := range environments(s, s.InTree(helmfile)) {
			files = append(files, l.Used...)
		}
		return list.Map(list.Without(files, func(file string) bool { return file == helmfile }), s.InTree)
	})
}

// wholeFile is the API version of the document that stands for a helmfile.
const wholeFile = "helmfile file"

var (
	usualName = regexp.MustCompile(`(^|/)(helmfile|helmfile\.d/[^/]+)\.ya?ml(\.gotmpl)?$`)
	topKey    = regexp.MustCompile(`(?m)^(releases|helmfiles|bases):`)
)

// InFile returns a document that stands for a whole file, if that is a helmfile which its own documents may not show as
// one.
func InFile(file string, text []byte) (document.Document, bool) {
	chunk := document.Chunk{Text: text}
	if !chunk.Mentions("releases:", "helmfiles:", "bases:") || !topKey.Match(text) {
		return document.Document{}, false
	}
	hasBases := usualName.MatchString(file) && chunk.HasTopKey("bases")
	includes := hasBases || chunk.HasTopKey("helmfiles")
	mayBeTemplate := usualName.MatchString(file) || path.Ext(file) == ".gotmpl"
	isTemplate := mayBeTemplate && chunk.Mentions("{{")
	root := document.NewMap(model.Span{File: file, Line: 1, Column: 1})
	isHelmfile := includes || isTemplate
	doc := document.Document{Root: root, APIVersion: wholeFile, Kind: "Helmfile"}
	return doc, isHelmfile && !chunk.HasTopKey("kind")
}

// environments loads a helmfile once for each of its environments.
// "default" counts if it is declared, or is the only one.
func environments(s *render.Session, file string) []*loader {
	return render.Once(s, "helmfile "+file, func(s *render.Session) (loaded []*loader) {
		load := func(name string) *loader {
			l := &loader{Step: &render.Step{Session: s}}
			l.load(file, environment{name: name}, render.Route{}, nil, nil)
			return l
		}
		first := load(defaultEnvironment)
		names := slices.Clone(first.declared)
		for _, cluster := range s.Settings.Clusters {
			names = append(names, cluster.Environment) // a template may declare whichever is asked for
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if name == "" {
				continue
			}
			if l := load(name); slices.Contains(l.declared, name) && len(l.states) > 0 {
				loaded = append(loaded, l)
			}
		}
		if len(loaded) == 0 {
			return []*loader{first}
		}
		return loaded
	})
}

func follow(s *deploy.Step, helmfile render.Object) {
	loaded := environments(s.Session, s.InTree(helmfile.File()))
	for _, l := range loaded {
		s.Used, s.Unread = append(s.Used, l.Used...), append(s.Unread, l.Unread...)
		for _, st := range l.states {
			where := destinations{s, loaded}
			followGaps(s, st, where.environment(st.name))
			if st.refused {
				continue
			}
			for _, entry := range st.spec.Get("releases").List() {
				if entry.Is(model.Map) {
					followRelease(s, st.release(s.Step, entry), where)
				}
			}
		}
	}
}

// followGaps records the parts of a helmfile that may hold releases which are not known.
func followGaps(s *deploy.Step, st *state, to deploy.Target) {
	gaps := slices.Clone(st.gaps)
	for _, g := range st.guesses {
		if g.omits {
			gaps = append(gaps, render.Unplaced(render.UnknownInput, g.first, g.doubt().Why))
		}
	}
	for _, entry := range deploy.OneOrMany(st.spec.Get("releases")) {
		if entry.Is(model.Hole) {
			gaps = append(gaps, render.Unplaced(render.UnknownInput, entry.Span,
				"the files do not tell these releases"))
		}
	}
	for _, gap := range gaps {
		owner := model.Object{Kind: "File", Name: path.Base(st.file), Span: gap.Span}
		if !slices.ContainsFunc(s.Unread, func(unread model.Unread) bool { return unread.Span == gap.Span }) {
			s.NoteDoubt(gap)
		}
		route := st.route.Entering(s.Shown(st.file))
		s.Refused(render.Job{Owner: owner, Source: render.Source{At: gap.Span}, Route: route}, to, gap)
	}
}

func followRelease(s *deploy.Step, r *releaseSpec, where destinations) {
	if !r.isOn(s.Step) {
		r.setAside(s.Step)
		return
	}
	targets := where.release(r)
	job := r.job(s.Step)
	for _, to := range targets {
		if job.Inputs == nil {
			why := "the files do not tell the chart of release " + job.Owner.Name
			s.CannotDeploy(job, to, render.Unplaced(render.UnknownInput, job.Owner.Span, why))
			continue
		}
		s.Deploy(job, to)
		for _, dependency := range r.entry.Get("dependencies").List() {
			s.Deploy(r.dependency(s.Step, job, dependency), to)
		}
	}
}

// setAside keeps the files of a release that is switched off from being placed by themselves.
func (r *releaseSpec) setAside(s *render.Step) {
	var files []string
	for _, values := range slices.Concat(r.entry.Get("valuesTemplate").List(), r.entry.Get("values").List()) {
		files = append(files, glob(s.Session, r.dir, values.Text)...)
	}
	if dir := r.source(s).Dir; s.IsDir(dir) && !source.Under(r.file, dir) {
		files = append(files, s.Tree.Files(dir)...)
	}
	for _, file := range files {
		s.Unbuilt = append(s.Unbuilt, s.Shown(file))
	}
}

// dependency returns the job for a chart that the release adds to its own, with the values under that chart's name.
func (r *releaseSpec) dependency(s *render.Step, parent render.Job, dependency *document.Node) render.Job {
	chart := r.sourceOf(s, dependency.Get("chart").Scalar(), render.RefText(dependency.Get("version")))
	owner := parent.Owner
	owner.Part = cmp.Or(dependency.Str("alias"), path.Base(chart.Name))
	release := helm.NewRelease(s, owner.Name, chart, owner, parent.Route)
	release.Add(r.given.Get(owner.Part))
	release.Doubt(dependency.Span, "a dependency is rendered apart from its release, without globals, set or patches")
	return release.Job()
}

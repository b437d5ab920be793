// Package kustomize is the engine for kustomizations.
//
// kustomize's own library does each build, in a worker. It tells no positions and may reach for the network, so a build
// has four steps:
//
//  1. Each kustomization is read, and its remote entries and plug-ins are replaced by fetched copies or taken out,
//     with a doubt (kustomization.go).
//  2. Its resources and patches are gathered (sources.go). If none of them bears on pods, nothing is built.
//  3. The worker builds copies in which each object is marked with its file (job.go, marks.go). A large build is cut
//     into batches, since kustomize's time grows with the square of its objects (batches.go).
//  4. Each built field is traced to the resource or the patch that wrote it (origins.go), so that a finding points at
//     the line to edit.
package kustomize

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// mount is where kustomize sees the tree.
const mount = "/repository"

// Inputs are what Flux or Argo CD add to a build. A folder without a kustomization gets one that lists every manifest.
type Inputs struct {
	// Overlay holds fields that are written into the folder's kustomization: lists grow, maps merge, and the rest is
	// replaced.
	Overlay *document.Node
	// Omits matches the files of the tree that are missing from the copy that is built. It may be nil.
	Omits render.Matcher
	// Namespace is where objects without one go.
	Namespace string
	// PostBuild edits the output. It may be nil.
	PostBuild PostBuild
}

// PostBuild fills the holes of a build's output.
type PostBuild interface {
	Apply(output []byte) []byte
	// Values returns the nodes whose text it may put in.
	Values() []*document.Node
}

// build is one use of a kustomization.
type build struct {
	Inputs
	dir   string
	route render.Route
}

// Render builds the folder, unless nothing in it matters.
func (in Inputs) Render(s *render.Step, job render.Job) {
	b := build{Inputs: in, dir: job.Source.Dir, route: job.Route}
	k := kustomizationOf(s.Session, b.dir).without(s, in.Omits).edited(s.Session, in.Overlay)
	at, what := s.Start(k.file), "the kustomization "+s.Shown(b.dir)
	owner := cmp.Or(job.Owner, model.Object{Kind: "Kustomization", Name: s.Shown(b.dir), Span: at})
	firstAbsent := len(s.Absent)
	all := gather(s.Session, k, &chartStep{s, b.route.Entering(at.File).Entries})
	if s.Tree.IsFile(k.file) {
		b.route = b.route.Through(at, what)
	} else {
		b.route = b.route.Entering(at.File)
		at = owner.Span
	}
	for _, chart := range s.Absent[firstAbsent:] {
		chart.Entries = slices.Concat(b.route.Entries, chart.Entries)
	}
	b.route = b.route.Doubting(all.doubts...)
	b.route.Namespace = in.Namespace
	for _, removed := range all.removed {
		s.NoteDoubt(removed.Doubt)
		if removed.makesObjects {
			part := owner
			part.Part = removed.name
			s.Lacks(part, b.route, removed.Doubt).Remote = removed.remote
		}
	}
	isOmitted := func(each *resource) bool { return in.Omits != nil && in.Omits.Match(each.name) }
	if omitted := slices.IndexFunc(all.resources, isOmitted); omitted >= 0 {
		why := what + " needs " + s.Shown(all.resources[omitted].name) + ", which its source leaves out"
		s.Note(at, why)
		b.route = b.route.Doubting(render.Partial(render.MissingSource, at, why))
	}
	if !all.matters {
		s.Find = all.finderOnDemand(s.Session, b, func(later *render.Step) []byte {
			output, _ := all.run(later, k, at, what) // what it fails to give is not found, and whoever asked says so
			return output
		})
		emitUnapplied(s, all.patches, b.route, nil)
		s.Used = append(s.Used, all.files...)
		return
	}
	firstUnread := len(s.Unread)
	output, failure := all.run(s, k, at, what)
	s.MarkInputs(firstUnread, func() string { return all.digest(s.Session, k, in.PostBuild) })
	if failure != nil {
		s.Lacks(owner, b.route, *failure)
	}
	if failure != nil || s.Err != nil {
		s.Unbuilt = append(s.Unbuilt, all.files...)
		emitUnapplied(s, all.patches, b.route, nil)
		return
	}
	if in.PostBuild != nil {
		output = in.PostBuild.Apply(output)
	}
	s.Used = append(s.Used, all.files...)
	emitUnapplied(s, all.patches, b.route, all.emit(s, b, output))
}

// built is the result of a build, which several uses may share.
type built struct {
	render.Output
	text    []byte
	failure *model.Doubt
}

// run builds the sources of a kustomization, once for all who ask.
func (all *sources) run(s *render.Step, top *kustomization, at model.Span, what string) ([]byte, *model.Doubt) {
	key := "build " + top.dir + at.String() + string(render.JSON(top.root))
	for _, each := range all.resources {
		if each.rendered != nil { // a chart's output may differ from cluster to cluster
			key += source.Digest(all.served[each.name])
		}
	}
	result := render.Once(s.Session, key, func(session *render.Session) built {
		s := &render.Step{Session: session}
		if objects, done := all.buildInBatches(s.Session, top); done {
			s.Finished()
			return built{text: joined(objects)}
		}
		var asked []string
		answer := func(name string) worker.Entry { return all.serve(s.Session, name) }
		serve := func(name string) worker.Entry {
			asked = append(asked, name)
			return answer(name)
		}
		secrets := func() []string {
			values := s.Confidential().Values(top.root)
			for _, name := range asked {
				values = append(values, s.Confidential().Text(s.Shown(strings.TrimPrefix(name, mount+"/"))).Values()...)
			}
			return values
		}
		files, failure := s.Work(foreseeing(session, top, answer, all.roots), serve, secrets, at, what)
		return built{Output: s.Output, text: joined(files), failure: failure}
	})
	s.Unread = append(s.Unread, result.Unread...)
	s.Err = cmp.Or(s.Err, result.Err)
	return result.text, result.failure
}

func joined(objects []worker.File) []byte {
	texts := list.Map(objects, func(object worker.File) []byte { return object.Data })
	return bytes.Join(texts, []byte("---\n"))
}

// inTree returns the tree's name for a path of kustomize's, or "" if it lies outside.
func inTree(r *render.Session, name string) string {
	within, mounted := strings.CutPrefix(name+"/", mount+"/")
	if !mounted {
		return ""
	}
	within = path.Clean("./" + within)
	if target, err := r.Tree.Resolve(within); err == nil {
		return target
	}
	return within
}

func (all *sources) serve(r *render.Session, name string) worker.Entry {
	within := inTree(r, name)
	data, served := all.served[within]
	switch {
	case within == releaseDir, within != "" && r.Tree.IsDir(within):
		return worker.Entry{Exists: true, IsDir: true}
	case within == "", !served && !r.Tree.IsFile(within):
		return worker.Entry{}
	case !served && isKustomization(within) && kustomizationOf(r, path.Dir(within)).root != nil:
		data = render.JSON(kustomizationOf(r, path.Dir(within)).root)
	case !served && render.IsYAML(within):
		data = r.Text(within)
	case !served:
		data, _ = r.Tree.ReadFile(within) // one that cannot be read is empty, and kustomize says if that matters
	}
	return worker.Entry{Exists: true, Data: data}
}

// emit emits the objects of a build, and returns the patches that were applied to them.
func (all *sources) emit(s *render.Step, b build, output []byte) map[*patch]bool {
	all.indexByName()
	s.Find = all.finder(s.Session, b, output)
	applied := map[*patch]bool{}
	for chunk := range document.Split(output) {
		if !matters(s.Session, chunk) {
			continue
		}
		docs, _ := chunk.Parse(s.Shown(b.dir)) // a substitution may break an object; Flux then refuses it too
		for _, doc := range docs {
			s.Objects = append(s.Objects, all.locate(s.Session, doc, b, applied))
		}
	}
	// kustomize leaves local config out, and pools are handed over that way.
	for _, file := range all.resources {
		if file.rendered == nil && bytes.Contains(s.Text(file.name), []byte("config.kubernetes.io/local-config")) {
			for _, doc := range s.Parse(file.name).Docs {
				if doc.Root.Get("metadata", "annotations", "config.kubernetes.io/local-config").Scalar().True() {
					s.Objects = append(s.Objects, render.Object{Document: doc, Route: b.route, Fragment: true})
				}
			}
		}
	}
	return applied
}

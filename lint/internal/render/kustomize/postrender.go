package kustomize

import (
	"cmp"
	"path"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// releaseDir is the folder in which kustomize is served a release's output.
const releaseDir = ".taintlint-release"

// postRendered are a release's inputs, and the kustomizations that its output goes through.
type postRendered struct {
	release  render.Inputs
	overlays []*document.Node
}

// PostRender returns a job whose output goes through each overlay in turn. An overlay is a map of a kustomization's
// fields, with inline patches. Patches that meet no object are left to the validity rules.
func PostRender(job render.Job, overlays ...*document.Node) render.Job {
	overlays = list.Filter(overlays, func(overlay *document.Node) bool {
		return slices.ContainsFunc(overlay.Entries(), func(f document.Field) bool {
			return f.Key.Text != "images" && f.Value.Filled()
		})
	})
	if len(overlays) > 0 {
		job.Inputs = postRendered{job.Inputs, overlays}
	}
	return job
}

// Render implements render.Inputs.
func (in postRendered) Render(s *render.Step, job render.Job) {
	first := len(s.Objects)
	in.release.Render(s, job)
	objects := slices.Clone(s.Objects[first:])
	for _, overlay := range in.overlays {
		objects = postRender(s, job, objects, overlay)
	}
	s.Objects = append(s.Objects[:first], objects...)
}

func postRender(s *render.Step, job render.Job, objects []render.Object, overlay *document.Node) []render.Object {
	top := &kustomization{dir: releaseDir, root: overlay.Copy()}
	top.sanitize(s.Session)
	output := &resource{name: path.Join(releaseDir, "output.yaml")}
	all := &sources{served: map[string][]byte{}, resources: []*resource{output}}
	all.patches = top.patches(s.Session)
	output.patches = all.patches
	all.addRemoved(top.removed)
	for _, removed := range all.removed {
		s.NoteDoubt(removed.Doubt)
	}
	// Only the objects that are judged are served, so a patch may well be for one that is not.
	top.tolerateAbsence(s.Session, top.root)
	inner := &render.Step{Session: s.Session}
	for _, object := range objects {
		if object.Release == nil && !object.Fragment {
			output.rendered = append(output.rendered, object)
			continue
		}
		if object.Absent != nil && mayMovePods(overlay) {
			why := "patches change the pods of a chart that is not rendered"
			object.Route = object.Doubting(render.Unplaced(render.UnknownInput, overlay.Span, why))
		}
		inner.Objects = append(inner.Objects, object)
	}
	var applied map[*patch]bool
	if len(output.rendered) > 0 {
		text, failure := all.buildRelease(s, top, output, "the patched output of "+job.Owner.Title())
		if failure == nil {
			applied = all.emit(inner, build{dir: releaseDir, route: job.Route.Doubting(all.doubts...)}, text)
		} else {
			for _, object := range output.rendered {
				object.Route = object.Doubting(*failure)
				inner.Objects = append(inner.Objects, object)
			}
		}
	}
	emitUnapplied(inner, all.patches, job.Route, applied)
	return inner.Objects
}

func mayMovePods(overlay *document.Node) bool {
	text := render.JSON(overlay)
	return render.MayPlacePods(text) ||
		document.Chunk{Text: text}.Mentions("affinity", "nodeName", "runtimeClassName", "$patch")
}

func (all *sources) buildRelease(
	s *render.Step, top *kustomization, output *resource, what string,
) ([]byte, *model.Doubt) {
	var text []byte
	roots := []*document.Node{top.root}
	for _, object := range output.rendered {
		text = append(append(text, "\n---\n"...), render.JSON(object.Root)...)
		roots = append(roots, object.Root)
	}
	all.served[output.name] = text
	resources := document.NewList(
		top.root.Span, document.NewScalar(model.String, path.Base(output.name), top.root.Span),
	)
	listed := document.NewMap(top.root.Span, document.Field{Key: model.Literal("resources"), Value: resources})
	settings := render.JSON(document.Overlay(top.root, listed))
	all.served[path.Join(releaseDir, fileNames[0])] = settings
	firstUnread := len(s.Unread)
	serve := func(name string) worker.Entry { return all.serve(s.Session, name) }
	secrets := func() []string { return s.Confidential().Values(roots...) }
	at := cmp.Or(top.root.Span, output.rendered[0].Root.Span)
	files, failure := s.Work(buildTask{Dir: path.Join(mount, releaseDir)}, serve, secrets, at, what)
	s.MarkInputs(firstUnread, func() string { return source.Digest(settings, text) })
	return joined(files), failure
}

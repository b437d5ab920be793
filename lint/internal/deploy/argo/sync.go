package argo

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
)

// syncedInputs leaves out of a source's objects those that Argo CD does not apply.
type syncedInputs struct {
	render.Inputs
	// namespace is where objects without one go.
	namespace string
	// later are the sources that follow in the Application.
	later []render.Job
}

type objectKey struct{ group, kind, namespace, name string }

// synced wraps the inputs of an Application's sources.
func synced(jobs []render.Job, namespace string) (wrapped []render.Job) {
	for i, job := range jobs {
		job.Inputs = syncedInputs{Inputs: job.Inputs, namespace: namespace, later: jobs[i+1:]}
		wrapped = append(wrapped, job)
	}
	return wrapped
}

func (in syncedInputs) laterKeys(s *render.Session) map[objectKey]bool {
	keys := map[objectKey]bool{}
	for _, job := range in.later {
		aside := &render.Step{Session: s} // the source's own edge reports all else
		job.Inputs.Render(aside, job)
		for _, object := range aside.Objects {
			if key, known := keyOf(object, in.namespace); known {
				keys[key] = true
			}
		}
	}
	return keys
}

func keyOf(object render.Object, namespace string) (key objectKey, known bool) {
	metadata := object.Root.Get("metadata")
	key = objectKey{object.Group(), object.Kind, cmp.Or(text(metadata, "namespace"), namespace), metadata.Str("name")}
	return key, object.Release == nil && !object.Fragment && key.name != "" && !document.HasHole(key.namespace)
}

// Render keeps the last of the objects that share a name.
func (in syncedInputs) Render(s *render.Step, job render.Job) {
	in.Inputs.Render(s, job)
	var kept []render.Object
	seen, later := map[objectKey]bool{}, sync.OnceValue(func() map[objectKey]bool { return in.laterKeys(s.Session) })
	for _, object := range slices.Backward(s.Objects) {
		key, known := keyOf(object, in.namespace)
		isRepeated := func() bool { return seen[key] || later()[key] }
		if known && isRepeated() {
			continue
		}
		if known {
			seen[key] = true
		}
		if object.Release != nil || !isSkippedHook(object.Document) {
			kept = append(kept, object)
		}
	}
	slices.Reverse(kept)
	s.Objects = kept
}

var (
	argoHooks = []string{"PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete"}
	helmHooks = []string{
		"pre-install", "pre-upgrade", "post-install", "post-upgrade", "pre-delete", "post-delete", "crd-install",
	}
)

// isSkippedHook reports whether an object is a hook of no phase that Argo CD runs, such as a test or a rollback.
func isSkippedHook(doc document.Document) bool {
	annotations := doc.Root.Get("metadata", "annotations")
	own, helms := annotations.Get("argocd.argoproj.io/hook"), annotations.Get("helm.sh/hook")
	names := func(annotation *document.Node, phases ...string) bool {
		return slices.ContainsFunc(strings.Split(annotation.Scalar().Text, ","), func(phase string) bool {
			return slices.Contains(phases, strings.TrimSpace(phase))
		})
	}
	switch {
	case !own.Present() && !helms.Present(), own.Incomplete(), helms.Incomplete(), names(own, argoHooks...):
		return false
	case names(own, "Skip"):
		return true
	}
	return !names(helms, helmHooks...)
}

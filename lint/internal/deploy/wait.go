package deploy

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// waiter is a deployer that names something which is not deployed yet.
type waiter struct {
	object render.Object
	// edge, to and beside are those of the step that met it.
	edge   *Edge
	to     Target
	beside render.Finder
	misses []wanted
	// isRelease is set if it deploys only charts, which seldom hold what another waits for.
	isRelease bool
}

// follow adds a deployer's edges to the step, or sets it aside if it has to wait.
func (w *walker) follow(s *Step, object render.Object) {
	trial := &Step{Step: &render.Step{Session: w.Session}, To: s.To, walker: w, edge: s.edge, beside: s.beside}
	w.Drivers.of(object.Document).Follow(trial, object)
	if len(trial.misses) > 0 {
		isFolder := func(edge *Edge) bool { return !edge.Source.IsChart }
		isRelease := len(trial.next) > 0 && !slices.ContainsFunc(trial.next, isFolder)
		s.waiting = append(s.waiting, waiter{object, s.edge, s.To, s.beside, trial.misses, isRelease})
		return
	}
	s.next = append(s.next, trial.next...)
	s.Objects = append(s.Objects, trial.Objects...)
	s.Used = append(s.Used, trial.Used...)
	s.Unbuilt = append(s.Unbuilt, trial.Unbuilt...)
	noted := map[model.Unread]bool{} // generated Applications, and a helmfile's environments, repeat each other's notes
	for _, unread := range trial.Unread {
		if !noted[unread] {
			noted[unread], s.Unread = true, append(s.Unread, unread)
		}
	}
	s.Absent = append(s.Absent, trial.Absent...)
	s.Unresolved = append(s.Unresolved, trial.Unresolved...)
	s.Err = cmp.Or(s.Err, trial.Err)
}

// resume follows the deployers that need wait no longer. It is called when nothing else is left to render.
func (w *walker) resume() ([]*Edge, error) {
	ready := w.takeReady()
	for len(ready) == 0 {
		w.giveUp()
		ready = w.takeReady()
	}
	return w.steps(len(ready), func(i int, s *Step) {
		s.edge, s.To, s.beside = ready[i].edge, ready[i].to, ready[i].beside
		w.follow(s, ready[i].object)
	})
}

// takeReady drops the misses that are settled, and takes out the waiters that have none left.
func (w *walker) takeReady() (ready []waiter) {
	known := map[wanted]bool{}
	settled := func(want wanted) bool {
		if _, asked := known[want]; !asked {
			hasCome := want.Name != "" && len(w.index.deployed(want)) > 0
			known[want] = hasCome || w.index.givenUp[want]
		}
		return known[want]
	}
	all := w.waiting
	w.waiting = nil
	for _, each := range all {
		each.misses = slices.DeleteFunc(each.misses, settled)
		if len(each.misses) == 0 {
			ready = append(ready, each)
		} else {
			w.waiting = append(w.waiting, each)
		}
	}
	return ready
}

// giveUp ends the wait for what is least likely to come.
// Folders go first, since they may hold what the others wait for: for all that no file holds, or else for one thing in
// each destination.
func (w *walker) giveUp() {
	var unwritten, first, ofReleases []wanted
	met := map[Destination]bool{}
	for _, each := range w.waiting {
		for _, want := range each.misses {
			switch {
			case each.isRelease:
				ofReleases = append(ofReleases, want)
			case !w.mayCome(want.Reference):
				unwritten = append(unwritten, want)
			case !met[want.in]:
				met[want.in], first = true, append(first, want)
			}
		}
	}
	for _, wants := range [][]wanted{unwritten, first, ofReleases} {
		for _, want := range wants {
			w.index.givenUp[want] = true
		}
		if len(wants) > 0 {
			return
		}
	}
}

// mayCome reports whether a plain file holds an object of that name, or a kustomization generates one.
func (w *walker) mayCome(reference Reference) bool {
	reference.Namespace = ""
	if w.generated == nil {
		w.generated = map[Reference]bool{}
		for _, file := range w.Marked {
			for kind, field := range map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"} {
				for _, generator := range w.Session.Root(file).Get(field).List() {
					w.generated[Reference{Kind: kind, Name: generator.Str("name")}] = true
				}
			}
		}
	}
	return w.generated[reference] || len(w.written(reference)) > 0
}

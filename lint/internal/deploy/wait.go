package deploy

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
)

// waiter is a deployer that names something which is not deployed yet.
type waiter struct {
	deployer deployer
	at       site
	misses   []wanted
	// isRelease is set if it deploys only charts, which seldom hold what another waits for.
	isRelease bool
}

// resume takes out the deployers that need wait no longer. It is called when nothing else is left to render.
func (w *walker) resume() []waiter {
	ready := w.takeReady()
	for len(ready) == 0 {
		w.giveUp()
		ready = w.takeReady()
	}
	return ready
}

// takeReady drops the misses that are settled, and takes out the waiters that have none left.
func (w *walker) takeReady() (ready []waiter) {
	known := map[wanted]bool{}
	settled := func(want wanted) bool {
		if _, asked := known[want]; !asked {
			hasCome := want.Name != "" && len(w.deployed(want).docs) > 0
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
		byFile := parallel.Map(w.Marked, func(file string) []Reference { return generatedBy(w.Session, file) })
		for _, each := range slices.Concat(byFile...) {
			w.generated[each] = true
		}
	}
	return w.generated[reference] || len(w.written(reference).docs) > 0
}

func generatedBy(s *render.Session, file string) []Reference {
	return render.Kept(s, s.KeyOf(file), func(s *render.Session) (generated []Reference) {
		for kind, field := range map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"} {
			for _, generator := range s.Root(file).Get(field).List() {
				generated = append(generated, Reference{Kind: kind, Name: generator.Str("name")})
			}
		}
		return generated
	})
}

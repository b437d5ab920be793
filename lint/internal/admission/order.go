package admission

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// candidate is a mutation that may be deployed with a workload.
type candidate struct {
	mutation
	proven  bool
	matched match
}

// applyMutations admits each object on the way from a workload to its pod, as the cluster does.
func applyMutations(w *model.Workload, find Finder) {
	var candidates []*candidate
	for m, proven := range foundNear[mutation](find, mutation{scope: factOf(w.Namespace).text}.Key()) {
		candidates = append(candidates, &candidate{mutation: m, proven: proven})
	}
	if len(candidates) == 0 {
		return
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), a.Span.Compare(b.Span), cmp.Compare(a.number, b.number))
	})
	var earlier []edit
	for _, s := range subjectsOf(w, find) {
		matching := matchAll(candidates, s.after(earlier))
		for _, c := range matching {
			c.apply(w, s, c.proven && c.matched == yes && !w.UnknownKind, editsOf(matching, c.races))
		}
		earlier = append(earlier, editsOf(matching, everyCandidate)...)
	}
}

// matchAll returns the candidates that may match. One's edits may make another match, or stop it.
func matchAll(candidates []*candidate, s subject) []*candidate {
	var matching []*candidate
	for {
		before := matching
		matching = nil
		afterAll := s.after(editsOf(before, everyCandidate))
		for _, c := range candidates {
			seen, matchedBefore := afterAll, slices.Contains(before, c)
			if matchedBefore { // it does not see its own edits
				seen = s.after(editsOf(before, func(other *candidate) bool { return other != c }))
			}
			c.matched = c.match(seen)
			if c.matched != no || matchedBefore {
				matching = append(matching, c)
			}
		}
		if len(matching) == len(before) {
			return matching
		}
	}
}

func everyCandidate(*candidate) bool { return true }

func editsOf(candidates []*candidate, wanted func(*candidate) bool) (edits []edit) {
	for _, c := range candidates {
		if wanted(c) {
			edits = append(edits, c.edits...)
		}
	}
	return edits
}

// races reports whether nothing settles which of two mutations runs first.
func (c *candidate) races(other *candidate) bool {
	samePolicy := c.Kind == other.Kind && c.Name == other.Name && c.Namespace == other.Namespace
	areRanked := c.rank != "" && other.rank != ""
	return !samePolicy && !areRanked
}

// clashes reports whether the order of two edits may change the result.
func (e edit) clashes(other edit) bool {
	shared := min(len(e.path), len(other.path))
	sameText := e.value.Is(model.String) && other.value.Is(model.String) && e.value.Text == other.value.Text
	alike := sameText && slices.Equal(e.path, other.path)
	bothExtend := e.operation == extend && other.operation == extend
	return slices.Equal(e.path[:shared], other.path[:shared]) && !alike && !bothExtend
}

// after returns the subject with what the edits may have written left open.
func (s subject) after(edits []edit) subject {
	for _, e := range edits {
		s.labels = s.labels.after(e, "labels")
		s.annotations = s.annotations.after(e, "annotations")
		s.nodeSelector = s.nodeSelector.after(e, "nodeSelector")
	}
	return s
}

func (f facts) after(e edit, field string) facts {
	at := slices.Index(e.path, field)
	switch {
	case at < 0:
		return f
	case at+1 == len(e.path) || document.HasHole(e.path[at+1]):
		return facts{open: true}
	}
	key := e.path[at+1]
	text, has := f.known[key]
	overwrites := e.operation != setIfAbsent && !e.value.Scalar().Is(text)
	if (!has || overwrites) && !slices.Contains(f.edited, key) {
		f.edited = append(slices.Clip(f.edited), key)
	}
	return f
}

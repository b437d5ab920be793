package workloads

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// shareTolerations leaves open what an operator may merge into a part from another part of its resource.
func shareTolerations(parts []*model.Workload) {
	if len(parts) > 100 { // a list of jobs, and not the parts of one
		return
	}
	tolerating := list.Filter(parts, func(w *model.Workload) bool { return len(w.Tolerations) > 0 })
	for _, w := range parts {
		reaches := func(source *model.Workload) bool {
			return source != w && mayReach(source, w, slices.Contains(tolerating, w))
		}
		if slices.ContainsFunc(tolerating, reaches) {
			w.Tolerations = append(w.Tolerations, UnknownToleration(w.Span))
		}
	}
}

func mayReach(source, w *model.Workload, hasOwn bool) bool {
	theirs := strings.Split(source.Part, ".")
	if slices.Contains([]string{"all", "global", "common", "default", "defaults"}, theirs[len(theirs)-1]) {
		return !hasOwn || theirs[len(theirs)-1] == "all"
	}
	// A common template has the path of the part, less the part's name. A common selector lies above the parts.
	rest := theirs
	for step := range strings.SplitSeq(w.Part, ".") {
		if len(rest) > 0 && rest[0] == step {
			rest = rest[1:]
		}
	}
	if hasOwn {
		return false
	}
	isBelowSelector := strings.HasPrefix(source.Part, w.Part+".") && len(source.NodeSelector)+len(source.Required) == 0
	return len(rest) == 0 || isBelowSelector
}

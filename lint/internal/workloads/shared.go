package workloads

import (
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

// shareTolerations leaves open what an operator may merge into a part from another part of its resource.
func shareTolerations(parts []*model.Workload) {
	if len(parts) > 100 { // a list of jobs, and not the parts of one
		return
	}
	givers := slices.DeleteFunc(slices.Clone(parts), func(w *model.Workload) bool { return len(w.Tolerations) == 0 })
	for _, w := range parts {
		if slices.ContainsFunc(givers, func(giver *model.Workload) bool { return giver != w && mayReach(giver, w, slices.Contains(givers, w)) }) {
			w.Tolerations = append(w.Tolerations, UnknownToleration(w.Span))
		}
	}
}

func mayReach(giver, w *model.Workload, hasOwn bool) bool {
	theirs := strings.Split(giver.Part, ".")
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
	return !hasOwn && (len(rest) == 0 || strings.HasPrefix(giver.Part, w.Part+".") && len(giver.NodeSelector)+len(giver.Required) == 0)
}

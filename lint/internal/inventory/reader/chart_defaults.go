package reader

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/words"
	"github.com/taintlint/taintlint/lint/internal/workloads"
)

// toleratingParts returns the parts to which the defaults of the chart in a folder give tolerations.
func (r Request) toleratingParts(dir string) (parts []string) {
	for _, doc := range r.parseIfAny(path.Join(dir, "values.yaml")) {
		for _, given := range workloads.ReadShaped(doc, doc.Object()) {
			if len(given.Tolerations) > 0 {
				parts = append(parts, given.Part)
			}
		}
	}
	return parts
}

// nestedParts returns the parts to which a chart of the repository, or the values in a folder such as base, give
// tolerations. It leaves out those at the top, such as "controller", whose names many charts share.
func (r Request) nestedParts() (parts []string) {
	for _, name := range r.Tree.FilesNamed("values.yaml") {
		dir := path.Dir(name)
		if r.chartOf(name) == "" && !words.IsShared(path.Base(dir)) {
			continue
		}
		tolerating := kept(r.session, r.usual, "tolerating in "+dir, func(r Request) []string {
			return r.toleratingParts(dir)
		})
		for _, part := range tolerating {
			if strings.Contains(part, ".") {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

func (r Request) parseIfAny(name string) []document.Document {
	data, _ := r.Tree.ReadFile(name) // a file that is missing or broken gives no defaults
	docs, _ := document.ParseFile("", data)
	return docs
}

// allowForParentCharts leaves open the tolerations of a part of loose values, if a chart that they may be for gives it some.
func (r Request) allowForParentCharts(all []Workload) {
	nested := sync.OnceValue(r.nestedParts)
	for _, w := range all {
		isBareValues := w.Kind == "" && len(w.Tolerations) == 0 && strings.Contains(w.Part, ".")
		mayBe := func(part string) bool { return strings.HasSuffix("."+w.Part, "."+part) }
		if isBareValues && slices.ContainsFunc(nested(), mayBe) {
			w.Tolerations = append(w.Tolerations, workloads.UnknownToleration(w.Span))
		}
	}
}

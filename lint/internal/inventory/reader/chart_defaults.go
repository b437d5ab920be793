package reader

import (
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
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

// nestedParts returns the parts to which any of the repository's charts gives tolerations. It leaves out those at
// the top, such as "controller", whose names many charts share.
func (r Request) nestedParts() (parts []string) {
	for _, name := range r.Tree.Files(".") {
		if path.Base(name) != "Chart.yaml" {
			continue
		}
		for _, part := range r.toleratingParts(path.Dir(name)) {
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

// allowForParentChart leaves open the tolerations of a part of loose values, if a chart that they may be for gives it some.
func (r Request) allowForParentChart(w *model.Workload) {
	if r.parentDefaults == nil || w.Kind != "" || len(w.Tolerations) > 0 || !strings.Contains(w.Part, ".") {
		return
	}
	if slices.ContainsFunc(r.parentDefaults(), func(part string) bool { return strings.HasSuffix("."+w.Part, "."+part) }) {
		w.Tolerations = append(w.Tolerations, workloads.UnknownToleration(w.Span))
	}
}

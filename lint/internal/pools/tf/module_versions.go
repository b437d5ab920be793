package tf

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/pools/poolspec"
	"github.com/taintlint/taintlint/lint/internal/remote"
	"github.com/taintlint/taintlint/lint/model"
)

// majors is a range of a module's major versions. A bound of zero is none.
type majors struct{ from, to int }

const lastMajor = 999

func (m majors) last() int { return cmp.Or(m.to, lastMajor) }

func (m majors) within(other majors) bool { return m.from >= other.from && m.last() <= other.last() }

func (m majors) and(other majors) majors {
	return majors{max(m.from, other.from), min(m.last(), other.last())}
}

func (m majors) isEmpty() bool { return m.from > m.last() }

var versionNumber = regexp.MustCompile(`\b(?:v|)(\d+)(?:\.\d+)*\b`)

// pinnedMajors returns the versions that a call of a public module may get.
func pinnedMajors(r *poolspec.Reading) majors {
	ref, _ := remote.ModuleRef(r.Root.Get("source").Scalar().Text, r.Root.Str("version"))
	var allowed []int
	try := func(major int, version string) {
		if remote.AllowsModule(ref.Revision, version) {
			allowed = append(allowed, major)
		}
	}
	for _, written := range versionNumber.FindAllStringSubmatch(ref.Revision, -1) {
		major, _ := strconv.Atoi(written[1])
		try(major, written[0])
		for _, each := range []int{0, major - 1, major, lastMajor} {
			try(each, fmt.Sprintf("%d.999.999", each))
		}
	}
	isCommit := ref.Kind == remote.Git && !releaseTag.MatchString(ref.Revision)
	if len(allowed) == 0 || isCommit || isWrapper(r) {
		return majors{}
	}
	return majors{slices.Min(allowed), slices.Max(allowed)}
}

var releaseTag = regexp.MustCompile(`^v?\d+\.\d+`)

// droppedInput is an input that bears on placement, and that some versions of a module take no notice of.
type droppedInput struct {
	name, instead string
	in            majors
}

// strays returns the names that other modules give to labels and taints, as inputs that no version has.
func strays(labels, taints string) (all []droppedInput) {
	for instead, names := range map[string][]string{labels: labelNames, taints: taintNames} {
		for _, name := range names {
			if name != instead {
				all = append(all, droppedInput{name: name, instead: instead})
			}
		}
	}
	return all
}

var (
	labelNames = []string{"labels", "label", "k8s_labels", "kubernetes_labels", "node_labels"}
	taintNames = []string{"taints", "taint", "k8s_taints", "kubernetes_taints", "node_taints"}
)

// withoutDropped returns a pool's inputs as the module sees them, and records the others. A wrapper may take any.
func withoutDropped(r *poolspec.Reading, spec *document.Node, versions majors, dropped []droppedInput) *document.Node {
	if isWrapper(r) || !spec.Is(model.Map) {
		return spec
	}
	kept := spec.Copy()
	kept.Fields = slices.DeleteFunc(kept.Fields, func(field document.Field) bool {
		at := slices.IndexFunc(dropped, func(each droppedInput) bool { return each.name == field.Key.Text })
		if at < 0 || !versions.within(dropped[at].in) {
			return false
		}
		noteDropped(r, &field, dropped[at].instead)
		return true
	})
	return kept
}

// noteDropped records an input that has no effect, unless the user's own code reads it.
func noteDropped(r *poolspec.Reading, field *document.Field, instead string) {
	if field == nil || !field.Value.Filled() || field.Value.Empty() || isWrapper(r) {
		return
	}
	isTheUsers := field.Key.Span.StandIn == 0 && !field.Key.Span.IsZero()
	if !isTheUsers || r.TerraformRoot.Reads(field.Key) {
		return
	}
	module := "the module"
	if pinned := pinnedMajors(r); pinned.from == pinned.last() {
		module = fmt.Sprintf("version %d of the module", pinned.from)
	}
	r.Found.Losses = append(r.Found.Losses, model.Loss{
		Span: field.Key.Span, Field: field.Key.Text, Ignored: true, Instead: []string{instead}, Module: module,
	})
}

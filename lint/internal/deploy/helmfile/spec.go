package helmfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// maxInheritance ends a chain of release templates, and keeps one that branches small.
const maxInheritance = 200

// releaseSpec is a release of a state, with its templates inherited and its expressions filled.
type releaseSpec struct {
	*state
	entry  *document.Node
	doubts []model.Doubt
	steps  int
	// given holds its merged values, once job has read them.
	given *document.Node
}

func (st *state) release(s *render.Step, written *document.Node) *releaseSpec {
	r := &releaseSpec{state: st}
	var parents []*document.Node
	for _, name := range deploy.OneOrMany(st.spec.Get("defaultInherit")) {
		isSame := func(own *document.Node) bool { return own.Str("template") == name.Text }
		if !slices.ContainsFunc(deploy.OneOrMany(written.Get("inherit")), isSame) {
			parents = append(parents,
				document.NewMap(name.Span, document.Field{Key: model.Literal("template"), Value: name}))
		}
	}
	r.entry = r.inheriting(s, written, parents).Copy()
	r.doubts = append(r.doubts, st.doubtsAbout(r.entry)...)
	r.put("labels", mergeValues(r.entry.Get("labels"), st.spec.Get("commonLabels")))
	r.put("namespace", cmp.Or(st.spec.Get("namespace"), r.entry.Get("namespace")))
	r.put("chart", cmp.Or(st.spec.Get("chart"), r.entry.Get("chart"), r.entry.Get("directory")))
	r.put("kubeContext", cmp.Or(st.spec.Get("kubeContext"), r.entry.Get("kubeContext")))
	r.fillExpressions(s)
	return r
}

func (r *releaseSpec) put(key string, value *document.Node) {
	if value != nil && value != r.entry.Get(key) {
		r.entry.Put(model.Value{Text: key, Type: model.String, Span: value.Span}, value)
	}
}

func (r *releaseSpec) inheriting(s *render.Step, own *document.Node, parents []*document.Node) (merged *document.Node) {
	for _, parent := range slices.Concat(parents, deploy.OneOrMany(own.Get("inherit"))) {
		name := parent.Get("template").Scalar()
		template := r.spec.Get("templates", name.Text)
		r.steps++
		switch {
		case r.steps > maxInheritance:
			r.note(s, render.Unplaced(render.Cycle, parent.Span, "these release templates inherit from each other"))
			return own
		case template == nil:
			r.note(s, render.Unplaced(render.UnknownInput, parent.Span,
				"the release template "+name.Text+" is not defined"))
		case template.Is(model.Map):
			template = r.inheriting(s, template, nil).Without(parent.Get("except").Texts()...)
			merged = mergeSpecs(merged, template, true)
		}
	}
	return mergeSpecs(merged, own, true)
}

func (r *releaseSpec) note(s *render.Step, doubt model.Doubt) {
	s.Note(doubt.Span, doubt.Why)
	r.doubts = append(r.doubts, doubt)
}

func (r *releaseSpec) scope() scope {
	sc := scope{r.environment, r.entry}
	sc.namespace = r.spec.Str("namespace")
	return sc
}

// fillExpressions renders the fields that helmfile takes for templates.
func (r *releaseSpec) fillExpressions(s *render.Step) {
	fill := func(node *document.Node) *document.Node { return r.filled(s, node) }
	// These may refer to each other: what one copies from another is filled in the second round.
	names := []string{"name", "namespace", "labels", "chart", "version"}
	others := []string{"installedTemplate", "conditionTemplate", "valuesTemplate", "setTemplate", "secrets"}
	for _, key := range slices.Concat(names, names, others) {
		if node := r.entry.Get(key); node != nil {
			r.put(key, node.Map(fill))
		}
	}
	if values := r.entry.Get("values"); values.Is(model.List) {
		values = values.Copy()
		for i, item := range values.Items {
			values.Items[i] = fill(item)
		}
		r.put("values", values)
	}
}

func (r *releaseSpec) filled(s *render.Step, node *document.Node) *document.Node {
	if !strings.Contains(node.Text, "{{") {
		return node
	}
	out, _, failure := execute(s, node.Text, r.dir, r.scope(), node.Span)
	if failure != nil {
		r.note(s, *failure)
	}
	if failure != nil || len(out.Guesses) > 0 {
		return hole(node.Span)
	}
	filled := document.NewScalar(model.String, strings.TrimSpace(out.Text), node.Span)
	filled.Span.Derived = true
	if document.HasHole(filled.Text) {
		filled.Type = model.Hole
	}
	return filled
}

// isOn reports whether the release may be installed. It adds a doubt where the files do not tell.
func (r *releaseSpec) isOn(s *render.Step) bool {
	condition := r.condition(s)
	installed := cmp.Or(r.entry.Get("installedTemplate"), r.entry.Get("installed"))
	for _, flag := range []*document.Node{condition, installed} {
		switch {
		case flag.Is(model.Hole):
			const why = "the files do not tell whether the release is installed"
			r.doubts = append(r.doubts, render.Partial(render.UnknownInput, flag.Span, why))
		case flag.Is(model.Bool) && !flag.True(), flag.Is(model.String) && strings.EqualFold(flag.Text, "false"):
			return false
		}
	}
	return !r.selectors.Filled() || slices.ContainsFunc(r.selectors.List(), r.matches)
}

// condition returns what the release's condition comes to, or nil if it has none.
// https://github.com/helmfile/helmfile/blob/ecf604d52966/pkg/state/state.go (ConditionEnabled)
func (r *releaseSpec) condition(s *render.Step) *document.Node {
	written := cmp.Or(r.entry.Get("conditionTemplate"), r.entry.Get("condition"))
	text := written.Scalar().Text
	isLiteral := strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	if !written.Is(model.String) || text == "" || isLiteral {
		return written
	}
	keys := strings.Split(text, ".")
	switch value, holder := r.all().Get(keys...), r.all().Get(keys[:len(keys)-1]...); {
	case keys[len(keys)-1] != "enabled":
		why := "the condition " + text + " does not end in enabled"
		s.Refuse("helmfile", written.Span, why, model.Advice("write it as NAME.enabled"))
	case value.Is(model.Bool) || value.Is(model.Hole):
		return value
	case len(r.state.doubts) > 0:
		return hole(written.Span)
	case !holder.Is(model.Map) && r.all().Filled(): // with no values at all, they are given on the command line
		why := "the environment " + r.name + " has no map " + strings.TrimSuffix(text, ".enabled")
		s.Refuse("helmfile", written.Span, why, model.Advice("correct the condition, or add it to its values"))
	}
	return document.NewScalar(model.Bool, "false", written.Span)
}

// matches reports whether the release may have all the labels of a selector, such as "tier=web,name!=db".
func (r *releaseSpec) matches(selector *document.Node) bool {
	for term := range strings.SplitSeq(selector.Text, ",") {
		key, wanted, _ := strings.Cut(term, "=")
		key, negated := strings.CutSuffix(key, "!")
		label := r.entry.Get("labels", key).Scalar().Text
		switch key {
		case "name", "namespace":
			label = r.entry.Get(key).Scalar().Text
		case "chart":
			label = path.Base(r.entry.Get(key).Scalar().Text)
		}
		if (label == wanted) == negated && !document.HasHole(label+term) {
			return false
		}
	}
	return true
}

package admission

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// mutation is one rule of a mutating policy, of whichever tool.
type mutation struct {
	model.Object
	matches func(subject) match
	edits   []edit
	// reachesDaemonSets is set when a rule for pods is applied to a DaemonSet's template too.
	reachesDaemonSets bool
	// namespaced is set when it holds only in its own namespace.
	namespaced bool
	// rank orders it among Gatekeeper's mutators. Other policies have none, and run in any order.
	rank string
	// number orders the rules of one policy.
	number int
	// namespaces are all that its rule can match, if it lists them. It is filed under each, as scope.
	namespaces []string
	scope      string
}

func (m mutation) Key() Key {
	if m.namespaced {
		return Key{Kind: "mutation", Namespace: m.Namespace}
	}
	return Key{Kind: "mutation", Namespace: m.scope}
}

func (m mutation) in(namespace string) Companion {
	if m.namespaced && m.Namespace == "" {
		m.Namespace = namespace
	}
	return m
}

type operation uint8

const (
	set operation = iota
	setIfAbsent
	// extend adds to a list or a map, and keeps what is there.
	extend
	remove
)

// edit changes one field of an object.
type edit struct {
	operation
	path  []string
	value *document.Node
	// conditional is set when it depends on more than the match.
	conditional bool
}

var (
	// editedFields bear on placement, or on what another mutation matches.
	editedFields = []string{"tolerations", "nodeSelector", "affinity", "resources", "labels", "annotations"}
	termsPath    = []string{
		"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms",
	}
)

// asCompanions drops the edits that have no bearing on placement, and a mutation that has no others.
func (m mutation) asCompanions() []Companion {
	m.edits = slices.DeleteFunc(m.edits, func(e edit) bool {
		return !slices.ContainsFunc(e.path, func(step string) bool { return slices.Contains(editedFields, step) })
	})
	if len(m.edits) == 0 {
		return nil
	}
	if !m.namespaced {
		m.Namespace = ""
	}
	companions := []Companion{everywhere{m}}
	if m.namespaced || len(m.namespaces) == 0 {
		return append(companions, m)
	}
	for _, name := range list.Distinct(m.namespaces) {
		m.scope = name
		companions = append(companions, m)
	}
	return companions
}

// match adds the policy's own namespace to what its rule tests.
func (m mutation) match(s subject) match {
	switch {
	case !m.namespaced:
		return m.matches(s)
	case m.Namespace == "":
		return min(m.matches(s), maybe)
	}
	return min(m.matches(s), s.namespace.matches(m.Namespace))
}

// apply makes the edits. One that clashes with a rival's may not be the last.
func (m mutation) apply(w *model.Workload, s subject, certain bool, rivals []edit) {
	prefix := s.podSpecPath()
	for _, e := range m.edits {
		if len(e.path) <= len(prefix) || !slices.Equal(e.path[:len(prefix)], prefix) {
			continue
		}
		e.conditional = e.conditional || slices.ContainsFunc(rivals, e.clashes)
		e.path = e.path[len(prefix):]
		added := model.Addition{
			By:        m.Object,
			Uncertain: !certain || e.conditional,
			Late:      s.kind == "Pod" && !m.reachesDaemonSets,
			Help:      "exclude it from " + m.Title(),
		}
		switch e.path[0] {
		case "tolerations":
			e.editTolerations(w, &added)
		case "nodeSelector":
			e.editSelector(w, &added)
		case "affinity":
			e.editAffinity(w, &added)
		case "resources", "containers", "initContainers":
			// A default only adds to the request, of which the written one stays a lower bound.
			if e.operation != setIfAbsent && slices.Contains(e.path, "resources") {
				w.Resized = m.Span
			}
		}
		add(w, added)
	}
}

func (e edit) editTolerations(w *model.Workload, added *model.Addition) {
	switch {
	case e.operation == setIfAbsent && len(w.Tolerations) > 0:
	case e.operation == remove || len(e.path) > 1 || !e.value.Is(model.List):
		if e.operation != remove {
			added.Tolerations, added.Uncertain = []model.Toleration{workloads.UnknownToleration(added.By.Span)}, true
		}
		if e.operation != extend && len(w.Tolerations) > 0 {
			mayChange(w, added.By, "tolerations", model.Warning)
		}
	default:
		added.Tolerations = workloads.ReadTolerations(e.value.List())
		// A pod has Kubernetes' default tolerations by the time that a webhook sees it.
		hasDefaults := added.Late || w.Kind == "Pod"
		if e.operation == setIfAbsent && hasDefaults {
			added.Uncertain = true
		}
		added.Replaces = e.operation == set && !added.Uncertain
		if e.operation == set && added.Uncertain && len(w.Tolerations) > 0 {
			mayChange(w, added.By, "tolerations", model.Warning)
		}
	}
}

func (e edit) editSelector(w *model.Workload, added *model.Addition) {
	whole := len(e.path) == 1
	touched := func(own model.Requirement) bool { return whole || own.Key.Is(e.path[1]) }
	current := slices.Concat(w.NodeSelector, w.AddedSelector())
	switch {
	case e.operation == setIfAbsent && slices.ContainsFunc(current, touched):
		return
	case e.operation == remove:
	case !whole:
		key := model.Value{Text: e.path[1], Type: model.String, Span: e.value.Scalar().Span}
		added.NodeSelector = []model.Requirement{selectorEntry(key, e.value.Scalar())}
	case e.value.Incomplete():
		added.NodeSelector, added.Uncertain = []model.Requirement{unknownEntry(added.By.Span)}, true
	default:
		for _, field := range e.value.Entries() {
			added.NodeSelector = append(added.NodeSelector, selectorEntry(field.Key, field.Value.Scalar()))
		}
	}
	lost := func(own model.Requirement) bool {
		kept := func(theirs model.Requirement) bool { return describe(theirs) == describe(own) }
		return e.operation != extend && touched(own) && !slices.ContainsFunc(added.NodeSelector, kept)
	}
	switch {
	case !slices.ContainsFunc(current, lost):
	case added.Uncertain:
		mayChange(w, added.By, "nodeSelector", model.Note)
	default:
		w.NodeSelector, w.Added = slices.DeleteFunc(slices.Clone(w.NodeSelector), lost), slices.Clone(w.Added)
		for i := range w.Added {
			w.Added[i].NodeSelector = slices.DeleteFunc(slices.Clone(w.Added[i].NodeSelector), lost)
		}
	}
}

func (e edit) editAffinity(w *model.Workload, added *model.Addition) {
	shared := min(len(e.path), len(termsPath))
	isAlreadySet := e.operation == setIfAbsent && hasAffinity(w, len(e.path))
	if isAlreadySet || !slices.Equal(e.path[:shared], termsPath[:shared]) {
		return
	}
	terms := e.value.Get(termsPath[shared:]...)
	plain := len(e.path) <= len(termsPath) && !terms.Incomplete() && e.operation != extend
	switch {
	case plain && !added.Uncertain:
		w.Required, w.RequiredAt, added.Required = nil, model.Span{}, workloads.ReadTerms(terms)
		if e.operation == setIfAbsent && len(e.path) <= 2 { // an empty map would keep it out, and is not seen
			mayChange(w, added.By, "node affinity", model.Warning)
		}
	case len(w.Required) > 0:
		mayChange(w, added.By, "node affinity", model.Note)
	case !plain || terms.Filled():
		added.NodeSelector, added.Uncertain = []model.Requirement{unknownEntry(added.By.Span)}, true
	}
}

// hasAffinity reports whether a workload has the field at a depth of termsPath.
func hasAffinity(w *model.Workload, depth int) bool {
	switch {
	case depth <= 1 && len(w.AffinityTerms()) > 0, depth <= 2 && len(w.Preferred) > 0:
		return true
	}
	return len(w.Required) > 0
}

// mayChange raises a doubt on a workload that may lose what it has written.
func mayChange(w *model.Workload, by model.Object, field string, allows model.Severity) {
	if model.Ceiling(w.Doubts) == model.Off {
		return
	}
	w.Doubts = append(slices.Clip(w.Doubts), model.Doubt{
		Kind: doubtAdmission, Span: by.Span, Allows: allows,
		Why:    by.Title() + " may change its " + field,
		Remedy: model.Advice("check its pods as the cluster admits them, on standard input"),
	})
}

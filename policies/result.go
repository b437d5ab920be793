package policies

import (
	"cmp"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/model"
)

// result is one member of an entry point's set.
type result struct {
	from                   *question
	message, help, subject string
	// path holds strings and numbers.
	path []*ast.Term
	// landsOn names pools, if the result holds because the workload can land on any one of them.
	landsOn []string
	// blockedOn names pools, if it holds because the workload cannot land on one of them.
	blockedOn []string
}

func (q *question) results(answer *ast.Term) ([]result, error) {
	var members []*ast.Term
	switch value := answer.Value.(type) {
	case ast.Set:
		members = value.Slice()
	case *ast.Array:
		value.Foreach(func(member *ast.Term) { members = append(members, member) })
	default:
		return nil, fmt.Errorf("%s: %s must be a set, as in \"deny contains msg if ...\", and is %s",
			place(q.at), q.name(), ast.ValueName(value))
	}
	results := make([]result, len(members))
	for i, member := range members {
		var valid bool
		results[i], valid = q.result(member)
		if !valid {
			return nil, fmt.Errorf(`%s: a result of %s must be a string or {"msg", "help", "path"}, and is %s`,
				place(q.at), q.name(), member)
		}
	}
	return results, nil
}

func (q *question) name() string { return textOf(q.ref[len(q.ref)-1]) }

func (q *question) result(member *ast.Term) (result, bool) {
	found := result{from: q, message: textOf(member)}
	fields, isObject := member.Value.(ast.Object)
	valid := true
	if isObject {
		fields.Foreach(func(key, value *ast.Term) {
			_, isText := value.Value.(ast.String)
			list, isList := value.Value.(*ast.Array)
			switch name := textOf(key); {
			case name == "msg" && isText:
				found.message = textOf(value)
			case name == "help" && isText:
				found.help = textOf(value)
			case name == "subject" && isText:
				found.subject = textOf(value)
			case name == "path" && isList:
				list.Foreach(func(step *ast.Term) { found.path = append(found.path, step) })
			case name == "landsOn" && isList && q.audience == eachWorkload:
				list.Foreach(func(pool *ast.Term) { found.landsOn = append(found.landsOn, textOf(pool)) })
			case name == "blockedOn" && isList && q.audience == eachWorkload:
				list.Foreach(func(pool *ast.Term) { found.blockedOn = append(found.blockedOn, textOf(pool)) })
			default:
				valid = valid && q.audience == eachManifest // conftest takes any other field as metadata
			}
		})
	}
	return found, valid && found.message != ""
}

func (r result) finding(object model.Object, span model.Span) model.Finding {
	if span.IsZero() {
		span = object.Span
	}
	return model.Finding{
		Rule:     r.from.policy.Name,
		Severity: r.from.severity,
		Message:  r.message,
		Help:     r.help,
		Span:     span,
		Object:   object,
		Subject:  r.subject,
		Lands:    len(r.landsOn) > 0,
	}
}

// step returns one step of the path, as a name and as an index, which is -1 for a name.
func (r result) step(at int) (string, int) {
	if at >= len(r.path) {
		return "", -1
	}
	if number, isNumber := r.path[at].Value.(ast.Number); isNumber {
		if index, whole := number.Int(); whole {
			return "", index
		}
	}
	return textOf(r.path[at]), -1
}

// inPool returns the position of the path, and the taint or label there.
func (r result) inPool(pool *model.Pool) (model.Span, string) {
	if first, _ := r.step(0); first == "pool" {
		r.path = r.path[1:]
	}
	section, _ := r.step(0)
	key, index := r.step(1)
	taints := knownTaints(pool, section == "transientTaints")
	if section != "labels" && 0 <= index && index < len(taints) {
		taint := taints[index]
		field, _ := r.step(2)
		spans := map[string]model.Span{"value": taint.Value.Span, "effect": taint.Effect.Span}
		return cmp.Or(spans[field], taint.Anchor()), taint.String()
	}
	if label, found := pool.Labels[key]; found && section == "labels" {
		return label.Span, key
	}
	return pool.Span, ""
}

// inWorkload returns the position of the path, or of as much of it as is written, and the toleration or label there.
func (r result) inWorkload(w *model.Workload) (model.Span, string) {
	if first, _ := r.step(0); first == "workload" {
		r.path = r.path[1:]
	}
	section, _ := r.step(0)
	key, index := r.step(1)
	switch tolerations := knownTolerations(w); {
	case section == "tolerations" && len(tolerations) > max(index, 0):
		t := tolerations[max(index, 0)]
		field, _ := r.step(2)
		if value := tolerationFields(t)[field]; value.Set() {
			return value.Span, t.String()
		}
		return t.Anchor(), t.String()
	case section == "nodeSelector":
		for _, entry := range w.NodeSelector {
			if key == "" || entry.Key.Text == key {
				return entry.Span, key
			}
		}
	case section == "replicas":
		return cmp.Or(w.Replicas.Span, w.Span), ""
	case section == "requests":
		for _, need := range w.Needs {
			if need.Resource == key {
				return cmp.Or(need.Written.Span, w.Span), key
			}
		}
	case section == "affinity":
		return r.inAffinity(w), ""
	}
	return w.Span, ""
}

// inAffinity follows affinity.nodeAffinity.required….nodeSelectorTerms[i].matchExpressions[j], or
// affinity.nodeAffinity.preferred…[i].preference.matchExpressions[j].
func (r result) inAffinity(w *model.Workload) model.Span {
	terms, at, span := w.Required, 4, w.RequiredAt
	if kind, _ := r.step(2); kind == preferredKey {
		terms, at, span = w.Preferred, 3, w.Span
	}
	_, index := r.step(at)
	if index < 0 || index >= len(terms) {
		return span
	}
	requirements := terms[index].Expressions
	if list, _ := r.step(5); list == "matchFields" {
		requirements = terms[index].Fields
	}
	if _, item := r.step(6); item >= 0 && item < len(requirements) {
		return requirements[item].Span
	}
	return terms[index].Span
}

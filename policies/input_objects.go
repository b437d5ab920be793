package policies

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

func knownTaints(pool *model.Pool, transient bool) []model.Taint {
	return list.Filter(pool.Taints, func(t model.Taint) bool { return t.Known() && t.Transient == transient })
}

func taintTerm(t model.Taint) *ast.Term {
	return stringsTerm(map[string]string{"key": t.Key.Text, "value": t.Value.Text, "effect": t.KubernetesEffect()})
}

func poolTerm(pool *model.Pool) *ast.Term {
	allKnown := !slices.ContainsFunc(pool.Taints, func(t model.Taint) bool { return !t.Transient && !t.Known() })
	return fields{
		"name":            ast.StringTerm(pool.Name),
		"format":          ast.StringTerm(pool.Format),
		"labels":          stringsTerm(pool.SingleLabels()),
		"labelValues":     labelValuesTerm(pool),
		"complete":        ast.BooleanTerm(pool.Complete() && allKnown),
		"size":            sizeTerm(pool),
		"taints":          listOf(knownTaints(pool, false), taintTerm),
		"transientTaints": listOf(knownTaints(pool, true), taintTerm),
	}.term()
}

// labelValuesTerm holds all values of each label whose values are known.
func labelValuesTerm(pool *model.Pool) *ast.Term {
	byKey := fields{}
	for key, label := range pool.Labels {
		if label.State == model.LabelListed && !label.Guessed {
			byKey[key] = listOf(list.SortedSet(label.Values), ast.StringTerm)
		}
	}
	return byKey.term()
}

// knownTolerations leaves out those with a hole, so that no policy takes a placeholder for a value.
func knownTolerations(w *model.Workload) []model.Toleration {
	return list.Filter(w.Tolerations, model.Toleration.Known)
}

func tolerationFields(t model.Toleration) map[string]model.Value {
	return map[string]model.Value{
		"key":               t.Key,
		"operator":          t.Operator,
		"value":             t.Value,
		"effect":            t.Effect,
		"tolerationSeconds": t.Seconds,
	}
}

func tolerationTerm(t model.Toleration) *ast.Term {
	converted := fields{}
	for name, value := range tolerationFields(t) {
		if seconds, whole := value.Int(); whole && name == "tolerationSeconds" {
			converted[name] = ast.IntNumberTerm(int(seconds))
		} else if !value.Empty() && name != "tolerationSeconds" {
			converted[name] = ast.StringTerm(value.Text)
		}
	}
	return converted.term()
}

func workloadTerm(w *model.Workload) *ast.Term {
	selector := map[string]string{}
	for _, entry := range w.NodeSelector {
		if entry.Key.Known() && entry.Values[0].Known() {
			selector[entry.Key.Text] = entry.Values[0].Text
		}
	}
	workload := fields{
		"part":         ast.StringTerm(w.Part),
		"file":         ast.StringTerm(w.Span.File),
		"kind":         ast.StringTerm(w.Kind),
		"name":         ast.StringTerm(w.Name),
		"namespace":    ast.StringTerm(w.Namespace),
		"labels":       stringsTerm(w.Labels),
		"podLabels":    stringsTerm(w.PodLabels),
		"annotations":  stringsTerm(w.Annotations),
		"tolerations":  listOf(knownTolerations(w), tolerationTerm),
		"nodeSelector": stringsTerm(selector),
		"affinity":     affinityTerm(w),
		"requests":     stringsTerm(w.Requests),
		"perNode":      ast.BooleanTerm(w.PerNode),
		"builtIn":      ast.BooleanTerm(!w.UnknownKind),
		"complete":     ast.BooleanTerm(isComplete(w)),
	}
	if replicas, known := w.Replicas.Int(); known {
		workload["replicas"] = ast.IntNumberTerm(int(replicas))
	}
	return workload.term()
}

func isComplete(w *model.Workload) bool {
	return !w.UnknownKind && !w.PartialSelector && list.All(w.Tolerations, model.Toleration.Known)
}

func affinityTerm(w *model.Workload) *ast.Term {
	node := fields{}
	if len(w.Required) > 0 {
		node[requiredKey] = fields{"nodeSelectorTerms": listOf(w.Required, selectorTerm)}.term()
	}
	if len(w.Preferred) > 0 {
		node[preferredKey] = listOf(w.Preferred, func(term model.Term) *ast.Term {
			weight, _ := term.Weight.Int()
			return fields{"weight": ast.IntNumberTerm(int(weight)), "preference": selectorTerm(term)}.term()
		})
	}
	if len(node) == 0 {
		return node.term()
	}
	return fields{"nodeAffinity": node.term()}.term()
}

func selectorTerm(term model.Term) *ast.Term {
	requirement := func(r model.Requirement) *ast.Term {
		values := listOf(r.Values, func(value model.Value) *ast.Term { return ast.StringTerm(value.Text) })
		return fields{
			"key":      ast.StringTerm(r.Key.Text),
			"operator": ast.StringTerm(r.Operator.Text),
			"values":   values,
		}.term()
	}
	return fields{
		"matchExpressions": listOf(term.Expressions, requirement),
		"matchFields":      listOf(term.Fields, requirement),
	}.term()
}

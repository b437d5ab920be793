package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
)

var invalidTaint = rule{name: "invalid-taint", severity: model.Error, taints: func(p *pass, list *model.TaintList) {
	shapes := misshapen(list.Oddities, model.InTaints)
	for _, m := range shapes {
		p.report(m.finding(list.Owner, list.Consumer))
	}
	check := func(taint model.Taint, mayLackFields bool, earlier []model.Taint) {
		m, found := malformedTaint(taint)
		if !found && !mayLackFields {
			m, found = incompleteTaint(taint)
		}
		if !found {
			m, found = repeatedTaint(taint, earlier)
		}
		if found {
			m.subject = taint.String()
			p.report(m.finding(list.Owner, list.Consumer))
		}
	}
	for i, taint := range list.Taints {
		check(taint, len(shapes) > 0, list.Taints[:i]) // an unknown field is usually the one that seems to be missing
	}
	for _, taint := range list.Removals {
		// "key-" removes every effect, but "key=value-" and "key:-" are refused.
		isBareKey := !taint.Value.Set() && !taint.Effect.Set() && !taint.Key.Empty()
		check(taint, isBareKey, nil)
	}
}}

func malformedTaint(taint model.Taint) (mistake, bool) {
	if m, found := labelKey.check("taint key", taint.Key); found {
		return m, true
	}
	if m, found := labelValue.check("taint value", taint.Value); found {
		return m, true
	}
	return anyText.check("taint effect", taint.Effect)
}

func incompleteTaint(taint model.Taint) (mistake, bool) {
	switch {
	case taint.Key.Empty():
		return mistake{at: taint.Span, has: "a taint without a key", label: "no key", help: "add a key"}, true
	case taint.Effect.Empty():
		return mistake{
			at: taint.Anchor(), has: fmt.Sprintf("the taint %s without an effect", taint.Key.Text), label: "no effect",
			help: "add one of the effects " + joinWords(taint.Spelling.Effects(), "or"),
		}, true
	}
	return mistake{}, false
}

func repeatedTaint(taint model.Taint, earlier []model.Taint) (mistake, bool) {
	repeats := taint.Known() && slices.ContainsFunc(earlier, func(other model.Taint) bool {
		return other.Known() && other.Key.Text == taint.Key.Text && other.Effect.Text == taint.Effect.Text
	})
	return mistake{
		at:    taint.Anchor(),
		has:   fmt.Sprintf("two taints with the key %s and the effect %s", taint.Key.Text, taint.Effect.Text),
		label: "the second one", help: "keep one of them, or give them different keys",
	}, repeats
}

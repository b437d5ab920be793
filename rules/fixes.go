package rules

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

func unsafeFix(edits ...model.Edit) model.Fix { return model.Fix{Edits: edits, Unsafe: true} }

// setField returns the edit that gives a toleration's field a text, whether or not the field is written.
func setField(t *model.Toleration, name string, field model.Value, text string) model.Edit {
	if field.Type == model.Absent {
		return model.Edit{Kind: model.AddField, At: t.Key, Name: name, Text: text}
	}
	return model.Edit{Kind: model.Replace, At: field, Text: text}
}

// tolerating returns the fix that adds tolerations beside a workload's selector. There is none if its
// tolerations are in another layer, since a new list would replace them.
func tolerating(w *model.Workload, taints []poolTaint) model.Fix {
	selector := model.Value{Span: w.RequiredAt}
	if len(w.NodeSelector) > 0 {
		selector = w.NodeSelector[0].Key
	}
	cannotCopy := func(t poolTaint) bool { return t.Transient || !t.Known() }
	inOtherLayer := func(t model.Toleration) bool { return t.Span.File != selector.Span.File || isRemote(t.Span) }
	hasPlace := !selector.Span.IsZero() && !isRemote(selector.Span)
	if !hasPlace || slices.ContainsFunc(taints, cannotCopy) || slices.ContainsFunc(w.Tolerations, inOtherLayer) {
		return model.Fix{}
	}
	fix := unsafeFix()
	for _, taint := range taints {
		fix.Edits = append(fix.Edits, model.Edit{Kind: model.AddToleration, At: selector, Taint: taint.Taint})
	}
	return fix
}

// misspelled is notOneOf for a keyword, with a fix if it can only be meant as one of the allowed ones.
func misspelled(what string, value model.Value, allowed []string, subject string) mistake {
	m := notOneOf(what, value, allowed, subject)
	meant := list.Filter(allowed, func(word string) bool { return spelling.Misspells(value.Text, word) })
	if len(meant) == 1 {
		m.fix.Edits = []model.Edit{{Kind: model.Replace, At: value, Text: meant[0]}}
	}
	return m
}

package rules

import (
	"fmt"
	"slices"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// unusedSuppression has no hook, since it needs the findings of all rules and policies: see Suppress.
var unusedSuppression = rule{name: "unused-suppression", severity: model.Warning}

// Suppress drops the findings that a suppression hides, and adds one for each suppression that hides none.
// It also gives each symptom its Cause, at which a suppression counts too.
// known holds the names of all rules and policies.
func (c *Checker) Suppress(findings []model.Finding, known []string) []model.Finding {
	index := indexSuppressions(c.inventory.Suppressions)
	// An annotation in a base is read once for each overlay, and is used if it is used in any.
	usedOrReported := map[model.Value]bool{}
	hidden := func(f model.Finding) (hides bool) {
		for _, each := range index.near(&f) {
			if each.Covers(&f) {
				hides, usedOrReported[each.Rule] = true, true
			}
		}
		return hides
	}
	findings = c.traceCauses(findings, hidden)
	p := &pass{Checker: c, rule: &unusedSuppression}
	for _, each := range c.inventory.Suppressions {
		isEditable := !each.InString && !isRemote(each.Rule.Span)
		isChecked := c.ran(each.Rule.Text) && !c.off(p.rule.name)
		if !usedOrReported[each.Rule] && isEditable && isChecked {
			usedOrReported[each.Rule] = true
			p.report(unused(each.Rule, known))
		}
	}
	return append(findings, slices.DeleteFunc(p.findings, hidden)...)
}

// reach is a rule with a line or an object.
// With neither, it holds the suppressions that may cover any finding of the rule.
type reach struct {
	rule, file string
	line       int
	object     string
}

type suppressionIndex map[reach][]*model.Suppression

func indexSuppressions(all []model.Suppression) suppressionIndex {
	index := suppressionIndex{}
	for i := range all {
		each := &all[i]
		for _, line := range each.Lines {
			key := reach{rule: each.Rule.Text, file: line.File, line: line.Line}
			index[key] = append(index[key], each)
		}
		if len(each.Lines) == 0 {
			key := reach{rule: each.Rule.Text, object: each.Object}
			index[key] = append(index[key], each)
		}
	}
	return index
}

// near returns the suppressions that may cover a finding.
func (x suppressionIndex) near(f *model.Finding) []*model.Suppression {
	return slices.Concat(
		x[reach{rule: f.Rule}],
		x[reach{rule: f.Rule, file: f.Span.File, line: f.Span.Line}],
		x[reach{rule: f.Rule, file: f.Object.Span.File, line: f.Object.Span.Line}],
		x[reach{rule: f.Rule, object: f.Object.Name}],
		x[reach{rule: f.Rule, object: f.Object.ID()}],
	)
}

// ran reports whether a rule could have found anything in this run.
func (c *Checker) ran(name string) bool {
	if c.off(name) || name == unusedSuppression.name || ruleNamed(name).needsChange {
		return false
	}
	return len(c.inventory.Clusters) > 0 || !ruleNamed(name).needsPools
}

func unused(name model.Value, known []string) model.Finding {
	finding := model.Finding{
		Message: fmt.Sprintf("the suppression of %s hides nothing", name.Text), Span: name.Span, Help: "remove it",
		Subject: name.Text,
	}
	if !slices.Contains(known, name.Text) {
		finding.Message = fmt.Sprintf("a suppression names the unknown rule %q", name.Text)
		finding.Help = `name a rule that "taintlint rules" lists`
		if nearest, found := spelling.Nearest(name.Text, known); found {
			finding.Help = fmt.Sprintf("change it to %q", nearest)
		}
	}
	return finding
}

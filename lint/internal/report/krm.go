package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"
	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/taintlint/taintlint/lint/internal/krm"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// KRMResults returns findings as the results of a KRM function.
func KRMResults(c *Check, resources *krm.ResourceList) framework.Results {
	severities := map[model.Severity]framework.Severity{
		model.Error:   framework.Error,
		model.Warning: framework.Warning,
		model.Note:    framework.Info,
	}
	return list.Map(c.Findings, func(f model.Finding) *framework.Result {
		result := &framework.Result{
			Message:  withHelp(f) + " [" + f.Rule + "]",
			Severity: severities[f.Severity],
			Tags:     map[string]string{"rule": f.Rule},
		}
		item, field, found := resources.Locate(f.Span)
		if !found {
			result.File = &framework.File{Path: f.Span.File}
			return result
		}
		object := item.Object()
		result.ResourceRef = &yaml.ResourceIdentifier{
			TypeMeta: yaml.TypeMeta{APIVersion: item.APIVersion, Kind: item.Kind},
			NameMeta: yaml.NameMeta{Name: object.Name, Namespace: object.Namespace},
		}
		if field != "" {
			result.Field = &framework.Field{Path: field}
		}
		if file := krm.FileOf(item.Root); file != "" {
			result.File = &framework.File{Path: file, Index: krm.IndexOf(item.Root)}
		}
		return result
	})
}

// KRMText prints findings with fields in place of lines, since a host passes on no line numbers.
func KRMText(w io.Writer, c *Check, resources *krm.ResourceList) error {
	where := func(span model.Span) string {
		item, field, found := resources.Locate(span)
		if !found {
			return span.String()
		}
		return strings.TrimPrefix(krm.FileOf(item.Root)+": ", ": ") + item.Object().ID() + " " + field
	}
	p := newPage(w, Style{})
	for _, f := range c.Findings {
		p.hang(fmt.Sprintf("%s[%s]: ", f.Severity, Clean(f.Rule)), color.Reset, f.Message, 2)
		p.hang("  --> ", color.Reset, where(f.Span), 2)
		for _, related := range firstRelated(f) {
			p.hang("  --> ", color.Reset, where(related.Span)+": "+related.Message, 2)
		}
		if f.Help != "" {
			p.hang("  help: ", color.Reset, f.Help, 2)
		}
	}
	p.ending(c, false)
	return p.Flush()
}

package rules

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/taintlint/taintlint/lint/model"
)

// syntax is a kind of name that the API server checks.
type syntax struct {
	problems func(string) []string
	rule     string
}

var (
	anyText  = syntax{problems: func(string) []string { return nil }}
	labelKey = syntax{
		content.IsLabelKey,
		`an optional lower-case DNS prefix and "/", then ` + labelValue.rule,
	}
	labelValue = syntax{
		content.IsLabelValue, `up to 63 letters, digits, "-", "_" or ".", with a letter or digit at each end`,
	}
	namespaceName = syntax{
		content.IsDNS1123Label, `up to 63 lower-case letters, digits or "-", with a letter or digit at each end`,
	}
	nodeName = syntax{
		content.IsDNS1123Subdomain,
		`up to 253 lower-case letters, digits, "-" or ".", with a letter or digit at each end`,
	}
)

// check returns the mistake in a field that must be a string of this syntax. An empty field passes.
func (s syntax) check(what string, value model.Value) (mistake, bool) {
	m := mistake{at: value.Span}
	switch value.Type {
	case model.Bool, model.Number:
		m.has = fmt.Sprintf("the unquoted %s %s", what, value.Text)
		m.label, m.help = "YAML reads this as "+value.Type.String(), fmt.Sprintf("quote it: %q", value.Text)
		m.fix.Edits, m.ofType = []model.Edit{{Kind: model.Quote, At: value}}, true
		if value.Span.Derived {
			m.help = `quote it where it is written or printed, as in {{ .value | quote }}`
		}
	case model.List, model.Map:
		m.has = fmt.Sprintf("%s as a %s", value.Type, what)
		m.label, m.help = "must be a string", "write one string here"
	case model.String:
		if value.Text == "" || len(s.problems(value.Text)) == 0 {
			return m, false
		}
		m.has = fmt.Sprintf("the malformed %s %q", what, value.Text)
		m.label, m.help = "not a valid "+what, "write "+s.rule
		if trimmed := strings.Trim(value.Text, "\"'`,; \t"); trimmed != "" && len(s.problems(trimmed)) == 0 {
			m.help = fmt.Sprintf("change it to %q", trimmed)
		}
	default:
		return m, false
	}
	return m, true
}

// misshapen returns the mistakes of shape in one section of a spec.
func misshapen(oddities []model.Oddity, section model.Section) []mistake {
	var mistakes []mistake
	for _, oddity := range oddities {
		switch {
		case oddity.Section != section:
		case oddity.Kind == model.WrongShape:
			mistakes = append(mistakes, mistake{
				at: oddity.Found.Span, has: fmt.Sprintf("%s written as %s", oddity.Field, oddity.Found.Type),
				label: "must be " + oddity.Want, help: fmt.Sprintf("%s must be %s", oddity.Field, oddity.Want),
				subject: oddity.Field,
			})
		case oddity.Kind == model.Missing:
			mistakes = append(mistakes, mistake{
				at: oddity.Found.Span, has: oddity.Field + " without a " + oddity.Want, label: "no " + oddity.Want,
				help: fmt.Sprintf(`add %s = "", if it should have none`, oddity.Want), subject: oddity.Field,
			})
		case oddity.Kind == model.UnknownField:
			m := notOneOf("unknown field", oddity.Found, oddity.Allowed, oddity.Found.Text)
			m.has, m.stray, m.doubts = m.has+" in its "+oddity.Field, &oddity, oddity.Doubts
			mistakes = append(mistakes, m)
		}
	}
	return mistakes
}

package rules

import (
	"fmt"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

const (
	apiServer = "the API server"
	kubectl   = "kubectl"
)

// mistake is something for which an object is refused.
type mistake struct {
	at model.Span
	// has completes "Deployment web has ...".
	has     string
	label   string
	help    string
	subject string
	fix     model.Fix
	// ofType is set when only the YAML type of the value is wrong.
	ofType bool
	// unfilled is set when a list is empty that more values could fill.
	unfilled bool
	// ofPods is set when the API server takes a template, and refuses the pods that are made from it.
	ofPods bool
	// stray is the field that the API does not know, if that is the mistake.
	stray  *model.Oddity
	doubts []model.Doubt
}

func (m mistake) finding(owner model.Object, consumer string) model.Finding {
	if m.at.IsZero() {
		m.at = owner.Span
	}
	return model.Finding{
		Message: fmt.Sprintf("%s has %s, so %s refuses it", owner.Title(), m.has, consumer),
		Span:    m.at, Label: m.label, Help: m.help, Object: owner, Subject: m.subject, Fix: m.fix, Doubts: m.doubts,
	}
}

// notOneOf describes a value that is none of the allowed ones.
func notOneOf(what string, value model.Value, allowed []string, subject string) mistake {
	m := mistake{
		at: value.Span, has: fmt.Sprintf("the %s %q", what, value.Text), subject: subject,
		label: "must be " + joinWords(allowed, "or"), help: "use " + joinWords(allowed, "or"),
	}
	if nearest, found := spelling.Nearest(value.Text, allowed); found {
		m.help = fmt.Sprintf("change it to %q", nearest)
	}
	return m
}

// joinWords returns "a, b and c".
func joinWords(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// someOf names the first few of many things, each once.
func someOf(names []string) string {
	const shown = 3
	names = list.Distinct(names)
	if len(names) > shown+1 {
		names = append(names[:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	return joinWords(names, "and")
}

func poolsNamed(names []string) string {
	if len(list.Distinct(names)) == 1 {
		return "pool " + names[0]
	}
	return "pools " + someOf(names)
}

// addTolerations is the help for a pod that should tolerate these taints.
func addTolerations(taints []poolTaint) string {
	return "add to its tolerations: " + tolerationsFor(taints)
}

func relatedTaints(taints []poolTaint) []model.Related {
	return list.Map(taints, poolTaint.related)
}

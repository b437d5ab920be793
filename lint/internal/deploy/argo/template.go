package argo

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/internal/worker"
	"github.com/taintlint/taintlint/lint/model"
)

// maxTasks bounds how often one ApplicationSet calls on a worker.
const maxTasks = 2 * maxApplications

var (
	action = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	// fieldChain is a Go template's action that only prints a parameter.
	fieldChain = regexp.MustCompile(`^(\.[A-Za-z_]\w*)+$`)
)

// filled is a template with one set of parameters in place. What could not be filled in is still a hole.
type filled struct {
	*document.Node
	doubts []model.Doubt
}

// fill fills in each string and key of a template, once for each set.
func (a *applicationSet) fill(template *document.Node, sets []parameters) []filled {
	results := make([]filled, len(sets))
	outputs, values := a.execute(template, sets), helmValuesIn(template)
	for i, set := range sets {
		fillText := func(written model.Value) string {
			output, executed := outputs[use{i, written.Text}]
			if executed && output.Name == succeeded {
				return string(output.Data)
			}
			mayLackParameter := output.Name == failed || output.Name == missingKey
			isUndecided := set.open && mayLackParameter
			if executed && !isUndecided {
				results[i].doubts = append(results[i].doubts, a.failure(written.Span, output, set))
			}
			text, _ := a.substitute(written.Text, set)
			return text
		}
		results[i].Node = template.Map(func(node *document.Node) *document.Node {
			if strings.Contains(node.Text, "{{") {
				return a.rewritten(node, fillText(node.Value), set, values[node.Span])
			}
			for j, field := range node.Fields {
				if strings.Contains(field.Key.Text, "{{") {
					node.Fields[j].Key = computed(fillText(field.Key), field.Key.Span).Value
					node.Partial = a.deployer.Template ||
						slices.ContainsFunc(node.Fields, func(f document.Field) bool { return !f.Key.Known() })
				}
			}
			return node
		})
	}
	return results
}

// helmValuesIn returns the positions of a template's Helm values.
func helmValuesIn(template *document.Node) map[model.Span]bool {
	values := map[model.Span]bool{}
	if template != nil {
		template.Walk(func(path string, at model.Span) {
			if strings.Contains(path, ".helm.valuesObject.") || strings.Contains(path, ".helm.parameters[") {
				values[at] = true
			}
		})
	}
	return values
}

// parameter returns the scalar that an action prints, if it does no more than that.
func (a *applicationSet) parameter(written string, set parameters) *document.Node {
	name := strings.TrimSpace(written[2 : len(written)-2])
	if !a.goTemplate {
		return set.Get(name)
	}
	if !fieldChain.MatchString(name) {
		return nil
	}
	value := set.Get(strings.Split(name[1:], ".")...)
	if !value.Present() || value.Is(model.Map) || value.Is(model.List) {
		return nil
	}
	return printed(value)
}

// substitute fills in the actions that only print a parameter, and reports whether there are no others.
func (a *applicationSet) substitute(template string, set parameters) (text string, complete bool) {
	complete = !strings.Contains(action.ReplaceAllString(template, ""), "{{")
	text = action.ReplaceAllStringFunc(template, func(written string) string {
		if value := a.parameter(written, set); value != nil {
			return value.Text
		}
		complete = false
		return written
	})
	return text, complete
}

// use is a template's text with the index of a set.
type use struct {
	set  int
	text string
}

// execute has a worker run the Go templates that need more than substitute, since nothing else can stop one.
func (a *applicationSet) execute(template *document.Node, sets []parameters) map[use]worker.File {
	if !a.goTemplate {
		return nil
	}
	var templates []string
	template.Map(func(node *document.Node) *document.Node {
		templates = append(templates, node.Text)
		for _, field := range node.Fields {
			templates = append(templates, field.Key.Text)
		}
		return node
	})
	templates = slices.DeleteFunc(templates, func(text string) bool { return !strings.Contains(text, "{{") })
	task := templateTask{Options: a.spec.Get("goTemplateOptions").Texts()}
	var uses []use
	for i, set := range sets {
		run := templateRun{Open: set.open}
		for _, text := range templates {
			if _, complete := a.substitute(text, set); !complete {
				run.Templates, uses = append(run.Templates, text), append(uses, use{i, text})
			}
		}
		if len(run.Templates) > 0 {
			run.Parameters = render.JSON(set.Node)
			task.Runs = append(task.Runs, run)
		}
	}
	var result worker.Result
	if len(uses) > 0 && a.tasks < maxTasks {
		result = a.try(task)
	}
	outputs := map[use]worker.File{}
	for i, each := range uses {
		outputs[each] = worker.File{Name: stopped}
		if i < len(result.Files) {
			outputs[each] = result.Files[i]
		}
	}
	return outputs
}

func (a *applicationSet) try(task templateTask) worker.Result {
	a.tasks++
	result, err := a.Try(task, nil)
	if _, pastLimit := errors.AsType[worker.LimitError](err); !pastLimit {
		a.Err = cmp.Or(a.Err, err)
	}
	if err != nil {
		a.tasks = maxTasks
	}
	return result
}

// failure reports a Go template that gave no text.
func (a *applicationSet) failure(at model.Span, output worker.File, set parameters) model.Doubt {
	doubt := render.Partial(render.Template, at, "this template fails, or calls a function that is not run")
	switch output.Name {
	case stopped:
		doubt.Why = "the templates of this ApplicationSet were stopped at a limit"
		doubt.Remedy = model.Advice("simplify them, or see limits in .taintlint.yaml")
	case missingKey:
		doubt.Why = "this template reads a parameter that is not there: " + string(output.Data)
		doubt.Remedy = model.Advice("give it in the generator, or read it with dig")
	case malformed:
		doubt.Why, doubt.Remedy = "this template does not parse: "+string(output.Data), model.Advice("correct its syntax")
	}
	isRefused := output.Name == malformed || output.Name == missingKey
	proven := isRefused && a.deployer.certain && len(set.doubts) == 0
	if !proven {
		a.NoteWithRemedy(doubt)
	} else if !slices.ContainsFunc(a.Unread, func(other model.Unread) bool { return other.Span == at }) {
		a.Refuse(tool, at, doubt.Why, doubt.Remedy)
	}
	return doubt
}

// rewritten returns a template's string with its new text. A line that is unchanged keeps its position.
// A Helm value, or YAML, that is all one parameter is edited there.
func (a *applicationSet) rewritten(node *document.Node, text string, set parameters, isValue bool) *document.Node {
	if text == node.Text {
		return node
	}
	result, pieces := computed(text, node.Span), node.Pieces()
	isStructured := isValue || strings.Contains(text, "\n")
	if isStructured && action.FindString(node.Text) == node.Text {
		if value := a.parameter(node.Text, set); value != nil {
			value = value.Copy()
			value.Span.Derived = true // others may read it too
			return value
		}
	}
	lines := slices.Collect(strings.Lines(node.Text))
	if len(pieces) != len(lines) || len(lines) == 1 {
		result.Origin = &document.Origin{Pieces: []document.Piece{{Span: result.Span}}}
		return result
	}
	result.Origin = &document.Origin{}
	offset, next := 0, 0
	for line := range strings.Lines(text) {
		piece := document.Piece{Span: pieces[min(next, len(pieces)-1)].Span}
		if found := slices.Index(lines[next:], line); found >= 0 {
			piece, next = pieces[next+found], next+found+1
		}
		piece.Offset, piece.Span.Derived = offset, true
		result.Origin.Pieces = append(result.Origin.Pieces, piece)
		offset += len(line)
	}
	return result
}

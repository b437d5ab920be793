package scripts

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/taintlint/taintlint/lint/model"
)

var (
	variable          = regexp.MustCompile(`\$\{\w+\}`)
	makeAssignment    = regexp.MustCompile(`(?m)^(.*?)\b(\w+)[ \t]*([:?+!]*=)[ \t]*(.*?)\r?$`)
	plainMakeValue    = regexp.MustCompile(`^[\w./:=,-]+$`)
	assigningCommands = []string{"read", "getopts", "printf", "unset"}
)

// readShellVariables finds the variables that are assigned only once, outside any condition, loop or function.
func (s *script) readShellVariables(file *syntax.File) {
	assigned := map[string]int{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && !node.Naked {
				assigned[node.Name.Value]++
			}
		case *syntax.WordIter:
			assigned[node.Name.Value]++
		case *syntax.CallExpr:
			if len(node.Args) > 0 && slices.Contains(assigningCommands, node.Args[0].Lit()) {
				for _, word := range node.Args[1:] {
					assigned[word.Lit()]++
				}
			}
		}
		return true
	})
	for _, statement := range file.Stmts {
		for _, each := range assignmentsOf(statement.Cmd) {
			if each.Name == nil || each.Value == nil || each.Append || each.Index != nil ||
				assigned[each.Name.Value] != 1 {
				continue
			}
			// Without quotes, a value with spaces would be several words.
			if value := s.resolve(s.word(each.Value, 0)); value.Known() && !strings.ContainsAny(value.Text, " \t\n") {
				s.variables[each.Name.Value] = value
			}
		}
	}
}

func assignmentsOf(command syntax.Command) []*syntax.Assign {
	switch command := command.(type) {
	case *syntax.DeclClause:
		return command.Args
	case *syntax.CallExpr:
		if len(command.Args) == 0 {
			return command.Assigns
		}
	}
	return nil
}

// readMakeVariables finds the variables that a Makefile assigns only once. One that is set with ?= is only a default.
func (s *script) readMakeVariables() {
	if !s.needsVariables {
		return
	}
	seen := map[string]bool{}
	for _, at := range makeAssignment.FindAllSubmatchIndex(s.text, -1) {
		part := func(i int) string { return string(s.text[at[2*i]:at[2*i+1]]) }
		prefix, name, operator, value := part(1), part(2), part(3), part(4)
		if strings.HasPrefix(prefix, "\t") || strings.HasPrefix(prefix, "#") {
			continue
		}
		delete(s.variables, name)
		atTop := prefix == "" || prefix == "export "
		if !seen[name] && atTop && strings.Trim(operator, ":") == "=" && plainMakeValue.MatchString(value) {
			s.variables[name] = model.Value{Text: value, Type: model.String, Span: s.span(at[8], []byte(value))}
		}
		seen[name] = true
	}
}

// resolve fills in the known variables. A value that is only a variable gets the position of its assignment.
func (s *script) resolve(value model.Value) model.Value {
	if value.Known() {
		return value
	}
	lookUp := func(reference string) (model.Value, bool) {
		known, found := s.variables[strings.Trim(reference, "${}")]
		return known, found
	}
	if known, found := lookUp(value.Text); found && variable.FindString(value.Text) == value.Text {
		return known
	}
	text := variable.ReplaceAllStringFunc(value.Text, func(reference string) string {
		if known, found := lookUp(reference); found {
			return known.Text
		}
		return reference
	})
	if text != value.Text {
		value.Text, value.Span.Derived = text, true
		if !strings.Contains(text, "{") {
			value.Type = model.String
		}
	}
	return value
}

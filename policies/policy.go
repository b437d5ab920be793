package policies

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/model"
)

// audience is what an entry point is asked about.
type audience uint8

const (
	eachWorkload audience = iota
)

// entry is a Rego rule whose results are findings.
type entry struct {
	ref      ast.Ref
	at       *ast.Location
	audience audience
	severity model.Severity
}

// policy is one Rego package with entry points.
type policy struct {
	model.Rule
	at      *ast.Location
	path    ast.Ref
	entries []entry
}

var severities = map[string]model.Severity{"deny": model.Error, "warn": model.Warning, "note": model.Note}

// parse takes Rego v1, and failing that v0.
func parse(name, text string) (*ast.Module, error) {
	options := ast.ParserOptions{ProcessAnnotation: true, RegoVersion: ast.RegoV1, Capabilities: capabilities()}
	module, err := ast.ParseModuleWithOpts(name, text, options)
	if err != nil {
		options.RegoVersion = ast.RegoV0
		old, oldErr := ast.ParseModuleWithOpts(name, text, options)
		if oldErr != nil {
			return nil, firstError(name, err)
		}
		module = old
	}
	return module, nil
}

// firstError makes one line of OPA's list of errors.
func firstError(file string, err error) error {
	all, _ := errors.AsType[ast.Errors](err)
	if len(all) == 0 || all[0].Location == nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	message := all[0].Message
	if name, undefined := strings.CutPrefix(message, "undefined function "); undefined && slices.Contains(removedBuiltIns, name) {
		message = name + " is not available: a policy cannot reach the network, files or the environment"
	}
	return fmt.Errorf("%s: %s", place(all[0].Location), message)
}

func place(at *ast.Location) string { return fmt.Sprintf("%s:%d", at.File, at.Row) }

func findPolicies(modules []*ast.Module) ([]*policy, error) {
	var found []*policy
	for _, module := range modules {
		path := module.Package.Path
		entries := entriesOf(module)
		if len(entries) == 0 {
			continue
		}
		if len(path) < 3 || textOf(path[1]) != "taintlint" {
			return nil, fmt.Errorf("%s: nothing asks %s; a policy's package must start with \"taintlint.\"", place(module.Package.Location), module.Package)
		}
		at := slices.IndexFunc(found, func(p *policy) bool { return p.path.Equal(path) })
		if at < 0 {
			at = len(found)
			name := strings.ReplaceAll(textOf(path[len(path)-1]), "_", "-")
			found = append(found, &policy{Rule: model.Rule{Name: name}, at: module.Package.Location, path: path})
		}
		for _, each := range entries {
			if !slices.ContainsFunc(found[at].entries, func(e entry) bool { return e.ref.Equal(each.ref) }) {
				found[at].entries = append(found[at].entries, each)
				found[at].Severity = max(found[at].Severity, each.severity)
			}
		}
	}
	for _, each := range found {
		each.describe(modules)
	}
	return found, nil
}

func entriesOf(module *ast.Module) []entry {
	var entries []entry
	for _, rule := range module.Rules {
		name := rule.Head.Ref()[0].String()
		if severity, found := severities[name]; found && len(rule.Head.Args) == 0 {
			entries = append(entries, entry{module.Package.Path.Append(ast.StringTerm(name)), rule.Location, eachWorkload, severity})
		}
	}
	return entries
}

// describe makes the policy's page from the METADATA of its package, or else of a rule.
func (p *policy) describe(modules []*ast.Module) {
	var title, description string
	for _, module := range modules {
		for _, metadata := range module.Annotations {
			if module.Package.Path.Equal(p.path) && (metadata.Scope == "package" || title+description == "") {
				title, description = metadata.Title, strings.TrimSpace(metadata.Description)
			}
		}
	}
	firstLine, _, _ := strings.Cut(description, "\n")
	p.Summary = cmp.Or(title, firstLine, "The policy in "+p.at.File+".")
	p.Page = "# " + p.Name + "\n\n" + p.Summary + "\n"
	if description != "" && description != p.Summary {
		p.Page += "\n" + description + "\n"
	}
}

func textOf(term *ast.Term) string {
	if term == nil {
		return ""
	}
	text, _ := term.Value.(ast.String)
	return string(text)
}

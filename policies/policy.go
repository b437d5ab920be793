package policies

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

// audience is what an entry point is asked about.
type audience uint8

const (
	eachWorkload audience = iota
	eachPool
	eachManifest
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

// parse takes Rego v1, and failing that v0.
func parse(name, text string) (*ast.Module, error) {
	options := ast.ParserOptions{ProcessAnnotation: true, RegoVersion: ast.RegoV1, Capabilities: capabilities()}
	module, err := ast.ParseModuleWithOpts(name, text, options)
	if err == nil {
		return module, nil
	}
	options.RegoVersion = ast.RegoV0
	if old, oldErr := ast.ParseModuleWithOpts(name, text, options); oldErr == nil {
		return old, nil
	}
	return nil, firstError(name, err)
}

// firstError makes one line of OPA's list of errors.
func firstError(file string, err error) error {
	all, _ := errors.AsType[ast.Errors](err)
	if len(all) == 0 || all[0].Location == nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	message := all[0].Message
	name, undefined := strings.CutPrefix(message, "undefined function ")
	if undefined && slices.Contains(removedBuiltIns, name) {
		message = name + " is not available: a policy cannot reach the network, files or the environment"
	}
	if detail, isRef := all[0].Details.(*ast.RefErrInvalidDetail); isRef && detail.Pos < len(detail.Ref) {
		names := list.Map(detail.OneOf, func(name ast.Value) string { return textOf(ast.NewTerm(name)) })
		if nearest, found := spelling.Nearest(textOf(detail.Ref[detail.Pos]), names); found {
			message += fmt.Sprintf("; did you mean %q?", nearest)
		}
	}
	return fmt.Errorf("%s: %s", place(all[0].Location), message)
}

func place(at *ast.Location) string { return fmt.Sprintf("%s:%d", at.File, at.Row) }

func (p *policy) isConftest() bool { return p.path.Equal(conftestPath) }

// newPolicy makes the policy's page from the METADATA of its package, or else of a rule.
func newPolicy(pkg *ast.Package, modules []*ast.Module) *policy {
	p := &policy{at: pkg.Location, path: pkg.Path}
	p.Name = strings.ReplaceAll(textOf(pkg.Path[len(pkg.Path)-1]), "_", "-")
	if p.isConftest() {
		p.Name = conftestRule.Name
	}
	var title, description string
	for _, module := range modules {
		for _, metadata := range module.Annotations {
			isBestSoFar := metadata.Scope == "package" || title+description == ""
			if module.Package.Path.Equal(p.path) && isBestSoFar {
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
	return p
}

func textOf(term *ast.Term) string {
	if term == nil {
		return ""
	}
	text, _ := term.Value.(ast.String)
	return string(text)
}

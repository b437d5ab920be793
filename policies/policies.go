// Package policies evaluates Rego: the bundled policies and the user's own.
//
// [Load] parses the modules, finds the rules that give results, such as deny, and refuses a rule that looks like one
// but would never be asked. Each is type-checked against the input's schema and prepared once. A [Set] then builds the
// input for a workload, a pool or a manifest, evaluates the queries within limits on steps and memory, and turns each
// result into a finding at the field that it names. The bundled policies get only the part of the input that they read.
package policies

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/model"
)

// Options say which policies to load beside the bundled ones.
type Options struct {
	// Modules holds Rego source by file name. Files that end in _test.rego are left out.
	Modules map[string]string
	// Settings holds JSON-like data by rule name. Policies see it as data.config.
	Settings map[string]any
	// Taken lists the rule names that a policy may not have.
	Taken []string
	// Off reports whether a policy is switched off. It may be nil.
	Off func(rule string) bool
	// Print gets what policies print. It may be nil.
	Print io.Writer
}

func (o Options) off(rule string) bool { return o.Off != nil && o.Off(rule) }

// Set is a set of compiled policies. It may be used from several goroutines.
type Set struct {
	builtIn *bundle
	// own and conftest are nil when they hold no policy that is on.
	own, conftest *program
	ownRules      []model.Rule
	inputs        inputs
}

// Load compiles policies. Its errors name the file and line.
func Load(ctx context.Context, options Options) (*Set, error) {
	set := &Set{builtIn: newBundle(ctx, options)}
	for _, text := range options.Modules {
		set.inputs.withProof = set.inputs.withProof || strings.Contains(text, "proven")
	}
	modules, err := parseAll(options.Modules, false)
	if err != nil {
		return nil, err
	}
	found, err := findPolicies(modules)
	if err != nil {
		return nil, err
	}
	var own, conftest []*policy
	for _, each := range found {
		switch {
		case each.isConftest():
			conftest = append(conftest, each)
		case slices.Contains(slices.Concat(options.Taken, set.Names()), each.Name):
			return nil, fmt.Errorf("%s: the rule name %s is taken; rename the package", place(each.at), each.Name)
		default:
			own, set.ownRules = append(own, each), append(set.ownRules, each.Rule)
		}
	}
	set.own, err = compile(ctx, modules, own, inputSchema, options)
	if err != nil {
		return nil, err
	}
	set.conftest, err = compile(ctx, modules, conftest, func() *ast.SchemaSet { return nil }, options)
	return set, err
}

// Names returns the names of the policies, on or off, in the order of Rules.
func (s *Set) Names() []string {
	names := append(bundledNames(), conftestRule.Name)
	for _, rule := range s.ownRules {
		names = append(names, rule.Name)
	}
	return names
}

// Rules describes the policies, on or off.
func (s *Set) Rules() []model.Rule {
	return slices.Concat(bundledRules(), []model.Rule{conftestRule}, s.ownRules)
}

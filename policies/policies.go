// Package policies evaluates Rego: the bundled policies and the user's own.
package policies

import (
	"context"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/model"
)

//go:embed bundled/*.rego
var bundled embed.FS

// Options say which policies to load beside the bundled ones.
type Options struct {
	// Modules holds Rego source by file name. Files that end in _test.rego are left out.
	Modules map[string]string
	// Taken lists the rule names that a policy may not have.
	Taken []string
	// Off reports whether a policy is switched off. It may be nil.
	Off func(rule string) bool
	// Print gets what policies print. It may be nil.
	Print io.Writer
}

// Set is a set of compiled policies. It may be used from several goroutines.
type Set struct {
	rules []model.Rule
	// own and builtIn are nil when they hold no policy that is on.
	own, builtIn *program
	// answers remembers what the bundled policies said of workloads that look alike to them.
	answers sync.Map
	inputs  inputs
}

// Load compiles policies. Its errors name the file and line.
func Load(ctx context.Context, options Options) (*Set, error) {
	if options.Off == nil {
		options.Off = func(string) bool { return false }
	}
	set := &Set{}
	builtIn, err := parseAll(bundledModules())
	if err != nil {
		return nil, err
	}
	own, err := parseAll(options.Modules)
	if err != nil {
		return nil, err
	}
	if set.builtIn, err = set.add(ctx, builtIn, options); err != nil {
		return nil, err
	}
	set.own, err = set.add(ctx, own, options)
	return set, err
}

func bundledModules() map[string]string {
	modules := map[string]string{}
	names, _ := fs.Glob(bundled, "bundled/*.rego") // the pattern is valid, and the files are in the program
	for _, name := range names {
		text, _ := bundled.ReadFile(name)
		modules[name] = string(text)
	}
	return modules
}

func parseAll(sources map[string]string) ([]*ast.Module, error) {
	var modules []*ast.Module
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if strings.HasSuffix(name, "_test.rego") {
			continue
		}
		module, err := parse(name, sources[name])
		if err != nil {
			return nil, err
		}
		modules = append(modules, module)
	}
	return modules, nil
}

// add registers the policies in some modules, and compiles those that are on.
func (s *Set) add(ctx context.Context, modules []*ast.Module, options Options) (*program, error) {
	found, err := findPolicies(modules)
	if err != nil {
		return nil, err
	}
	var active []*policy
	for _, each := range found {
		if slices.Contains(options.Taken, each.Name) || slices.ContainsFunc(s.rules, func(r model.Rule) bool { return r.Name == each.Name }) {
			return nil, fmt.Errorf("%s: the rule name %s is taken; rename the package", place(each.at), each.Name)
		}
		s.rules = append(s.rules, each.Rule)
		if !options.Off(each.Name) {
			active = append(active, each)
		}
	}
	if len(active) == 0 {
		return nil, nil
	}
	return compile(ctx, modules, active, options)
}

// Rules describes the policies, on or off.
func (s *Set) Rules() []model.Rule { return slices.Clone(s.rules) }

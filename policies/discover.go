package policies

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/spelling"
)

var (
	severities = map[string]model.Severity{
		"deny":      model.Error,
		"violation": model.Error,
		"warn":      model.Warning,
		"note":      model.Note,
	}
	ownEntries    = []string{"deny", "warn", "note", "deny_pool", "warn_pool", "note_pool"}
	conftestEntry = regexp.MustCompile(`^(deny|violation|warn)(_[a-zA-Z0-9]+)*$`)
	conftestPath  = ast.MustParseRef("data.main")
	ownPath       = ast.MustParseRef("data.taintlint")
)

var conftestRule = model.Rule{
	Name:     "conftest",
	Severity: model.Error,
	Summary:  "A result of a policy in package main.",
	Page: "# conftest\n\nA result of a policy in package main.\n\n" +
		"Such a policy gets each whole manifest as its input. " +
		"Its `deny` and `violation` are errors, and its `warn` warnings.\n",
}

func parseAll(sources map[string]string, withTests bool) ([]*ast.Module, error) {
	var modules []*ast.Module
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if strings.HasSuffix(name, "_test.rego") && !withTests {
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

func nameOf(rule *ast.Rule) string { return rule.Head.Ref()[0].String() }

func entriesOf(module *ast.Module) []entry {
	var entries []entry
	path := module.Package.Path
	for _, rule := range module.Rules {
		name := nameOf(rule)
		verb, _, perPool := strings.Cut(name, "_")
		found := entry{path.Append(ast.StringTerm(name)), rule.Location, eachWorkload, severities[verb]}
		switch {
		case len(rule.Head.Args) > 0:
			continue
		case path.Equal(conftestPath) && conftestEntry.MatchString(name):
			found.audience = eachManifest
		case len(path) < 3 || !path.HasPrefix(ownPath) || !slices.Contains(ownEntries, name):
			continue
		case perPool:
			found.audience = eachPool
		}
		entries = append(entries, found)
	}
	return entries
}

func policiesIn(modules []*ast.Module) []*policy {
	var found []*policy
	for _, module := range modules {
		path := module.Package.Path
		for _, each := range entriesOf(module) {
			at := slices.IndexFunc(found, func(p *policy) bool { return p.path.Equal(path) })
			if at < 0 {
				at, found = len(found), append(found, newPolicy(module.Package, modules))
			}
			if !slices.ContainsFunc(found[at].entries, func(e entry) bool { return e.ref.Equal(each.ref) }) {
				found[at].entries = append(found[at].entries, each)
				found[at].Severity = max(found[at].Severity, each.severity)
			}
		}
	}
	return found
}

// findPolicies refuses Rego that looks like a policy and that nothing would ask, so that a typo switches nothing off.
func findPolicies(modules []*ast.Module) ([]*policy, error) {
	found := policiesIn(modules)
	used := reachable(modules, found)
	for _, module := range modules {
		if err := checkEntries(module, used); err != nil {
			return nil, err
		}
	}
	if len(found) == 0 && len(modules) > 0 {
		return nil, fmt.Errorf("%s: no policy has a rule named deny, warn or note", place(modules[0].Package.Location))
	}
	return found, nil
}

// checkEntries checks the rules of a module that are named like entry points. used are the modules that policies reach.
func checkEntries(module *ast.Module, used []*ast.Module) error {
	entries, path, isUsed := entriesOf(module), module.Package.Path, slices.Contains(used, module)
	for _, rule := range module.Rules {
		name, at := nameOf(rule), place(rule.Location)
		isAsked := slices.ContainsFunc(entries, func(e entry) bool { return e.at == rule.Location })
		if field := missingInput(rule); isAsked && field != "" && path.HasPrefix(ownPath) {
			return fmt.Errorf("%s: %s gets no input.%s; "+
				"deny, warn and note get a workload, and their _pool forms a pool", at, name, field)
		}
		switch {
		case isAsked, !looksLikeEntry(rule), isUsed && mentioned(used, name):
		case len(path) > 2 && path.HasPrefix(ownPath):
			return fmt.Errorf("%s: nothing asks %s; a policy's results are %s",
				at, name, strings.Join(ownEntries, ", "))
		case path.Equal(conftestPath):
			return fmt.Errorf("%s: nothing asks %s; the results of package main are deny, violation and warn", at, name)
		case !isUsed:
			return fmt.Errorf(`%s: nothing asks %s; a policy's package is main, or starts with "taintlint."`,
				place(module.Package.Location), module.Package)
		}
	}
	return nil
}

func looksLikeEntry(rule *ast.Rule) bool {
	if isFunction := len(rule.Head.Args) > 0; isFunction {
		return false
	}
	name := nameOf(rule)
	isLike := func(entry string) bool { return name == entry || spelling.Typo(name, entry) }
	return slices.ContainsFunc(ownEntries, isLike) || conftestEntry.MatchString(name)
}

// missingInput returns a field that a rule reads and that is only in the input of the other kind of rule, or "".
func missingInput(rule *ast.Rule) (field string) {
	absent := []string{"pool"}
	if strings.HasSuffix(nameOf(rule), "_pool") {
		absent = []string{"workload", "placement"}
	}
	ast.WalkRefs(rule, func(ref ast.Ref) bool {
		if len(ref) > 1 && ref.HasPrefix(ast.InputRootRef) && slices.Contains(absent, textOf(ref[1])) {
			field = textOf(ref[1])
		}
		return false
	})
	return field
}

// mentioned reports whether the body of any rule uses a name.
func mentioned(modules []*ast.Module, name string) (found bool) {
	for _, module := range modules {
		ast.WalkBodies(module, func(body ast.Body) bool {
			ast.WalkTerms(body, func(term *ast.Term) bool {
				found = found || term.Equal(ast.VarTerm(name)) || textOf(term) == name
				return found
			})
			return found
		})
	}
	return found
}

// reachable returns the modules of some policies, and those that they use.
func reachable(modules []*ast.Module, policies []*policy) []*ast.Module {
	var reached []*ast.Module
	var visit func(wanted func(ast.Ref) bool)
	visit = func(wanted func(ast.Ref) bool) {
		for _, module := range modules {
			if slices.Contains(reached, module) || !wanted(module.Package.Path) {
				continue
			}
			reached = append(reached, module)
			visit(func(path ast.Ref) bool { return path.Equal(module.Package.Path) })
			ast.WalkRefs(&ast.Module{
				Package: &ast.Package{Path: conftestPath[1:]},
				Imports: module.Imports,
				Rules:   module.Rules,
			}, func(ref ast.Ref) bool {
				if known := ref.GroundPrefix(); ref.HasPrefix(ast.DefaultRootRef) {
					visit(func(path ast.Ref) bool { return known.HasPrefix(path) || path.HasPrefix(known) })
				}
				return false
			})
		}
	}
	for _, each := range policies {
		visit(func(path ast.Ref) bool { return path.Equal(each.path) })
	}
	return reached
}

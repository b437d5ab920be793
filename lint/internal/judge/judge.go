// Package judge runs rules and policies on a workspace, and decides what is reported.
//
// Each workload, pool and manifest is a task, and the tasks run in parallel (run.go). A workload is judged in each
// cluster that it meets; where nothing shows which one it runs in, a finding must hold in all (across_clusters.go).
// Then come suppressions, the config's severities, and fingerprints.
//
// Under --base or --plan the same is done for the earlier side of whatever has a finding (focus.go). Each mistake there
// excuses one of today's, and the regressions that package compare finds are added (base.go). Last, findings about one
// mistake are merged (duplicates.go).
package judge

import (
	"context"
	"io"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/policies"
	"github.com/taintlint/taintlint/rules"
)

// Judge holds the rules and policies of one config. Its exported fields add to what the config says.
type Judge struct {
	// PolicyPaths are Rego files and folders, relative to the workspace's current folder.
	PolicyPaths []string
	// Print gets what policies print. It may be nil.
	Print io.Writer
	// Base is a revision. If it is set, only findings that are new since the merge base with it are reported.
	Base string
	// Trial keeps every object that is read, to tell what a fix changes.
	Trial bool

	policies *policies.Set
	levels   map[string]model.Severity
	withheld map[string]bool
}

// Configure loads the policies, and checks the rule names in the config.
func (j *Judge) Configure(ctx context.Context, s *workspace.Root) error {
	j.levels = map[string]model.Severity{}
	for _, level := range s.Config.Rules {
		j.levels[level.Rule.Text] = level.Severity
	}
	options, err := j.policyOptions(s, s.Config.PolicyPaths)
	if err != nil {
		return err
	}
	j.policies, err = policies.Load(ctx, options)
	if err != nil {
		return err
	}
	known := j.Names()
	for _, name := range s.Config.RuleNames() {
		if !slices.Contains(known, name.Text) {
			return config.Errorf(name.Span, "%s", config.Unknown("rule", name.Text, known))
		}
	}
	for _, each := range s.Config.Policies {
		if !slices.Contains(j.policies.Names(), each.Name.Text) {
			return config.Errorf(each.Name.Span, "%s", config.Unknown("policy", each.Name.Text, j.policies.Names()))
		}
	}
	return nil
}

// Read configures the judge for a root, and reads what its rules and policies need.
func (j *Judge) Read(ctx context.Context, root *workspace.Root) (*inventory.Result, error) {
	if err := j.Configure(ctx, root); err != nil {
		return nil, err
	}
	request := inventory.Request{KeepManifests: j.policies.WantsManifests(), Trial: j.Trial}
	return inventory.Read(ctx, root, request)
}

func (j *Judge) policyOptions(s *workspace.Root, configured []model.Value) (policies.Options, error) {
	modules, err := readPolicies(s, configured, j.PolicyPaths)
	options := policies.Options{
		Modules: modules, Settings: map[string]any{}, Taken: builtInNames(), Off: j.off, Print: j.Print,
	}
	for _, each := range s.Config.Policies {
		options.Settings[each.Name.Text] = each.Data
	}
	return options, err
}

// Test runs the Rego tests under PolicyPaths, or else under those of the config.
func (j *Judge) Test(ctx context.Context, s *workspace.Root) ([]policies.TestResult, error) {
	var configured []model.Value
	if len(j.PolicyPaths) == 0 {
		configured = s.Config.PolicyPaths
	}
	options, err := j.policyOptions(s, configured)
	if err != nil {
		return nil, err
	}
	return policies.Test(ctx, options)
}

func builtInNames() []string {
	var names []string
	for _, rule := range rules.All() {
		names = append(names, rule.Name)
	}
	return names
}

// Names returns the names of all rules and policies, in the order of Rules.
func (j *Judge) Names() []string { return append(builtInNames(), j.policies.Names()...) }

// Rules describes every rule and policy.
func (j *Judge) Rules() []model.Rule { return append(rules.All(), j.policies.Rules()...) }

func (j *Judge) off(rule string) bool {
	level, set := j.levels[rule]
	return set && level == model.Off
}

func (j *Judge) today(ctx context.Context, s *inventory.Result) ([]model.Finding, error) {
	findings, err := j.all(ctx, s, compare.Comparison{}, focus{})
	j.dropHarmfulFixes(findings, s.Inventory.Workloads)
	return findings, err
}

// Findings returns what is to be reported, in a stable order.
func (j *Judge) Findings(ctx context.Context, s *inventory.Result) ([]model.Finding, error) {
	if err := j.checkTargets(s); err != nil {
		return nil, err
	}
	find := j.today
	if j.Base != "" || len(s.Options.Plans) > 0 {
		find = j.sinceBase
	}
	findings, err := find(ctx, s)
	if err != nil {
		return nil, err
	}
	return Reported(s, findings), nil
}

// Reported returns those of some findings that are under the paths, one for each mistake.
func Reported(s *inventory.Result, findings []model.Finding) []model.Finding {
	isHidden := func(f model.Finding) bool { return !s.Shows(f) || s.Config.Exclude.Match(f.Span.File) }
	// One that is outside the paths must not speak for others.
	isLeftOut := func(f model.Finding) bool { return f.Regressed && isHidden(f) }
	findings = slices.DeleteFunc(list.Map(findings, rules.AtChange), isLeftOut)
	return collapsed(slices.DeleteFunc(inOrderOnce(rules.MergeAtChange(findings)), isHidden))
}

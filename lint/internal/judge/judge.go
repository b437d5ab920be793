// Package judge runs rules and policies on a survey, and settles what is reported.
package judge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/survey"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/policies"
	"github.com/taintlint/taintlint/rules"
)

// Options add to what the config says.
type Options struct {
	// Policies are Rego files and folders, relative to the survey's current folder.
	Policies []string
	// Print gets what policies print. It may be nil.
	Print io.Writer
	// Base is a revision. If it is set, only findings that are new since the merge base with it are reported.
	Base string
}

// Judge holds the rules and policies of one config.
type Judge struct {
	// Rules describes every rule and policy.
	Rules    []model.Rule
	Policies *policies.Set
	levels   map[string]model.Severity
	base     string
}

// New loads the policies, and checks the rule names in the config.
func New(ctx context.Context, s *survey.Survey, options Options) (*Judge, error) {
	j := &Judge{Rules: rules.All(), levels: map[string]model.Severity{}, base: options.Base}
	for _, level := range s.Config.Rules {
		j.levels[level.Rule.Text] = level.Severity
	}
	modules, err := readPolicies(s, options.Policies)
	if err != nil {
		return nil, err
	}
	j.Policies, err = policies.Load(ctx, policies.Options{Modules: modules, Taken: j.Names(), Off: j.off, Print: options.Print})
	if err != nil {
		return nil, err
	}
	j.Rules = append(j.Rules, j.Policies.Rules()...)
	for _, name := range s.Config.RuleNames() {
		if !slices.Contains(j.Names(), name.Text) {
			return nil, config.Errorf(name.Span, "%s", config.Unknown("rule", name.Text, j.Names()))
		}
	}
	return j, nil
}

// Names returns the names of all rules and policies.
func (j *Judge) Names() []string {
	names := make([]string, len(j.Rules))
	for i, rule := range j.Rules {
		names[i] = rule.Name
	}
	return names
}

func (j *Judge) off(rule string) bool {
	level, set := j.levels[rule]
	return set && level == model.Off
}

// Findings returns what is to be reported, in a stable order.
func (j *Judge) Findings(ctx context.Context, s *survey.Survey) ([]model.Finding, error) {
	findings, err := j.all(ctx, s)
	if err == nil && j.base != "" {
		findings, err = j.newSinceBase(ctx, s, findings)
	}
	if err != nil {
		return nil, err
	}
	return rules.Collapse(slices.DeleteFunc(findings, func(f model.Finding) bool { return !s.Shows(f) })), nil
}

// all returns every finding of the survey, whatever its path.
func (j *Judge) all(ctx context.Context, s *survey.Survey) ([]model.Finding, error) {
	checker := rules.NewChecker(&s.Inventory, &s.Table, j.off)
	workloads := slices.Clone(s.Inventory.Workloads)
	for _, class := range s.Inventory.RuntimeClasses {
		workloads = append(workloads, &model.Workload{
			Object: class.Object, Scheduling: class.Scheduling, Certainty: model.Fragment, UnknownKind: true, Clusters: s.Inventory.Clusters,
		})
	}
	parts, failures := make([][]model.Finding, len(workloads)), make([]error, len(workloads))
	running, stop := context.WithCancel(ctx)
	defer stop()
	parallel.Each(running, len(workloads), func(i int) {
		parts[i], failures[i] = acrossClusters(workloads[i], func(cluster *model.Cluster) ([]model.Finding, error) {
			asked, err := j.Policies.Workload(ctx, workloads[i], cluster, &s.Table)
			return append(checker.Workload(workloads[i], cluster), asked...), err
		})
		if failures[i] != nil {
			stop()
		}
	})
	if err := cmp.Or(ctx.Err(), cmp.Or(failures...)); err != nil {
		return nil, err
	}
	findings := checker.Suppress(slices.Concat(append(parts, checker.Rest())...), j.Names())
	for i := range findings {
		if level, set := j.levels[findings[i].Rule]; set {
			findings[i].Severity = level
		}
		findings[i].Fingerprint = fingerprint(findings[i])
	}
	return inOrderOnce(findings), nil
}

func fingerprint(f model.Finding) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{f.Rule, f.Object.Namespace, f.Object.ID(), f.Subject}, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Package rules holds the built-in rules. They judge the model, and neither read files nor print.
//
// A rule is a value with hooks, and a page of the same name. A Checker calls the hooks in the order of the registry:
// Workload for one workload in one cluster, and Rest for files, written taints and pools. Verdicts come from package
// placement; a rule only decides which token is at fault, and words the finding. Each doubt that the finding rests on
// caps its severity.
//
// One mistake gives one finding, by three steps. While a workload is judged, a rule reports on a topic, such as one
// toleration, and later rules leave that topic alone (pass.go). Suppress then traces findings to a cause that several
// share, such as a typo in a taint (cause.go). Last, Collapse merges those of one cause or group. Under --base,
// MergeAtChange makes one finding of all that follows from one edited token (at_change.go).
package rules

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/model"
)

// rule is one built-in rule. Its page is the file <name>.md. Each hook is optional.
type rule struct {
	name     string
	severity model.Severity
	// needsPools is set when the rule judges a workload against pools. Its findings rest on the workload's doubts.
	needsPools bool
	// needsChange is set when only a comparison can draw the rule.
	needsChange bool
	// strands is set when the rule says that a workload has nowhere to run.
	strands bool
	// missesPool is set when the rule says that a workload does not run on a pool that it is for.
	missesPool bool
	// aboutLoss is set when the rule reports a model.Loss, unless a stranded workload is reported there.
	aboutLoss bool
	// workload judges one workload in one cluster.
	workload func(*workloadPass)
	// taints judges one written list of taints.
	taints func(*pass, *model.TaintList)
	// cluster judges a cluster's pools.
	cluster func(*pass, *model.Cluster)
	// inventory judges anything else.
	inventory func(*pass)
	// collapse merges the findings of one Group.
	collapse func([]model.Finding) model.Finding
	// joins names the rule whose groups this one's findings are a part of.
	joins string
}

// registry is in order of precedence: where one mistake trips several rules, the earlier one reports it.
var registry = []*rule{
	&unreadableFile,
	&undeployable,
	&invalidEffect,
	&invalidOperator,
	&invalidToleration,
	&invalidTaint,
	&invalidNodeSelector,
	&invalidPodAffinity,
	&invalidSpread,
	&invalidQuantity,
	&invalidPool,
	&misplacedField,
	&duplicateKey,
	&equalWithoutValue,
	&evictedByChange,
	&unschedulablePod,
	&oversizedPod,
	&emptyPool,
	&overCapacity,
	&tooFewNodes,
	&stuckRollout,
	&hostPortClash,
	&affinityMatchesNoPod,
	&daemonSetMissesPool,
	&unmatchedToleration,
	&missingUsualToleration,
	&timedEviction,
	&spreadMissesOwnPods,
	&catchAllToleration,
	&toleratesNodeCondition,
	&deprecatedTaintKey,
	&reservedTaint,
	&noGeneralPool,
	&taintDrift,
	&autoscalerTags,
	&ignoredValues,
	&replacedTolerations,
	&tolerationWithoutSelector,
	&softTaintOnly,
	&unusedPool,
	&misspelledMachineType,
	&notRendered,
	&unusedSuppression,
}

// ruleNamed returns a rule without properties for a name that is not a built-in rule's.
func ruleNamed(name string) *rule {
	if at := slices.IndexFunc(registry, func(r *rule) bool { return r.name == name }); at >= 0 {
		return registry[at]
	}
	return &rule{}
}

//go:embed *.md
var pages embed.FS

// All describes the built-in rules, in order of precedence.
func All() []model.Rule { return slices.Clone(described()) }

var described = sync.OnceValue(func() []model.Rule {
	all := make([]model.Rule, len(registry))
	for i, each := range registry {
		page, _ := pages.ReadFile(each.name + ".md") // a test holds that each rule has one
		_, body, _ := strings.Cut(string(page), "\n\n")
		summary, _, _ := strings.Cut(body, "\n")
		all[i] = model.Rule{Name: each.name, Severity: each.severity, Summary: summary, Page: string(page)}
	}
	return all
})

// Collapse replaces the findings that share a Group with one, in the place of the first, and those that
// share a Cause with that. A finding that is made of a cause has no Fingerprint yet.
func Collapse(findings []model.Finding) []model.Finding {
	// A workload that a loss strands is reported at that loss already.
	stranding := map[model.Span]bool{}
	for _, finding := range findings {
		stranding[finding.Span] = stranding[finding.Span] || ruleNamed(finding.Rule).strands
	}
	findings = slices.DeleteFunc(findings, func(f model.Finding) bool {
		return stranding[f.Span] && ruleNamed(f.Rule).aboutLoss
	})
	findings = collapseSymptoms(findings)
	type groupKey struct {
		rule, group string
		severity    model.Severity
	}
	keyOf := func(f model.Finding) groupKey {
		return groupKey{cmp.Or(ruleNamed(f.Rule).joins, f.Rule), f.Group, f.Severity}
	}
	groups := map[groupKey][]model.Finding{}
	for _, finding := range findings {
		if key := keyOf(finding); finding.Group != "" {
			groups[key] = append(groups[key], finding)
		}
	}
	var result []model.Finding
	for _, finding := range findings {
		key := keyOf(finding)
		collapse := ruleNamed(key.rule).collapse
		switch members := groups[key]; {
		case finding.Group == "" || len(members) == 1 || collapse == nil:
			result = append(result, finding)
		case members != nil:
			result = append(result, collapse(members))
			delete(groups, key)
		}
	}
	return result
}

// RestsOnPools reports whether a finding says that the pools fail a workload, so that an edit to a pool may
// be its cause.
func RestsOnPools(f model.Finding) bool {
	each := ruleNamed(f.Rule)
	others := []*rule{&tooFewNodes, &stuckRollout, &overCapacity, &noGeneralPool, &timedEviction, &evictedByChange}
	return f.Lands || each.strands || each.missesPool || slices.Contains(others, each)
}

// HarmsPods reports whether a finding fails a run, and says that pods are refused, kept from a pool or evicted.
// The rules after those in the registry are about how things are written.
func HarmsPods(f model.Finding) bool {
	isOfPods := ranksUpTo(f, &timedEviction) || RestsOnPools(f) || f.Regressed
	return f.Severity >= model.Warning && isOfPods
}

func rankOf(f model.Finding) int { return slices.Index(registry, ruleNamed(f.Rule)) }

// ranksUpTo reports whether a finding is of a built-in rule that comes no later than another.
func ranksUpTo(f model.Finding, last *rule) bool {
	return 0 <= rankOf(f) && rankOf(f) <= slices.Index(registry, last)
}

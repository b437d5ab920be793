package rules

import (
	"fmt"
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// taintSlip is a field of a written taint that the tolerations agree on spelling otherwise.
type taintSlip struct {
	cause
	meant       string
	taints      map[model.Span]bool
	tolerations map[string]bool
}

// taintSlips returns the taints that are the side to mend, each once however many pools and clusters share its text.
func (c *Checker) taintSlips() []*cause {
	var causes []*cause
	words, slips := c.spellings(), map[model.Span]*taintSlip{}
	mayBeIn := sync.OnceValue(func() map[*model.Cluster][]*model.Workload {
		return byCluster(c.inventory.Workloads, func(w *model.Workload) []*model.Cluster { return w.Tie.Candidates })
	})
	for _, cluster := range c.inventory.Clusters {
		tolerators := sync.OnceValue(func() *tolerators { return c.toleratorsIn(cluster, mayBeIn()[cluster]) })
		for taint := range taintsOf(cluster) {
			isUnwritten := taint.AddedBy != "" || taint.pool.Type == model.LiveNode || taint.pool.Seen != model.NotSeen
			if isUnwritten || !taint.Repels() || taint.Transient {
				continue
			}
			proposal, found := c.proposalFor(taint, cluster, tolerators, words)
			if !found {
				continue
			}
			at := proposal.wants.Span
			if slips[at] == nil {
				slips[at] = newTaintSlip(taint, proposal.difference)
				causes = append(causes, &slips[at].cause)
			}
			slips[at].add(taint, cluster, proposal)
		}
	}
	return causes
}

func newTaintSlip(taint poolTaint, slip difference) *taintSlip {
	s := &taintSlip{meant: slip.have.Text, taints: map[model.Span]bool{}, tolerations: map[string]bool{}}
	s.cause = cause{finding: slipFinding(taint, slip), objects: map[model.Object]bool{}, explains: s.hasSymptom}
	s.finding.Rule = unusedPool.name
	return s
}

func slipFinding(taint poolTaint, slip difference) model.Finding {
	meant, how := slip.have.Text, "miss by a typo"
	if !slip.isTypo() {
		how = "tolerate with another " + slip.field
	}
	if at := slices.Index(model.CamelCase.Effects(), meant); slip.field == "effect" && at >= 0 {
		meant = taint.Spelling.Effects()[at]
	}
	return model.Finding{
		Object: taint.pool.Object, Subject: taint.String(), Span: slip.wants.Span, Label: "they spell it otherwise",
		Message: fmt.Sprintf("%s has the taint %s, which the workloads that are meant for it %s",
			taint.pool.Title(), taint, how),
		Help: fmt.Sprintf("change the %s to %q", slip.field, meant),
	}
}

func (s *taintSlip) add(taint poolTaint, cluster *model.Cluster, proposal *proposal) {
	if proposal.have.Text != s.meant {
		return
	}
	// A typo that the files prove leaves the pool of no use, whichever cluster the workloads run in.
	if proposal.isTypo() {
		s.finding.Severity = model.Warning
	}
	if !slices.Contains(s.finding.Clusters, cluster.Name) {
		s.finding.Clusters = append(s.finding.Clusters, cluster.Name)
	}
	s.taints[taint.Anchor()], s.taints[proposal.wants.Span], s.objects[taint.pool.Object] = true, true, true
	for _, each := range proposal.tolerators {
		w, t := each.workload, each.toleration
		s.tolerations[t.String()] = true
		if !s.objects[w.Object] {
			s.objects[w.Object] = true
			s.finding.Related = append(s.finding.Related, model.Related{
				Span: t.Anchor(), Message: w.Title() + " tolerates " + t.String(),
			})
		}
	}
}

// hasSymptom judges a finding on one of the slip's pools, or on a workload that is meant for them.
func (s *taintSlip) hasSymptom(f *model.Finding) bool {
	switch ruleNamed(f.Rule) {
	case &unusedPool:
		return s.taints[f.Span]
	case &unmatchedToleration:
		isAffected := func(name string) bool { return slices.Contains(s.finding.Clusters, name) }
		return s.tolerations[f.Subject] && slices.ContainsFunc(f.Clusters, isAffected)
	case &unschedulablePod, &daemonSetMissesPool:
		return slices.ContainsFunc(f.Related, func(r model.Related) bool { return s.taints[r.Span] })
	}
	return false
}

// proposal is another spelling for one field of a taint, with the workloads that spell it so.
type proposal struct {
	difference
	tolerators []tolerator
}

// proposalFor returns the spelling that the files favour over the taint's own.
func (c *Checker) proposalFor(
	taint poolTaint, cluster *model.Cluster, tolerators func() *tolerators, words spellings,
) (best *proposal, found bool) {
	isValueConfirmed := taint.Value.Empty() || words.confirm(taint, "value")
	if words.confirm(taint, "key") && words.confirm(taint, "effect") && isValueConfirmed {
		return nil, false
	}
	var proposals []*proposal
	bySpelling := map[[2]string]*proposal{}
	for _, group := range tolerators().near(taint, !isValueConfirmed) {
		miss, near := compare(group.toleration, taint)
		if !near || len(miss.differences) != 1 {
			continue
		}
		slip := miss.differences[0]
		lacksText := slip.have.Empty() || slip.wants.Empty() || slip.wants.Span.IsZero()
		if lacksText || words.confirm(taint, slip.field) {
			continue
		}
		if slip.field == "effect" && !slices.Contains(model.CamelCase.Effects(), slip.have.Text) {
			continue // however many agree on it
		}
		key := [2]string{slip.field, slip.have.Text}
		if bySpelling[key] == nil {
			bySpelling[key] = &proposal{difference: slip}
			proposals = append(proposals, bySpelling[key])
		}
		bySpelling[key].tolerators = append(bySpelling[key].tolerators, group.members...)
	}
	for _, each := range proposals {
		isMoreCommon := !found || len(each.tolerators) > len(best.tolerators)
		if isMoreCommon && c.proves(each, taint, cluster, words) {
			best, found = each, true
		}
	}
	return best, found
}

// proves reports whether a proposal has more behind it than one toleration, and a workload that is meant for the pool.
func (c *Checker) proves(p *proposal, taint poolTaint, cluster *model.Cluster, words spellings) bool {
	first := p.tolerators[0].toleration
	several := slices.ContainsFunc(p.tolerators, func(each tolerator) bool {
		return each.toleration.Anchor().Compare(first.Anchor()) != 0
	})
	servesSibling := c.matchesIn(first, c.inventory.Clusters...)
	if !p.isTypo() {
		// Such a difference may be on purpose, unless it strands all that it touches.
		return several && !servesSibling && c.anyMeantFor(p, taint, cluster, true)
	}
	labelled := labelSpells(taint.pool, p.have.Text)
	isCommon := several || servesSibling
	if !isCommon && !labelled && !words.knownKey(p.have.Text) {
		return false
	}
	// Values such as large and xlarge tell pools apart, so a workload that has its own pool is not meant for this one.
	return c.anyMeantFor(p, taint, cluster, p.field == "value" && servesSibling && !labelled)
}

// anyMeantFor reports whether one of the workloads may select the taint's pool and, if that is asked for, has no other.
func (c *Checker) anyMeantFor(p *proposal, taint poolTaint, cluster *model.Cluster, stranded bool) bool {
	return slices.ContainsFunc(p.tolerators, func(each tolerator) bool {
		if !placement.HasVerdicts(each.workload) {
			return false
		}
		row := c.table.Verdicts(each.workload, cluster)
		if stranded && row.Best != placement.Blocked {
			return false
		}
		return maySelect(row.On(taint.index))
	})
}

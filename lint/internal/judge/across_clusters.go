package judge

import (
	"slices"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

var noCluster = model.NoCluster()

// acrossClusters judges a workload, and holds each finding to the evidence that it meets the pools.
func acrossClusters(w *model.Workload, judge func(*model.Cluster) ([]model.Finding, error)) ([]model.Finding, error) {
	if len(w.Tie.Clusters) == 0 {
		return judge(noCluster)
	}
	findings, err := inMetClusters(w, judge)
	if err != nil || len(findings) == 0 || w.Tie.Doubt == nil {
		return findings, err
	}
	// What is also found wherever else the workload may run does not rest on the doubted link.
	elsewhere := make([][]model.Finding, len(w.Tie.Otherwise))
	for i, cluster := range w.Tie.Otherwise {
		if elsewhere[i], err = judge(cluster); err != nil {
			return nil, err
		}
	}
	for i, f := range findings {
		doubt, holdsElsewhere, least := *w.Tie.Doubt, true, model.Error
		for _, there := range elsewhere {
			holdsElsewhere = holdsElsewhere && worst(there, keyOf(f)).Severity > model.Off
			least = min(least, severityAmong(there, f))
		}
		doubt.Allows = max(doubt.Allows, least)
		if !holdsElsewhere || f.Severity > doubt.Allows {
			findings[i].Cap(doubt)
		}
	}
	return findings, nil
}

// severityAmong returns the highest severity with which some findings tell of the same mistake as another.
func severityAmong(findings []model.Finding, f model.Finding) (highest model.Severity) {
	for _, other := range findings {
		isSamePlace := other.Subject == f.Subject || other.Span == f.Span
		if other.Rule == f.Rule && isSamePlace {
			highest = max(highest, other.Severity)
		}
	}
	return highest
}

// inMetClusters judges a workload in each cluster that it meets. Without a proven tie, a finding must hold in all.
func inMetClusters(w *model.Workload, judge func(*model.Cluster) ([]model.Finding, error)) ([]model.Finding, error) {
	clusters := w.Tie.Clusters
	perCluster := make([][]model.Finding, len(clusters))
	for i, cluster := range clusters {
		var err error
		perCluster[i], err = judge(cluster)
		if err != nil {
			return nil, err
		}
		for at := range perCluster[i] {
			perCluster[i][at].Clusters = []string{cluster.Name}
		}
	}
	if w.Tie.InEach || len(clusters) == 1 {
		return slices.Concat(perCluster...), nil
	}
	return withFallbacks(trueInAll(perCluster), slices.Concat(perCluster...)), nil
}

// withFallbacks adds the fallback of each finding that merging dropped, or lowered below that fallback.
// The fallback replaces any milder finding of its own rule and subject.
func withFallbacks(merged, all []model.Finding) []model.Finding {
	for _, f := range all {
		if f.Fallback == nil {
			continue
		}
		fallback := *f.Fallback
		kept := max(worst(merged, keyOf(f)).Severity, worst(merged, keyOf(fallback)).Severity)
		if kept >= fallback.Severity {
			continue
		}
		fallback.Clusters = f.Clusters
		merged = slices.DeleteFunc(merged, func(other model.Finding) bool { return keyOf(other) == keyOf(fallback) })
		merged = append(merged, fallback)
	}
	return merged
}

// findingKey is equal for findings that say the same of a workload in different clusters.
type findingKey struct{ rule, subject string }

func keyOf(f model.Finding) findingKey {
	if f.PerWorkload { // it may be too large for one cluster, and select no pool of another
		f.Rule = "stranded"
	}
	if f.Group != "" { // its subject is a pool, and so differs between clusters
		return findingKey{rule: f.Rule}
	}
	return findingKey{f.Rule, f.Subject}
}

// doubtMilderElsewhere says that a finding is less severe in another cluster that the workload may run in.
const doubtMilderElsewhere model.DoubtKind = "milder-elsewhere"

// trueInAll caps each finding at what holds in every cluster. Findings about what all of them lack become one.
func trueInAll(perCluster [][]model.Finding) []model.Finding {
	var findings []model.Finding
	lackAt := map[findingKey]int{}
	type common struct {
		ceiling model.Severity
		doubts  []model.Doubt
	}
	inAll := map[findingKey]common{}
	for _, f := range slices.Concat(perCluster...) {
		if _, known := inAll[keyOf(f)]; !known {
			ceiling, doubts := inEveryCluster(perCluster, keyOf(f))
			inAll[keyOf(f)] = common{ceiling, doubts}
		}
		ceiling, doubts := inAll[keyOf(f)].ceiling, inAll[keyOf(f)].doubts
		at, seen := lackAt[keyOf(f)]
		switch {
		case f.Lack && ceiling == model.Off:
			// Some cluster has what this one lacks.
		case f.Lack && seen:
			// The clusters lack it in different ways. The most helpful wording stands for all.
			if weight(f) > weight(findings[at]) {
				findings[at] = f
			}
		case f.Lack:
			lackAt[keyOf(f)] = len(findings)
			findings = append(findings, f)
		case ceiling == model.Off:
			f.Cap(ofCluster(model.DoubtWhichCluster, "if it runs in cluster "+f.Clusters[0], model.Note))
			findings = append(findings, f)
		default:
			capAcross(&f, ofCluster(doubtMilderElsewhere, "it may run in another cluster", ceiling), doubts)
			findings = append(findings, f)
		}
	}
	for key, at := range lackAt {
		milder := ofCluster(model.DoubtWhichCluster, "in one of the clusters that it may run in", inAll[key].ceiling)
		capAcross(&findings[at], milder, inAll[key].doubts)
		findings[at].Clusters = list.Map(perCluster, func(found []model.Finding) string { return found[0].Clusters[0] })
	}
	return findings
}

func ofCluster(kind model.DoubtKind, why string, allows model.Severity) model.Doubt {
	return model.Doubt{Kind: kind, Why: why, Remedy: model.RemedyListWorkloads, Allows: allows}
}

// capAcross applies milder if the finding is more severe than in some other cluster. It also takes on the doubts
// of the other clusters, which count when the config raises its rule.
func capAcross(f *model.Finding, milder model.Doubt, others []model.Doubt) {
	if f.Severity > milder.Allows {
		f.Cap(milder)
	}
	f.Cap(others...)
}

// inEveryCluster returns the severity that a finding reaches in all clusters, and the doubts that it rests on there.
func inEveryCluster(perCluster [][]model.Finding, key findingKey) (model.Severity, []model.Doubt) {
	ceiling := model.Error
	var doubts []model.Doubt
	for _, found := range perCluster {
		there := worst(found, key)
		ceiling = min(ceiling, there.Severity)
		doubts = append(doubts, there.Doubts...)
	}
	return ceiling, doubts
}

// weight is higher for a surer finding, and then for one that has a place of its own and shows the pool's side.
func weight(f model.Finding) int {
	weight := 4 * int(f.Severity)
	if f.Group == "" {
		weight += 2
	}
	return weight + min(len(f.Related), 1)
}

// worst returns the most severe finding with this key. Without one, its severity is Off.
func worst(findings []model.Finding, key findingKey) model.Finding {
	var found model.Finding
	for _, f := range findings {
		if f.Severity > found.Severity && keyOf(f) == key {
			found = f
		}
	}
	return found
}

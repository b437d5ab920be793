package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
)

var noCluster = model.NoCluster()

// acrossClusters judges a workload in each of its clusters. Without a proven tie, an error or warning must hold in all.
func acrossClusters(w *model.Workload, judge func(*model.Cluster) ([]model.Finding, error)) ([]model.Finding, error) {
	if len(w.Clusters) == 0 {
		return judge(noCluster)
	}
	perCluster := make([][]model.Finding, len(w.Clusters))
	for i, cluster := range w.Clusters {
		var err error
		if perCluster[i], err = judge(cluster); err != nil {
			return nil, err
		}
		for at := range perCluster[i] {
			perCluster[i][at].Clusters = []string{cluster.Name}
		}
	}
	if w.Tied || len(w.Clusters) == 1 {
		return slices.Concat(perCluster...), nil
	}
	return withFallbacks(agreed(perCluster), slices.Concat(perCluster...)), nil
}

// withFallbacks adds the fallback of each finding that is not told as loudly, in place of a softer word on its subject.
func withFallbacks(told, all []model.Finding) []model.Finding {
	for _, f := range all {
		if f.Fallback == nil || max(worst(told, claimOf(f)), worst(told, claimOf(*f.Fallback))) >= f.Fallback.Severity {
			continue
		}
		fallback := *f.Fallback
		fallback.Clusters = f.Clusters
		told = append(slices.DeleteFunc(told, func(other model.Finding) bool { return claimOf(other) == claimOf(fallback) }), fallback)
	}
	return told
}

// claim is what a finding says, whichever cluster it is said of.
type claim struct{ rule, subject string }

func claimOf(f model.Finding) claim {
	if f.Group != "" { // its subject is a pool, and so differs between clusters
		return claim{rule: f.Rule}
	}
	return claim{f.Rule, f.Subject}
}

func agreed(perCluster [][]model.Finding) []model.Finding {
	var findings []model.Finding
	told := map[claim]int{}
	for _, found := range perCluster {
		for _, f := range found {
			ceiling := model.Error
			for _, other := range perCluster {
				ceiling = min(ceiling, worst(other, claimOf(f)))
			}
			at, isTold := told[claimOf(f)]
			switch {
			case ceiling == model.Off && f.Lack:
				continue
			case ceiling == model.Off && f.Severity > model.Note:
				f.Message += fmt.Sprintf(", if it runs in cluster %s", f.Clusters[0])
				f.Severity, f.Fix = model.Note, model.Fix{}
			case f.Lack && !isTold:
				told[claimOf(f)] = len(findings)
			case f.Lack:
				// The clusters lack it in different ways. The most telling wording stands for all.
				if weight(f) > weight(findings[at]) {
					findings[at] = f
				}
				continue
			case ceiling != model.Off && f.Severity > ceiling:
				f.Severity = ceiling
			}
			findings = append(findings, f)
		}
	}
	for about, at := range told {
		f := &findings[at]
		for _, other := range perCluster {
			if ceiling := worst(other, about); f.Severity > ceiling {
				f.Severity = ceiling
				f.Message = strings.TrimSuffix(f.Message, unsure) + unsure
			}
		}
		f.Clusters = clustersOf(perCluster)
	}
	return findings
}

const unsure = ", in one of the clusters that it may run in"

// weight is higher for a surer finding, and then for one that has a place of its own and shows the pool's side.
func weight(f model.Finding) int {
	weight := 4 * int(f.Severity)
	if f.Group == "" {
		weight += 2
	}
	return weight + min(len(f.Related), 1)
}

func worst(findings []model.Finding, about claim) model.Severity {
	severity := model.Off
	for _, f := range findings {
		if claimOf(f) == about {
			severity = max(severity, f.Severity)
		}
	}
	return severity
}

func clustersOf(perCluster [][]model.Finding) []string {
	names := make([]string, len(perCluster))
	for i, found := range perCluster {
		names[i] = found[0].Clusters[0]
	}
	return names
}

// obstacle tells apart the overlays that strand one base in different ways.
func obstacle(f model.Finding) string {
	if f.Lack && f.Subject == "" {
		return f.Label
	}
	return f.Subject
}

func byMistake(a, b model.Finding) int {
	return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(obstacle(a), obstacle(b)), cmp.Compare(a.Variant, b.Variant))
}

// inOrderOnce sorts findings by position, and makes one of those that tell the same mistake.
func inOrderOnce(findings []model.Finding) []model.Finding {
	slices.SortStableFunc(findings, func(a, b model.Finding) int { return cmp.Or(byMistake(a, b), cmp.Compare(b.Severity, a.Severity)) })
	var result []model.Finding
	for _, f := range findings {
		last := len(result) - 1
		if last < 0 || byMistake(result[last], f) != 0 {
			result = append(result, f)
			continue
		}
		// A fix must be right for all that share the text, and must not reach through an alias.
		if f.Span.Derived || !slices.EqualFunc(f.Fix.Edits, result[last].Fix.Edits, sameEdit) {
			result[last].Fix = model.Fix{}
		}
		result[last].Clusters = union(result[last].Clusters, f.Clusters)
		result[last].Related = union(result[last].Related, f.Related)
	}
	return result
}

func sameEdit(a, b model.Edit) bool {
	if a.Taint != nil && b.Taint != nil && a.Taint.String() == b.Taint.String() {
		a.Taint = b.Taint
	}
	return a == b
}

func union[T comparable](a, b []T) []T {
	a = slices.Clip(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

package policies

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Workload asks the policies about one workload in one cluster. A fragment is not asked about.
func (s *Set) Workload(
	ctx context.Context, w *model.Workload, cluster *model.Cluster, table *placement.Table,
) ([]model.Finding, error) {
	doubts := placement.WorkloadDoubts(w)
	if model.Ceiling(doubts) == model.Off {
		return nil, nil
	}
	row := table.Verdicts(w, cluster)
	input := sync.OnceValue(func() ast.Value { return s.inputs.forWorkload(w, cluster, row) })
	builtIn, err := s.builtIn.askWorkload(ctx, w, row, func() ast.Value {
		return s.inputs.forBundle(w, cluster, row, s.builtIn.configured)
	})
	own, ownErr := s.own.ask(ctx, eachWorkload, input)
	findings := asFindings(builtIn, own, w.Object, func(r result) (model.Span, string) { return r.inWorkload(w) })
	// The input tells a user's policy whether the kind is built in, so that doubt is the policy's to weigh.
	notInInput := list.Without(doubts, func(d model.Doubt) bool { return d.Kind == model.DoubtUnknownKind })
	for i, each := range slices.Concat(builtIn, own) {
		ofWorkload := doubts
		if i >= len(builtIn) {
			ofWorkload = notInInput
		}
		ofLanding := verdictDoubts(w, cluster, row.Where(placement.Result.Lands), each.landsOn)
		ofBlock := verdictDoubts(w, cluster, row.Where(blocked), each.blockedOn)
		findings[i].Cap(slices.Concat(ofWorkload, ofLanding, ofBlock)...)
	}
	return findings, cmp.Or(err, ownErr)
}

// verdictDoubts returns the doubts of the surest of some verdicts that is on one of the named pools.
func verdictDoubts(
	w *model.Workload, cluster *model.Cluster, verdicts iter.Seq2[int, placement.Result], names []string,
) []model.Doubt {
	if len(names) == 0 {
		return nil
	}
	var grounds [][]model.Doubt
	pod := placement.Admit(w, cluster)
	for i := range verdicts {
		if pool := cluster.Pools[i]; slices.Contains(names, pool.Name) {
			doubts := pod.Doubts(pool)
			if len(doubts) == 0 {
				return nil
			}
			grounds = append(grounds, doubts)
		}
	}
	return model.Mildest(grounds)
}

// Pool asks the policies about one pool of a cluster.
func (s *Set) Pool(ctx context.Context, pool *model.Pool, cluster *model.Cluster) ([]model.Finding, error) {
	input := sync.OnceValue(func() ast.Value { return s.inputs.forPool(pool, cluster) })
	builtIn, err := s.builtIn.ask(ctx, eachPool, input)
	own, ownErr := s.own.ask(ctx, eachPool, input)
	locate := func(r result) (model.Span, string) { return r.inPool(pool) }
	return asFindings(builtIn, own, pool.Object, locate), cmp.Or(err, ownErr)
}

// asFindings places results. locate returns the position of a result's path, and what stands there.
func asFindings(builtIn, own []result, object model.Object, locate func(result) (model.Span, string)) []model.Finding {
	var findings []model.Finding
	for _, each := range builtIn {
		span, _ := locate(each)
		finding := each.finding(object, span)
		finding.Message = object.Title() + " " + finding.Message
		findings = append(findings, finding)
	}
	for _, each := range own {
		span, subject := locate(each)
		finding := each.finding(object, span)
		if finding.Subject == "" {
			finding.Subject, finding.Variant = subject, each.message
		}
		findings = append(findings, finding)
	}
	return findings
}

// WantsManifests reports whether a conftest policy is on.
func (s *Set) WantsManifests() bool { return s.conftest != nil }

// Manifest asks the conftest policies about one whole object.
func (s *Set) Manifest(ctx context.Context, manifest model.Manifest) ([]model.Finding, error) {
	input, err := ast.ValueFromReader(bytes.NewReader(manifest.JSON))
	if err != nil {
		return nil, err
	}
	results, err := s.conftest.ask(ctx, eachManifest, func() ast.Value { return input })
	locate := func(result) (model.Span, string) { return manifest.Span, "" }
	return asFindings(nil, results, manifest.Object, locate), err
}

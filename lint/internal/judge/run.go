package judge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/compare"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/rules"
)

// task judges one thing.
type task func() ([]model.Finding, error)

// all returns every finding of the workspace, whatever its path, and once for each workload that it is true of.
// change holds what a comparison with an earlier side shows, and is empty without one.
func (j *Judge) all(
	ctx context.Context, s *inventory.Result, change compare.Comparison, on focus,
) ([]model.Finding, error) {
	checker := rules.NewChecker(&s.Inventory, &s.Table, j.off)
	tasks := j.tasks(ctx, s, checker, on)
	parts, failures := make([][]model.Finding, len(tasks)), make([]error, len(tasks))
	running, stop := context.WithCancel(ctx)
	defer stop()
	parallel.Each(running, len(tasks), func(i int) {
		parts[i], failures[i] = tasks[i]()
		if failures[i] != nil {
			stop()
		}
	})
	if err := cmp.Or(ctx.Err(), cmp.Or(failures...)); err != nil {
		return nil, err
	}
	findings := slices.Concat(parts...)
	if len(change.Pools)+len(change.Regressions) > 0 {
		regressions := checker.Regressions(change.Regressions, findings)
		blameEdits(findings, change)
		findings = append(findings, regressions...)
	}
	blamePools(s, findings)
	findings = withoutCheckoutsText(s, checker.Suppress(findings, j.Names()))
	sources := remoteSources(s.Inventory.Workloads)
	for i := range findings {
		if level, set := j.levels[findings[i].Rule]; set {
			// The config sets the usual severity, and lifts no cap.
			findings[i].Severity = level
			findings[i].Cap()
		}
		findings[i].Fingerprint = fingerprint(findings[i], sources)
	}
	return findings, nil
}

func (j *Judge) tasks(ctx context.Context, s *inventory.Result, checker *rules.Checker, on focus) []task {
	rest := rules.NewChecker(&s.Inventory, &s.Table, func(rule string) bool { return j.off(rule) || !on.hasRule(rule) })
	tasks := []task{func() ([]model.Finding, error) { return rest.Rest(), nil }}
	sources := remoteSources(s.Inventory.Workloads)
	workloads := slices.Clone(s.Inventory.Workloads)
	for _, class := range s.Inventory.RuntimeClasses {
		workloads = append(workloads, &model.Workload{
			Object: class.Object, Scheduling: class.Scheduling, UnknownKind: true,
			Tie:    model.Tie{Candidates: s.Inventory.Clusters, Clusters: s.Inventory.Clusters},
			Doubts: []model.Doubt{{Why: "a RuntimeClass is only a part of a pod", Allows: model.Off}},
		})
	}
	for _, w := range workloads {
		if !on.hasObject(w.Object, sources) {
			continue
		}
		tasks = append(tasks, func() ([]model.Finding, error) {
			findings, err := acrossClusters(w, func(cluster *model.Cluster) ([]model.Finding, error) {
				asked, err := j.policies.Workload(ctx, w, cluster, &s.Table)
				return withoutSymptoms(checker.Workload(w, cluster), actionable(asked, w.Span)), err
			})
			for i := range findings {
				findings[i].Related = union(findings[i].Related, route(w, findings[i].Span))
			}
			return findings, err
		})
	}
	for _, cluster := range s.Inventory.Clusters {
		for _, pool := range cluster.Pools {
			tasks = append(tasks, func() ([]model.Finding, error) {
				findings, err := j.policies.Pool(ctx, pool, cluster)
				for i := range findings {
					findings[i].Clusters = []string{cluster.Name}
				}
				return findings, err
			})
		}
	}
	for _, manifest := range s.Inventory.Manifests {
		if !on.hasObject(manifest.Object, sources) {
			continue
		}
		tasks = append(tasks, func() ([]model.Finding, error) {
			findings, err := j.policies.Manifest(ctx, manifest)
			return actionable(findings, manifest.Span), err
		})
	}
	return tasks
}

// route returns the places that made a rendered workload what it is, for a finding at a position.
func route(w *model.Workload, at model.Span) []model.Related {
	places := list.Without(w.Via, func(r model.Related) bool { return r.Span.File == at.File && !r.Through })
	slices.Reverse(places)
	hasOwnText := !w.UnknownKind && w.Span.StandIn == 0
	if len(w.Via) > 0 && w.Span.File != at.File && hasOwnText {
		places = append(places, model.Related{Span: w.Span, Message: w.Title() + " is defined here"})
	}
	return places
}

// withoutSymptoms joins the findings of rules and policies. An object that is refused lands nowhere.
func withoutSymptoms(ruled, asked []model.Finding) []model.Finding {
	if slices.ContainsFunc(ruled, func(f model.Finding) bool { return f.Refused }) {
		asked = slices.DeleteFunc(asked, func(f model.Finding) bool { return f.Lands })
	}
	return append(ruled, asked...)
}

func fingerprint(f model.Finding, sources remoteMakers) string {
	object := sources.versionless(f.Object)
	parts := []string{f.Rule, object.Namespace, object.ID() + object.Part, f.Subject}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

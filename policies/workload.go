package policies

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// Workload asks the policies about one workload in one cluster. A fragment is not asked about.
func (s *Set) Workload(ctx context.Context, w *model.Workload, cluster *model.Cluster, table *placement.Table) ([]model.Finding, error) {
	if w.Certainty == model.Fragment {
		return nil, nil
	}
	var findings []model.Finding
	if s.builtIn.asks(eachWorkload) && len(w.Tolerations) > 0 {
		results, err := s.askBundled(ctx, w, cluster, table.Row(w, cluster))
		if err != nil {
			return nil, err
		}
		for _, each := range results {
			finding := each.finding(w.Object, each.inWorkload(w))
			finding.Message = w.Title() + " " + finding.Message
			findings = append(findings, finding)
		}
	}
	if s.own.asks(eachWorkload) {
		results, err := s.own.ask(ctx, eachWorkload, s.inputs.forWorkload(w, cluster, table.Row(w, cluster)))
		if err != nil {
			return nil, err
		}
		for _, each := range results {
			findings = append(findings, each.finding(w.Object, each.inWorkload(w)))
		}
	}
	return findings, nil
}

// likeness is all that the bundled policies read of a workload. Their messages leave out its name.
type likeness struct {
	row             *placement.Row
	kind, namespace string
	unknownKind     bool
	devices         string
}

func (s *Set) askBundled(ctx context.Context, w *model.Workload, cluster *model.Cluster, row *placement.Row) ([]result, error) {
	key := likeness{row: row, kind: w.Kind, namespace: w.Namespace, unknownKind: w.UnknownKind}
	var devices []string
	for _, name := range slices.Sorted(maps.Keys(w.Requests)) {
		if placement.IsExtendedResource(name) {
			devices = append(devices, name, w.Requests[name])
		}
	}
	key.devices = strings.Join(devices, "\n")
	if known, found := s.answers.Load(key); found {
		results, _ := known.([]result)
		return results, nil
	}
	results, err := s.builtIn.ask(ctx, eachWorkload, s.inputs.forWorkload(w, cluster, row))
	if err == nil {
		s.answers.Store(key, results)
	}
	return results, err
}

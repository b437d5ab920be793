package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/english"
	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/coverage"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
	"github.com/taintlint/taintlint/lint/spelling"
)

// Search names a workload or a release.
type Search struct {
	// Reference is KIND/NAME, NAMESPACE/NAME, or a bare name.
	Reference string
	// Namespace and Cluster narrow the search unless they are empty.
	Namespace, Cluster string

	// byNamespace is set once the Reference has named nothing as KIND/NAME.
	byNamespace bool
}

// shortKinds are kubectl's short names.
var shortKinds = map[string]string{
	"po": "pod", "rc": "replicationcontroller", "rs": "replicaset", "deploy": "deployment",
	"sts": "statefulset", "ds": "daemonset", "cj": "cronjob",
	"hr": "helmrelease", "ks": "kustomization", "app": "application",
}

// isKind takes a kind as kubectl does: in any case, short, plural, or with its group.
func isKind(typed, kind string) bool {
	typed, _, _ = strings.Cut(strings.ToLower(typed), ".")
	kind = strings.ToLower(kind)
	return typed == kind || typed == kind+"s" || shortKinds[typed] == kind
}

func (q Search) names(object model.Object) bool {
	scope, name, scoped := strings.Cut(q.Reference, "/")
	inScope := isKind(scope, object.Kind)
	if q.byNamespace {
		inScope = scope == cmp.Or(object.Namespace, "default")
	}
	byScopedName := scoped && inScope && object.Name == name
	return byScopedName || object.Name == q.Reference
}

func (q Search) hasKind() bool { return strings.Contains(q.Reference, "/") && !q.byNamespace }

// match is an item that a search found.
type match struct {
	coverage.Item
	// named is the item itself, or what deploys it.
	named model.Object
}

// find returns the items that are named, or that the named release deploys.
func (q Search) find(s *inventory.Result) (coverage.Items, error) {
	clusters, err := clustersNamed(s, q.Cluster)
	if err != nil {
		return nil, err
	}
	items := append(coverage.Of(s), coverage.Residents(s)...)
	found := q.matches(items)
	if len(found) == 0 {
		asKind := q
		q.byNamespace = true
		found = q.matches(items)
		if len(found) == 0 {
			return nil, asKind.notFound(s, items)
		}
	}
	found = slices.DeleteFunc(found, func(m match) bool {
		return len(m.Candidates) > 0 && len(within(m.Candidates, clusters)) == 0
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("%s does not run in cluster %s", q.Reference, q.Cluster)
	}
	narrowed := list.Filter(found, func(m match) bool { return q.inNamespace(m.Item) })
	if len(narrowed) == 0 {
		return nil, fmt.Errorf("%s is not in namespace %s; there is %s", q.Reference, q.Namespace, listed(s, found))
	}
	if way := q.wayToChoose(narrowed); way != "" {
		return nil, fmt.Errorf("%s is ambiguous; choose with %s: %s", q.Reference, way, listed(s, narrowed))
	}
	chosen := make(coverage.Items, len(narrowed))
	for i, m := range narrowed {
		chosen[i] = m.Item
		chosen[i].Candidates = within(m.Candidates, clusters)
	}
	return chosen, nil
}

func (q Search) matches(items coverage.Items) []match {
	var direct, deployed []match
	for _, item := range items {
		if q.names(item.Object) {
			direct = append(direct, match{item, item.Object})
			continue
		}
		deployers := item.Edge.Owners()
		if at := slices.IndexFunc(deployers, q.names); at >= 0 {
			deployed = append(deployed, match{item, deployers[at]})
		}
	}
	// A workload often shares its name with what deploys it, and a bare name then means the workload.
	if len(direct) > 0 && !q.hasKind() {
		return direct
	}
	return append(direct, deployed...)
}

// workloadsOf returns an item's workload, or the parts that were told from its values.
func workloadsOf(item coverage.Item) []*model.Workload {
	if item.Unrendered != nil {
		return item.Unrendered.Parts
	}
	return []*model.Workload{item.Workload}
}

func (q Search) inNamespace(item coverage.Item) bool {
	holds := func(namespace string) bool { return q.Namespace == "" || q.Namespace == cmp.Or(namespace, "default") }
	holdsPart := func(w *model.Workload) bool { return holds(w.Namespace) }
	return holds(item.Namespace) || slices.ContainsFunc(workloadsOf(item), holdsPart)
}

// wayToChoose returns what would narrow the matches to one object. If nothing would, all are meant.
func (q Search) wayToChoose(found []match) string {
	kinds, namespaces := map[string]bool{}, map[string]bool{}
	for _, m := range found {
		if m.named.Kind != "" {
			kinds[m.named.Kind] = true
		}
		if m.named == m.Object {
			namespaces[cmp.Or(m.Namespace, "default")] = true
		}
	}
	switch {
	case len(kinds) > 1 && !q.hasKind():
		return "KIND/NAME"
	case len(namespaces) > 1 && q.Namespace == "":
		return "--namespace, --cluster or a path"
	}
	return ""
}

func (q Search) notFound(s *inventory.Result, items coverage.Items) error {
	if slices.ContainsFunc(s.Workloads(), func(w *model.Workload) bool { return q.names(w.Object) }) {
		return fmt.Errorf("%s is not placed: it is a patch, is switched off, or has ended", q.Reference)
	}
	known, names := make([]string, len(items)), make([]string, len(items))
	for i, item := range items {
		known[i], names[i] = item.ID(), item.Name
	}
	// The kind would make any two names look alike.
	name := q.Reference[strings.IndexByte(q.Reference, '/')+1:]
	if nearest, found := spelling.Nearest(name, names); found {
		return fmt.Errorf("unknown workload %q; did you mean %q?", q.Reference, known[slices.Index(names, nearest)])
	}
	return errors.New(config.Unknown("workload", q.Reference, list.SortedSet(known)))
}

// Placed is one workload in one cluster.
type Placed struct {
	*model.Workload
	Cluster *model.Cluster
}

// placementsOf returns an item's workloads that can be placed, in each cluster that they may be in.
func placementsOf(item coverage.Item) []Placed {
	clusters := item.Candidates
	if len(clusters) == 0 {
		clusters = []*model.Cluster{model.NoCluster()}
	}
	var placed []Placed
	for _, w := range workloadsOf(item) {
		if !placement.HasVerdicts(w) {
			continue
		}
		for _, cluster := range clusters {
			placed = append(placed, Placed{w, cluster})
		}
	}
	return placed
}

// FindWorkloads returns the workloads that a search names, once for each of their clusters. There is at least one.
func FindWorkloads(s *inventory.Result, search Search) ([]Placed, error) {
	items, err := search.find(s)
	if err != nil {
		return nil, err
	}
	placed := list.FlatMap(items, placementsOf)
	if len(placed) == 0 {
		return nil, fmt.Errorf("%s is not placed: %s", search.Reference, items[0].Why)
	}
	return placed, nil
}

const shownMatches = 8

func listed(s *inventory.Result, found []match) string {
	names := list.Map(found, func(each match) string { return withPlace(s, each.Title(), each.Span) })
	return english.FirstFew(slices.Compact(names), shownMatches)
}

func withPlace(s *inventory.Result, name string, at model.Span) string {
	return fmt.Sprintf("%s (%s:%d)", name, s.Display(at.File), at.Line)
}

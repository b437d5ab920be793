// Package starter writes a first config: the clusters that the files show, and the hints at their workloads.
package starter

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/topology"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// Config returns the text of a config.
func Config(s *inventory.Result) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("# Paths are relative to this file, and may be files, folders or globs.\nversion: 1\n")
	isTestData := func(name string) bool { return strings.Contains("/"+name, "/testdata/") }
	if slices.ContainsFunc(s.FilesUnder("."), isTestData) {
		line("exclude: [\"**/testdata/**\"]\n")
	}
	if len(s.Clusters) == 0 {
		line("# No pools were found. Name the files that hold them, or write them here:")
		line("# clusters:\n#   - name: prod\n#     pools:\n#       - {repo: ../infra, path: eks}")
		line("#       - {name: gpu, labels: {pool: gpu}, taints: [\"dedicated=gpu:NoSchedule\"]}")
	} else {
		line("clusters:")
	}
	sources := poolSources(s)
	guessed := likeNamed(s)
	pattern, followers := commonPattern(s, sources)
	if pattern != nil {
		pattern.write(line)
	}
	for i, each := range s.Inventory.Clusters {
		if followers[i] {
			continue
		}
		line("  - name: %s", strconv.Quote(each.Name))
		if len(sources[i]) > 0 {
			line("    pools: %s", flowList(sources[i]))
		}
		if files := s.Clusters[i].VarFiles(); len(files) > 0 {
			line("    varFiles: %s", flowList(files))
		}
		hasWorkspace := func(spec *topology.Spec) bool { return spec.Root.Workspace != "" }
		if at := slices.IndexFunc(s.Clusters[i].Specs, hasWorkspace); at >= 0 {
			line("    workspace: %s", strconv.Quote(s.Clusters[i].Specs[at].Root.Workspace))
		}
		switch {
		case len(guessed[each]) > 0:
			line("    workloads: %s # by their names; check that they run here", flowList(guessed[each]))
		case len(s.Clusters) > 1:
			line("    # workloads: [] # for those whose cluster no file shows")
		}
		if !each.Closed() {
			line("    # It may have more pools: %s.", strings.Join(strings.Fields(each.MorePools.Why), " "))
			line("    # open: false # if these are all of its pools")
		}
	}
	if values := valuesBesideAChart(s); values != "" {
		line("\n# A chart is rendered only with the values that a file here gives it. List others under a cluster:")
		line("#     releases: [{chart: %s, values: %s}]", strconv.Quote(path.Dir(values)), flowList([]string{values}))
	}
	line("\n# rules: {unused-pool: \"off\"}\n# policies:\n#   reserved-pool: [{pool: production, namespaces: [\"prod-*\"]}]")
	return text.String()
}

// valuesBesideAChart returns a file such as values-prod.yaml of the outermost chart that has one, or "".
func valuesBesideAChart(s *inventory.Result) (found string) {
	files := s.FilesUnder(".")
	for _, name := range files {
		isValues := strings.HasPrefix(path.Base(name), "values-")
		isOuter := found == "" || strings.Count(name, "/") < strings.Count(found, "/")
		if isValues && isOuter && slices.Contains(files, path.Join(path.Dir(name), "Chart.yaml")) {
			found = name
		}
	}
	return found
}

func flowList(items []string) string {
	return "[" + strings.Join(list.Map(items, strconv.Quote), ", ") + "]"
}

// poolSources returns few paths for each cluster that hold its pools and no other's.
func poolSources(s *inventory.Result) [][]string {
	clusters := s.Clusters
	sources := make([][]string, len(clusters))
	for i, cluster := range clusters {
		for _, spec := range cluster.Specs {
			switch {
			case spec.Unreadable || strings.HasPrefix(spec.Source, "<"):
			case len(spec.Entries) > 0 && !s.Exists(spec.Entries[0]): // Flux writes that kustomization itself
				sources[i] = append(sources[i], path.Dir(spec.Entries[0]))
			case len(spec.Entries) > 0:
				sources[i] = append(sources[i], spec.Entries[0])
			case spec.Root.Dir != "":
				sources[i] = append(sources[i], spec.Root.Dir)
			default:
				sources[i] = append(sources[i], spec.Source)
			}
		}
		sources[i] = list.SortedSet(sources[i])
	}
	for i, own := range sources {
		others := slices.Concat(slices.Delete(slices.Clone(sources), i, i+1)...)
		dir := commonFolder(own)
		isInDir := func(other string) bool { return source.Under(other, dir) }
		if len(own) > 3 && dir != "." && !slices.ContainsFunc(others, isInDir) {
			sources[i] = []string{dir}
		}
	}
	return sources
}

func commonFolder(paths []string) string {
	dir := "."
	for i, each := range paths {
		if i == 0 {
			dir = each
		}
		for dir != "." && dir != "/" && !source.Under(each, dir) {
			dir = path.Dir(dir)
		}
	}
	return dir
}

// likeNamed returns the paths that only their names give to each cluster.
func likeNamed(s *inventory.Result) map[*model.Cluster][]string {
	paths := map[*model.Cluster][]string{}
	add := func(tie model.Tie) {
		// A helmfile's environment or the address of a server is no path.
		if tie.Path != "" && s.Tree.Lists(tie.Path) {
			paths[tie.Clusters[0]] = append(paths[tie.Clusters[0]], tie.Path)
		}
	}
	for _, w := range s.Inventory.Workloads {
		add(w.Tie)
	}
	for _, release := range s.Unrendered {
		add(release.Tie)
	}
	var all []string
	for cluster, own := range paths {
		paths[cluster] = list.SortedSet(own)
		all = append(all, paths[cluster]...)
	}
	for cluster, own := range paths {
		paths[cluster] = list.Without(own, func(name string) bool {
			isAbove := func(other string) bool { return other != name && source.Under(name, other) }
			holdsAnothers := func(other string) bool { return source.Under(other, name) && !slices.Contains(own, other) }
			return slices.ContainsFunc(own, isAbove) || slices.ContainsFunc(all, holdsAnothers)
		})
	}
	return paths
}

// Package starter writes a first config from a workspace. It is the only place that guesses.
package starter

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/cluster"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/internal/workspace"
	"github.com/taintlint/taintlint/lint/list"
)

// Config returns the text of a config.
func Config(s *workspace.Workspace) string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("# Paths are relative to this file, and may be files, folders or globs.\nversion: 1\n")
	if slices.ContainsFunc(s.FilesUnder("."), func(name string) bool { return strings.Contains("/"+name, "/testdata/") }) {
		line("exclude: [\"**/testdata/**\"]\n")
	}
	if len(s.Definitions) == 0 {
		line("# No pools were found. Name the files that hold them, or write them here:")
		line("# clusters:\n#   - name: prod\n#     pools:\n#       - {repo: ../infra, path: eks}\n#       - {name: gpu, labels: {pool: gpu}, taints: [\"dedicated=gpu:NoSchedule\"]}")
	} else {
		line("clusters:")
	}
	sources := poolSources(s.Definitions)
	guessed := guessWorkloads(s, sources)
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
		if files := s.Definitions[i].VarFiles(); len(files) > 0 {
			line("    varFiles: %s", flowList(files))
		}
		switch {
		case len(guessed[i]) > 0:
			line("    # workloads: %s # a guess from the names; if it is right, take it in", flowList(guessed[i]))
		case len(s.Definitions) > 1:
			line("    # workloads: [] # for those that no file ties to a cluster")
		}
		if !each.Closed() {
			line("    # It is open: %s.\n    # open: false # if these are all of its pools", strings.Join(strings.Fields(each.OpenBecause), " "))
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
func valuesBesideAChart(s *workspace.Workspace) (found string) {
	files := s.FilesUnder(".")
	for _, name := range files {
		if strings.HasPrefix(path.Base(name), "values-") && (found == "" || strings.Count(name, "/") < strings.Count(found, "/")) &&
			slices.Contains(files, path.Join(path.Dir(name), "Chart.yaml")) {
			found = name
		}
	}
	return found
}

func flowList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// poolSources returns few paths for each cluster that hold its pools and no other's.
func poolSources(definitions []*cluster.Definition) [][]string {
	sources := make([][]string, len(definitions))
	for i, definition := range definitions {
		for _, declaration := range definition.Declarations {
			switch {
			case declaration.Unreadable || strings.HasPrefix(declaration.Source, "<"):
			case len(declaration.Entries) > 0:
				sources[i] = append(sources[i], declaration.Entries[0])
			case declaration.Root.Dir != "":
				sources[i] = append(sources[i], declaration.Root.Dir)
			default:
				sources[i] = append(sources[i], declaration.Source)
			}
		}
		sources[i] = list.SortedSet(sources[i])
	}
	for i, own := range sources {
		others := slices.Concat(slices.Delete(slices.Clone(sources), i, i+1)...)
		if dir := commonFolder(own); len(own) > 3 && dir != "." && !slices.ContainsFunc(others, func(other string) bool { return source.Under(other, dir) }) {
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

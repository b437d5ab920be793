package starter

import (
	"slices"
	"strconv"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/config"
	"github.com/taintlint/taintlint/lint/internal/inventory"
	"github.com/taintlint/taintlint/lint/model"
)

// fewestForEach is the number of clusters from which one entry reads better than a list.
const fewestForEach = 5

// pattern is a cluster's paths with the placeholder for its name. each is "" if none holds the name.
type pattern struct {
	each            string
	pools, varFiles []string
}

func patternOf(name string, pools, varFiles []string) *pattern {
	p := &pattern{}
	general := func(paths []string) (result []string) {
		for _, path := range paths {
			if at := strings.LastIndex(path, name); at >= 0 {
				path = path[:at] + config.Placeholder + path[at+len(name):]
				p.each = path
			}
			result = append(result, path)
		}
		return result
	}
	p.pools = general(pools)
	p.varFiles = general(varFiles)
	return p
}

// commonPattern returns the first pattern that gives many clusters and nothing else, and the indexes of those clusters.
func commonPattern(s *inventory.Result, sources [][]string) (*pattern, map[int]bool) {
	clusters := s.Inventory.Clusters
	patterns := make([]*pattern, len(clusters))
	for i, each := range clusters {
		patterns[i] = patternOf(each.Name, sources[i], s.Clusters[i].VarFiles())
	}
	for _, p := range patterns {
		followers := map[int]bool{}
		for i, other := range patterns {
			if slices.Equal(p.pools, other.pools) && slices.Equal(p.varFiles, other.varFiles) {
				followers[i] = true
			}
		}
		if p.each == "" || len(followers) < fewestForEach {
			continue
		}
		matches := config.Cluster{Each: model.Literal(p.each)}.Matches(s.FilesUnder("."))
		if len(matches) == len(followers) {
			return p, followers
		}
	}
	return nil, nil
}

func (p *pattern) write(line func(format string, args ...any)) {
	line("  - each: %s # one cluster for each match", strconv.Quote(p.each))
	line("    pools: %s", flowList(p.pools))
	if len(p.varFiles) > 0 {
		line("    varFiles: %s", flowList(p.varFiles))
	}
	line("    # workloads: [\"apps/%s\"] # for those whose cluster no file shows", config.Placeholder)
}

package workloads

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

const (
	binderHub     = "BinderHub"
	buildExecutor = "KubernetesBuildExecutor"
)

// olderBuildTraits are BinderHub's own names for the builder's traits. They win over the newer ones.
var olderBuildTraits = []string{"build_node_selector", "build_memory_request", "build_memory_limit"}

// readOlderBuilds returns the build pod of a config that has only the section BinderHub.
func readOlderBuilds(s settings) []pod {
	if s.parent.Field(buildExecutor) != nil {
		return nil
	}
	return buildPods(s, binderHub)
}

func readBuilds(s settings) []pod { return buildPods(s, buildExecutor) }

func buildPods(s settings, key string) []pod {
	older, executor := s.parent.Get(binderHub), s.parent.Get(buildExecutor)
	first := func(nodes ...*document.Node) *document.Node {
		if at := slices.IndexFunc(nodes, (*document.Node).Present); at >= 0 {
			return nodes[at]
		}
		return nil
	}
	at := s.parent.Field(key).Key.Span
	traits := spawner{
		traitSelector: first(older.Get("build_node_selector"), executor.Get("node_selector")),
		traitMemory:   first(older.Get("build_memory_request"), executor.Get("memory_request")),
		traitMemoryLimit: first(
			executor.Get("memory_limit"),
			older.Get("build_memory_limit"),
			s.parent.Get("BuildExecutor", "memory_limit"),
		),
		traitTolerations: userTolerations(at),
	}
	slips := slices.Concat(
		ignoredKeys(binderHub, executor, []string{"node_selector", "memory_request"}),
		ignoredKeys(binderHub, older, olderBuildTraits),
	)
	if !traits[traitSelector].Filled() && len(slips) == 0 {
		return nil
	}
	spec := traits.podSpec(at)
	putPresent(spec, "resources", executor.Get("resources"))
	values := findMap(s.doc.Root, func(node *document.Node) bool { return node.Get("config") == s.parent })
	return []pod{{spec: spec, at: s.at, adjust: func(w *model.Workload) {
		w.Oddities = append(w.Oddities, slips...)
		w.BadQuantities = append(w.BadQuantities, traits.refusedSizes(binderHub, traitMemory, traitMemoryLimit)...)
		if isSwitchedOff(values) {
			w.MarkFragment()
		}
	}}}
}

//go:build linux

package cli_test

import "math"

// axis is one way in which a repository can be large.
type axis struct {
	name string
	// size is the smaller of the two sizes that the benchmark compares. The test takes a fifth of it.
	size int
	grow func(repository, int)
	// command is empty for check. exit is what it must end with, so that a run which gives up does not count as fast.
	command string
	exit    int
	// first is a command that prepares the repository, if any does.
	first string
	// committed, if it is set, writes the revision HEAD.
	committed func(repository, int)
}

var (
	growSound      = growMistakes(10, onPool)
	growBroken     = growMistakes(10, misspelled)
	growUnmet      = replacing("Selector: {matchLabels: {app: w", "Selector: {matchLabels: {app: v", growAffinities)
	growRevalued   = replacing("dedicated=p", "dedicated=other", growOwnPools(onPool))
	growIntolerant = growMistakes(math.MaxInt, intolerant)
	growPinned     = onOnePool(onPool(0))
	growTolerant   = onOnePool("      tolerations: [{key: dedicated, value: p0, effect: NoSchedule}]\n")
)

func renamed(grow func(repository, int)) func(repository, int) {
	return replacing(`"dedicated=`, `"reserved=`, grow)
}

func mistyped(grow func(repository, int)) func(repository, int) {
	return replacing(`"dedicated=`, `"dedicted=`, grow)
}

var axes = []axis{
	{name: "dump", size: 500, grow: growDump},
	{name: "clusters", size: 20, grow: growClusters},
	{name: "fleet", size: 100, grow: growClusterFolders},
	{name: "excludes", size: 200, grow: growExcludes},
	{name: "overlays", size: 50, grow: growOverlays},
	{name: "kbase", size: 100, grow: growKustomization},
	{name: "replacements", size: 30, grow: growReplacements},
	{name: "range", size: 200, grow: growRange},
	{name: "template", size: 1000, grow: growTemplate},
	{name: "flux", size: 50, grow: growFlux},
	{name: "tfeach", size: 200, grow: growForEach, exit: 1},
	{name: "tfdepth", size: 10, grow: growModules, exit: 1},
	{name: "tols", size: 200, grow: growLists(onPool, idleToleration)},
	{name: "terms", size: 200, grow: growLists(requiredAffinity, unmetTerm), exit: 1},

	{name: "broken", size: 1000, grow: growBroken, exit: 1},
	{name: "broken1", size: 1000, grow: growMistakes(math.MaxInt, misspelled), exit: 1},
	{name: "oneline", size: 1000, grow: growOneLine, exit: 1},
	{name: "formats", size: 500, grow: growBroken, command: allFormats, exit: 1},
	{name: "stuck", size: 1000, grow: growMistakes(10, stranded), exit: 1},
	{name: "supp", size: 1000, grow: growIgnoreEntries},
	{name: "suppc", size: 1000, grow: growMistakes(math.MaxInt, ignoredByComment)},

	{name: "kyverno", size: 200, grow: growPolicies(clusterPolicy)},
	{name: "kyverno-namespaced", size: 200, grow: growPolicies(namespacedPolicy)},
	{name: "gatekeeper", size: 200, grow: growPolicies(gatekeeperAssign)},
	{name: "autoscalers", size: 500, grow: growPolicies(autoscalers)},

	{name: "pools", size: 200, grow: growOwnPools(onPool)},
	{name: "daemonsets", size: 200, grow: replacing("Deployment", "DaemonSet", growOwnPools(onPool))},
	{name: "classes", size: 100, grow: growClasses},
	{name: "volumes", size: 200, grow: growVolumes},
	{name: "pools-misspelled", size: 200, grow: growOwnPools(stranded), exit: 1},
	{name: "pools-revalued", size: 200, grow: growRevalued, exit: 1},
	{name: "pools-untolerated", size: 200, grow: growOwnPools(intolerant), exit: 1},
	{name: "over-capacity", size: 200, grow: growOverloads, exit: 1},
	{name: "snapshot", size: 200, grow: growRunning, first: takeSnapshot},
	{name: "snapshot-from", size: 200, grow: growRunning, command: takeSnapshot},
	{name: "affinity", size: 1000, grow: growAffinities},
	{name: "affinity-unmet", size: 1000, grow: growUnmet, exit: 1},

	{name: "fix", size: 500, grow: growBroken, command: "--fix --dry-run", exit: 1},
	{name: "fix1", size: 500, grow: growIntolerant, command: "--unsafe-fixes --dry-run", exit: 1},
	{name: "fix-list", size: 500, grow: growList, command: "--unsafe-fixes --dry-run", exit: 1},
	{name: "fix-oneline", size: 500, grow: growOneLine, command: "--fix --dry-run", exit: 1},
	{
		name: "fix-dropped", size: 30, command: "--fix --dry-run", exit: 1,
		grow: replacing(`:NoSchedule"`, `:NoSchedul"`, growOwnPools(intolerant)),
	},

	{name: "base", size: 500, committed: growBroken, grow: growBroken, command: base},
	{name: "base-renamed", size: 500, committed: growPinned, grow: renamed(growPinned), command: base, exit: 1},
	{name: "base-mistyped", size: 500, committed: growPinned, grow: mistyped(growPinned), command: base, exit: 1},
	{name: "base-shut-out", size: 500, committed: growTolerant, grow: renamed(growTolerant), command: base, exit: 1},
	{name: "base-unmatched", size: 500, committed: growTolerant, grow: mistyped(growTolerant), command: base, exit: 1},
	{name: "base-copies", size: 500, committed: growCopies, grow: growCopies, command: base},
	{
		name: "base-snapshot", size: 100, first: takeSnapshot, command: base, exit: 1,
		committed: growRunningPools, grow: renamed(growRunningPools),
	},
	{name: "diff-renamed", size: 500, committed: growPinned, grow: renamed(growPinned), command: "diff HEAD", exit: 1},
	{name: "plan", size: 100, grow: growPlan, command: "--plan plan.json", exit: 1},
	{name: "matrix", size: 1000, grow: growSound, command: "matrix --format json"},
	{name: "whatif", size: 500, grow: growSound, command: "whatif p0 p1 drain:NoExecute", exit: 1},
}

const (
	allFormats = "--report sarif=a --report junit=b --report markdown=c " +
		"--report json=d --report gitlab=e --report github=f"
	base           = "--base HEAD"
	takeSnapshot   = "snapshot --from testdata/dump.yaml --name prod"
	idleToleration = "        - {key: k%dx%d, operator: Exists}\n"
	unmetTerm      = "              - matchExpressions: [{key: pool, operator: In, values: [q%dx%d]}]\n"
)

package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// defaultMinor is the version of Kubernetes that templates are told of where nothing gives one.
const defaultMinor = 34

// chooseKubeVersion returns the version to render for: the deployer's, else the config's, else the one nearest
// to a snapshot's that the chart allows. It refuses a release whose chart does not allow a version that is given. A
// snapshot proves no such thing: it may be of another cluster, or older than an upgrade.
func (r *rendering) chooseKubeVersion() string {
	constraint, given := r.chart.metadata.Get("kubeVersion").Scalar(), []string{r.kubeVersion}
	if r.kubeVersion == "" || document.HasHole(r.kubeVersion) {
		given = r.KubeVersions(slices.Concat(r.build, r.Route.Entries, []string{r.Shown(r.chart.file())}))
	}
	if len(given) == 0 {
		return nearestAllowed(constraint.Text, r.seenMinor())
	}
	r.severalVersions = len(given) > 1
	for _, each := range given {
		if !constraint.Known() || allows(constraint.Text, each) {
			return each
		}
	}
	// kustomize tells Helm of no version but its own, so the cluster's is not enforced.
	knowsVersion := r.build == nil || r.kubeVersion != ""
	if !r.IsLoneChart() && knowsVersion {
		why := fmt.Sprintf("the chart %s requires Kubernetes %s, and is installed on %s", r.chart.name(),
			constraint.Text, given[0])
		const help = "widen the chart's kubeVersion, or correct the cluster's"
		r.Route = r.Route.Doubting(r.Refuse("Helm", constraint.Span, why, model.Advice(help)))
	}
	return given[0]
}

// allows reports whether a chart's constraint may hold for a version, which may lack its patch level.
func allows(constraint, given string) bool {
	parsed, err := version.ParseGeneric(given)
	if constraint == "" || err != nil { // the render says what is wrong with a version
		return true
	}
	if len(parsed.Components()) > 2 {
		return chartutil.IsCompatibleRange(constraint, parsed.String())
	}
	for patch := range uint(40) {
		if chartutil.IsCompatibleRange(constraint, parsed.WithPatch(patch).String()) {
			return true
		}
	}
	return false
}

// seenMinor returns the version in the snapshot of the step's cluster, else the oldest of any, else the default.
func (r *rendering) seenMinor() int {
	oldest := 0
	for _, name := range r.Tree.Files(".taintlint") {
		snapshot := r.Root(name)
		minor, _ := strconv.Atoi(strings.TrimPrefix(snapshot.Str("kubernetesVersion"), "1.")) // it may have none
		switch {
		case minor <= 0:
		case snapshot.Str("metadata.name") == r.Cluster:
			return minor
		case oldest == 0 || minor < oldest:
			oldest = minor
		}
	}
	return cmp.Or(oldest, defaultMinor)
}

func nearestAllowed(constraint string, wanted int) string {
	for distance := range defaultMinor {
		for _, minor := range []int{wanted - distance, wanted + distance} {
			if candidate := fmt.Sprintf("v1.%d.0", minor); allows(constraint, candidate) {
				return candidate
			}
		}
	}
	return fmt.Sprintf("v1.%d.0", wanted)
}

// lockedVersion returns the version of a lock file, unless the lock is stale.
func lockedVersion(wanted, locked string) string {
	if strings.TrimSpace(wanted) == "" || chartutil.IsCompatibleRange(wanted, locked) {
		return locked
	}
	return wanted
}

// NewestRange is the range that Helm's --devel stands for.
const NewestRange = ">0.0.0-0"

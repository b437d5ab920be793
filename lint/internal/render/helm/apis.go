package helm

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/client-go/kubernetes/scheme"
)

// firstMinorWithoutNewBetas is the release from which a new beta API is off by default.
const firstMinorWithoutNewBetas = 24

// builtInAPIs returns what every cluster of a version tells Helm that it serves: each API version, and each of its
// kinds. Helm's own list, for use without a cluster, has no kinds, and has versions that are long gone.
// https://github.com/helm/helm/blob/v4.3.2/pkg/action/action.go (GetVersionSet)
func builtInAPIs(minor int) []string {
	type introduced interface{ APILifecycleIntroduced() (major, minor int) }
	type removed interface{ APILifecycleRemoved() (major, minor int) }
	served := map[string]bool{"apiregistration.k8s.io/v1": true, "apiregistration.k8s.io/v1/APIService": true}
	for kind, goType := range scheme.Scheme.AllKnownTypes() {
		object := reflect.New(goType).Interface()
		first, isVersioned := object.(introduced)
		if !isVersioned || strings.Contains(kind.Version, "alpha") {
			continue
		}
		_, since := first.APILifecycleIntroduced()
		isServed := since <= minor
		if last, isBeta := object.(removed); isBeta {
			_, until := last.APILifecycleRemoved()
			isServed = isServed && minor < until && since < firstMinorWithoutNewBetas
		}
		if isServed {
			served[kind.GroupVersion().String()], served[kind.GroupVersion().String()+"/"+kind.Kind] = true, true
		}
	}
	return slices.Sorted(maps.Keys(served))
}

package fetch

import (
	"cmp"
	"slices"

	"github.com/Masterminds/semver/v3"
)

// pick returns the index of the version that is spelled as wanted, or else of the highest in that range, as Helm does.
// An empty range takes any release.
func pick(versions []string, wanted string) (int, error) {
	if exact := slices.Index(versions, wanted); exact >= 0 && wanted != "" {
		return exact, nil
	}
	constraint, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	best := -1
	var highest, newest *semver.Version
	for i, text := range versions {
		version, invalid := semver.NewVersion(text)
		if invalid != nil {
			continue
		}
		if newest == nil || version.GreaterThan(newest) {
			newest = version
		}
		isHighest := highest == nil || version.GreaterThan(highest)
		if err == nil && constraint.Check(version) && isHighest {
			best, highest = i, version
		}
	}
	switch {
	case best >= 0:
		return best, nil
	case newest != nil:
		return 0, absence("there is no such version; the newest is " + newest.Original())
	}
	return 0, absence("there is no such version")
}

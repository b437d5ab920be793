package source

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// cacheFile matches the names that packages remote and cache give their files.
	cacheFile = regexp.MustCompile(`(^|/)(sources/taintlint-fetched-\d+(/|\.json$)|taintlint-rule-pages/|` +
		`refs/[0-9a-f]{64}\.json$|renders/([0-9a-f]{40}|partial-\d+|trimmed)$)`)
	cachePointer = regexp.MustCompile(`^(.*/)?refs/[0-9a-f]{64}\.json$`)
	// plainSource could also be a folder of the user's, so it counts only beside a cachePointer.
	plainSource = regexp.MustCompile(`^(.*?/)??sources/fetched-\d+(/|\.json$)`)
)

// dropCaches takes the files of taintlint's cache out of the listing. Some CI systems keep only a cache that is inside
// the project. It goes by names, so that it also finds a cache that was committed, or that another job has left.
func (t *Tree) dropCaches() {
	caches := map[string]bool{}
	for _, name := range t.names {
		if strings.Contains(name, "refs/") {
			if parts := cachePointer.FindStringSubmatch(name); parts != nil {
				caches[parts[1]] = true
			}
		}
	}
	t.names = slices.DeleteFunc(t.names, func(name string) bool {
		isOurs := isInCache(name, caches)
		if isOurs {
			delete(t.entries, name)
		}
		return isOurs
	})
}

func isInCache(name string, caches map[string]bool) bool {
	folders := []string{"sources/", "refs/", "renders/", "rule-pages/"}
	if !slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(name, folder) }) {
		return false
	}
	if parts := plainSource.FindStringSubmatch(name); parts != nil && caches[parts[1]] {
		return true
	}
	return cacheFile.MatchString(name)
}

package fix

import (
	"maps"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
)

// Draft holds fixes that are not written yet. It is never changed, so a fix can be tried and given up.
// The zero Draft has none.
type Draft struct {
	// Files holds the new bytes of each file that is changed.
	Files map[string][]byte
	// Origins holds, for each line of those files, the index of the original line that it grew from.
	// No fix removes a line.
	Origins map[string][]int
	// Made counts the fixes.
	Made int
	// Latest holds the indexes of the fixes that the last call of With made.
	Latest []int
}

// Names returns the sorted names of the files that are changed.
func (d Draft) Names() []string { return slices.Sorted(maps.Keys(d.Files)) }

// With returns the draft with more fixes, which were planned on its text. original returns a file as it is on disk.
func (d Draft) With(planned map[int][]Change, original func(name string) []byte) Draft {
	current := func(name string) []byte {
		if data, changed := d.Files[name]; changed {
			return data
		}
		return original(name)
	}
	byFile, made := compatible(planned)
	next := Draft{Files: map[string][]byte{}, Origins: map[string][]int{}, Made: d.Made + len(made), Latest: made}
	maps.Copy(next.Files, d.Files)
	maps.Copy(next.Origins, d.Origins)
	for name, changes := range byFile {
		next.Files[name] = document.Rewrite(current(name), func(text []byte) []byte {
			next.Origins[name] = grown(d.Origins[name], countLines(text), changes)
			return splice(text, changes)
		})
	}
	return next
}

func countLines(text []byte) int { return len(slices.Collect(document.Lines(text))) }

// grown returns the origins of a text's lines after changes. origins is nil for an original text.
func grown(origins []int, lines int, changes []Change) []int {
	added := map[int]int{}
	for _, change := range changes {
		added[change.Span.Line-1] += countLines([]byte(change.Text)) - 1
	}
	var result []int
	for line := range lines {
		origin := line
		if origins != nil {
			origin = origins[line]
		}
		for range 1 + added[line] {
			result = append(result, origin)
		}
	}
	return result
}

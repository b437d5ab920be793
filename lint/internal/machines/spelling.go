package machines

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/spelling"
)

var (
	word       = regexp.MustCompile(`[a-z]{4,}`)
	separators = strings.NewReplacer(".", "", "-", "", "_", "", " ", "")
)

type dictionary struct {
	// names holds each name under its letters and digits.
	names map[string]string
	words []string
}

var loadDictionary = sync.OnceValue(func() dictionary {
	d := dictionary{names: map[string]string{}}
	for _, cloud := range []Cloud{AWS, GCP, Azure} {
		for _, t := range Of(cloud) {
			d.names[separators.Replace(strings.ToLower(t.Name))] = t.Name
			// A family's letters, and all of Azure's, are codes for features and no words.
			if _, rest, found := strings.Cut(strings.ReplaceAll(t.Name, ".", "-"), "-"); found && cloud != Azure {
				d.words = append(d.words, word.FindAllString(rest, -1)...)
			}
		}
	}
	d.words = list.SortedSet(d.words)
	return d
})

// Meant returns the type that an unknown name misspells: by case, by a separator, or in a word such as "xlarge".
// Another digit or family letter is no typo, since that is how clouds name new types.
func Meant(name string) (string, bool) {
	d := loadDictionary()
	mended := word.ReplaceAllStringFunc(strings.ToLower(name), func(written string) string {
		at := slices.IndexFunc(d.words, func(known string) bool { return spelling.Typo(written, known) })
		if at < 0 || slices.Contains(d.words, written) {
			return written
		}
		return d.words[at]
	})
	for _, candidate := range []string{strings.ToLower(name), mended} {
		if meant, found := d.names[separators.Replace(candidate)]; found && meant != name {
			return meant, true
		}
	}
	return "", false
}

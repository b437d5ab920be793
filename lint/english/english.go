// Package english words counts and lists, so that all messages do it alike.
package english

import (
	"fmt"
	"strings"
)

// Plural returns "pool" or "pools".
func Plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

// Count returns "1 pool" or "2 pools".
func Count(count int, noun string) string { return fmt.Sprintf("%d %s", count, Plural(count, noun)) }

// FirstFew returns "a, b and 3 more".
func FirstFew(names []string, shown int) string {
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

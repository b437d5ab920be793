package config

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// Patterns are files, folders and globs.
type Patterns []model.Value

// Match reports whether a pattern names the file or a folder above it.
func (p Patterns) Match(file string) bool {
	return slices.ContainsFunc(p, func(pattern model.Value) bool {
		return source.Under(file, pattern.Text) || matchesGlob(pattern.Text, file)
	})
}

func matchesGlob(pattern, file string) bool {
	// Most patterns part from a file's name before their first wildcard.
	same := 0
	for same < min(len(pattern), len(file)) && pattern[same] == file[same] {
		same++
	}
	mayMatch := same == len(file) || strings.ContainsAny(pattern[:min(same+1, len(pattern))], `*?[{\`)
	return mayMatch && (doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file))
}

// PatternOf returns the patterns of one file, folder or glob.
func PatternOf(name string) Patterns { return Patterns{model.Literal(name)} }

// IsGlob reports whether a path has a wildcard.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

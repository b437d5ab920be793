package config

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// Patterns are files, folders and globs.
type Patterns []model.Value

// Match reports whether a pattern names the file or a folder above it.
func (p Patterns) Match(file string) bool {
	for _, pattern := range p {
		if source.Under(file, pattern.Text) ||
			doublestar.MatchUnvalidated(pattern.Text, file) || doublestar.MatchUnvalidated(pattern.Text+"/**", file) {
			return true
		}
	}
	return false
}

// PatternOf returns the patterns of one file, folder or glob.
func PatternOf(name string) Patterns { return Patterns{model.Literal(name)} }

// IsGlob reports whether a path has a wildcard.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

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
		isNamed := doublestar.MatchUnvalidated(pattern.Text, file)
		return isNamed || source.Under(file, pattern.Text) || doublestar.MatchUnvalidated(pattern.Text+"/**", file)
	})
}

// PatternOf returns the patterns of one file, folder or glob.
func PatternOf(name string) Patterns { return Patterns{model.Literal(name)} }

// IsGlob reports whether a path has a wildcard.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[{") }

package placement

import (
	"path"
	"strings"
)

// asLiterals takes from path.Match the special meaning of brackets, the backslash and the slash.
var asLiterals = strings.NewReplacer(`[`, `\[`, `\`, `\\`, "/", "\x00")

// MatchesWildcards tests a text against a pattern that knows * and ? alone, as Fargate's and Kyverno's do.
func MatchesWildcards(pattern, text string) bool {
	matched, _ := path.Match(asLiterals.Replace(pattern), strings.ReplaceAll(text, "/", "\x00")) // escaped, so valid
	return matched
}

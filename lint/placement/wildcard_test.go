package placement

import "testing"

func TestMatchesWildcards(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"*", "", true},
		{"team-?", "team-é", true},
		{"team-?", "team-10", false},
		{"*.io*", "example.io/team", true},
		{"example.io?team", "example.io/team", true},
		{"[a]*", "[a]b", true},
		{"[a]*", "ab", false},
		{`a\*`, `a\b`, true},
		{"[", "a", false},
	} {
		if got := MatchesWildcards(c.pattern, c.text); got != c.want {
			t.Errorf("MatchesWildcards(%q, %q) = %v", c.pattern, c.text, got)
		}
	}
}

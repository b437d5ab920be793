// Package spelling finds the name that was probably meant.
package spelling

import (
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that is most like word, if any is alike enough to suggest.
func Nearest(word string, candidates []string) (string, bool) {
	folded := fold(word)
	best, bestDistance := "", 0
	for _, candidate := range candidates {
		other := fold(candidate)
		d := distance(folded, other)
		isNearest := best == "" || d < bestDistance
		if isNearest && 2*d <= max(len(folded), len(other)) {
			best, bestDistance = candidate, d
		}
	}
	return best, best != ""
}

// Typo reports whether a and b differ by no more than a typing mistake. Names in a series,
// such as pool-1 and pool-2 or team-a and team-b, do not count.
func Typo(a, b string) bool {
	if a == b || max(len(a), len(b)) > 2*min(len(a), len(b))+4 {
		return false
	}
	// No edit changes the length by more than one, and this is far cheaper to see.
	if longer := foldedLength(a) - foldedLength(b); longer > 2 || longer < -2 {
		return false
	}
	writtenA, writtenB := a, b
	a, b = fold(a), fold(b)
	if a == b {
		return a != ""
	}
	if strings.Map(dropDigit, a) == strings.Map(dropDigit, b) || inOneSeries(writtenA, writtenB) {
		return false
	}
	a, b = dropSharedPrefix(a, b)
	switch length := max(len(a), len(b)); {
	case length < 4:
		return false
	case length < 9:
		return distance(a, b) <= 1
	default:
		return distance(a, b) <= 2
	}
}

// inOneSeries reports names that differ only in a last letter that is no part of a word, as in team-a or us-east-1a.
func inOneSeries(a, b string) bool {
	last := len(a) - 1
	return last > 0 && len(a) == len(b) && a[:last] == b[:last] && !unicode.IsLetter(rune(a[last-1]))
}

// dropSharedPrefix keeps a long shared domain from making two short names look alike.
func dropSharedPrefix(a, b string) (string, string) {
	prefix, nameA, found := strings.Cut(a, "/")
	if nameB, shared := strings.CutPrefix(b, prefix+"/"); found && shared {
		return nameA, nameB
	}
	return a, b
}

// fold lowers the case and drops separators other than "/", so that comparisons ignore both.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if isKept(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

func isKept(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '/' }

func foldedLength(s string) (length int) {
	for _, r := range s {
		if isKept(r) {
			length++
		}
	}
	return length
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// distance is the edit distance, with one swap of neighbours counted as one edit.
func distance(a, b string) int {
	if len(a) == len(b) {
		i := 0
		for i < len(a) && a[i] == b[i] {
			i++
		}
		if i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return levenshtein.ComputeDistance(a, b)
}

// Misspells reports whether a word is clearly meant as the keyword: it differs by a typo, by case or by its ending.
// A word with an added prefix does not count, since it may mean the opposite, as NotExists does.
func Misspells(word, keyword string) bool {
	word, keyword = fold(word), fold(keyword)
	if word == keyword {
		return true
	}
	if len(keyword) <= 4 || word == "" || word[0] != keyword[0] {
		return false
	}
	stem := keyword[:len(keyword)-1]
	otherEnding := strings.HasPrefix(word, stem) && len(word) <= len(keyword)+2
	return otherEnding || Typo(word, keyword)
}

// CamelCase respells a name such as node_selector as nodeSelector.
func CamelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

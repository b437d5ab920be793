package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/taintlint/taintlint/lint/internal/confidential"
	"github.com/taintlint/taintlint/lint/model"
)

type sarifFingerprints struct {
	Own string `json:"taintlint/v1"`
	// Line is the only one that GitHub reads. With the rule and the file, it identifies an alert.
	Line string `json:"primaryLocationLineHash"`
}

// sarifFingerprints returns those of each finding. Line is what GitHub's upload action would compute, since the action
// warns of any other value, and earlier uploads gave their alerts that one. The finding's own stands in where
// that would merge two findings, or give away confidential text.
func (c *Check) sarifFingerprints() []sarifFingerprints {
	type alert struct{ rule, file, hash string }
	taken, byFile := map[alert]bool{}, map[string][]string{}
	all := make([]sarifFingerprints, len(c.Findings))
	for i, own := range c.uniqueFingerprints() {
		f := c.Findings[i]
		hashes, seen := byFile[f.Span.File]
		if !seen {
			hashes = c.lineHashesOf(f.Span)
			byFile[f.Span.File] = hashes
		}
		all[i] = sarifFingerprints{own, own}
		if f.Span.Line < 1 || f.Span.Line > len(hashes) {
			continue
		}
		if key := (alert{f.Rule, f.Span.File, hashes[f.Span.Line-1]}); !taken[key] {
			taken[key], all[i].Line = true, key.hash
		}
	}
	return all
}

// lineHashesOf returns none for a file with confidential text: a short secret can be worked out from the hash.
func (c *Check) lineHashesOf(span model.Span) []string {
	name := c.names[span.File]
	if _, mayShow := c.workspace.Line(name, 1); !mayShow || c.workspace.Confidential().Text(name).HasSecrets() {
		return nil
	}
	data, err := c.workspace.ReadFile(name)
	if err != nil {
		return nil
	}
	return lineHashes(confidential.Redact(string(data)))
}

var withoutBlanks = strings.NewReplacer(" ", "", "\t", "", "\r\n", "\n", "\r", "\n")

// lineHashes hashes the 100 UTF-16 units that start at each line, and numbers equal hashes, as github/codeql-action
// does.
func lineHashes(text string) (hashes []string) {
	const window, base, endOfFile = 100, 37, 0xffff
	units := append(utf16.Encode([]rune(withoutBlanks.Replace(text))), endOfFile)
	padded := slices.Concat(units, make([]uint16, window))
	seen := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for _, unit := range padded[start : start+window] {
			hash = hash*base + uint64(unit)
		}
		seen[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, seen[hash]))
	}
	return hashes
}

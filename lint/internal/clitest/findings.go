package clitest

import (
	"encoding/json"
	"slices"
	"testing"
)

// Ask runs a command with JSON output.
func Ask[T any](tb testing.TB, dir string, args ...string) (answer T) {
	tb.Helper()
	got := Run(tb, dir, "taintlint", append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(got.Stdout), &answer); err != nil || got.Code > 1 {
		tb.Fatalf("taintlint %v: exit %d, %v: %s", args, got.Code, err, got.Stderr)
	}
	return answer
}

// Place is a position in a file.
type Place struct {
	File         string
	Line, Column int
}

// Finding is a finding as check prints it in JSON.
type Finding struct {
	Place
	Rule, Severity, Message string
	Object                  string
	Clusters                []string
	Related                 []Place
}

// Findings runs check in a folder.
func Findings(tb testing.TB, dir string, args ...string) []Finding {
	tb.Helper()
	return Ask[struct{ Findings []Finding }](tb, dir, append([]string{"check"}, args...)...).Findings
}

// Failing leaves out the notes.
func Failing(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Severity == "note" })
}

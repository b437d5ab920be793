package clitest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

// Answer is what a case holds check to. It has no message, so that wording can change.
type Answer struct {
	// Findings are sorted, and each reads "SEVERITY RULE FILE:LINE OBJECT in CLUSTERS".
	Findings []string `json:"findings"`
	// Skipped has the file of each thing that was not read.
	Skipped []string `json:"skipped,omitempty"`
	Judged  int      `json:"judged"`
	Total   int      `json:"total"`
}

// Check runs check in a folder, and fails the test if the exit code does not fit the findings.
func Check(tb testing.TB, dir string) (Answer, []Finding) {
	tb.Helper()
	got := Run(tb, dir, "taintlint", "check", "--format", "json", ".")
	var report struct {
		Findings []Finding
		Summary  struct {
			Skipped  []Place
			Coverage struct{ Judged, Total int }
		}
	}
	if err := json.Unmarshal([]byte(got.Stdout), &report); err != nil {
		tb.Fatalf("exit %d, %v: %s", got.Code, err, got.Stderr)
	}
	if failures := len(Failing(report.Findings)); got.Code != min(failures, 1) {
		tb.Errorf("exit %d with %d errors and warnings", got.Code, failures)
	}
	answer := Answer{Findings: []string{}, Judged: report.Summary.Coverage.Judged, Total: report.Summary.Coverage.Total}
	for _, f := range report.Findings {
		line := strings.TrimSpace(fmt.Sprintf("%s %s %s:%d %s", f.Severity, f.Rule, f.File, f.Line, f.Object))
		if len(f.Clusters) > 0 {
			line += " in " + strings.Join(f.Clusters, ", ")
		}
		answer.Findings = append(answer.Findings, line)
	}
	for _, skipped := range report.Summary.Skipped {
		answer.Skipped = append(answer.Skipped, skipped.File)
	}
	slices.Sort(answer.Findings)
	slices.Sort(answer.Skipped)
	return answer, report.Findings
}

// ReadExpectation reads a case's JSON file. An unknown key is an error, since nothing would check it.
func ReadExpectation[T any](tb testing.TB, file string) (want T) {
	tb.Helper()
	decoder := json.NewDecoder(strings.NewReader(ReadFile(tb, file)))
	decoder.DisallowUnknownFields()
	Must(tb, decoder.Decode(&want))
	return want
}

// Expect fails the test unless got equals want, which was read from the file.
// With -update it writes got there instead, unless the test has failed already.
func Expect[T any](tb testing.TB, file string, want, got T) {
	tb.Helper()
	wantText, gotText := indented(tb, want), indented(tb, got)
	switch {
	case wantText == gotText:
	case *Update && !tb.Failed():
		WriteFile(tb, "", file, gotText)
	default:
		tb.Errorf("the answer differs; if it is right, -update records it\n%s",
			diff.Diff(file, []byte(wantText), "got", []byte(gotText)))
	}
}

func indented(tb testing.TB, value any) string {
	tb.Helper()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	Must(tb, encoder.Encode(value))
	return text.String()
}

package clitest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scenarioOrigin is the git remote of every scenario.
const scenarioOrigin = "https://git.example.invalid/acme/fleet.git"

// scenario is the expected.json of a small repository.
type scenario struct {
	Why    string `json:"why"`
	Source string `json:"source,omitempty"`
	// KnownFault says which part of the answer is wrong, until the command is mended.
	KnownFault string `json:"knownFault,omitempty"`
	Answer
	Slip *slip `json:"slip,omitempty"`
}

// slip is one edit that makes a scenario fail. It shows that the silence was not for want of reading the files.
type slip struct {
	File string `json:"file"`
	// Replace occurs once in the file. Without it, the file is new.
	Replace string `json:"replace,omitempty"`
	With    string `json:"with"`
	Answer
}

// Scenarios checks each folder of a suite as a git repository, and compares the answer with its expected.json.
func Scenarios(t *testing.T, suite string) {
	t.Helper()
	EachCase(t, suite, func(t *testing.T, dir string) {
		file := filepath.Join(suite, filepath.Base(dir), "expected.json")
		want := ReadExpectation[scenario](t, file)
		Must(t, os.Remove(filepath.Join(dir, "expected.json")))
		Succeed(t, dir, "git", "init", "-q", "-b", "main")
		Succeed(t, dir, "git", "remote", "add", "origin", scenarioOrigin)

		got := want
		var findings []Finding
		got.Answer, findings = Check(t, dir)
		failures := len(Failing(findings))
		if want.Slip != nil {
			twin := *want.Slip
			twin.apply(t, dir)
			twin.Answer, findings = Check(t, dir)
			got.Slip = &twin
			if len(Failing(findings)) <= failures {
				t.Errorf("the slip must add an error or a warning, and draws %q", twin.Findings)
			}
		} else if failures == 0 {
			t.Error("a case that draws no error or warning needs a slip")
		}
		Expect(t, file, want, got)
	})
}

func (s slip) apply(t *testing.T, dir string) {
	t.Helper()
	text := s.With
	if s.Replace != "" {
		before := ReadFile(t, dir, s.File)
		if count := strings.Count(before, s.Replace); count != 1 {
			t.Fatalf("%s must have %q once, and has it %d times", s.File, s.Replace, count)
		}
		text = strings.Replace(before, s.Replace, s.With, 1)
	}
	WriteFile(t, dir, s.File, text)
}

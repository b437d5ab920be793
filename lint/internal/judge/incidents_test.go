package judge_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/taintlint/taintlint/lint/internal/clitest"
)

func TestIncidents(t *testing.T) { testIncidents(t, "testdata/incidents") }

// TestFitIncidents holds mistakes of size, replicas and volumes.
func TestFitIncidents(t *testing.T) { testIncidents(t, "testdata/incidents-fit") }

// TestReachIncidents holds mistakes in pods and pools that no plain manifest shows.
func TestReachIncidents(t *testing.T) { testIncidents(t, "testdata/incidents-reach") }

// TestPodIncidents holds mistakes in pod affinity, spread and what pools start.
func TestPodIncidents(t *testing.T) { testIncidents(t, "testdata/incidents-pods") }

// incident is a case.json. Bad and Good are the answers on the folders of those names.
type incident struct {
	Source  string         `json:"source"`
	Class   string         `json:"class"`
	Summary string         `json:"summary"`
	File    string         `json:"file"`
	Object  string         `json:"object"`
	Outcome string         `json:"outcome"`
	Bad     clitest.Answer `json:"bad"`
	Good    clitest.Answer `json:"good"`
}

func testIncidents(t *testing.T, cases string) {
	t.Helper()
	clitest.EachCase(t, cases, func(t *testing.T, dir string) {
		file := filepath.Join(cases, filepath.Base(dir), "case.json")
		want := clitest.ReadExpectation[incident](t, file)
		got := want
		var broken, mended []clitest.Finding
		got.Bad, broken = clitest.Check(t, filepath.Join(dir, "bad"))
		got.Good, mended = clitest.Check(t, filepath.Join(dir, "good"))

		// These two hold under -update too.
		for _, f := range clitest.Failing(mended) {
			t.Errorf("good draws %+v", f)
		}
		if !slices.ContainsFunc(broken, want.isCaughtBy) {
			t.Errorf("bad should point at %s, and draws %+v", want.File, broken)
		}
		clitest.Expect(t, file, want, got)
	})
}

func (i incident) isCaughtBy(f clitest.Finding) bool {
	// A pod that may land too widely is legal, so there a note is enough.
	if f.Severity == "note" && i.Outcome != "lands-on-wrong-pool" {
		return false
	}
	return f.File == i.File || slices.ContainsFunc(f.Related, func(p clitest.Place) bool { return p.File == i.File })
}

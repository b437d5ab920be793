// Package render holds what the engines share. An engine turns a source and its inputs into documents whose
// positions are in the author's files. Each has a folder here.
package render

import (
	"path"

	"github.com/taintlint/taintlint/lint/model"
)

// Source is a chart or a folder that something deploys.
type Source struct {
	// Dir is its folder in the tree, or "" if it is not here.
	Dir string
	// Remote is set if it is kept elsewhere.
	Remote Ref
	// Name is how it is written, and At where.
	Name    string
	At      model.Span
	IsChart bool
	// OutOfReach says why a local path that was not found may exist all the same. It may be "".
	OutOfReach string
}

// Job is one use of a source.
type Job struct {
	Source Source
	// Owner is what deploys the source. It is empty if nothing does.
	Owner  model.Object
	Route  Route
	Inputs Inputs
}

// LoneChart is the kind of a job's owner where nothing deploys a chart, which then stands as its own owner.
const LoneChart = "Chart"

// IsLoneChart reports whether the job renders a chart with its defaults, for want of a release.
func (j Job) IsLoneChart() bool { return j.Owner.Kind == LoneChart }

// Inputs are what an engine needs beside the source. Their type picks the engine.
type Inputs interface {
	Render(*Step, Job)
}

// Engine says how to find the sources of one kind, for when nothing is seen to deploy them.
type Engine struct {
	// Marks reports whether a file makes its folder such a source.
	Marks func(name string) bool
	// ByFile is set if each marked file is a source, and not its folder. Describe and Alone then get files.
	ByFile bool
	// Describe returns the sources among the marked folders that can be rendered alone.
	Describe func(s *Session, dirs []string) []Candidate
	// Alone returns the jobs for a source that nothing deploys.
	Alone func(s *Step, dir string, seen Seen) []Job
}

// Candidate is a file that may be a root of the deployment graph. Its paths are those of the tree.
type Candidate struct {
	File string
	Rank Rank
	// Lists holds the files that it is sure to use, and Covers the folders of which it may use any file.
	Lists, Covers []string
	// Patches holds the files that it applies as patches. One of a deployer looks like a deployer.
	Patches []string
	// HasOpenPath is set if it deploys a folder that a patch or a variable from above it may yet tell.
	HasOpenPath bool
}

// Rank says how early a candidate is taken for a root.
type Rank uint8

// The ranks, earliest first.
const (
	// Declared is a root by its own word, as a Flux bootstrap is.
	Declared Rank = iota
	// Opaque may deploy any other candidate, and only rendering it tells which.
	Opaque
	// Ordinary names what it deploys.
	Ordinary
	// Reusable is written to be used by others, as a chart or a component is.
	Reusable
)

// Seen is what the renders so far have met.
type Seen struct {
	// Handled holds the files beside the source's marked one that were part of a render, by their names in the tree.
	Handled []string
	// Unresolved holds the names of the sources that are deployed, and were not found here.
	Unresolved []string
}

// SourceOf returns the source that a marked file stands for.
func (e Engine) SourceOf(name string) string {
	if e.ByFile {
		return name
	}
	return path.Dir(name)
}

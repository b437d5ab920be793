package model

import "slices"

// Unread is a file, or a part of one, that could not be judged. Its doubt allows no finding.
type Unread struct {
	Doubt
	// Broken is set when the file is at fault. Otherwise it only needs something that is not here.
	Broken bool
	// RefusedBy names the tool that would refuse to deploy it, if that is proven. Broken is then not set.
	RefusedBy string
	// Stopped is set when a render or an evaluation ran past a limit.
	Stopped bool
	// Inputs is a digest of all that a failed render or evaluation was given. It tells whether a change touched it.
	Inputs string
}

// NotRead returns the record of a place that needs something which is not here.
func NotRead(at Span, why string, remedy Remedy) Unread {
	return Unread{Doubt: Doubt{Span: at, Why: why, Remedy: remedy}}
}

// Broken returns the record of a place that is at fault.
func Broken(at Span, why string, remedy Remedy) Unread {
	return Unread{Doubt: Doubt{Span: at, Why: why, Remedy: remedy}, Broken: true}
}

// MissingSeparator is a forgotten "---", through which the keys of one object overwrite those of the one before it.
type MissingSeparator struct {
	// Span is the first key of Next.
	Span       Span
	Lost, Next Object
	Doubts     []Doubt
}

// Skipped is a file that was not read, or not all of it.
type Skipped struct {
	File   string
	Reason string
}

// Manifest is a whole object.
type Manifest struct {
	Object
	JSON []byte
}

// Inventory is everything that rules and policies judge.
type Inventory struct {
	Workloads         []*Workload
	RuntimeClasses    []*RuntimeClass
	Clusters          []*Cluster
	TaintLists        []TaintList
	Unread            []Unread
	Losses            []Loss
	Suppressions      []Suppression
	MissingSeparators []MissingSeparator
	// Residents run in a cluster, and no file shows them. They are only guarded against a change of pools.
	Residents []*Workload
	// Unseen holds what makes pods that are not among the Workloads, each with the namespace of those if that is known.
	Unseen []Object
	// Manifests are kept only when a policy needs them.
	Manifests []Manifest
}

// Loss is scheduling that was written and does not reach the pod.
type Loss struct {
	// Span is the key that is ignored, or the list that replaces another.
	Span  Span
	Field string
	// Ignored is set when a chart never reads the key. Instead holds the nearest ones that it does read.
	Ignored bool
	Instead []string
	// NamedAt is where a template of the user's own chart names the key all the same.
	NamedAt Span
	// Module names the Terraform module that ignores the key, if it is no chart.
	Module string
	// Remote is set when that chart is kept elsewhere.
	Remote bool
	// Tolerations are those that are lost.
	Tolerations []Toleration
	// Owner is the object or release that loses them.
	Owner Object
}

// Suppression is a comment, an annotation or a config entry that hides findings of one rule.
type Suppression struct {
	// Rule is empty in a comment that names none.
	Rule Value
	// InObject is set on an annotation, which a render reads again.
	InObject bool
	// InString is set on a comment inside a string, which may be YAML that is read, or mere data.
	InString bool
	// Lines, unless it is empty, holds each line on which a finding that it covers, or that finding's object, can be.
	Lines []Span
	// Object, unless it is empty, is the name or ID of every object whose findings it covers.
	Object string

	// Its reach is one of these: some Workloads, the lines From one To another, or what a config entry Matches.
	Workloads []Object
	From, To  Span
	Matches   func(*Finding) bool
}

// Covers reports whether a finding, of any rule, is within the suppression's reach.
func (s *Suppression) Covers(f *Finding) bool {
	switch {
	case s.Matches != nil:
		return s.Matches(f)
	case len(s.Workloads) > 0:
		return slices.Contains(s.Workloads, f.Object)
	}
	holds := func(at Span) bool { return at.File == s.From.File && s.From.Line <= at.Line && at.Line <= s.To.Line }
	return holds(f.Span) || holds(f.Object.Span)
}

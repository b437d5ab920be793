package model

import "slices"

// Severity says how sure and how serious a finding is.
type Severity uint8

// The severities, in rising order.
const (
	// Off is the severity of a rule that does not run.
	Off Severity = iota
	// Note is worth knowing.
	Note
	// Warning is very likely a mistake.
	Warning
	// Error is proven.
	Error
)

var severityNames = []string{"off", "note", "warning", "error"}

func (s Severity) String() string { return severityNames[s] }

// ParseSeverity is the inverse of Severity.String.
func ParseSeverity(name string) (Severity, bool) {
	i := slices.Index(severityNames, name)
	return Severity(max(i, 0)), i >= 0
}

// Rule describes a built-in rule or a policy.
type Rule struct {
	Name string
	// Severity is the usual one. A finding may have another.
	Severity Severity
	Summary  string
	// Page explains the rule, in Markdown.
	Page string
}

// Related is another place that a finding rests on.
type Related struct {
	Span    Span
	Message string
	// Through marks, in Workload.Via, an overlay, release or chart through which the workload is deployed.
	// The other entries are places that edit it.
	Through bool
}

// Finding is one mistake, at the token to edit.
type Finding struct {
	Rule     string
	Severity Severity
	// Message stands alone: it names the object and the consequence.
	Message string
	// Help is a concrete edit.
	Help string
	Span Span
	// Setting is the key of a remote chart's values that Help names, if any.
	Setting string
	// Label says what is wrong with the text at Span.
	Label   string
	Related []Related
	Fix     Fix
	Object  Object
	// Subject is the taint, toleration or pool that the finding is about.
	Subject string
	// Variant tells apart the results of a user's policy that have one subject. It is no part of the fingerprint.
	Variant  string
	Clusters []string
	// Fingerprint stays the same when lines move and messages change.
	Fingerprint string
	// Lack is set when the finding rests on something that a cluster lacks. It means nothing unless
	// every cluster that the workload may run in lacks it.
	Lack bool
	// Fallback is what is left to say if only some of those clusters lack it. It may be nil.
	Fallback *Finding
	// Group is shared by findings that are reported as one.
	Group string
	// Cause is the mistake elsewhere of which this finding is a symptom. Those that share one are reported as it. It may be nil.
	Cause *Finding
	// Doubts are those that the finding rests on. Cap holds its severity to what they allow.
	Doubts []Doubt
	// Refused is set when the API server refuses the workload for this mistake.
	Refused bool
	// Lands is set when the finding says that the workload can land on some pool, which a refused one cannot.
	Lands bool
	// PerWorkload is set when each workload that shares the text at Span counts as a mistake of its own.
	PerWorkload bool
	// WholeFile is set when the finding is about a file, so that its Subject changes when the file moves.
	WholeFile bool
	// IfNew is the severity that it rises to where a change brings it in. It may be Off.
	IfNew Severity
	// Regressed is set when the earlier revision is the evidence, so that none of its findings excuses this one.
	Regressed bool
	// Inputs is the digest of what could not be judged. An earlier finding excuses this one only while it stays the same.
	Inputs string

	// caveats holds the doubts that Message or Help tell of.
	caveats []Doubt
}

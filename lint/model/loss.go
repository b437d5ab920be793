package model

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

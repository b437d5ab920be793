package model

import (
	"cmp"
	"slices"
)

// The effects of a taint, as Kubernetes spells them.
const (
	NoSchedule       = "NoSchedule"
	PreferNoSchedule = "PreferNoSchedule"
	NoExecute        = "NoExecute"
)

// Spelling is the way in which a format writes effects.
type Spelling uint8

// The spellings of an effect.
const (
	CamelCase Spelling = iota // NoSchedule
	UpperCase                 // NO_SCHEDULE
	Dashed                    // no-schedule
)

// Effects returns the three effects in this spelling, always in the same order.
func (s Spelling) Effects() []string { return slices.Clone(effects[s][:]) }

var effects = [...][3]string{
	CamelCase: {NoSchedule, PreferNoSchedule, NoExecute},
	UpperCase: {"NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"},
	Dashed:    {"no-schedule", "prefer-no-schedule", "no-execute"},
}

// Taint is one taint of a pool.
type Taint struct {
	Key, Value, Effect Value
	Spelling           Spelling
	// Span is where the taint is written, or the setting that makes the platform add it.
	Span Span
	// AddedBy names the platform that adds the taint, if nobody wrote it.
	AddedBy string
	// Transient marks a start-up or passing taint.
	Transient bool
	// Presumed marks a taint that a platform is believed to add. It proves no error.
	Presumed bool
	// Uncertain is set when the nodes may not have the taint.
	Uncertain bool
	// SelectorTolerates is set when the platform adds a toleration to pods that select the taint's key and value.
	SelectorTolerates bool
}

// KubernetesEffect returns the effect in Kubernetes' spelling, or "" if it is unknown or wrong.
func (t Taint) KubernetesEffect() string {
	if i := slices.Index(effects[t.Spelling][:], t.Effect.Text); i >= 0 && t.Effect.Type == String {
		return effects[CamelCase][i]
	}
	return ""
}

// Known reports whether the taint is sure to exist, and its key, value and effect are known.
func (t Taint) Known() bool {
	return !t.Uncertain && t.Key.Known() && t.Key.Text != "" && t.Value.Known() && t.KubernetesEffect() != ""
}

// Repels reports whether the taint is known to keep out pods that do not tolerate it.
func (t Taint) Repels() bool { return t.Known() && t.KubernetesEffect() != PreferNoSchedule }

// Anchor returns the place that stands for the whole taint: its key, or else its start.
func (t Taint) Anchor() Span {
	if !t.Key.Span.IsZero() {
		return t.Key.Span
	}
	return t.Span
}

// String returns "key=value:Effect", or "key:Effect" without a value.
func (t Taint) String() string {
	text := t.Key.Text
	if t.Value.Text != "" {
		text += "=" + t.Value.Text
	}
	return text + ":" + cmp.Or(t.KubernetesEffect(), t.Effect.Text)
}

// TaintList is one list of taints as it was written, in a pool spec or on a command line.
type TaintList struct {
	Owner Object
	// Consumer names what refuses a wrong entry: "the API server", "eksctl".
	Consumer string
	Taints   []Taint
	// Removals are the arguments of kubectl taint that end in "-".
	Removals []Taint
	Oddities []Oddity
	// Labels are those that the owner sets on running nodes, as kubectl label does.
	Labels []Tag
}

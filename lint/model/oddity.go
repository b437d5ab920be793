package model

// Section names the part of a spec in which an Oddity was seen.
type Section uint8

// The sections of a spec.
const (
	InTolerations Section = iota
	InSelector
	InTaints
	InLabels
	InPodAffinity
	InSpread
	InResources
)

// OddityKind says how an Oddity differs from what its format expects.
type OddityKind uint8

// The kinds of Oddity.
const (
	// WrongShape is a value of another shape than Want.
	WrongShape OddityKind = iota
	// UnknownField is a key that is not among Allowed.
	UnknownField
	// Misplaced is a key that belongs at the path Want.
	Misplaced
	// Misspelled is a key that is nearly Want.
	Misspelled
	// Outdented is a toleration's field beside the list and not in it.
	Outdented
	// Duplicate is a key that overrides the one at Earlier.
	Duplicate
	// Missing is a map that lacks the field Want.
	Missing
)

// Oddity is something written that has no place in the model.
type Oddity struct {
	Kind    OddityKind
	Section Section
	// Field names the field that holds Found.
	Field   string
	Found   Value
	Want    string
	Allowed []string
	Earlier Span
	// Reader names the application that reads the settings, where they are no pod's spec.
	Reader string
	// Doubts says why it may do no harm.
	Doubts []Doubt
}

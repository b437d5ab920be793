package model

// EditKind says what an Edit does.
type EditKind uint8

// The kinds of Edit.
const (
	// Replace gives the string At the new Text, in the same quotes.
	Replace EditKind = iota
	// Quote puts the boolean or number At in quotes.
	Quote
	// AddField adds the field Name, with Text, after the value At.
	AddField
	// AddToleration adds a toleration of Taint to the pod whose selector holds At.
	AddToleration
)

// Edit is one change to a file.
type Edit struct {
	Kind       EditKind
	At         Value
	Name, Text string
	Taint      *Taint
}

// Fix mends a finding. The zero Fix is none.
type Fix struct {
	Edits []Edit
	// Unsafe is set when it changes where a pod may run.
	Unsafe bool
}

// Harm is why a fix is not made.
type Harm struct {
	// Does says what the fix would do in File, such as "bring a new error".
	Does, File, Detail string
	// Object is what it would harm, if that is known, and Related the other places that show it.
	Object  Object
	Related []Related
}

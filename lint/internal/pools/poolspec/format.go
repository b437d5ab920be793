package poolspec

import (
	"github.com/taintlint/taintlint/lint/internal/document"
)

// Format is one way of writing pools. A format without a name defines no pools: it keeps documents that other formats refer to.
type Format struct {
	// Name is the format's name in JSON output.
	Name string
	// Consumer names the program that would reject an invalid taint.
	Consumer string
	// Groups and kinds are the API groups and kinds of its objects.
	Groups, Kinds []string
	// These are for files without a kind. One has this format if Detects holds. What describes it for the manual.
	What    string
	Detects func(document.Document) bool
	Read    func(*Reading)
	// Optional marks documents that only refine the pools that refer to them, so that a broken one hides no pool.
	Optional bool
}

// APIServer is the Consumer of the formats that are Kubernetes objects.
const APIServer = "the API server"

// WithLayout completes a format that needs nothing but a layout.
func (f Format) WithLayout(l Layout) Format {
	f.Read = l.Read
	return f
}

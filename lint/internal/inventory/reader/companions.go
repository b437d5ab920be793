package reader

import (
	"github.com/taintlint/taintlint/lint/internal/admission"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/topology"
)

// Companion is a companion with where it is deployed.
type Companion struct {
	admission.Companion
	Origin topology.Origin
	// Doubted is set when it may not be deployed as it was read.
	Doubted bool
}

// IsObserved reports whether it is from a snapshot.
func (c Companion) IsObserved() bool { return c.Origin.Site.Kind == topology.Observed }

// writtenCompanion is a document that holds some, with the namespace of what deploys it.
type writtenCompanion struct {
	document.Document
	namespace string
	origin    topology.Origin
	doubted   bool
}

// addCompanions reports whether the document is a companion and nothing else.
func (r Request) addCompanions(into *Contents, doc document.Document) bool {
	if len(admission.Read(doc)) == 0 {
		return false
	}
	d := r.deployment
	doubted := d.fragment || doc.Template || len(d.Doubts) > 0
	into.companions = append(into.companions, writtenCompanion{doc, d.Namespace, d.origin(doc.File()), doubted})
	return !admission.HoldsPods(doc)
}

// readCompanions reads those that are written, and those that the residents of a snapshot show.
func (c *Contents) readCompanions() {
	for _, written := range c.companions {
		for _, each := range admission.Read(written.Document) {
			each = admission.InNamespace(each, written.namespace)
			c.Companions = append(c.Companions, Companion{each, written.origin, written.doubted})
		}
	}
	c.companions = nil
	for _, spec := range c.Specs {
		if spec.Snapshot == nil {
			continue
		}
		for _, each := range admission.OfResidents(spec.Snapshot.Residents) {
			origin := topology.Origin{Site: spec.Destination, File: spec.Source}
			c.Companions = append(c.Companions, Companion{Companion: each, Origin: origin})
		}
	}
}

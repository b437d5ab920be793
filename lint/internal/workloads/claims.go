package workloads

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// readClaims returns the claims of a pod, and of the StatefulSet that makes it.
func readClaims(doc document.Document, spec *document.Node) []model.Claim {
	var claims []model.Claim
	var templates []string
	if doc.Kind == "StatefulSet" {
		for _, each := range doc.Root.Get("spec", "volumeClaimTemplates").List() {
			name := each.Get("metadata", "name").Scalar()
			templates = append(templates, name.Text)
			claims = append(claims, model.Claim{
				Name:         name,
				Template:     true,
				Class:        ClassOfClaim(each),
				VolumeName:   each.Get("spec", "volumeName").Scalar(),
				FirstOrdinal: doc.Root.Get("spec", "ordinals", "start").Scalar(),
			})
		}
	}
	for _, volume := range spec.Get("volumes").List() {
		// A template takes the place of the volume with its name.
		name := volume.Get("persistentVolumeClaim", "claimName").Scalar()
		if name.Set() && !slices.Contains(templates, volume.Str("name")) {
			claims = append(claims, model.Claim{Name: name})
		}
	}
	return claims
}

// ClassOfClaim returns the StorageClass that a claim or a PersistentVolume names. The old annotation comes first.
func ClassOfClaim(claim *document.Node) model.Value {
	annotation := claim.Get("metadata", "annotations", "volume.beta.kubernetes.io/storage-class").Scalar()
	return annotation.Or(claim.Get("spec", "storageClassName").Scalar())
}

// ReadTerms reads a list of node selector terms.
func ReadTerms(list *document.Node) []model.Term {
	var terms []model.Term
	for _, item := range list.List() {
		terms = append(terms, readTerm(item))
	}
	if list.Incomplete() {
		terms = append(terms, model.Term{Partial: true, Span: list.Span})
	}
	return terms
}

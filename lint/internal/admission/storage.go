package admission

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
)

// The kinds of key by which storage is found.
const (
	claimKind  = "PersistentVolumeClaim"
	volumeKind = "PersistentVolume"
	classKind  = "StorageClass"
	// reservedKind finds a PersistentVolume by the claim that it is kept for, and freeKind one for any claim by its
	// class.
	reservedKind = "PersistentVolume for a claim"
	freeKind     = "PersistentVolume of a class"
)

// claim is a PersistentVolumeClaim.
type claim struct {
	model.Object
	class, volumeName model.Value
}

func (c claim) Key() Key { return Key{Kind: claimKind, Namespace: c.Namespace, Name: c.Name} }

func (c claim) in(namespace string) Companion {
	c.Namespace = namespace
	return c
}

// storage is a PersistentVolume or a StorageClass. Without terms, every node may reach it.
type storage struct {
	key    Key
	object model.Object
	terms  []model.Term
}

func (s storage) Key() Key { return s.key }

func readClaim(doc document.Document) []Companion {
	read := claim{doc.Object(), workloads.ClassOfClaim(doc.Root), doc.Root.Get("spec", "volumeName").Scalar()}
	if !read.class.Set() && !read.volumeName.Set() {
		return nil
	}
	return []Companion{read}
}

func readPersistentVolume(doc document.Document) []Companion {
	object, spec := doc.Object(), doc.Root.Get("spec")
	object.Namespace = "" // kustomize and charts may write one, and it means nothing
	terms := workloads.ReadTerms(spec.Get("nodeAffinity", "required", "nodeSelectorTerms"))
	if zones := zoneLabels(doc.Root.Get("metadata", "labels")); len(zones) > 0 {
		if len(terms) == 0 {
			terms = []model.Term{{Span: zones[0].Span}}
		}
		for i := range terms {
			terms[i].Expressions = append(terms[i].Expressions, zones...)
		}
	}
	other := Key{Kind: freeKind, Name: workloads.ClassOfClaim(doc.Root).Text}
	if reference := spec.Get("claimRef"); reference.Str("name") != "" {
		other = Key{Kind: reservedKind, Namespace: reference.Str("namespace"), Name: reference.Str("name")}
	}
	return []Companion{storage{Key{Kind: volumeKind, Name: object.Name}, object, terms}, storage{other, object, terms}}
}

// zoneLabels reads the labels by which the scheduler's VolumeZone plug-in binds a PersistentVolume to zones.
func zoneLabels(labels *document.Node) []model.Requirement {
	var requirements []model.Requirement
	for _, key := range topologyLabels {
		value := labels.Get(key).Scalar()
		zones := strings.Split(value.Text, "__")
		if value.Type != model.String || slices.Contains(zones, "") {
			continue
		}
		requirement := model.Requirement{Key: labels.Field(key).Key, Operator: model.Literal("In"), Span: value.Span}
		for _, zone := range zones {
			requirement.Values = append(requirement.Values, model.Value{
				Text: zone, Type: model.String, Span: value.Span,
			})
		}
		requirements = append(requirements, requirement)
	}
	return requirements
}

func readStorageClass(doc document.Document) []Companion {
	object, topologies := doc.Object(), doc.Root.Get("allowedTopologies")
	object.Namespace = ""
	class := storage{key: Key{Kind: classKind, Name: object.Name}, object: object}
	// A class that provisions nothing only names volumes that were made by hand.
	if doc.Root.Str("provisioner") == "kubernetes.io/no-provisioner" || topologies.Incomplete() {
		return []Companion{class}
	}
	for _, topology := range topologies.List() {
		term := model.Term{Span: topology.Span}
		for _, expression := range topology.Get("matchLabelExpressions").List() {
			requirement := expression.Requirement()
			requirement.Operator = model.Literal("In")
			term.Expressions = append(term.Expressions, requirement)
		}
		class.terms = append(class.terms, term)
	}
	return []Companion{class}
}

var topologyLabels = []string{
	corev1.LabelFailureDomainBetaZone, corev1.LabelFailureDomainBetaRegion,
	corev1.LabelTopologyZone, corev1.LabelTopologyRegion,
}

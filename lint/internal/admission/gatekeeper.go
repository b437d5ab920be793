package admission

import (
	"regexp"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// locationStep matches one step of a location such as spec.containers[name: *].resources or spec.nodeSelector."a.b/c".
var locationStep = regexp.MustCompile(`"[^"]*"|'[^']*'|\[[^\]]*\]|[^.\["'\s]+`)

// readGatekeeper reads an Assign, an AssignMetadata or a ModifySet.
func readGatekeeper(doc document.Document) []Companion {
	spec := doc.Root.Get("spec")
	location, parameters := spec.Str("location"), spec.Get("parameters")
	e := edit{value: parameters.Get("assign", "value")}
	for _, step := range locationStep.FindAllString(location, -1) {
		e.path = append(e.path, strings.Trim(step, `"'`))
	}
	if doc.Kind == "ModifySet" {
		e.operation, e.value = extend, parameters.Get("values", "fromList")
		if parameters.Str("operation") == "prune" {
			e.operation = remove
		}
	}
	if e.value == nil { // it comes from the object's metadata or from a provider
		e.value = document.NewScalar(model.Hole, "", spec.Scalar().Span)
	}
	for _, test := range parameters.Get("pathTests").List() {
		if e.operation == set && test.Str("subPath") == location && test.Str("condition") == "MustNotExist" {
			e.operation = setIfAbsent
		} else {
			e.conditional = true
		}
	}
	forAnyKind := doc.Kind == "AssignMetadata"
	if forAnyKind {
		e.operation = setIfAbsent
	}
	matches := func(s subject) match {
		applies := max(sure(forAnyKind), anyOf(spec.Get("applyTo"), s.appliedTo))
		return min(applies, s.inGatekeeperMatch(spec.Get("match")), not(s.skippedByGatekeeper))
	}
	m := mutation{
		Object: doc.Object(), matches: matches, edits: []edit{e}, rank: doc.Kind + " " + doc.Object().Name,
		namespaces: listedNamespaces(spec.Get("match")),
	}
	return m.asCompanions()
}

// appliedTo tests an entry of applyTo, which takes no wildcard for a type.
func (s subject) appliedTo(entry *document.Node) match {
	lists := func(field, own string) match {
		return anyOf(entry.Get(field), func(item *document.Node) match {
			return max(sure(item.Scalar().Text == own), min(maybe, sure(!item.Scalar().Known())))
		})
	}
	return min(
		lists("groups", s.group()),
		lists("versions", "v1"),
		lists("kinds", s.kind),
		anyIfListed(entry.Get("operations"), fact{text: "CREATE"}.like),
	)
}

func (s subject) amongKinds(entry *document.Node) match {
	return min(
		anyIfListed(entry.Get("kinds"), fact{text: s.kind}.like),
		anyIfListed(entry.Get("apiGroups"), fact{text: s.group()}.like),
	)
}

// exemption holds the namespaces that Gatekeeper's Config keeps from its mutators.
type exemption struct{ namespaces *document.Node }

func (exemption) Key() Key { return Key{Kind: "exemption"} }

func readGatekeeperConfig(doc document.Document) (read []Companion) {
	for _, entry := range doc.Root.At("spec.match").List() {
		if anyOf(entry.Get("processes"), fact{text: "mutation-webhook"}.like) != no {
			read = append(read, exemption{entry.Get("excludedNamespaces")})
		}
	}
	return read
}

// exemptFromGatekeeper is maybe at most, since it depends on how Gatekeeper is installed.
func (s subject) exemptFromGatekeeper(find Finder) match {
	_, labelled := s.namespaceLabels.known["admission.gatekeeper.sh/ignore"]
	exempt := max(s.exempt("gatekeeper-system"), sure(labelled))
	for each := range found[exemption](find, exemption{}.Key()) {
		exempt = max(exempt, anyOf(each.namespaces, s.namespace.like))
	}
	return min(maybe, exempt)
}

func (s subject) inGatekeeperMatch(block *document.Node) match {
	matched := min(
		sure(block.Str("scope") != "Cluster" && block.Str("source") != "Generated"),
		anyIfListed(block.Get("kinds"), s.amongKinds),
		anyIfListed(block.Get("namespaces"), s.namespace.like),
		not(anyOf(block.Get("excludedNamespaces"), s.namespace.like)),
		s.labels.selected(block.Get("labelSelector")), s.namespaceLabels.selected(block.Get("namespaceSelector")),
	)
	if name := block.Get("name"); !name.Scalar().Empty() {
		return min(matched, s.name.like(name))
	}
	return matched
}

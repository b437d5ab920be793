package admission

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

func readKyverno(doc document.Document) []Companion {
	var read []Companion
	spec := doc.Root.Get("spec")
	mayBeSkipped := spec.Str("applyRules") == "One" || spec.Str("admission") == "false" ||
		spec.At("webhookConfiguration.matchConditions").Filled()
	reachesDaemonSets := autogenerates(doc)
	for number, rule := range spec.Get("rules").List() {
		mutate := rule.Get("mutate")
		m := mutation{
			Object:            doc.Object(),
			edits:             kyvernoEdits(mutate),
			namespaced:        doc.Kind == "Policy",
			reachesDaemonSets: reachesDaemonSets,
			number:            number,
		}
		if !mutate.Get("targets").Filled() {
			m.namespaces = namespacesIn(rule.Get("match"))
		}
		m.matches = func(s subject) match {
			// A rule with targets changes those, whenever something that it matches is admitted.
			if targets := mutate.Get("targets"); targets.Filled() {
				return min(maybe, anyOf(targets, s.isTarget))
			}
			matched := s.inFilters(rule.Get("match"))
			if matched == no {
				return no
			}
			matched = min(matched, not(s.inFilters(rule.Get("exclude"))), s.meetsConditions(rule.Get("preconditions")))
			// Kyverno's chart keeps ReplicaSets from it by default.
			if mayBeSkipped || s.kind == "ReplicaSet" {
				matched = min(matched, maybe)
			}
			return min(matched, not(s.exempt("kube-system", "kube-public", "kube-node-lease", "kyverno")))
		}
		read = append(read, m.asCompanions()...)
	}
	return read
}

// autogenerates reports whether Kyverno copies a policy's rules for pods to DaemonSets.
func autogenerates(doc document.Document) bool {
	controllers := doc.Root.Get("metadata", "annotations", "pod-policies.kyverno.io/autogen-controllers")
	copies := !controllers.Present() || strings.Contains(controllers.Text, "DaemonSet") || controllers.Text == "all"
	for _, rule := range doc.Root.At("spec.rules").List() {
		copies = copies && !rule.Get("mutate", "patchesJson6902").Present() && !rule.Get("generate").Present()
		for _, block := range []*document.Node{rule.Get("match"), rule.Get("exclude")} {
			filters := slices.Concat([]*document.Node{block}, block.Get("any").List(), block.Get("all").List())
			for _, filter := range filters {
				resources := filter.Get("resources")
				narrows := func(key string) bool { return resources.Get(key).Present() }
				kinds := resources.Get("kinds").Texts()
				mixed := len(kinds) > 1 && slices.Contains(kinds, "Pod")
				isNarrowed := slices.ContainsFunc([]string{"name", "names", "selector", "annotations"}, narrows)
				copies = copies && !mixed && !isNarrowed
			}
		}
	}
	return copies
}

// namespacesIn returns all the namespaces that a match block can match, or nil if it does not list them.
func namespacesIn(block *document.Node) (names []string) {
	ofFilter := func(filter *document.Node) []string { return listedNamespaces(filter.Get("resources")) }
	switch alternatives, all := block.Get("any"), block.Get("all"); {
	case alternatives.Filled():
		return listedInEach(alternatives, ofFilter)
	case all.Filled():
		for _, filter := range all.List() {
			names = append(names, ofFilter(filter)...)
		}
		return names
	}
	return ofFilter(block)
}

func (s subject) inFilters(block *document.Node) match {
	switch {
	case block.Get("any").Filled():
		return anyOf(block.Get("any"), s.inFilter)
	case block.Get("all").Filled():
		return allOf(block.Get("all"), s.inFilter)
	}
	return s.inFilter(block)
}

func (s subject) inFilter(filter *document.Node) match {
	resources := filter.Get("resources")
	ofKind := anyIfListed(resources.Get("kinds"), s.isKind)
	if ofKind == no {
		return no
	}
	byUser := filter.Get("subjects").Filled() || filter.Get("roles").Filled() || filter.Get("clusterRoles").Filled()
	matched := min(
		sure(byUser || resources.Filled()), ofKind,
		anyIfListed(resources.Get("names"), s.name.like), anyIfListed(resources.Get("namespaces"), s.namespace.like),
		anyIfListed(resources.Get("operations"), fact{text: "CREATE"}.like),
		s.annotations.hasAll(resources.Get("annotations")),
		s.labels.selected(resources.Get("selector")), s.namespaceLabels.selected(resources.Get("namespaceSelector")),
	)
	if name := resources.Get("name"); name.Present() {
		matched = min(matched, s.name.like(name))
	}
	if byUser {
		return min(matched, maybe)
	}
	return matched
}

var apiVersion = regexp.MustCompile(`^(v\d+((alpha|beta)\d+)?|\*)$`)

// isKind takes Kind, version/Kind and group/version/Kind. A subresource, as in Pod/exec, is no match.
// https://github.com/kyverno/kyverno/blob/111e07bbecc6/pkg/utils/kube/kind.go
func (s subject) isKind(kind *document.Node) match {
	if !kind.Scalar().Known() {
		return maybe
	}
	parts := strings.Split(kind.Scalar().Text, "/")
	group, version := "*", "*"
	switch {
	case len(parts) == 2 && apiVersion.MatchString(parts[0]):
		version = parts[0]
	case len(parts) == 3 && !apiVersion.MatchString(parts[0]):
		group, version = parts[0], parts[1]
	case len(parts) > 1:
		return no
	}
	isServed := fact{text: "v1"}.matches(version)
	return min(fact{text: s.group()}.matches(group), isServed, fact{text: s.kind}.matches(parts[len(parts)-1]))
}

func (s subject) isTarget(target *document.Node) match {
	matched := s.isKind(target.Get("kind"))
	if version := target.Get("apiVersion"); version.Present() {
		matched = min(matched, fact{text: path.Join(s.group(), "v1")}.like(version))
	}
	for key, own := range map[string]fact{"name": s.name, "namespace": s.namespace} {
		if pattern := target.Get(key); pattern.Present() {
			matched = min(matched, own.like(pattern))
		}
	}
	return matched
}

func (s subject) meetsConditions(conditions *document.Node) match {
	if conditions.Is(model.List) {
		return allOf(conditions, s.meetsCondition)
	}
	return min(allOf(conditions.Get("all"), s.meetsCondition), anyIfListed(conditions.Get("any"), s.meetsCondition))
}

// plainVariable matches a variable that is one field of the request, with a default or without.
var plainVariable = regexp.MustCompile(`^\{\{\s*request\.(?:(namespace|operation)|` +
	`object\.(metadata\.name(?:space)?)|object\.([\w.]+)\.(?:"([^"]+)"|(\w+)))` +
	`\s*(?:\|\|\s*'([^']*)'\s*)?\}\}$`)

func (s subject) meetsCondition(condition *document.Node) match {
	parts := plainVariable.FindStringSubmatch(condition.Get("key").Scalar().Text)
	if parts == nil {
		return maybe
	}
	key := s.field(parts[2]+parts[3], parts[4]+parts[5])
	switch {
	case parts[1] == "namespace":
		key = s.namespace
	case parts[1] == "operation":
		key = fact{text: "CREATE"}
	case parts[2] == "metadata.name" && key.open: // most pods have no name yet
		return maybe
	case key.absent && !strings.Contains(parts[0], "||"): // the rule fails
		return maybe
	case key.absent:
		key.text = parts[6]
	}
	value := condition.Get("value")
	switch condition.Str("operator") {
	case "Equals", "Equal":
		return key.likeText(value)
	case "NotEquals", "NotEqual":
		return not(key.likeText(value))
	case "In", "AnyIn", "AllIn":
		return key.among(value)
	case "NotIn", "AnyNotIn", "AllNotIn":
		return not(key.among(value))
	}
	return maybe
}

// likeText is maybe for another type of value, which each operator converts in its own way.
func (f fact) likeText(value *document.Node) match {
	if !value.Is(model.String) {
		return maybe
	}
	return f.like(value)
}

func (f fact) among(value *document.Node) match {
	switch {
	case value.Is(model.List):
		return anyOf(value, f.like)
	case strings.HasPrefix(value.Scalar().Text, "["): // a list in JSON
		return maybe
	}
	return f.likeText(value)
}

func kyvernoEdits(mutate *document.Node) []edit {
	var merged mergePatch
	merged.walk(nil, mutate.Get("patchStrategicMerge"), set)
	edits := merged.edits
	for i := range edits {
		edits[i].conditional = merged.conditional
	}
	edits = append(edits, jsonPatchEdits(mutate.Get("patchesJson6902"))...)
	for _, loop := range mutate.Get("foreach").List() {
		for _, each := range kyvernoEdits(loop) {
			each.conditional = true
			edits = append(edits, each)
		}
	}
	return edits
}

// mergePatch is a strategic merge patch with Kyverno's anchors, as edits.
type mergePatch struct {
	edits       []edit
	conditional bool
}

var anchor = regexp.MustCompile(`^([+<=X^]?)\((.+)\)$`)

func (p *mergePatch) walk(path []string, node *document.Node, op operation) {
	last := ""
	if len(path) > 0 {
		last = path[len(path)-1]
	}
	switch {
	case node == nil:
	case node.Is(model.Null):
		p.edits = append(p.edits, edit{operation: remove, path: path})
	case node.Is(model.List) && slices.Contains([]string{"containers", "initContainers"}, last):
		for _, container := range node.List() {
			p.walk(append(slices.Clip(path), "*"), container, op)
		}
	case node.Is(model.Map) && op == set:
		for _, field := range node.Entries() {
			switch parts := anchor.FindStringSubmatch(field.Key.Text); {
			case field.Key.Text == "$patch":
				p.edits, p.conditional = append(p.edits, edit{operation: remove, path: path}), true
			case parts == nil:
				p.walk(append(slices.Clip(path), field.Key.Text), field.Value, set)
			case parts[1] == "+":
				p.walk(append(slices.Clip(path), parts[2]), withoutAddAnchors(field.Value), setIfAbsent)
			default:
				// A wildcard still needs its key, and every container has only these.
				alwaysThere := last == "*" && slices.Contains([]string{"name", "image"}, parts[2])
				isWildcard := field.Value.Text == "*" || field.Value.Text == "?*"
				p.conditional = p.conditional || !alwaysThere || !isWildcard
			}
		}
	default:
		p.edits = append(p.edits, edit{operation: op, path: path, value: node})
	}
}

// withoutAddAnchors returns what is added where a field is absent, and so is each field within it.
// https://github.com/kyverno/kyverno/blob/111e07bbecc6/pkg/engine/mutate/patch/strategicPreprocessing.go
func withoutAddAnchors(value *document.Node) *document.Node {
	return value.Map(func(node *document.Node) *document.Node {
		for i, field := range node.Fields {
			if parts := anchor.FindStringSubmatch(field.Key.Text); parts != nil && parts[1] == "+" {
				node.Fields[i].Key.Text = parts[2]
			}
		}
		return node
	})
}

func jsonPatchEdits(text *document.Node) []edit {
	if !text.Present() {
		return nil
	}
	literal := text.Copy()
	literal.Type = model.String // a variable in it leaves the rest readable
	docs, failure := document.ParseEmbedded(literal)
	if failure != nil || len(docs) != 1 || !docs[0].Root.Is(model.List) {
		return editsInCode(text.Text, text.Span)
	}
	var edits []edit
	conditional := docs[0].Template
	for _, item := range docs[0].Root.List() {
		e := edit{path: document.PointerPath(cmp.Or(item.Get("path").Scalar().Text, "/")), value: item.Get("value")}
		switch op := item.Str("op"); {
		case op == "test":
			conditional = true
			continue
		case op == "remove":
			e.operation = remove
		case e.value == nil:
			e.value = document.NewScalar(model.Hole, "", item.Span)
		case op == "add" && len(e.path) > 1 && e.path[len(e.path)-2] == "tolerations":
			e.operation, e.path, e.value = extend, e.path[:len(e.path)-1], document.NewList(item.Span, e.value)
		}
		// Only add is sure to work whatever the object holds.
		e.conditional = conditional || item.Str("op") != "add"
		edits = append(edits, e)
	}
	return edits
}

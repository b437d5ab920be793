package admission

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/model"
)

// readCELPolicy reads a policy whose mutations are CEL, which is not evaluated. It only ever may apply.
func readCELPolicy(doc document.Document) []Companion {
	spec := doc.Root.Get("spec")
	constraints := spec.Get("matchConstraints")
	m := mutation{
		Object:            doc.Object(),
		namespaced:        doc.Kind == "NamespacedMutatingPolicy",
		reachesDaemonSets: doc.Kind != "MutatingAdmissionPolicy",
		namespaces:        listedNamespaces(constraints),
	}
	for _, item := range spec.Get("mutations").List() {
		code := item.Get("jsonPatch", "expression").Scalar().Or(item.Get("applyConfiguration", "expression").Scalar())
		m.edits = append(m.edits, editsInCode(code.Text, code.Span)...)
	}
	m.matches = func(s subject) match {
		return min(
			maybe,
			anyOf(constraints.Get("resourceRules"), s.inResourceRule),
			allOf(spec.Get("matchConditions"), s.meetsExpression),
			s.labels.selected(constraints.Get("objectSelector")),
			s.namespaceLabels.selected(constraints.Get("namespaceSelector")),
		)
	}
	return m.asCompanions()
}

func (s subject) inResourceRule(rule *document.Node) match {
	return min(
		anyOf(rule.Get("resources"), fact{text: strings.ToLower(s.kind) + "s"}.like),
		anyIfListed(rule.Get("operations"), fact{text: "CREATE"}.like),
		anyIfListed(rule.Get("resourceNames"), s.name.like),
	)
}

// plainExpression matches one comparison of a name, a namespace, a label or an annotation with a string.
var plainExpression = regexp.MustCompile(`^\s*object\.(metadata\.\??\w+)(?:\[\??["']([^"']+)["']\])?` +
	`(?:\.orValue\(["']{2}\))?` +
	`(?:\s*==\s*["']([^"']*)["']|\.startsWith\(["']([^"']+)["']\))\s*$`)

func (s subject) meetsExpression(condition *document.Node) match {
	parts := plainExpression.FindStringSubmatch(condition.Str("expression"))
	if parts == nil {
		return maybe
	}
	pattern := parts[3]
	if parts[4] != "" {
		pattern = parts[4] + "*"
	}
	return s.field(strings.ReplaceAll(parts[1], "?", ""), parts[2]).matches(pattern)
}

var (
	keyInCode     = regexp.MustCompile(`\bkey["']?\s*:\s*(?:["']([\w./-]+)["']\s*[,}\n])?`)
	dropsInCode   = regexp.MustCompile(`\b(remove|replace)["'\s]`)
	resizesInCode = regexp.MustCompile(`\bresources\b`)
	stringInCode  = regexp.MustCompile(`[\w.-]+(?:(?:/|~1)[\w.-]+)?`)
)

// editsInCode returns what code that is not evaluated may do, going by the fields and keys that it names.
func editsInCode(code string, at model.Span) []edit {
	hole, op := document.NewScalar(model.Hole, "", at), extend
	if dropsInCode.MatchString(code) {
		op = set
	}
	var inPod []edit
	if strings.Contains(code, "tolerations") {
		inPod = append(inPod, edit{operation: op, path: []string{"tolerations"}, value: tolerationsInCode(code, hole)})
	}
	if _, rest, selects := strings.Cut(code, "nodeSelector"); selects && !strings.HasPrefix(rest, "Terms") {
		inPod = append(inPod, edit{operation: op, path: []string{"nodeSelector"}, value: hole})
		// Any word after it may be a key that the workload has too.
		for _, word := range stringInCode.FindAllString(rest, -1) {
			inPod = append(inPod, edit{operation: remove, path: []string{"nodeSelector", document.PointerKey(word)}})
		}
	}
	if strings.Contains(code, "nodeSelectorTerms") {
		inPod = append(inPod, edit{path: termsPath, value: hole})
	}
	if resizesInCode.MatchString(code) {
		inPod = append(inPod, edit{path: []string{"resources"}, value: hole})
	}
	var edits []edit
	for _, e := range inPod {
		for _, kind := range []string{"Pod", "Deployment", "CronJob"} {
			path := slices.Concat(subject{kind: kind}.podSpecPath(), e.path)
			edits = append(edits, edit{operation: e.operation, path: path, value: e.value, conditional: true})
		}
	}
	return edits
}

// tolerationsInCode returns a toleration for each key, or the hole unless all keys are literal.
func tolerationsInCode(code string, hole *document.Node) *document.Node {
	list := document.NewList(hole.Span)
	for _, parts := range keyInCode.FindAllStringSubmatch(code, -1) {
		if parts[1] == "" {
			return hole
		}
		key := document.Field{Key: model.Literal("key"), Value: document.NewScalar(model.String, parts[1], hole.Span)}
		list.Items = append(list.Items, document.NewMap(hole.Span, key))
	}
	if !list.Filled() {
		return hole
	}
	return list
}

package admission

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/workloads"
	"github.com/taintlint/taintlint/lint/model"
	"github.com/taintlint/taintlint/lint/placement"
)

// match is no, maybe or yes, in that order, so that min is "and" and max is "or".
type match = placement.Match

const (
	no    = placement.No
	maybe = placement.Maybe
	yes   = placement.Yes
)

func not(m match) match { return yes - m }

func sure(holds bool) match {
	if holds {
		return yes
	}
	return no
}

func anyOf(list *document.Node, test func(*document.Node) match) match {
	result := no
	if list.Incomplete() {
		result = maybe
	}
	for _, item := range list.List() {
		result = max(result, test(item))
	}
	return result
}

func allOf(list *document.Node, test func(*document.Node) match) match {
	return not(anyOf(list, func(item *document.Node) match { return not(test(item)) }))
}

// anyIfListed is anyOf, where an empty list narrows nothing.
func anyIfListed(list *document.Node, test func(*document.Node) match) match {
	if !list.Filled() {
		return yes
	}
	return anyOf(list, test)
}

// fact is a text that a policy may test.
type fact struct {
	text string
	// open is set when the text is only how it starts.
	open bool
	// absent is set on a label that is known not to be there.
	absent bool
}

func factOf(text string) fact {
	if document.HasHole(text) {
		return fact{open: true}
	}
	return fact{text: text}
}

// like tests the fact against a pattern with the wildcards * and ?.
func (f fact) like(pattern *document.Node) match {
	if !pattern.Scalar().Known() {
		return maybe
	}
	return f.matches(pattern.Scalar().Text)
}

func (f fact) matches(pattern string) match {
	head := pattern
	if wild := strings.IndexAny(pattern, "*?"); wild >= 0 {
		head = pattern[:wild]
	}
	switch {
	case f.open && pattern == head+"*" && strings.HasPrefix(f.text, head):
		return yes
	case f.open:
		reachesWildcard := head != pattern && strings.HasPrefix(f.text, head)
		return min(maybe, sure(strings.HasPrefix(head, f.text) || reachesWildcard))
	case head == pattern || !strings.HasPrefix(f.text, head):
		return sure(f.text == pattern)
	}
	return sure(placement.MatchesWildcards(pattern, f.text))
}

// facts are labels or annotations.
type facts struct {
	known map[string]string
	// open is set when there may be others.
	open bool
	// edited holds the keys that a mutation may have written.
	edited []string
}

// setByControllers matches the keys of the labels that pods get from what makes them.
var setByControllers = regexp.MustCompile(
	`^(pod-template-|controller-|job-name$|(batch|apps|statefulset)\.kubernetes\.io/)`)

func (f facts) get(key string) fact {
	if slices.Contains(f.edited, key) {
		return fact{open: true}
	}
	if text, found := f.known[key]; found {
		return factOf(text)
	}
	open := f.open || setByControllers.MatchString(key) || strings.ContainsAny(key, "*?{$")
	return fact{open: open, absent: !open}
}

func (f facts) hasAll(wanted *document.Node) match {
	result := yes
	if wanted.Incomplete() {
		result = maybe
	}
	for _, field := range wanted.Entries() {
		result = min(result, f.has(field.Key.Text), f.get(field.Key.Text).like(field.Value))
	}
	return result
}

func (f facts) has(key string) match {
	if _, found := f.known[key]; found && !slices.Contains(f.edited, key) {
		return yes
	}
	return min(maybe, sure(!f.get(key).absent))
}

// selected tests a label selector. An absent one selects all.
func (f facts) selected(selector *document.Node) match {
	return min(f.hasAll(selector.Get("matchLabels")), allOf(selector.Get("matchExpressions"), f.meets))
}

func (f facts) meets(expression *document.Node) match {
	key := expression.Get("key").Scalar().Text
	among := min(f.has(key), anyOf(expression.Get("values"), f.get(key).like))
	switch expression.Str("operator") {
	case "In":
		return among
	case "NotIn":
		return not(among)
	case "Exists":
		return f.has(key)
	case "DoesNotExist":
		return not(f.has(key))
	}
	return maybe
}

// listedNamespaces returns all the namespaces that a block can match by its namespaces or its namespaceSelector.
// It is nil unless the block spells them out.
func listedNamespaces(block *document.Node) []string {
	selector := block.Get("namespaceSelector")
	names := listedInEach(block.Get("namespaces"), plainName)
	names = append(names, plainName(selector.Get("matchLabels", corev1.LabelMetadataName))...)
	for _, each := range selector.Get("matchExpressions").List() {
		if each.Str("key") == corev1.LabelMetadataName && each.Str("operator") == "In" {
			names = append(names, listedInEach(each.Get("values"), plainName)...)
		}
	}
	return names
}

// listedInEach joins the names of a list's items. It is nil unless each has some.
func listedInEach(items *document.Node, namesOf func(*document.Node) []string) (names []string) {
	for _, item := range items.List() {
		own := namesOf(item)
		if len(own) == 0 || items.Incomplete() {
			return nil
		}
		names = append(names, own...)
	}
	return names
}

// plainName is nil for a pattern or a hole.
func plainName(node *document.Node) []string {
	if !node.Is(model.String) || node.Text == "" || strings.ContainsAny(node.Text, "*?") {
		return nil
	}
	return []string{node.Text}
}

// subject is one of the objects that pass admission on the way from a workload to its pod.
type subject struct {
	kind                                               string
	name, namespace                                    fact
	labels, annotations, namespaceLabels, nodeSelector facts
	// skippedByGatekeeper says whether its namespace is exempt.
	skippedByGatekeeper match
}

func (s subject) group() string { return workloads.GroupOf(s.kind) }

// podSpecPath returns where the subject holds the spec of its pods.
func (s subject) podSpecPath() []string { return workloads.PodSpecPath(s.kind) }

// subjectsOf returns them in the order in which they are made.
func subjectsOf(w *model.Workload, find Finder) []subject {
	own := subject{
		kind:        w.Kind,
		name:        factOf(w.Name),
		namespace:   factOf(w.Namespace),
		labels:      facts{known: w.Labels},
		annotations: facts{known: w.Annotations},
	}
	own.nodeSelector = facts{known: map[string]string{}, open: w.PartialSelector || w.UnknownKind}
	for _, entry := range slices.Concat(w.NodeSelector, w.AddedSelector()) {
		own.nodeSelector.known[entry.Key.Text] = entry.Values[0].Text
	}
	own.namespace.open = own.namespace.open || w.Namespace == ""
	written, _ := theOnly[namespace](find, namespaceKey(w))
	own.namespaceLabels = facts{known: map[string]string{}, open: written.Name == "" || own.namespace.open}
	if !own.namespace.open {
		own.namespaceLabels.known[corev1.LabelMetadataName] = w.Namespace
		for key, value := range written.labels {
			own.namespaceLabels.known[key] = value
		}
	}
	own.skippedByGatekeeper = own.exemptFromGatekeeper(find)
	made := func(kind string, labels facts) subject {
		child := own
		child.kind, child.name = kind, fact{text: own.name.text, open: true}
		child.labels, child.annotations = labels, facts{open: true}
		return child
	}
	pod := made("Pod", facts{known: w.PodLabels, open: w.UnknownKind})
	switch {
	case w.UnknownKind:
		pod.name.text = ""
		return []subject{pod}
	case w.Kind == "Pod":
		return []subject{own}
	case w.Kind == "Deployment":
		return []subject{own, made("ReplicaSet", pod.labels), pod}
	case w.Kind == "CronJob":
		return []subject{own, made("Job", facts{open: true}), pod}
	}
	return []subject{own, pod}
}

// field returns the fact at a path of an object, such as "metadata.labels" with a key.
func (s subject) field(path, key string) fact {
	switch {
	case path == "metadata.name":
		return s.name
	case path == "metadata.namespace":
		return s.namespace
	case path == "metadata.labels":
		return s.labels.get(key)
	case path == "metadata.annotations":
		return s.annotations.get(key)
	case path == strings.Join(s.podSpecPath(), ".")+".nodeSelector":
		return s.nodeSelector.get(key)
	}
	return fact{open: true}
}

// exempt is maybe in the namespaces that a tool's usual set-up leaves alone.
func (s subject) exempt(namespaces ...string) match {
	return min(maybe, sure(slices.Contains(namespaces, s.namespace.text)))
}

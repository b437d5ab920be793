package helm

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render/worker"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/model"
)

// A value for a part of a chart that is switched off changes nothing, and is no mistake. No render shows what such a
// part would read, so this file goes by the values and the templates' text.

// isLoaded reports whether Helm loads the templates that may read a key, and they are at hand.
func (r *rendering) isLoaded(k key) bool {
	for _, each := range r.dependencies {
		isForIt := k.isUnder(each.keys)
		reachesAbsent := each.isAbsent() && slices.Contains(k, "global")
		switch {
		case isForIt && !each.enabled, isForIt && each.isAbsent(), reachesAbsent && each.enabled:
			return false
		}
	}
	return true
}

// isOn reports whether the values leave on the part of the chart that a key is for.
func (r *rendering) isOn(k key) bool {
	for i := range len(k) + 1 {
		above := r.prober.values.Get(k[:i]...)
		if enabled := cmp.Or(above.Get("enabled"), above.Get("create")); enabled.Present() && !enabled.True() {
			return false
		}
	}
	return true
}

// isSwitchedOff reports whether the chart may read a value with other settings.
func (r *rendering) isSwitchedOff(v schedulingValue, outputs []worker.File) bool {
	isOff, isNamed := false, false
	isSpelledRight := sets(v.Key.Text, v.meant)
	if isSpelledRight && !r.isOn(v.key) {
		return true
	}
	if at := slices.Index(v.key, "global"); at > 0 { // a subchart's global values are read as any others
		v.key = v.key[at:]
	}
	r.chart.eachTemplate(nil, func(prefix key, t *template) {
		named := t.keysNamed(prefix)
		namesIt := slices.ContainsFunc(named, v.key.equal)
		namesItsPart := slices.ContainsFunc(named, func(part key) bool {
			if !v.key.isUnder(part) {
				return false
			}
			holdsIt := len(part) > len(prefix) && len(part) >= len(v.key)-1
			return holdsIt || bytes.Contains(t.text, []byte(v.Key.Text)) || rangesOverValues.Match(t.text)
		})
		mayRead := namesIt
		if isSpelledRight {
			mayRead = namesItsPart
		}
		switch {
		case mayRead && t.holdsBack(prefix, outputs), namesIt && r.awaitsSwitch(v, t, prefix):
			isOff = true
		case namesIt:
			isNamed = true
		}
	})
	if isOff || isNamed {
		return isOff
	}
	// A remote chart offers the key, and reads it in a way that its text does not show.
	return slices.ContainsFunc(r.defaults(), func(layer *document.Node) bool {
		field := layer.Get(v.key[:len(v.key)-1]...).Field(v.Key.Text)
		return field != nil && source.IsRemote(field.Key.Span.File)
	})
}

var (
	podKindLine      = regexp.MustCompile(`(?m)` + podKind.String())
	rangesOverValues = regexp.MustCompile(`range [^}]*\.Values`)
	// mayPrint tells a template that makes objects from one that only checks the values.
	mayPrint = regexp.MustCompile(`kind:|\b(include|template|tpl|toYaml) `)
)

// holdsBack reports whether a template printed nothing, or fewer pods than it holds.
func (t *template) holdsBack(prefix key, outputs []worker.File) bool {
	if t.isHelper() || !mayPrint.Match(t.text) {
		return false
	}
	at := slices.IndexFunc(outputs, func(output worker.File) bool {
		return strings.HasSuffix("/"+output.Name, "/"+t.name) && prefix.equal(prefixOf(output.Name))
	})
	return at < 0 || len(podKindLine.FindAll(outputs[at].Data, -1)) < len(podKindLine.FindAll(t.text, -1))
}

// asksOutside finds a condition on something other than the values.
var asksOutside = regexp.MustCompile(`\.Capabilities|\.Release|\.Files|\blookup\b|\binclude\b|\$\w`)

// awaitsSwitch reports whether a template reads a value under a condition that is meant to be false at times.
// One on another scheduling value is a slip, and so is any that makes a release's own value void.
func (r *rendering) awaitsSwitch(v schedulingValue, t *template, prefix key) bool {
	name := ".Values." + strings.Join(v.key[min(len(prefix), len(v.key)):], ".")
	if v.key[0] == "global" {
		name = ".Values." + strings.Join(v.key, ".")
	}
	isFinal := r.prober.given.Get(v.key...) != nil && len(r.Route.Doubts) == 0
	isSwitch := func(named key) bool {
		value := r.prober.values.Get(named...)
		isCollection := value.Is(model.Map) || value.Is(model.List)
		mayChange := !isFinal || value.Is(model.Hole)
		return mayChange && !isCollection && !slices.ContainsFunc(named, isSchedulingKey)
	}
	for _, tree := range t.trees() {
		conditions := conditionsAround(tree.Root, name)
		if t.isHelper() && strings.Contains(tree.Root.String(), name) && !slices.ContainsFunc(conditions, isSlip(v)) {
			return true // whatever includes it may be off
		}
		for _, condition := range conditions {
			if asksOutside.MatchString(condition) || slices.ContainsFunc(keysInText(condition, prefix), isSwitch) {
				return true
			}
		}
	}
	return false
}

// isSlip returns a test of whether a condition is on a scheduling field other than that of a value.
func isSlip(v schedulingValue) func(condition string) bool {
	return func(condition string) bool {
		named := keysInText(condition, nil)
		return len(named) == 1 && len(named[0]) > 0 && isSchedulingKey(named[0].last()) && named[0].last() != v.Key.Text
	}
}

// conditionsAround returns the conditions within an object's template under which a name is used.
func conditionsAround(nodes *parse.ListNode, name string) (conditions []string) {
	if nodes == nil {
		return nil
	}
	for _, node := range nodes.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			branch = &node.BranchNode
		}
		if branch == nil || !strings.Contains(node.String(), name) {
			continue
		}
		if !strings.Contains(branch.List.String(), "\nkind:") {
			conditions = append(conditions, branch.Pipe.String())
		}
		conditions = slices.Concat(conditions, conditionsAround(branch.List, name),
			conditionsAround(branch.ElseList, name))
	}
	return conditions
}

package helm

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/source"
	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// The render shows that a value has no effect, but not why. One for a part of the chart that is switched off is no
// mistake, and no render can switch on what waits for a mode, a count or an API. So this file reads the templates.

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
		above := r.values.Get(k[:i]...)
		if enabled := cmp.Or(above.Get("enabled"), above.Get("create")); enabled.Present() && !enabled.True() {
			return false
		}
	}
	return true
}

// isSwitchedOff reports whether the chart may read a value with other settings.
func (r *rendering) isSwitchedOff(v schedulingValue) bool {
	isMiscased := v.key.last() != v.meant && strings.EqualFold(v.key.last(), v.meant)
	isSpelledRight := v.key.sets(v.meant) && !isMiscased
	if isSpelledRight && !r.isOn(v.key) {
		return true
	}
	if at := slices.Index(v.key, "global"); at > 0 { // a subchart's global values are read as any others
		v.key = v.key[at:]
	}
	if isSpelledRight && slices.ContainsFunc(r.readersOfParts(v.key), r.holdsBack) {
		return true
	}
	if references := r.chart.referencesTo(v.key); len(references) > 0 {
		return slices.ContainsFunc(references, func(ref reference) bool {
			return r.holdsBack(ref) || r.awaitsSwitch(v, ref)
		})
	}
	// A remote chart offers the key, and reads it in a way that its text does not show.
	return slices.ContainsFunc(r.defaults, func(layer *document.Node) bool {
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

// readersOfParts returns the templates that name a map above a key, and may take the key from it.
func (r *rendering) readersOfParts(k key) (readers []reference) {
	for length := range len(k) {
		readers = append(readers, list.Filter(r.chart.referencesTo(k[:length]), func(ref reference) bool {
			mayTakeIt := bytes.Contains(ref.text, []byte(k.last())) || rangesOverValues.Match(ref.text)
			if takesAll := length == len(ref.prefix); takesAll {
				return mayTakeIt && r.mayHavePart(k[:len(k)-1])
			}
			return mayTakeIt || length == len(k)-1
		})...)
	}
	return readers
}

// mayHavePart reports whether the defaults have a part, or leave its name to the user.
func (r *rendering) mayHavePart(part key) bool {
	for i, step := range part {
		if above := r.base.Get(part[:i]...); above.Filled() && above.Get(step) == nil {
			return false
		}
	}
	return true
}

// holdsBack reports whether a template printed nothing, or fewer pods than it holds.
func (r *rendering) holdsBack(ref reference) bool {
	return parallel.Once(&r.heldBack, ref.output, func() bool {
		printed := r.printedAs(ref.output)
		lacksPods := len(podKindLine.FindAll(printed, -1)) < len(podKindLine.FindAll(ref.text, -1))
		isShort := printed == nil || lacksPods
		return isShort && !ref.isHelper() && mayPrint.Match(ref.text)
	})
}

// asksOutside finds a condition on something other than the values.
var asksOutside = regexp.MustCompile(`\.Capabilities|\.Release|\.Files|\blookup\b|\binclude\b|\$\w`)

// awaitsSwitch reports whether a template reads a value under a condition that is meant to be false at times.
// One on another scheduling value is a slip, and so is any that makes a release's own value void.
func (r *rendering) awaitsSwitch(v schedulingValue, ref reference) bool {
	name := ".Values." + strings.Join(v.key[min(len(ref.prefix), len(v.key)):], ".")
	if v.key[0] == "global" {
		name = ".Values." + strings.Join(v.key, ".")
	}
	isFinal := r.given.Get(v.key...) != nil && len(r.Route.Doubts) == 0
	isSwitch := func(named key) bool {
		value := r.values.Get(named...)
		mayChange := !isFinal || value.Is(model.Hole)
		return mayChange && !isCollection(value) && !slices.ContainsFunc(named, isSchedulingKey)
	}
	for _, tree := range ref.trees() {
		conditions := conditionsAround(tree.Root, name)
		if ref.isHelper() && strings.Contains(tree.Root.String(), name) && !slices.ContainsFunc(conditions, isSlip(v)) {
			return true // whatever includes it may be off
		}
		for _, condition := range conditions {
			if asksOutside.MatchString(condition) || slices.ContainsFunc(keysInText(condition, ref.prefix), isSwitch) {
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

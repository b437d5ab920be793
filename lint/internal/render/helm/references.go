package helm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/taintlint/taintlint/lint/list"
	"github.com/taintlint/taintlint/lint/model"
)

// reference is a template that names a key in full, as in .Values.web.tolerations.
type reference struct {
	*template
	// key is the one that it names, and prefix leads to the values of its chart.
	key, prefix key
	// output is the name of what it prints.
	output string
}

var valuesChain = regexp.MustCompile(`\.Values((?:\.\w+)*)`)

// keysInText returns the keys that a template's text names, from those of its chart on. Global values take no prefix.
func keysInText(text string, prefix key) (keys []key) {
	for _, chain := range valuesChain.FindAllStringSubmatch(text, -1) {
		named := key(strings.Split(chain[1], ".")[1:])
		if !named.isUnder(key{"global"}) {
			named = prefix.with(named...)
		}
		keys = append(keys, named)
	}
	return distinctKeys(keys)
}

func (c *chart) findReferences() map[string][]reference {
	found := map[string][]reference{}
	var scan func(c *chart, prefix key, folder string)
	scan = func(c *chart, prefix key, folder string) {
		for _, t := range c.templates {
			for _, named := range keysInText(string(t.text), prefix) {
				found[named.String()] = append(found[named.String()], reference{t, named, prefix, folder + t.name})
			}
		}
		for _, sub := range c.subcharts {
			scan(sub.chart, sub.prefixUnder(prefix), folder+"charts/"+sub.key+"/")
		}
	}
	scan(c, nil, "")
	return found
}

func (c *chart) referencesTo(k key) []reference { return c.references()[k.String()] }

// placeThatNames returns the first line of a template that names a key in full, if there is one.
func (c *chart) placeThatNames(k key) model.Span {
	for _, ref := range c.referencesTo(k) {
		for i, text := range strings.Split(string(ref.text), "\n") {
			if slices.ContainsFunc(keysInText(text, ref.prefix), k.equal) {
				return model.Span{File: ref.file, Line: i + 1, Column: splitLine(i+1, text).column}
			}
		}
	}
	return model.Span{}
}

// declaredKeys returns the keys for a field that the chart's defaults and templates show.
func (c *chart) declaredKeys(field string) []key {
	keys := c.defaultKeys(nil, field)
	for _, references := range c.references() {
		keys = append(keys, references[0].key)
	}
	return distinctKeys(list.Filter(keys, func(k key) bool { return k.sets(field) }))
}

func (c *chart) defaultKeys(prefix key, field string) []key {
	keys := keysIn(c.values, prefix, field)
	for _, sub := range c.subcharts {
		keys = append(keys, sub.defaultKeys(sub.prefixUnder(prefix), field)...)
	}
	return keys
}

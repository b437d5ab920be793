package kustomize

import (
	"cmp"
	"regexp"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/list"
)

var (
	// plainName matches a name that is one word, and means only itself as a regular expression.
	plainName = regexp.MustCompile(`^[\w-]+$`)
	// keepsName matches the paths of the fields that leave an object's name and kind as they are.
	keepsName = regexp.MustCompile(`^(spec|data|stringData|metadata\.(namespace|labels|annotations))\b`)
)

// addReplacements adds an entry of replacements. It needs its sources, and is needed by its targets, or by the whole
// kustomization if those have no plain names.
func (g *relations) addReplacements(above *unit, k *kustomization, entry *document.Node) *unit {
	u := &unit{cost: leastCost, needs: []*unit{above}, words: map[string]bool{}}
	g.units = append(g.units, u)
	if file := k.resolve(g.Session, entry.Str("path")); file != "" {
		entry = g.Root(file)
	}
	replacements := entry.List()
	if replacements == nil {
		replacements = []*document.Node{entry}
	}
	for _, replacement := range replacements {
		source := cmp.Or(replacement.Get("sourceValue"), replacement.Get("source", "name"))
		targets := replacement.Get("targets").List()
		u.mention(source.Scalar().Text)
		g.entangled = g.entangled || source.Scalar().Text == "" || len(targets) == 0
		for _, target := range targets {
			if name := target.Str("select.name"); plainName.MatchString(name) {
				g.byTarget[name] = append(g.byTarget[name], u)
			} else {
				above.needs = append(above.needs, u)
			}
			g.entangled = g.entangled || mayMakeNames(replacement.Get("source"), target)
		}
	}
	return u
}

// mayMakeNames reports whether a replacement may rename an object, or cut and join a name that is written nowhere.
func mayMakeNames(source, target *document.Node) bool {
	if source.Get("options", "delimiter").Present() || target.Get("options", "delimiter").Present() {
		return true
	}
	paths := target.Get("fieldPaths").List() // by default, the name
	return len(paths) == 0 || !list.All(paths, func(at *document.Node) bool { return keepsName.MatchString(at.Text) })
}

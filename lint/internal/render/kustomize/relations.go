package kustomize

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
)

// unit is a file of objects, a kustomization, or an entry of its replacements.
type unit struct {
	file string
	cost int
	// needs holds the units that must be in any build with this one: the kustomizations above it, and whatever it
	// names.
	needs []*unit
	words map[string]bool
	// root and entries are set on a kustomization. entries holds its lists of units, by field.
	root    *document.Node
	entries map[string][]entry
}

// entry is an item of such a list. Its unit is nil if it leads to nothing.
type entry struct {
	node *document.Node
	unit *unit
}

// relations says which files of a build may affect each other. Beside the fields in entangling, kustomize relates
// objects only by name: in references, patches, replacements, merged generators and duplicates.
type relations struct {
	*render.Session
	sources *sources
	units   []*unit
	top     *unit
	byFile  map[string]*unit
	// byName holds units by the longest word in the name of each of their objects.
	byName             map[string][]*unit
	prefixes, suffixes map[string]bool
	// byTarget holds replacements by the name of each object that they write to.
	byTarget map[string][]*unit
	// entangled is set if any object may affect any other.
	entangled bool
}

var (
	entangling = []string{"vars", "transformers", "generators", "crds", "openapi", "sortoptions"}
	// unrelating are the fields whose words name no other object, or that are read apart.
	unrelating = []string{
		"resources", "bases", "components", "configurations", "configMapGenerator", "secretGenerator", "replacements",
	}
	renaming = regexp.MustCompile(`(?m)/metadata(/name)?(["',\s}]|$)`)
)

func relate(r *render.Session, all *sources, top *kustomization) *relations {
	g := &relations{
		Session: r, sources: all, byFile: map[string]*unit{}, byName: map[string][]*unit{},
		prefixes: map[string]bool{}, suffixes: map[string]bool{}, byTarget: map[string][]*unit{},
	}
	g.top = g.addKustomization(top)
	for _, u := range g.units {
		u.needs, u.words = append(u.needs, g.named(slices.Collect(maps.Keys(u.words))...)...), nil
	}
	for target, replacements := range g.byTarget {
		for _, u := range g.named(target) {
			u.needs = append(u.needs, replacements...)
		}
	}
	return g
}

// named returns the units with an object that one of some words may name.
func (g *relations) named(words ...string) (units []*unit) {
	names := map[string]bool{}
	for _, word := range words {
		g.addWithoutAffixes(names, word)
	}
	for name := range names {
		units = append(units, g.byName[name]...)
	}
	return units
}

// addWithoutAffixes adds the names that a word may have had before it got prefixes and suffixes.
func (g *relations) addWithoutAffixes(names map[string]bool, word string) {
	if names[word] {
		return
	}
	names[word] = true
	for i := 1; i < len(word); i++ {
		if g.prefixes[word[:i]] {
			g.addWithoutAffixes(names, word[i:])
		}
		if g.suffixes[word[i:]] {
			g.addWithoutAffixes(names, word[:i])
		}
	}
}

// partsWords reports whether a character cannot be in a word of a name.
func partsWords(r rune) bool {
	isInName := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-", r)
	return r > unicode.MaxASCII || !isInName
}

func (u *unit) mention(text string) {
	for word := range strings.FieldsFuncSeq(text, partsWords) {
		u.words[word] = true
	}
}

func (g *relations) addName(u *unit, name string) {
	words := strings.FieldsFunc(name, partsWords)
	if len(words) == 0 {
		g.entangled = true
		return
	}
	longest := slices.MaxFunc(words, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	g.byName[longest] = append(g.byName[longest], u)
}

func (g *relations) newUnit(file string) *unit {
	u := &unit{file: file, cost: costOfFile(g.Session, file), words: map[string]bool{}}
	g.byFile[file], g.units = u, append(g.units, u)
	return u
}

func (g *relations) addTarget(target string) *unit {
	if g.Tree.IsDir(target) {
		return g.addKustomization(kustomizationOf(g.Session, target))
	}
	if known := g.byFile[target]; known != nil {
		return known
	}
	u, parsed := g.newUnit(target), g.Parse(target)
	g.entangled = g.entangled || parsed.Failure != nil
	for _, doc := range parsed.Docs {
		eachText(doc.Root, u.mention)
		g.addName(u, doc.Root.Get("metadata", "name").Scalar().Text)
	}
	return u
}

func (g *relations) addKustomization(k *kustomization) *unit {
	if known := g.byFile[k.file]; known != nil {
		return known
	}
	u := g.newUnit(k.file)
	u.root, u.entries = g.sources.roots[k.file], map[string][]entry{}
	if u.root == nil || len(k.charts) > 0 {
		g.entangled = true
		return u
	}
	for _, field := range []string{"resources", "bases"} {
		for _, node := range k.list(field) {
			item := entry{node: node}
			if target := k.resolve(g.Session, node.Text); target != "" {
				item.unit = g.addTarget(target)
				item.unit.needs = append(item.unit.needs, u)
			}
			u.entries[field] = append(u.entries[field], item)
		}
	}
	for _, node := range k.list("replacements") {
		u.entries["replacements"] = append(u.entries["replacements"], entry{node, g.addReplacements(u, k, node)})
	}
	g.readSettings(u, k)
	return u
}

// readSettings reads all of a kustomization but its resources.
func (g *relations) readSettings(u *unit, k *kustomization) {
	for _, node := range k.list("components") {
		if target := k.resolve(g.Session, node.Text); target != "" {
			component := g.addTarget(target)
			u.needs, component.needs = append(u.needs, component), append(component.needs, u)
		}
	}
	for _, generator := range slices.Concat(k.list("configMapGenerator"), k.list("secretGenerator")) {
		g.addName(u, generator.Get("name").Scalar().Text)
		u.mention(generator.Get("name").Scalar().Text)
	}
	for _, patch := range k.list("patches") {
		g.entangled = g.entangled || patch.Get("options").Filled() // they let it change a name
	}
	g.prefixes[k.root.Get("namePrefix").Scalar().Text], g.suffixes[k.root.Get("nameSuffix").Scalar().Text] = true, true
	for _, field := range k.root.Entries() {
		name := field.Key.Text
		isUnread := name != "replacements" && strings.EqualFold(name, "replacements") // kustomize takes any case
		if isUnread || slices.Contains(entangling, strings.ToLower(name)) {
			g.entangled = g.entangled || field.Value.Filled()
		}
		if slices.Contains(unrelating, name) {
			continue
		}
		eachText(field.Value, func(text string) {
			if file := k.resolve(g.Session, text); g.Tree.IsFile(file) {
				text = string(g.Text(file))
			}
			u.mention(text)
			g.entangled = g.entangled || renaming.MatchString(text)
		})
	}
}

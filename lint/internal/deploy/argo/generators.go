package argo

import (
	"slices"

	"github.com/taintlint/taintlint/lint/internal/deploy"
	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/model"
)

// maxGenerated bounds the work of nested generators, whose sets a selector may drop again.
const maxGenerated = 50 * maxApplications

// generate runs an entry of a list of generators. outer is the set of the generator before it in a matrix, or nil.
func (a *applicationSet) generate(entry *document.Node, outer *parameters) (sets []parameters) {
	if !entry.Is(model.Map) {
		return []parameters{a.unknown(entry.Span, "the files do not tell this generator")}
	}
	for _, field := range entry.Fields {
		if field.Key.Text == "selector" || !field.Value.Present() {
			continue
		}
		var unapplied []model.Doubt
		if generatorFields[field.Key.Text] == deploy.Nested { // any other is doubted as a whole
			unapplied = generatorFields.Doubts(document.NewMap(entry.Span, field))
		}
		a.NoteWithRemedy(unapplied...)
		for _, set := range a.run(field, outer) {
			set.doubts = slices.Concat(set.doubts, unapplied)
			if !entry.Get("selector").Present() || a.selects(entry.Get("selector"), flattened(set.Node), &set) {
				sets = append(sets, set)
			}
		}
	}
	a.generated += len(sets) + 1
	return sets
}

func (a *applicationSet) run(field document.Field, outer *parameters) (sets []parameters) {
	name, generator := field.Key.Text, field.Value
	switch {
	case generator.Incomplete():
		return []parameters{a.unknown(field.Key.Span, "the files do not tell this generator")}
	case a.generated > maxGenerated:
		return []parameters{a.tooMany(field.Key.Span)}
	case outer != nil:
		generator = a.interpolated(generator, *outer)
	}
	switch name {
	case "list":
		sets = a.fromList(generator)
	case "git":
		sets = a.fromGit(generator)
	case "clusters":
		sets = a.fromClusters(generator)
	case "matrix":
		sets = a.fromMatrix(generator)
	case "merge":
		sets = a.fromMerge(generator)
	default:
		sets = []parameters{
			a.unknown(field.Key.Span, "the generator "+name+" is not run, so its parameters are not known"),
		}
	}
	if values := generator.Get("values"); values.Is(model.Map) {
		a.addValues(sets, values)
	}
	if isTrue(generator, "flatList") {
		return asFlatList(sets, generator.Span)
	}
	return sets
}

// interpolated fills the second generator of a matrix with the first's parameters.
// What they cannot fill waits for its own.
func (a *applicationSet) interpolated(generator *document.Node, outer parameters) *document.Node {
	result := a.fill(generator.Without("values", "generators", "template"), []parameters{outer})[0].Node
	outer.open = true
	for _, key := range []string{"values", "generators"} {
		if part := generator.Get(key); part != nil {
			put(result, key, a.fill(part, []parameters{outer})[0].Node)
		}
	}
	return result
}

// inDialect flattens nested parameters, unless they are for Go templates.
func (a *applicationSet) inDialect(set parameters) parameters {
	if !a.goTemplate {
		set.Node = flattened(set.Node)
	}
	return set
}

// addValues gives each set a generator's values, which are templates themselves.
func (a *applicationSet) addValues(sets []parameters, values *document.Node) {
	for i, filled := range a.fill(values, sets) {
		added := parameters{Node: document.NewMap(values.Span), doubts: filled.doubts}
		put(added.Node, "values", filled.Node)
		sets[i] = combined(sets[i], a.inDialect(added))
	}
}

// combined merges two sets, of which the second wins.
func combined(base, top parameters) parameters {
	doubts := slices.Concat(base.doubts, top.doubts)
	return parameters{Node: mergePatch(base.Node, top.Node), open: base.open || top.open, doubts: doubts}
}

func (a *applicationSet) fromList(generator *document.Node) (sets []parameters) {
	lists := []*document.Node{generator.Get("elements")}
	if embedded := generator.Get("elementsYaml"); text(generator, "elementsYaml") != "" {
		docs, failure := document.ParseEmbedded(embedded)
		isUnknown := len(docs) == 0 && !embedded.Known()
		if failure != nil || isUnknown {
			sets = append(sets, a.unknown(embedded.Span, "the files do not tell these elements"))
		}
		for _, doc := range docs {
			lists = append(lists, doc.Root)
		}
	}
	for _, list := range lists {
		isNoList := list.Present() && !list.Is(model.List)
		if list.Incomplete() || isNoList {
			sets = append(sets, a.unknown(list.Span, "the files do not tell these elements"))
		}
		for _, element := range list.List() {
			if element.Is(model.Map) {
				sets = append(sets, a.inDialect(parameters{Node: element, open: element.Partial}))
			} else {
				sets = append(sets, a.unknown(element.Span, "the files do not tell this element"))
			}
		}
	}
	return sets
}

func (a *applicationSet) fromMatrix(generator *document.Node) (sets []parameters) {
	pair := generator.Get("generators")
	if len(pair.List()) != 2 {
		return a.refuse(generator, "a matrix needs exactly two generators",
			"give it two, and nest another matrix for a third")
	}
	for _, first := range a.generate(pair.Items[0], nil) {
		for _, second := range a.generate(pair.Items[1], &first) {
			sets = append(sets, combined(second, first))
		}
		if len(sets) > maxApplications {
			return []parameters{a.tooMany(generator.Span)}
		}
	}
	return sets
}

func (a *applicationSet) fromMerge(generator *document.Node) []parameters {
	entries, keys := generator.Get("generators").List(), generator.Get("mergeKeys").Texts()
	if len(entries) < 2 || len(keys) == 0 {
		return a.refuse(generator, "a merge needs mergeKeys and at least two generators", "add what it lacks")
	}
	// A dotted key finds nothing among nested parameters, in Argo CD too.
	keyOf := func(set parameters) (key string, known bool) {
		known = true
		for _, name := range keys {
			value := set.Get(name)
			key += string(render.JSON(value)) + "\n"
			mayBeGiven := value == nil && set.open
			known = known && !value.Incomplete() && !mayBeGiven
		}
		return key, known
	}
	sets := a.generate(entries[0], nil)
	for _, entry := range entries[1:] {
		overrides, anyUnknown := map[string]parameters{}, false
		for _, override := range a.generate(entry, nil) {
			key, known := keyOf(override)
			overrides[key], anyUnknown = override, anyUnknown || !known
		}
		for i, set := range sets {
			key, known := keyOf(set)
			override, found := overrides[key]
			switch {
			case known && found:
				sets[i] = combined(set, override)
			case anyUnknown, !known && len(overrides) > 0:
				const why = "the files do not tell which parameters this generator overrides"
				sets[i] = combined(set, a.unknown(entry.Span, why))
			}
		}
	}
	return sets
}

// refuse reports a generator that Argo CD does not run.
func (a *applicationSet) refuse(generator *document.Node, why, help string) []parameters {
	if !a.deployer.certain || generator.Get("generators").Incomplete() {
		return []parameters{a.unknown(generator.Span, why)}
	}
	doubt := a.Refuse(tool, generator.Span, why, model.Advice(help))
	return []parameters{{Node: document.NewMap(generator.Span), open: true, doubts: []model.Doubt{doubt}}}
}

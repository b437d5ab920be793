package kustomize

import (
	"slices"
	"sync"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/render"
)

// generatorOf holds the field of a kustomization that makes objects of a kind.
var generatorOf = map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}

// finder finds the referred objects in a build's output.
func (all *sources) finder(r *render.Session, b build, output []byte) render.Finder {
	type unparsed struct {
		document.Chunk
		parse func() []document.Document
	}
	byKind := sync.OnceValue(func() map[string][]unparsed {
		byKind := map[string][]unparsed{}
		for chunk := range document.Split(output) {
			for _, kind := range chunk.Kinds() {
				if render.IsReferred(kind) {
					parse := sync.OnceValue(func() []document.Document { return all.located(r, b, chunk) })
					byKind[kind] = append(byKind[kind], unparsed{chunk, parse})
				}
			}
		}
		return byKind
	})
	return func(kind, name string) []document.Document {
		var docs []document.Document
		for _, each := range byKind()[kind] {
			if name == "" || each.Mentions(name) {
				docs = append(docs, each.parse()...)
			}
		}
		return render.Among(docs)(kind, name)
	}
}

func (all *sources) located(r *render.Session, b build, chunk document.Chunk) []document.Document {
	docs, _ := chunk.Parse(r.Shown(b.dir)) // one that a substitution broke is not deployed
	for i, doc := range docs {
		docs[i] = all.locate(r, doc, b, map[*patch]bool{}).Document
	}
	return docs
}

// finderOnDemand is the finder of a build that was passed over. It builds once it is asked for something that the
// sources may hold.
func (all *sources) finderOnDemand(r *render.Session, b build, run func(*render.Step) []byte) render.Finder {
	built := sync.OnceValue(func() render.Finder {
		output := run(&render.Step{Session: r})
		if b.PostBuild != nil {
			output = b.PostBuild.Apply(output)
		}
		all.indexByName()
		return all.finder(r, b, output)
	})
	renames := false
	for _, root := range all.roots {
		renames = renames || root.Get("namePrefix").Present() || root.Get("nameSuffix").Present()
	}
	return func(kind, name string) []document.Document {
		mayName := func(chunk document.Chunk) bool { return name == "" || renames || chunk.Mentions(name, "name: ${") }
		mayHold := slices.ContainsFunc(all.referred[kind], mayName)
		for _, root := range all.roots {
			for _, generator := range root.Get(generatorOf[kind]).List() {
				mayHold = mayHold || mayName(document.Chunk{Text: []byte(generator.Str("name"))})
			}
		}
		if !mayHold {
			return nil
		}
		return built()(kind, name)
	}
}

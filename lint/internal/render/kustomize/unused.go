package kustomize

import (
	"cmp"
	"slices"

	"github.com/taintlint/taintlint/lint/internal/document"
	"github.com/taintlint/taintlint/lint/internal/parallel"
	"github.com/taintlint/taintlint/lint/internal/render"
	"github.com/taintlint/taintlint/lint/list"
)

// Engine finds the kustomizations that nothing deploys.
var Engine = render.Engine{Marks: isKustomization, Describe: describe, Alone: alone}

func describe(s *render.Session, dirs []string) []render.Candidate {
	candidates := parallel.Map(dirs, func(dir string) render.Candidate {
		return render.Kept(s, s.KeyOf("kustomization "+dir), func(s *render.Session) render.Candidate {
			return kustomizationOf(s, dir).asCandidate(s)
		})
	})
	return slices.DeleteFunc(candidates, func(each render.Candidate) bool { return each.File == "" })
}

// asCandidate returns the zero Candidate for one that deploys nothing.
func (k *kustomization) asCandidate(s *render.Session) render.Candidate {
	if k.onlyRunsTaintlint(s) {
		return render.Candidate{}
	}
	candidate := render.Candidate{File: k.file, Rank: render.Ordinary}
	if k.isComponent() {
		candidate.Rank = render.Reusable
	}
	for _, target := range k.targets(s) {
		candidate.Lists = append(candidate.Lists, cmp.Or(FileIn(&s.Files, target), target))
	}
	for _, entry := range slices.Concat(k.list("patchesStrategicMerge"), k.list("patches")) {
		if file := k.resolve(s, cmp.Or(entry.Str("path"), entry.Scalar().Text)); s.Tree.IsFile(file) {
			candidate.Patches = append(candidate.Patches, file)
		}
	}
	return candidate
}

// wrapperFields are all that a kustomization needs to run a function on others.
var wrapperFields = []string{"apiVersion", "kind", "metadata", "resources", "bases", "transformers", "validators"}

// onlyRunsTaintlint holds for a kustomization that wraps others to check them, and so deploys nothing.
func (k *kustomization) onlyRunsTaintlint(s *render.Session) bool {
	written := s.Root(k.file)
	isOurs := func(entry *document.Node) bool {
		configs := k.configs(s, entry)
		return len(configs) > 0 && list.All(configs, func(config document.Document) bool {
			return config.Group() == "taintlint"
		})
	}
	isKustomized := func(entry *document.Node) bool {
		target := k.resolve(s, entry.Text)
		return target != "" && FileIn(&s.Files, target) != ""
	}
	changesNothing := func(field document.Field) bool { return slices.Contains(wrapperFields, field.Key.Text) }
	functions := slices.Concat(written.Get("transformers").List(), written.Get("validators").List())
	wrapped := slices.Concat(written.Get("resources").List(), written.Get("bases").List())
	return len(functions) > 0 && list.All(functions, isOurs) && list.All(wrapped, isKustomized) &&
		list.All(written.Entries(), changesNothing)
}

// alone builds a kustomization as it is. A component means nothing by itself, so its files get only the validity rules.
func alone(s *render.Step, dir string, _ render.Seen) []render.Job {
	k := kustomizationOf(s.Session, dir)
	if !k.isComponent() {
		return []render.Job{{Source: render.Source{Dir: dir, Name: dir, At: s.Start(k.file)}, Inputs: Inputs{}}}
	}
	all := gather(s.Session, k, nil)
	s.Unbuilt = append(s.Unbuilt, all.files...)
	for _, each := range all.patches {
		s.Unbuilt = append(s.Unbuilt, each.file)
	}
	return nil
}
